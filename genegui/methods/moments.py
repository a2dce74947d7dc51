"""Each gene's class means and variances, from one pass over the training samples."""

from dataclasses import dataclass

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.methods.kernel import kernel

_BLOCK = 512  # Genes whose running sums fit in the fastest cache.


@dataclass(frozen=True)
class Moments:
    """Over measured values only; a gene with none has zeros."""

    counts: Floats  # (classes, genes)
    class_means: Floats  # (classes, genes)
    total: Floats
    mean: Floats
    within: Floats  # Sums of squares.
    between: Floats

    @property
    def sd(self) -> Floats:
        return np.sqrt((self.within + self.between) / np.maximum(self.total, 1))

    @property
    def explained(self) -> Floats:
        """The share of each gene's variance that lies between the classes."""
        return self.between / np.maximum(self.within + self.between, 1e-300)


def class_moments(values: Floats, rows: Ints, y: Ints, classes: int) -> Moments:
    genes = values.shape[1]
    counts, means = np.zeros((2, classes, genes))
    total, mean, within, between = np.zeros((4, genes))
    _accumulate(values, rows, y, counts, means, within)
    _finish(counts, means, total, mean, within, between)
    return Moments(counts, means, total, mean, within, between)


@kernel
def _accumulate(values: Floats, rows: Ints, y: Ints, counts: Floats, sums: Floats, squares: Floats) -> None:
    for start in range(0, values.shape[1], _BLOCK):
        end = min(start + _BLOCK, values.shape[1])
        square = squares[start:end]
        for i in range(len(rows)):
            sample, count, total = values[rows[i], start:end], counts[y[i], start:end], sums[y[i], start:end]
            for j in range(len(sample)):
                measured = sample[j] == sample[j]
                value = sample[j] if measured else 0.0
                count[j] += 1.0 if measured else 0.0
                total[j] += value
                square[j] += value * value


@kernel
def _finish(counts: Floats, means: Floats, total: Floats, mean: Floats, within: Floats, between: Floats) -> None:
    """Turn the sums in `means` and the squares in `within` into what their names say."""
    classes, genes = counts.shape
    for k in range(classes):
        for j in range(genes):
            total[j] += counts[k, j]
            mean[j] += means[k, j]
            means[k, j] /= max(counts[k, j], 1.0)
            within[j] -= counts[k, j] * means[k, j] ** 2
    for j in range(genes):
        mean[j] /= max(total[j], 1.0)
        within[j] = max(within[j], 0.0)
    for k in range(classes):
        for j in range(genes):
            between[j] += counts[k, j] * (means[k, j] - mean[j]) ** 2
