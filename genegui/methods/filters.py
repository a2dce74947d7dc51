"""Selectors that score one gene at a time, on its MDL bins."""

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.methods.selector import Selector, Watch
from genegui.methods.training import Training

NONE_PASSED = "No gene passed the filter, so genes were ranked by their best single cut"


def _ranked(training: Training, genes: Ints, count: int, *scores: Floats) -> Ints:
    return training.best(genes, count, *scores, training.cut_scores.best_cut, training.moments.explained)


def _passing(training: Training, count: int, score: Floats) -> Ints:
    return _ranked(training, training.usable[score[training.usable] > 0], count, score)


class _Filter(Selector):
    def __init__(self, *, genes: int | None = None, top: int = 200, random_state: int = 0) -> None:
        self.genes, self.top, self.random_state = genes, top, random_state

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        passed = self._pass(training)
        self.adjustment_ = "" if passed.size else NONE_PASSED
        return passed if passed.size else _ranked(training, training.usable, self.genes or self.top)

    def _pass(self, training: Training) -> Ints:
        raise NotImplementedError


class ChiSquare(_Filter):
    """The best `genes` by chi-square, or the best `top` without a limit, of those that score above 0."""

    def _pass(self, training: Training) -> Ints:
        return _passing(training, self.genes or self.top, training.cut_scores.chi_square)


class InformationGain(_Filter):
    """The best `genes` by information gain, or the best `top` without a limit, of those that score above 0."""

    def _pass(self, training: Training) -> Ints:
        return _passing(training, self.genes or self.top, training.cut_scores.information_gain)


class ChiSIG(_Filter):
    """Genes in the `top` of both rankings, ordered by the sum of their ranks (Al-Azani et al. 2024)."""

    def _pass(self, training: Training) -> Ints:
        by_chi = _passing(training, self.top, training.cut_scores.chi_square)
        by_gain = _passing(training, self.top, training.cut_scores.information_gain)
        both, chi_rank, gain_rank = np.intersect1d(by_chi, by_gain, return_indices=True)
        return both[np.lexsort((gain_rank, chi_rank + gain_rank))][: self.genes]


class MutualInformation(Selector):
    """The `top` genes by information gain, less any that follows a better one (Yaqoob et al. 2024)."""

    def __init__(
        self, *, genes: int | None = None, top: int = 100, correlation_limit: float = 0.9, random_state: int = 0
    ) -> None:
        self.genes, self.top, self.correlation_limit, self.random_state = (genes, top, correlation_limit, random_state)

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        return self._shortlist(training)[: self.genes]

    def _shortlist(self, training: Training) -> Ints:
        gain = training.cut_scores.information_gain
        ranked = _ranked(training, training.usable, max(self.top, self.genes or 0), gain)
        self.adjustment_ = "" if gain[ranked[0]] > 0 else NONE_PASSED
        values = training.scaled(ranked, "standard")
        values /= np.maximum(np.linalg.norm(values, axis=0), 1e-300)
        kept = np.ones(len(ranked), dtype=bool)
        for place in range(len(ranked)):
            if kept[place]:
                correlation = np.abs(values[:, place] @ values[:, place + 1 :]).round(12)
                kept[place + 1 :] &= correlation <= self.correlation_limit
        return ranked[kept]
