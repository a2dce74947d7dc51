"""Preprocessing, the Recommended selector, oversampling and the classifiers, against references."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE
from sklearn.decomposition import PCA
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from genegui.methods.balancing import Balancer
from genegui.methods.dealing import deal_folds
from genegui.methods.estimators import SupportVectors, neighbour_vote
from genegui.methods.logistic import Logistic
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.ridge_elimination import PENALTY, RidgeElimination, survival_order
from genegui.methods.training import Matrix, Training, whole_training
from genegui.methods.transform import log_in_place, sample_level
from genegui.methods.whole_array import Components
from tests.studies import simulate

seeds = st.integers(0, 10_000)


def logged(sample, kind):
    values = np.array([sample], dtype=float)
    log_in_place(values, kind, np.array([sample_level(values[0], kind)]))
    return values[0]


def test_raw_values_are_floored_not_blanked():
    values = logged([-50, 0, np.nan, *range(1, 302)], "raw")
    np.testing.assert_allclose(values[[0, 1, 2, 3, -1]], np.log2([31, 31, np.nan, 31, 301]))


def test_counts_become_log_cpm():
    np.testing.assert_allclose(logged([0, 1, 3, np.nan], "counts"), np.log2([1, 250_001, 750_001, np.nan]))


def test_moments_give_the_anova_f():
    study = simulate((5, 9, 14), genes=700)
    moments = whole_training(study.values(), study.y).moments
    np.testing.assert_allclose(moments.between / 2 / (moments.within / 25), f_classif(study.values(), study.y)[0], 1e-6)


def test_a_gene_expressed_only_in_held_out_samples_is_not_usable():
    values = np.random.default_rng(0).random((10, 2)) * 0.5 + [5, 0]
    values[8:, 1] = 9
    rows = np.arange(8)
    assert Training(Matrix(values, expressed=values >= 1), rows, rows % 2, rows).usable.tolist() == [0]


@pytest.mark.parametrize("samples", [6, 30])
def test_elimination_drops_what_refitting_every_subset_would(samples):
    rng = np.random.default_rng(samples)
    X, targets = rng.normal(size=(samples, 9)), rng.normal(size=(samples, 3))

    def loss(genes):
        ridge = Ridge(PENALTY, fit_intercept=False).fit(X[:, genes], targets)
        return np.sum((ridge.predict(X[:, genes]) - targets) ** 2) + PENALTY * np.sum(ridge.coef_**2)

    left, dropped = list(range(9)), []
    while len(left) > 1:
        dropped.append(min(left, key=lambda gene: loss([other for other in left if other != gene])))
        left.remove(dropped[-1])
    assert survival_order(X, targets).tolist() == left + dropped[::-1]


def test_every_class_gets_a_marker_however_small():
    study = simulate((4, 30, 30, 30), genes=2000, effect=3)
    assert set(RidgeElimination(genes=6).fit(study.values(), study.y).genes_ // 5) == {0, 1, 2, 3}


def test_components_are_scikit_learns_up_to_one_factor():
    study = simulate(genes=50)
    ours = Components(components=4).fit_transform(study.values(), study.y)
    theirs = PCA(4, svd_solver="full").fit_transform(scale(study.values()))
    np.testing.assert_allclose(np.abs(ours), np.abs(theirs) / np.sqrt(theirs.var(axis=0).mean()), atol=1e-8)


@given(seeds, st.lists(st.integers(2, 25), min_size=2, max_size=4), st.integers(2, 10), st.booleans())
def test_folds_are_stratified_and_keep_patients_whole(seed, sizes, folds, paired):
    y = np.repeat(np.arange(len(sizes)), sizes)
    groups = np.concatenate([np.arange(size) for size in sizes]) if paired else np.arange(len(y))
    fold = deal_folds(y, groups, folds, np.random.default_rng(seed))
    assert all(len(set(fold[groups == group])) == 1 for group in groups)
    for k in range(len(sizes)):
        counts = np.bincount(fold[y == k], minlength=fold.max() + 1)
        assert np.count_nonzero(counts) > 1
        assert paired or np.ptp(counts) <= 1


@pytest.mark.parametrize("variant", [key for key in OVERSAMPLERS if key != "none"])
@pytest.mark.parametrize("sizes", [(1, 2, 9), (3, 8, 27), (14, 15)])
@pytest.mark.parametrize("copies", [False, True])
def test_oversamplers_balance_any_fold_of_unsigned_counts(variant, sizes, copies):
    study = simulate(sizes, genes=15, effect=1, scale="counts")
    X = study.values().astype(np.uint32)
    X = X[np.searchsorted(study.y, study.y)] if copies else X
    values, y = Balancer(variant=variant).fit_resample(X, study.y)
    assert np.bincount(y).tolist() == [max(sizes)] * len(sizes)
    np.testing.assert_array_equal(values[: len(X)], X)
    assert np.abs(values).max() <= 2 * X.max()


def test_smote_is_imbalanced_learns_and_a_fallback_is_owned_up_to():
    study = simulate((8, 20), genes=10, effect=9)
    smote, borderline = Balancer(variant="smote"), Balancer(variant="borderline-1")
    expected = SMOTE(random_state=0).fit_resample(study.values(), study.y)[0]
    np.testing.assert_array_equal(smote.fit_resample(study.values(), study.y)[0], expected)
    np.testing.assert_array_equal(borderline.fit_resample(study.values()[:, :10], study.y)[0], expected)
    assert (smote.fell_back_, borderline.fell_back_) == (False, True)


@pytest.mark.parametrize("sizes", [(12, 20), (8, 12, 20, 9)])
def test_classifiers_agree_with_scikit_learn(sizes):
    study = simulate(sizes, genes=20, effect=1)
    X, y, new = scale(study.values()), study.y, np.random.default_rng(1).normal(size=(200, 20))

    linear = SupportVectors("linear", 1).fit(X, y)
    np.testing.assert_allclose(linear.formula_.probabilities(new), linear.predict_proba(new), atol=1e-9)
    for ours, theirs in [(linear, SVC(kernel="linear")), (SupportVectors("rbf", 1).fit(X, y), SVC(gamma="auto"))]:
        expected = theirs.set_params(break_ties=True).fit(X, y).predict(new)
        np.testing.assert_array_equal(ours.predict_proba(new).argmax(axis=1), expected)

    calls = np.sort([KNeighborsClassifier(k).fit(X, y).predict(new) for k in (1, 3, 5)], axis=0)
    majority = (calls[0] == calls[1]) | (calls[1] == calls[2])
    voted = neighbour_vote(X.shape, len(sizes), 0).fit(X, y).predict_proba(new).argmax(axis=1)
    np.testing.assert_array_equal(voted[majority], calls[1, majority])


@given(
    seed=seeds,
    sizes=st.lists(st.integers(1, 25), min_size=2, max_size=6),
    genes=st.integers(1, 60),
    cost=st.sampled_from([0.001, 0.1, 1, 1000]),
    spread=st.sampled_from([0, 0.1, 1, 3]),
    balanced=st.booleans(),
)
@pytest.mark.filterwarnings("ignore:.*(line search|unique classes)")
def test_logistic_regression_is_scikit_learns(seed, sizes, genes, cost, spread, balanced):
    rng, y = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    X = spread * (rng.normal(size=(len(y), genes)) + rng.normal(size=(len(sizes), genes))[y] + 2)
    new = X + spread * rng.normal(size=X.shape)
    weights = "balanced" if balanced else None
    reference = LogisticRegression(C=cost, class_weight=weights, solver="newton-cg", tol=1e-12, max_iter=1000)

    found = Logistic(cost, balanced=balanced).fit(X, y).predict_proba(new)

    np.testing.assert_allclose(found, reference.fit(X, y).predict_proba(new), atol=2e-3)


def test_logistic_regression_on_a_whole_array_is_scikit_learns():
    study = simulate((8, 12, 20), genes=1500)
    X = scale(study.values())
    reference = LogisticRegression(C=0.1, class_weight="balanced", tol=1e-8).fit(X, study.y)
    np.testing.assert_allclose(Logistic(0.1).fit(X, study.y).formula_.weights, reference.coef_, atol=1e-4)


def test_puk_is_the_pearson_vii_kernel():
    study = simulate(genes=5, effect=1)
    X, y = scale(study.values()), study.y

    def puk(a, b, sigma=2.0, omega=1):
        distance = np.linalg.norm(a[:, None] - b, axis=2)
        return 1 / (1 + (2 * distance * np.sqrt(2 ** (1 / omega) - 1) / sigma) ** 2) ** omega

    margins = SVC(kernel=puk).fit(X, y).decision_function(X)
    found = SupportVectors("puk", 1, width=2).fit(X, y).predict_proba(X)[:, 1]
    np.testing.assert_allclose(found, 1 / (1 + np.exp(-2 * margins)), atol=1e-3)
