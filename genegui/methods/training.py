"""A training fold: the only view of the data from which anything is learned."""

from collections.abc import Callable
from threading import RLock
from typing import Any, TypeVar, cast

import numpy as np

from genegui.arrays import Floats, Ints, Mask
from genegui.methods.mdl import CutScores, SortedGenes, cut_scores, sort_genes
from genegui.methods.moments import Moments, class_moments

T = TypeVar("T")


def once(compute: Callable[[Any], T]) -> T:
    """A cached property with no lock; on Python 3.11, functools' makes all instances share one."""

    class Once:
        def __get__(self, instance: Any, owner: type) -> T:
            value = instance.__dict__[compute.__name__] = compute(instance)
            return value

    return cast(T, Once())


class Matrix:
    """Every sample's values after the per-sample steps, shared by all folds."""

    def __init__(self, values: Floats, *, expressed: Mask | None = None, name_order: Ints | None = None) -> None:
        self.values = values
        self.expressed = expressed  # For counts: which values reach one per million.
        # The last tie-break, so that the order of genes in the file never matters.
        self.name_order = np.arange(values.shape[1]) if name_order is None else name_order
        self._sorted: SortedGenes | None = None
        self._lock = RLock()

    @property
    def sorted_genes(self) -> SortedGenes:
        with self._lock:
            if self._sorted is None:
                self._sorted = sort_genes(self.values)
            return self._sorted


class Training:
    """Some rows of a matrix with their labels. What it computes is computed once, for all recipes."""

    def __init__(self, matrix: Matrix, rows: Ints, y: Ints, groups: Ints) -> None:
        self.matrix, self.rows, self.y, self.groups = matrix, rows, y, groups
        self.classes = int(y.max()) + 1

    @once
    def moments(self) -> Moments:
        return class_moments(self.matrix.values, self.rows, self.y, self.classes)

    @once
    def sd(self) -> Floats:
        return self.moments.sd

    @once
    def usable(self) -> Ints:
        """Genes that vary, are mostly measured and, for counts, are expressed; failing any, all genes."""
        moments = self.moments
        keep = (self.sd > 1e-6 * np.abs(moments.mean)) & (2 * moments.total >= len(self.rows))
        if self.matrix.expressed is not None:
            enough = max(1, np.bincount(self.y).min() // 2)
            keep &= self.matrix.expressed[self.rows].sum(axis=0, dtype=np.int32) >= enough
        return np.flatnonzero(keep) if keep.any() else np.arange(len(keep))

    @once
    def typical_sd(self) -> float:
        return middle(self.sd[self.usable])

    @once
    def cut_scores(self) -> CutScores:
        return cut_scores(self.matrix.sorted_genes, self.rows, self.y, self.classes)

    def filled(self, genes: Ints) -> Floats:
        """The training values of these genes, with the training mean where one is missing."""
        values = self.matrix.values[np.ix_(self.rows, genes)]
        np.copyto(values, self.moments.mean[genes], where=np.isnan(values))
        return values

    def scaling(self, genes: Ints, kind: str) -> tuple[Floats, Floats]:
        """What to subtract from these genes, and what to divide them by."""
        if kind == "min-max":
            values = self.filled(genes)
            centre, spread = values.min(axis=0), np.ptp(values, axis=0)
        else:
            centre, spread = self.moments.mean[genes], self.sd[genes]
            if kind == "damped":
                spread = spread + self.typical_sd
        return centre, np.where(spread > 1e-6 * np.abs(centre), spread, 1.0)

    def scaled(self, genes: Ints, kind: str) -> Floats:
        centre, spread = self.scaling(genes, kind)
        values = self.filled(genes)
        values -= centre
        values /= spread
        return values

    def best(self, genes: Ints, count: int, *scores: Floats) -> Ints:
        """The best `count` of these genes by the first score; later scores break ties."""
        if count < len(genes):
            first = scores[0][genes]
            genes = genes[first >= np.partition(first, -count)[-count]]
        keys = [self.matrix.name_order[genes], *(-score[genes] for score in reversed(scores))]
        return genes[np.lexsort(keys)[:count]]


def middle(values: Floats) -> float:
    """The upper median, several times quicker than numpy's exact one."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def whole_training(values: Floats, y: Ints, groups: Ints | None = None, name_order: Ints | None = None) -> Training:
    """A training set of every row."""
    rows = np.arange(len(y))
    matrix = Matrix(np.ascontiguousarray(values), name_order=name_order)
    return Training(matrix, rows, y, rows if groups is None else groups)
