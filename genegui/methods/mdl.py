"""Chi-square and information gain as WEKA computes them, after Fayyad-Irani MDL discretisation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genegui.arrays import Floats, Ints
from genegui.methods.kernel import kernel

SortedGenes = NDArray[np.int32]
"""(genes, samples) in rising order: 2 x row, plus 1 where the value rises; -1 for missing values."""

_UNIT = 2.0**32  # Entropies are whole numbers of 1 / _UNIT bits, so that running sums never drift.
_TIE = 64  # Rounding in the table stays below this.
_GENES_AT_ONCE = 2048


@dataclass(frozen=True)
class CutScores:
    chi_square: Floats
    information_gain: Floats  # Bits, scaled down by the share of values that are missing.
    best_cut: Floats  # The gain of the best single cut, accepted or not.


def sort_genes(values: Floats) -> SortedGenes:
    """Sort once for all folds: leaving rows out of this order gives the order of those that remain."""
    packed = np.empty(values.shape[::-1], dtype=np.int32)
    for start in range(0, values.shape[1], _GENES_AT_ONCE):
        genes = slice(start, start + _GENES_AT_ONCE)
        block = np.ascontiguousarray(values[:, genes].T)
        block[np.isnan(block)] = np.inf  # NaN would switch off numpy's vectorised sort.
        _pack(block, block.argsort(axis=1), packed[genes])
    return packed


def cut_scores(genes: SortedGenes, rows: Ints, y: Ints, classes: int) -> CutScores:
    labels = np.full(genes.shape[1], -1)
    labels[rows] = y
    counts = np.arange(len(rows) + 1)
    n_log_n = np.rint(counts * np.log2(np.maximum(counts, 1)) * _UNIT).astype(np.int64)
    scores = np.zeros((3, len(genes)))
    _score(genes, labels, classes, n_log_n, scores)
    # Equal tables, summed in another order, should still tie.
    return CutScores(*scores.round(9))


@kernel
def _pack(block: Floats, order: Ints, packed: SortedGenes) -> None:
    for gene in range(len(block)):
        previous = -np.inf
        for place in range(block.shape[1]):
            row = order[gene, place]
            value = block[gene, row]
            packed[gene, place] = -1 if value == np.inf else 2 * row + (value > previous)
            previous = value


@kernel
def _score(genes: SortedGenes, labels: Ints, classes: int, n_log_n: Ints, scores: Floats) -> None:
    samples = genes.shape[1]
    y, rises = np.zeros(samples + 1, np.uint32), np.zeros(samples + 1, np.uint32)
    overall, here = np.zeros(classes, np.int64), np.zeros(classes, np.int64)
    left, right = np.zeros(classes, np.int64), np.zeros(classes, np.int64)
    pending = np.zeros((samples + 1, 2), np.int64)
    for gene in range(len(genes)):
        n, risen = 0, 0
        for entry in genes[gene]:
            if entry < 0:
                break
            label = labels[np.uint32(entry >> 1)]
            risen |= entry & 1
            y[np.uint32(n)], rises[np.uint32(n)] = label, risen
            n += label >= 0
            risen &= label < 0
        if n < 2:
            continue
        _tally(y, 0, n, overall)
        pending[0, 0], pending[0, 1], waiting = 0, n, 1
        chi_square, remaining = 0.0, _entropy(overall, n_log_n)
        while waiting:
            waiting -= 1
            start, end = pending[waiting, 0], pending[waiting, 1]
            if end - start == n:
                for k in range(classes):
                    here[k] = overall[k]
            else:
                _tally(y, start, end, here)
            cut, gain, candidates = _best_cut(y, rises, start, end, here, left, right, n_log_n)
            if end - start == n:
                scores[2, gene] = gain / _UNIT / (len(n_log_n) - 1)
            if gain > _TIE and _accepted(y, start, cut, end, gain, candidates, here, left, right, n_log_n):
                pending[waiting, 1] = cut
                pending[waiting + 1, 0], pending[waiting + 1, 1] = cut, end
                waiting += 2
            elif end - start < n:
                remaining -= _entropy(here, n_log_n)
                for k in range(classes):
                    expected = overall[k] * (end - start) / n
                    if expected > 0:
                        chi_square += (here[k] - expected) ** 2 / expected
        if chi_square > 0:
            scores[0, gene] = chi_square
            scores[1, gene] = remaining / _UNIT / (len(n_log_n) - 1)


@kernel
def _tally(y: NDArray[np.uint32], start: int, end: int, counts: Ints) -> None:
    for k in range(len(counts)):
        counts[k] = 0
    for label in y[start:end]:
        counts[label] += 1


@kernel
def _entropy(counts: Ints, n_log_n: Ints) -> int:
    """The entropy of the counts, times their sum."""
    total, parts = 0, 0
    for count in counts:
        total += count
        parts += n_log_n[count]
    return n_log_n[total] - parts


@kernel
def _best_cut(
    y: NDArray[np.uint32],
    rises: NDArray[np.uint32],
    start: int,
    end: int,
    here: Ints,
    left: Ints,
    right: Ints,
    n_log_n: Ints,
) -> tuple[int, int, int]:
    """The first cut of least entropy, its gain, and how many cuts were possible."""
    parts = 0
    for k in range(len(here)):
        left[k], right[k] = 0, here[k]
        parts += n_log_n[here[k]]
    before = n_log_n[end - start] - parts
    best, cut, candidates = before, start, 0
    # Unsigned indices spare numba its check for negative ones.
    for place in range(start + 1, end):
        label, possible = y[np.uint32(place - 1)], rises[np.uint32(place)]
        gained, lost = left[label], right[label]
        parts += n_log_n[np.uint32(gained + 1)] - n_log_n[np.uint32(gained)]
        parts += n_log_n[np.uint32(lost - 1)] - n_log_n[np.uint32(lost)]
        left[label], right[label] = gained + 1, lost - 1
        after = n_log_n[np.uint32(place - start)] + n_log_n[np.uint32(end - place)] - parts
        candidates += possible
        better = (after < best - _TIE) & (possible > 0)
        best, cut = (after, place) if better else (best, cut)
    return cut, before - best, candidates


@kernel
def _accepted(
    y: NDArray[np.uint32],
    start: int,
    cut: int,
    end: int,
    gain: int,
    candidates: int,
    here: Ints,
    left: Ints,
    right: Ints,
    n_log_n: Ints,
) -> bool:
    """The MDL test: does the cut save more bits than it takes to describe?"""
    if gain / _UNIT <= np.log2(candidates):
        return False  # The rest of the cost is never negative, and most genes stop here.
    _tally(y, start, cut, left)
    _tally(y, cut, end, right)
    cost = np.log2(candidates) + np.log2(3.0 ** np.count_nonzero(here) - 2)
    cost -= np.count_nonzero(here) * _entropy(here, n_log_n) / _UNIT / (end - start)
    cost += np.count_nonzero(left) * _entropy(left, n_log_n) / _UNIT / (cut - start)
    cost += np.count_nonzero(right) * _entropy(right, n_log_n) / _UNIT / (end - cut)
    return gain / _UNIT > cost
