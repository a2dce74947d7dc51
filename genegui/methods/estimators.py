"""The classifiers' factories. Each returns an object with `fit` and `predict_proba`."""

from typing import Any, Self

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.methods.dealing import deal_folds
from genegui.methods.formula import Formula, pairwise_probabilities
from genegui.methods.logistic import Logistic

_WIDEST_HIDDEN_LAYER = 500


class SupportVectors:
    """A one-versus-one SVM. Its scores come from its margins, so they always agree with its calls."""

    def __init__(self, kernel: str, cost: float, degree: int = 2, width: float = 0) -> None:
        self.kernel, self.cost, self.degree, self.width = kernel, cost, degree, width

    def fit(self, X: Floats, y: Ints) -> Self:
        from sklearn.svm import SVC

        self.classes_ = int(y.max()) + 1
        self.samples_ = X
        self.spread_ = float(X.var(axis=0).sum()) or 1.0  # Half the mean squared distance between samples.
        self.model_ = SVC(C=self.cost, kernel="precomputed", decision_function_shape="ovo").fit(self._gram(X), y)
        if self.kernel == "linear":
            # A margin is linear in the Gram row, so unit rows read off each sample's coefficient.
            margins = self._margins(np.vstack([np.zeros(len(X)), np.eye(len(X))]))
            self.formula_ = Formula(
                weights=(margins[1:] - margins[0]).T @ X,
                intercepts=margins[0],
                fill=X.mean(axis=0),
                pairwise=True,
                classes=self.classes_,
            )
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return pairwise_probabilities(self._margins(self._gram(X)), self.classes_)

    def _margins(self, gram: Floats) -> Floats:
        margins = self.model_.decision_function(gram)
        # scikit-learn's sign favours the later of two classes, but the earlier of a pair among more.
        return margins[:, None] if self.classes_ == 2 else -margins

    def _gram(self, X: Floats) -> Floats:
        dots = X @ self.samples_.T
        if self.kernel == "linear":
            return dots
        if self.kernel == "polynomial":
            return (dots / self.spread_ + 1) ** self.degree
        distances = np.maximum((X**2).sum(axis=1)[:, None] + (self.samples_**2).sum(axis=1) - 2 * dots, 0)
        if self.kernel == "rbf":
            return np.exp(-distances / (2 * self.width**2 or self.spread_))
        return 1 / (1 + 4 * distances / (self.width**2 or 4 * self.spread_))  # Pearson VII with omega = 1.


class Vote:
    """Each member casts one vote. Their mean confidence only breaks ties and orders the ROC curve."""

    def __init__(self, members: list[Any]) -> None:
        self.members = members

    def fit(self, X: Floats, y: Ints) -> Self:
        for member in self.members:
            member.fit(X, y)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        opinions = np.array([member.predict_proba(X) for member in self.members])
        votes = np.eye(opinions.shape[2])[opinions.argmax(axis=2)].sum(axis=0)
        return (votes + 0.5 * opinions.mean(axis=0)) / (len(self.members) + 0.5)


class Average(Vote):
    def predict_proba(self, X: Floats) -> Floats:
        return np.mean([member.predict_proba(X) for member in self.members], axis=0)


class Stack(Vote):
    """A logistic regression on the members' out-of-fold opinions.

    scikit-learn's `StackingClassifier` fails on a class with fewer samples than its inner folds.
    """

    def fit(self, X: Floats, y: Ints) -> Self:
        fold = deal_folds(y, np.arange(len(y)), 5, np.random.default_rng(0))
        fold[np.bincount(y)[y] == 1] = -1  # A lone sample must stay in training, for its class to be learned.
        opinions = np.empty((len(y), len(self.members) * (y.max() + 1)))
        for held_out in np.unique(fold[fold >= 0]):
            super().fit(X[fold != held_out], y[fold != held_out])
            opinions[fold == held_out] = self._opinions(X[fold == held_out])
        super().fit(X, y)
        opinions[fold < 0] = self._opinions(X)[fold < 0]
        self.judge_ = Logistic(1.0, balanced=False).fit(opinions, y)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.judge_.predict_proba(self._opinions(X))

    def _opinions(self, X: Floats) -> Floats:
        return np.hstack([member.predict_proba(X) for member in self.members])


def logistic(shape: tuple[int, int], classes: int, seed: int, *, cost: float) -> Any:
    return Logistic(cost)


def svm(shape: tuple[int, int], classes: int, seed: int, **settings: Any) -> Any:
    return SupportVectors(**settings)


def random_forest(shape: tuple[int, int], classes: int, seed: int, *, trees: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(trees, random_state=seed)


def bagging(shape: tuple[int, int], classes: int, seed: int, *, trees: int) -> Any:
    from sklearn.ensemble import BaggingClassifier

    return BaggingClassifier(n_estimators=trees, random_state=seed)


def gradient_boosting(shape: tuple[int, int], classes: int, seed: int, *, trees: int, learning_rate: float) -> Any:
    from sklearn.ensemble import GradientBoostingClassifier

    return GradientBoostingClassifier(n_estimators=trees, learning_rate=learning_rate, random_state=seed)


def xgboost(shape: tuple[int, int], classes: int, seed: int, *, trees: int, learning_rate: float, depth: int) -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(n_estimators=trees, learning_rate=learning_rate, max_depth=depth, random_state=seed, n_jobs=1)


def mlp(
    shape: tuple[int, int],
    classes: int,
    seed: int,
    *,
    hidden_units: int,
    learning_rate: float,
    momentum: float,
    epochs: int,
) -> Any:
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler

    network = MLPClassifier(
        (hidden_units or min((shape[1] + classes + 1) // 2, _WIDEST_HIDDEN_LAYER),),
        activation="logistic",
        solver="sgd",
        batch_size=min(32, shape[0]),
        learning_rate_init=learning_rate,
        momentum=momentum,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=50,  # Sigmoid units start on a plateau, where the default patience gives up.
        tol=1e-3,
        random_state=seed,
    )
    return make_pipeline(MinMaxScaler((-1, 1)), network)  # As WEKA scales its inputs.


def neighbour_vote(shape: tuple[int, int], classes: int, seed: int) -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return Vote([KNeighborsClassifier(min(k, shape[0]), algorithm="brute") for k in (1, 3, 5)])


def committee(shape: tuple[int, int], classes: int, seed: int, *, kind: str) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    members = [
        SupportVectors("rbf", 1.0, width=(shape[1] / 2) ** 0.5),  # The paper's gamma of 1 / genes.
        DecisionTreeClassifier(random_state=seed),
        Logistic(1.0, balanced=False),
    ]
    return {"stacking": Stack, "hard-voting": Vote, "soft-voting": Average}[kind](members)
