"""How alike the samples are, without looking at their labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

FEWEST_GENES_TO_COMPARE = 10  # Fewer values lie close together by chance.

_GENES_AT_ONCE = 2048
_SMALL_CLIQUE = 10
# The tightness below which a clique is taken for copies of one specimen:
_SMALL_GAP = 0.75
_LARGE_GAP = 0.4  # a large one, which could be a subtype or a batch;
_REPLICATED_GAP = 0.92  # and any small one, in a study that mostly consists of such cliques.
_FEWEST_REPLICATED = 4


@dataclass(frozen=True)
class Geometry:
    gram: Floats  # The samples' dot products over centred genes.
    offset: Floats  # Each sample's mean distance above the genes' means.
    genes: int


@dataclass(frozen=True)
class Clique:
    """Samples that are all nearer to each other than to any other."""

    members: Ints
    tightness: float  # The distance to the furthest member over that to the nearest outsider.


_known: WeakKeyDictionary[Dataset, Geometry] = WeakKeyDictionary()


def centred_blocks(values: Floats) -> Iterator[Floats]:
    """Copies of a few genes at a time, less their means, with 0 where a value is missing."""
    for start in range(0, values.shape[1], _GENES_AT_ONCE):
        block = values[:, start : start + _GENES_AT_ONCE].copy()
        missing = np.isnan(block)
        block[missing] = 0
        block -= block.sum(axis=0) / np.maximum(len(block) - missing.sum(axis=0), 1)
        block[missing] = 0
        yield block


def geometry(logged: Floats) -> Geometry:
    gram, offset = np.zeros((len(logged), len(logged))), np.zeros(len(logged))
    for block in centred_blocks(logged):
        gram += block @ block.T
        offset += block.sum(axis=1)
    return Geometry(gram, offset / logged.shape[1], logged.shape[1])


def dataset_geometry(dataset: Dataset, logged: Floats) -> Geometry:
    """Kept while the dataset lives, as the Classes pane, each run and the report all need it."""
    if (known := _known.get(dataset)) is None:
        known = _known[dataset] = geometry(logged)
    return known


def distances(gram: Floats) -> Floats:
    return np.sqrt(np.maximum(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram, 0))


def strictness(genes: int) -> float:
    """What to multiply a gap by, as distances scatter more with few genes."""
    return min(1.0, (genes / FEWEST_GENES_IN_AN_ARRAY) ** 0.5)


def near_duplicates(samples: Geometry) -> list[Clique]:
    """Cliques that look like copies of one specimen, smallest first. One may lie inside another."""
    if samples.genes < FEWEST_GENES_TO_COMPARE:
        return []
    # A brighter copy is still a copy.
    distance = distances(samples.gram - samples.genes * np.outer(samples.offset, samples.offset))
    cliques = _cliques(distance, _REPLICATED_GAP * strictness(samples.genes))
    small = [clique.members for clique in cliques if len(clique.members) <= _SMALL_CLIQUE]
    replicated = len(small) >= _FEWEST_REPLICATED and 2 * len(np.unique(np.concatenate(small))) > len(distance)
    small_gap = _REPLICATED_GAP if replicated else _SMALL_GAP
    return [
        clique
        for clique in cliques
        if clique.tightness
        < (small_gap if len(clique.members) <= _SMALL_CLIQUE else _LARGE_GAP) * strictness(samples.genes)
    ]


def _cliques(distance: Floats, loosest: float) -> list[Clique]:
    distance = distance + (1e-6 * distance.max() or 1)  # Rounding must not make one exact copy look the nearer.
    np.fill_diagonal(distance, 0)
    nearest = distance.argsort(axis=1, kind="stable")[:, : len(distance) - 1]
    steps = np.take_along_axis(distance, nearest, axis=1)
    ratios = steps[:, 1:-1] / steps[:, 2:]
    nominated: dict[bytes, list[float]] = {}
    for sample, place in zip(*np.nonzero(ratios < (1 + loosest) / 2), strict=True):
        nominated.setdefault(np.sort(nearest[sample, : place + 2]).tobytes(), []).append(ratios[sample, place])
    found = [(np.frombuffer(members, np.int64), each) for members, each in nominated.items()]
    cliques = [Clique(members, float(np.mean(each))) for members, each in found if len(each) == len(members)]
    return sorted((clique for clique in cliques if clique.tightness < loosest), key=lambda c: len(c.members))


def joined(groups: Ints, members: Ints) -> Ints:
    """The groups, with all those of these samples made one."""
    return np.where(np.isin(groups, groups[members]), groups[members].min(), groups)
