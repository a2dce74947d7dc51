"""Stratified folds that keep each patient whole."""

import numpy as np

from genegui.arrays import Ints, Mask

_TRIES = 50


def classes_by_group(y: Ints, groups: Ints) -> tuple[Ints, Mask]:
    """Each sample's group, numbered from 0, and which classes each group holds."""
    group = np.unique(groups, return_inverse=True)[1]
    holds = np.zeros((group.max() + 1, y.max() + 1), dtype=bool)
    holds[group, y] = True
    return group, holds


def strata(holds: Mask) -> Ints:
    """One number for each set of classes that a group can hold."""
    packed = np.packbits(holds, axis=1)
    return np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]


def deal_folds(y: Ints, groups: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """Each sample's fold. Groups are dealt like cards, those with the same classes one after another.

    There are fewer folds if no class has enough groups to reach them all. Unlike scikit-learn's
    `StratifiedGroupKFold`, this is quick enough to run for every shuffle, and it deals again if a class
    falls wholly in one fold.
    """
    group, holds = classes_by_group(y, groups)
    stratum = strata(holds)
    folds = min(folds, max(2, int(holds.sum(axis=0).max())))
    fold = np.empty(len(holds), dtype=np.int64)
    for _ in range(_TRIES):
        order = np.lexsort((rng.random(len(holds)), rng.permutation(stratum.max() + 1)[stratum]))
        fold[order] = np.arange(len(holds)) % folds
        if all(np.ptp(fold[members]) > 0 for members in holds.T if members.sum() > 1):
            break
    return fold[group]
