"""Whether something other than biology tells the classes apart."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from genegui.analysis.folds import generator
from genegui.analysis.result import Caution
from genegui.analysis.values import sample_levels
from genegui.arrays import Floats, Ints, Mask
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import HANDLING_NAMES, listed
from genegui.methods.moments import class_moments
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

_UNEVEN_BATCHES, _CONFOUNDED_BATCHES = 0.25, 0.5  # Cramér's V.
_BATCH_SHUFFLES = 999
_TELLING_AUC, _DECISIVE_AUC = 0.8, 0.95
_FEWEST_GENES_FOR_A_TRAIT = 30
_LARGE_SHIFT = 0.5  # Of the typical gene, in its own standard deviations.
_LARGE_FOLD = 1.5


def batch_cautions(dataset: Dataset) -> Iterator[Caution]:
    """For the batch column, and for any other whose name says how or where samples were measured."""
    columns = {dataset.batches: "batch"} if dataset.batches else {}
    for name, column in dataset.study.columns.items():
        if name in HANDLING_NAMES and name != dataset.class_column:
            columns.setdefault(tuple(column[row] for row in dataset.sample_index), f"the column “{name}”")
    for column, what in columns.items():
        known = np.array(column) != ""
        batch, y = np.unique(np.array(column)[known], return_inverse=True)[1], dataset.y[known]
        tied = {dataset.classes[k]: strength for k, strength in _ties(batch, y)}
        if confounded := [name for name, strength in tied.items() if strength >= _CONFOUNDED_BATCHES]:
            text = (
                f"Class is confounded with {what}, which alone largely tells {listed(confounded)} from the rest. "
                "The panel may be detecting the batch in which samples were processed rather than their biology."
            )
            yield Caution(kind="batch", text=text, blocks_reliable=True)
        elif tied:
            rates = [np.bincount(batch[y == k], minlength=batch.max() + 1) / np.sum(y == k) for k in np.unique(y)]
            rival = float(np.max(rates, axis=0).sum() / len(rates))
            text = (
                f"Class is partly confounded with {what}, which alone gives a balanced accuracy of {rival:.0%}. "
                "Validate by leaving one batch out to see whether the panel survives."
            )
            yield Caution(kind="batch", text=text, rival=rival)


def _ties(batch: Ints, y: Ints) -> Iterator[tuple[int, float]]:
    """Each class that goes with the batches beyond luck, and Cramér's V less what luck would give."""
    classes = np.unique(y)
    if len(classes) < 2 or not batch.any():
        return
    in_batch, real = np.eye(batch.max() + 1)[batch], np.arange(len(batch))
    orders = np.vstack([real, generator(0, "batches").permuted(np.tile(real, (_BATCH_SHUFFLES, 1)), axis=1)])
    for k in classes.tolist():
        deviation = (y == k) - np.mean(y == k)
        explained = ((deviation[orders] @ in_batch) ** 2 / in_batch.sum(axis=0)).sum(axis=1) / (deviation @ deviation)
        p_value, by_luck = np.mean(explained >= explained[0] - 1e-12), explained[1:].mean()
        strength = np.sqrt(max(explained[0] - by_luck, 0) / max(1 - by_luck, 1e-9))
        if strength >= _UNEVEN_BATCHES and (p_value * (len(classes) - 1) <= 0.05 or strength > 0.99):
            yield k, strength


def artefact_cautions(dataset: Dataset, logged: Floats) -> Iterator[Caution]:
    """For each trait of a whole sample that alone predicts a class."""
    if logged.shape[1] < _FEWEST_GENES_FOR_A_TRAIT:
        return
    total, measured = np.array([[np.nansum(sample), np.count_nonzero(sample == sample)] for sample in logged]).T
    traits = {"The number of missing values": logged.shape[1] - measured}
    if dataset.scale == "counts":
        traits["Library size"] = sample_levels(dataset)
    else:
        traits["Overall brightness"] = (total / np.maximum(measured, 1)).round(9)
    for trait, values in traits.items():
        auc, k = _best_told(dataset, values)
        if auc < _TELLING_AUC:
            continue
        # A few strong markers also nudge a sample's total, so only a large difference counts against the panel.
        member = dataset.y == k
        if trait == "Overall brightness":
            large = _typical_shift(logged, member) >= _LARGE_SHIFT
        else:
            lower, higher = sorted([np.median(values[member]), np.median(values[~member])])
            large = higher >= _LARGE_FOLD * lower
        if large or logged.shape[1] >= FEWEST_GENES_IN_AN_ARRAY:
            text = (
                f"{trait} alone predicts the class “{dataset.classes[k]}” (AUC {auc:.2f}). The groups may have "
                "been handled or measured differently."
            )
            yield Caution(kind="artefact", text=text, blocks_reliable=bool(large and auc >= _DECISIVE_AUC))


def _best_told(dataset: Dataset, values: Floats) -> tuple[float, int]:
    """The highest significant AUC of one class against the rest, and that class."""
    found = [(0.5, 0)]
    for k in [dataset.positive] if len(dataset.classes) == 2 else range(len(dataset.classes)):
        inside, outside = values[dataset.y == k], values[dataset.y != k]
        if np.ptp(values) and (test := stats.mannwhitneyu(inside, outside)).pvalue * (len(dataset.classes) - 1) < 0.01:
            auc = test.statistic / (len(inside) * len(outside))
            found.append((max(auc, 1 - auc), k))
    return max(found)


def _typical_shift(logged: Floats, member: Mask) -> float:
    moments = class_moments(logged, np.arange(len(member)), member.astype(np.int64), 2)
    sd = np.sqrt(moments.within / np.maximum(moments.total, 1))
    return float(abs(np.median(moments.class_means[1] - moments.class_means[0])) / (np.median(sd) or 1e-9))
