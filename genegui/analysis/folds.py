"""Which samples train and which are held out."""

from dataclasses import dataclass

import numpy as np

from genegui.analysis.recipe import Validation
from genegui.arrays import Ints, Mask
from genegui.data.dataset import Dataset
from genegui.errors import InputError
from genegui.methods.dealing import classes_by_group, deal_folds, strata


@dataclass(frozen=True)
class Split:
    train: Ints
    test: Ints
    repeat: int = 0
    fold: int = 0


@dataclass(frozen=True)
class Plan:
    splits: tuple[Split, ...]
    final: Ints  # The samples on which the model shown is fitted.
    text: str
    notes: tuple[str, ...] = ()


def generator(seed: int, purpose: str, *numbers: int) -> np.random.Generator:
    """A random stream of its own for each use, so that neither threads nor other steps disturb it."""
    return np.random.default_rng([seed, len(numbers), *numbers, *purpose.encode()])


def patients_by_class(y: Ints, groups: Ints) -> Ints:
    return classes_by_group(y, groups)[1].sum(axis=0)


def k_fold(y: Ints, groups: Ints, folds: int, rng: np.random.Generator, repeat: int = 0) -> list[Split]:
    fold = deal_folds(y, groups, folds, rng)
    return [Split(np.flatnonzero(fold != k), np.flatnonzero(fold == k), repeat, k) for k in range(fold.max() + 1)]


def stratified_share(y: Ints, groups: Ints, share: float, rng: np.random.Generator, fewest: int = 1) -> Mask:
    """About this share of the patients, with at least `fewest` of each class."""
    group, holds = classes_by_group(y, groups)
    stratum = strata(holds)
    taken = np.zeros(len(holds), dtype=bool)
    for members in (np.flatnonzero(stratum == s) for s in range(stratum.max() + 1)):
        taken[rng.permutation(members)[: round(share * len(members))]] = True
    for members in holds.T:
        taken[rng.permutation(np.flatnonzero(members & ~taken))[: max(0, fewest - np.sum(members & taken))]] = True
    return taken[group]


def plan_validation(dataset: Dataset, groups: Ints, validation: Validation, seed: int) -> Plan:
    for name, patients in zip(dataset.classes, patients_by_class(dataset.y, groups), strict=True):
        if patients < 2:
            raise InputError(
                f"All samples of “{name}” come from one patient, so none is left to test on. "
                "Leave that class out, or check the patient column."
            )
    plan = _SCHEMES[validation.scheme](dataset, groups, validation, seed)
    for split in plan.splits:
        for absent in np.setdiff1d(dataset.y, dataset.y[split.train]):
            raise InputError(
                f"With {plan.text}, the class “{dataset.classes[absent]}” is left with no training sample. "
                "Leave that class out, or choose another validation."
            )
    tested = np.concatenate([dataset.y[split.test] for split in plan.splits])
    if len(np.unique(tested)) < 2:
        raise InputError(f"With {plan.text}, fewer than two classes are tested. Choose another validation.")
    untested = tuple(
        f"No test sample is of class “{dataset.classes[k]}”, so the scores say nothing about it."
        for k in np.setdiff1d(dataset.y, tested)
    )
    return Plan(plan.splits, plan.final, plan.text, plan.notes + untested)


def _repeated_k_fold(dataset: Dataset, groups: Ints, validation: Validation, seed: int) -> Plan:
    splits = tuple(
        split
        for repeat in range(validation.repeats)
        for split in k_fold(dataset.y, groups, validation.folds, generator(seed, "folds", repeat), repeat)
    )
    folds = len(splits) // validation.repeats
    text = f"{folds}-fold cross-validation" + (f", repeated {validation.repeats} times" * (validation.repeats > 1))
    note = f"{folds} folds were used instead of {validation.folds}, as no class has more patients than that."
    return Plan(splits, np.arange(len(groups)), text, (note,) * (folds < validation.folds))


def _leave_each_out(units: Ints, groups: Ints, text: str, final: Ints | None = None) -> Plan:
    """Hold out each unit numbered from 0. A held-out patient's other samples may not train."""
    splits, dropped = [], 0
    for unit in range(units.max() + 1):
        test = units == unit
        train = ~np.isin(groups, groups[test])
        dropped += int(np.sum(~train & ~test))
        splits.append(Split(np.flatnonzero(train), np.flatnonzero(test), 0, unit))
    note = f"{dropped} samples were kept out of training because their patient was among the test samples."
    return Plan(tuple(splits), np.arange(len(units)) if final is None else final, text, (note,) * (dropped > 0))


def _hold_out(test: Mask, groups: Ints, text: str) -> Plan:
    if not test.any():
        raise InputError("No sample is marked as a test sample. Check the split column, or choose another validation.")
    train = np.flatnonzero(~np.isin(groups, groups[test]))
    text = f"{text} ({len(train)} training and {test.sum()} test samples)"
    return _leave_each_out(np.where(test, 0, -1), groups, text, train)


def _leave_one_out(dataset: Dataset, groups: Ints, validation: Validation, seed: int) -> Plan:
    units = np.unique(groups, return_inverse=True)[1]
    what = "one" if units.max() + 1 == len(units) else "one-patient"
    return _leave_each_out(units, groups, f"leave-{what}-out cross-validation")


def _random_hold_out(dataset: Dataset, groups: Ints, validation: Validation, seed: int) -> Plan:
    test = stratified_share(dataset.y, groups, validation.test_share, generator(seed, "hold-out"))
    return _hold_out(test, groups, "a random hold-out")


def _study_split(dataset: Dataset, groups: Ints, validation: Validation, seed: int) -> Plan:
    if dataset.held_out is None:
        raise InputError("The study's own split needs a split column. Choose one, or another validation.")
    return _hold_out(dataset.held_out, groups, "the study's own split")


def _leave_one_batch_out(dataset: Dataset, groups: Ints, validation: Validation, seed: int) -> Plan:
    if len(set(dataset.batches or ())) < 2:
        raise InputError("Leaving one batch out needs a batch column with two or more batches. Choose one.")
    units = np.unique(np.array(dataset.batches), return_inverse=True)[1]
    return _leave_each_out(units, groups, "leave-one-batch-out cross-validation")


_SCHEMES = {
    "k-fold": _repeated_k_fold,
    "leave-one-out": _leave_one_out,
    "hold-out": _random_hold_out,
    "study-split": _study_split,
    "leave-one-batch-out": _leave_one_batch_out,
}
