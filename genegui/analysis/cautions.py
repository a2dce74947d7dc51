"""Things about a study that can make a good score misleading."""

import numpy as np

from genegui.analysis.confounding import artefact_cautions, batch_cautions
from genegui.analysis.folds import patients_by_class
from genegui.analysis.result import Caution
from genegui.analysis.similarity import Clique, dataset_geometry, joined, near_duplicates, strictness
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import counted, listed

_FEW_PATIENTS = 10
_VERY_ALIKE, _NEAR_EXACT = 0.5, 0.2  # A clique's tightness.
_SETS_NAMED = 4


def examine(dataset: Dataset, logged: Floats, group_duplicates: bool) -> tuple[Ints, tuple[Caution, ...]]:
    """The groups that folds must keep together, and the cautions. `logged` is the dataset's expression."""
    groups, duplicates = _duplicates(dataset, logged, group_duplicates)
    artefacts = artefact_cautions(dataset, logged)
    return groups, (*batch_cautions(dataset), *duplicates, *artefacts, *_few_samples(dataset, groups))


def _duplicates(dataset: Dataset, logged: Floats, group: bool) -> tuple[Ints, list[Caution]]:
    def named(cliques: list[Clique]) -> str:
        sets = [listed([dataset.samples[sample] for sample in clique.members], 3) for clique in cliques]
        return "; ".join(sets[:_SETS_NAMED]) + "; and others" * (len(sets) > _SETS_NAMED)

    kept: list[Clique] = []
    whole_classes: list[Clique] = []
    groups, strict = dataset.patients, strictness(logged.shape[1])
    for clique in near_duplicates(dataset_geometry(dataset, logged)):
        if not np.ptp(groups[clique.members]):
            continue
        merged = joined(groups, clique.members)
        # Most of a class in one cluster is what a strong signal looks like too.
        inside = np.bincount(dataset.y[clique.members], minlength=len(dataset.classes))
        most = np.any((inside > 3) & (2 * inside > np.bincount(dataset.y)))
        if not most and patients_by_class(dataset.y, merged).min() >= 2:
            groups = merged
            kept = [*(inner for inner in kept if inner.members[0] not in clique.members), clique]
        elif clique.tightness < _VERY_ALIKE * strict:
            whole_classes.append(clique)
    cautions = []
    if kept:
        outcome = "Each set stays in one fold." if group else "They may be split between folds, which flatters."
        text = f"Found {counted(len(kept), 'set')} of near-identical samples: {named(kept)}. {outcome}"
        cautions.append(Caution(kind="duplicates", text=text, blocks_reliable=not group))
    if whole_classes:
        text = (
            f"These samples are very alike, and make up most or all of a class: {named(whole_classes)}. If they "
            "are replicates of one specimen, the score says nothing about other specimens."
        )
        copies = min(clique.tightness for clique in whole_classes) < _NEAR_EXACT * strict
        cautions.append(Caution(kind="duplicates", text=text, blocks_reliable=copies))
    return (groups if group else dataset.patients), cautions


def _few_samples(dataset: Dataset, groups: Ints) -> list[Caution]:
    patients = patients_by_class(dataset.y, groups)
    small = [name for name, n in zip(dataset.classes, patients, strict=True) if n < _FEW_PATIENTS]
    text = (
        f"Fewer than {_FEW_PATIENTS} independent samples in {listed(small)}: the estimate is rough, and other "
        "samples could give a different panel."
    )
    return [Caution(kind="few-samples", text=text)] if small else []
