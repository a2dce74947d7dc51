"""Things about a study that can make a good score misleading."""

import numpy as np
from scipy import stats

from genegui.analysis.folds import generator, patients_by_class
from genegui.analysis.result import Caution
from genegui.analysis.similarity import joined, near_duplicates
from genegui.analysis.values import sample_levels
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import counted, listed
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

_FEW_PATIENTS = 10
_UNEVEN_BATCHES, _CONFOUNDED_BATCHES = 0.25, 0.5  # Cramér's V.
_TELLING_AUC = 0.8
_BATCH_SHUFFLES = 999


def examine(dataset: Dataset, logged: Floats, group_duplicates: bool) -> tuple[Ints, tuple[Caution, ...]]:
    """The groups that folds must keep together, and the cautions. `logged` is the dataset's expression."""
    groups, duplicates = _duplicates(dataset, logged, group_duplicates)
    return groups, (*_batches(dataset), *duplicates, *_artefacts(dataset, logged), *_few_samples(dataset, groups))


def _duplicates(dataset: Dataset, logged: Floats, group: bool) -> tuple[Ints, list[Caution]]:
    def named(cliques: list[Ints]) -> str:
        return listed([" = ".join(dataset.samples[sample] for sample in members) for members in cliques])

    kept: list[Ints] = []
    whole_classes: list[Ints] = []
    groups = dataset.patients
    for members in near_duplicates(dataset, logged):
        if np.ptp(dataset.patients[members]):
            merged = joined(groups, [members])
            # Most of a class in one tight cluster is what a strong signal looks like too.
            inside = np.bincount(dataset.y[members], minlength=len(dataset.classes))
            most = np.any((inside > 3) & (2 * inside > np.bincount(dataset.y)))
            if most or patients_by_class(dataset.y, merged).min() < 2:
                whole_classes.append(members)
            else:
                groups = merged
                kept.append(members)
    cautions = []
    if kept:
        outcome = (
            "Each set stays in one fold." if group else "They may be split between folds, which flatters the score."
        )
        text = f"Found {counted(len(kept), 'set')} of near-identical samples: {named(kept)}. {outcome}"
        cautions.append(Caution(kind="duplicates", text=text))
    if whole_classes:
        text = (
            f"These samples are very alike, and make up most or all of a class: {named(whole_classes)}. If they "
            "are replicates of one specimen, the score says nothing about other specimens."
        )
        cautions.append(Caution(kind="duplicates", text=text))
    return (groups if group else dataset.patients), cautions


def _batches(dataset: Dataset) -> list[Caution]:
    if dataset.batches is None or len(set(dataset.batches)) < 2:
        return []
    batch = np.unique(np.array(dataset.batches), return_inverse=True)[1]
    in_batch = np.eye(batch.max() + 1)[batch]
    orders = generator(0, "batches").permuted(np.tile(np.arange(len(batch)), (_BATCH_SHUFFLES, 1)), axis=1)
    tied = {}
    for k, name in enumerate(dataset.classes):
        member = dataset.y == k
        deviation = (member - member.mean())[np.vstack([np.arange(len(batch)), orders])]
        # The share of the variance in belonging to this class that the batch explains: Cramér's V squared.
        explained = ((deviation @ in_batch) ** 2 / in_batch.sum(axis=0)).sum(axis=1) / (member.var() * len(member))
        p_value = np.mean(explained >= explained[0] - 1e-12)
        by_luck = explained[1:].mean()
        strength = np.sqrt(max(explained[0] - by_luck, 0) / max(1 - by_luck, 1e-9))
        if strength >= _UNEVEN_BATCHES and (p_value * (len(dataset.classes) - 1) <= 0.05 or strength > 0.99):
            tied[name] = strength
    if not tied:
        return []
    if confounded := [name for name, strength in tied.items() if strength >= _CONFOUNDED_BATCHES]:
        text = (
            f"Class is confounded with batch: the batch alone largely tells {listed(confounded)} from the rest, "
            "so the panel may be detecting how the samples were processed rather than their biology."
        )
        return [Caution(kind="batch", text=text, blocks_reliable=True)]
    text = (
        f"Class is partly confounded with batch: {listed(list(tied))} are spread unevenly "
        "over the batches. Validate by leaving one batch out to see whether the panel survives."
    )
    return [Caution(kind="batch", text=text)]


def _artefacts(dataset: Dataset, logged: Floats) -> list[Caution]:
    if logged.shape[1] < FEWEST_GENES_IN_AN_ARRAY:
        return []
    measured = np.array([[np.nansum(sample), np.count_nonzero(sample == sample)] for sample in logged])
    traits = {"The number of missing values": measured[:, 1]}
    if dataset.scale == "counts":
        traits["Library size"] = sample_levels(dataset)
    else:
        traits["Overall brightness"] = (measured[:, 0] / np.maximum(measured[:, 1], 1)).round(9)
    cautions = []
    for trait, values in traits.items():
        if not np.ptp(values):
            continue
        found = []
        for k in [dataset.positive] if len(dataset.classes) == 2 else range(len(dataset.classes)):
            inside, outside = values[dataset.y == k], values[dataset.y != k]
            test = stats.mannwhitneyu(inside, outside)
            auc = test.statistic / (len(inside) * len(outside))
            if test.pvalue * (len(dataset.classes) - 1) < 0.01:
                found.append((max(auc, 1 - auc), dataset.classes[k]))
        if found and max(found)[0] >= _TELLING_AUC:
            auc, name = max(found)
            text = (
                f"{trait} alone predicts the class “{name}” (AUC {auc:.2f}). The groups may have been "
                "handled or measured differently."
            )
            cautions.append(Caution(kind="artefact", text=text))
    return cautions


def _few_samples(dataset: Dataset, groups: Ints) -> list[Caution]:
    patients = patients_by_class(dataset.y, groups)
    small = [name for name, n in zip(dataset.classes, patients, strict=True) if n < _FEW_PATIENTS]
    text = (
        f"Fewer than {_FEW_PATIENTS} independent samples in {listed(small)}: the estimate is rough, and other "
        "samples could give a different panel."
    )
    return [Caution(kind="few-samples", text=text)] if small else []
