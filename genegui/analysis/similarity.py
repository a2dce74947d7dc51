"""How alike the samples are, without looking at their labels."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse.csgraph import connected_components

from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

_GENES_AT_ONCE = 2048
_LARGEST_CLIQUE = 10
_GAP = 0.75  # Copies are nearer to each other than this share of the distance to anyone else.

_grams: WeakKeyDictionary[Dataset, tuple[Floats, Floats]] = WeakKeyDictionary()


def centred_blocks(values: Floats) -> Iterator[Floats]:
    """Copies of a few genes at a time, less their means, with 0 where a value is missing."""
    for start in range(0, values.shape[1], _GENES_AT_ONCE):
        block = values[:, start : start + _GENES_AT_ONCE].copy()
        missing = np.isnan(block)
        block[missing] = 0
        block -= block.sum(axis=0) / np.maximum(len(block) - missing.sum(axis=0), 1)
        block[missing] = 0
        yield block


def sample_gram(dataset: Dataset, logged: Floats) -> tuple[Floats, Floats]:
    """The samples' dot products over centred genes, and each one's mean offset. Kept while the dataset lives."""
    if (known := _grams.get(dataset)) is None:
        gram, offset = np.zeros((len(logged), len(logged))), np.zeros(len(logged))
        for block in centred_blocks(logged):
            gram += block @ block.T
            offset += block.sum(axis=1)
        known = _grams[dataset] = gram, offset / logged.shape[1]
    return known


def distances(gram: Floats) -> Floats:
    return np.sqrt(np.maximum(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram, 0))


def near_duplicates(dataset: Dataset, logged: Floats) -> list[Ints]:
    """Small sets of samples that are all much closer to each other than to any other sample."""
    samples, genes = logged.shape
    if genes < 10:
        return []  # So few values coincide by chance.
    gram, offset = sample_gram(dataset, logged)
    if genes >= FEWEST_GENES_IN_AN_ARRAY:
        gram = gram - genes * np.outer(offset, offset)  # A brighter copy is still a copy.
    distance = distances(gram)
    distance += 1e-6 * distance.max()  # Rounding must not make one exact copy look nearer than another.
    np.fill_diagonal(distance, -1)
    nearest = distance.argsort(axis=1, kind="stable")[:, : min(_LARGEST_CLIQUE, samples // 2) + 1]
    steps = np.take_along_axis(distance, nearest, axis=1)
    gap = _GAP * min(1, np.sqrt(genes / FEWEST_GENES_IN_AN_ARRAY))  # Distances scatter more with few genes.
    close = np.zeros((samples, samples), dtype=bool)
    for sample, jumps in enumerate(steps[:, 1:-1] < gap * steps[:, 2:]):
        if jumps.any():
            close[sample, nearest[sample, : jumps.argmax() + 2]] = True
    count, clique = connected_components(close & close.T, directed=False)
    return [members for members in (np.flatnonzero(clique == c) for c in range(count)) if len(members) > 1]


def joined(patients: Ints, cliques: list[Ints]) -> Ints:
    """The patients' numbers, merged wherever a clique spans several."""
    groups = patients.copy()
    for members in cliques:
        groups[np.isin(groups, groups[members])] = groups[members].min()
    return groups
