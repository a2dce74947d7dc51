"""imbalanced-learn's oversamplers, made safe for the tiny classes of a training fold."""

from typing import Any

import numpy as np

from genegui.arrays import Floats, Ints


class Balancer:
    """Raises every class to the size of the largest. The real samples come first in what it returns.

    The variants fail, or quietly add too few or too many samples, on classes that are small or well
    separated. Any shortfall is made up with plain SMOTE, or by copying a lone sample, and `fell_back_` says so.
    """

    def __init__(self, *, variant: str, neighbours: int = 5, random_state: int = 0) -> None:
        self.variant, self.neighbours, self.random_state = variant, neighbours, random_state

    def fit_resample(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        X = np.asarray(X, dtype=np.float64)  # Differences of unsigned counts would wrap round.
        self.fell_back_ = False
        sizes = np.bincount(y)
        wanted = sizes.max() - sizes
        if self.variant == "none" or not wanted.any():
            return X, y
        small = np.flatnonzero(wanted)
        made = [self._synthesise(X, y, int(label), int(wanted[label])) for label in small]
        return np.vstack([X, *made]), np.concatenate([y, np.repeat(small, wanted[small])])

    def _synthesise(self, X: Floats, y: Ints, label: int, count: int) -> Floats:
        members = X[y == label]
        if len(members) == 1:
            self.fell_back_ = True
            return np.repeat(members, count, axis=0)
        try:
            made = self._sample(self.variant, X, y, label, count)
        except (ValueError, RuntimeError):  # How imbalanced-learn says that it found no cluster or border.
            made = X[:0]
        if len(made) < count:
            self.fell_back_ = True
            made = np.vstack([made, self._sample("smote", X, y, label, count - len(made))])
        return made

    def _sample(self, variant: str, X: Floats, y: Ints, label: int, count: int) -> Floats:
        from imblearn import over_sampling  # Slow to import, and most runs do without.
        from sklearn.cluster import KMeans

        size = int(np.sum(y == label))
        common: dict[str, Any] = {
            "sampling_strategy": {label: size + count},
            "k_neighbors": min(self.neighbours, size - 1),
            "random_state": (self.random_state + label) % 2**32,
        }
        surroundings = min(10, len(y) - 1)
        if variant == "smote":
            sampler = over_sampling.SMOTE(**common)
        elif variant == "svm-smote":
            sampler = over_sampling.SVMSMOTE(m_neighbors=surroundings, **common)
        elif variant == "kmeans-smote":
            # Clusters about as large as the class, and few neighbours, leave it one to fill.
            clusters = KMeans(int(np.clip(len(y) // size, 2, 8)), n_init=1, random_state=common["random_state"])
            common["k_neighbors"] = min(2, common["k_neighbors"])
            sampler = over_sampling.KMeansSMOTE(kmeans_estimator=clusters, density_exponent=1, **common)
        else:
            sampler = over_sampling.BorderlineSMOTE(kind=variant, m_neighbors=surroundings, **common)
        with np.errstate(all="ignore"):
            values, labels = sampler.fit_resample(X, y)
        return values[len(y) :][labels[len(y) :] == label][:count]
