"""The permutation test: what the whole recipe scores when the labels mean nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from math import lgamma, log

import numpy as np

from genegui.analysis.engine import Engine
from genegui.analysis.folds import Split, generator, k_fold
from genegui.analysis.recipe import Recipe
from genegui.analysis.result import PermutationTest
from genegui.analysis.verdict import SIGNIFICANCE
from genegui.arrays import Ints
from genegui.methods.dealing import classes_by_group
from genegui.progress import Progress

FOLDS = 5


def shuffled(y: Ints, groups: Ints, rng: np.random.Generator) -> Ints:
    """Swap labels within each patient who has several, and shuffle the other patients whole."""
    group, holds = classes_by_group(y, groups)
    uniform = holds.sum(axis=1) == 1
    label = holds.argmax(axis=1)
    label[uniform] = rng.permutation(label[uniform])
    swapped = np.empty_like(y)
    swapped[np.argsort(group, kind="stable")] = y[np.lexsort((rng.random(len(y)), group))]
    return np.where(uniform[group], label[group], swapped)


def can_reach_significance(y: Ints, groups: Ints) -> bool:
    """Whether the labels can be laid out in 20 or more ways that are not mere renamings of each other."""

    def log_orders(counts: Iterable[int]) -> float:
        sizes = list(counts)
        return lgamma(sum(sizes) + 1) - sum(lgamma(size + 1) for size in sizes)

    group, holds = classes_by_group(y, groups)
    uniform = holds.sum(axis=1) == 1
    whole = holds[uniform].sum(axis=0)
    within = np.array([np.bincount(y[group == g], minlength=len(whole)) for g in np.flatnonzero(~uniform)])
    ways = log_orders(whole) + sum(log_orders(counts) for counts in within)
    alike = Counter(map(tuple, np.vstack([whole, *within]).T))
    return ways - sum(lgamma(classes + 1) for classes in alike.values()) >= log(1 / SIGNIFICANCE) - 1e-9


def permutation_test(engine: Engine, recipe: Recipe, progress: Progress) -> PermutationTest:
    """Score the real labels and each shuffle alike. For a grid, the score is that of its best candidate."""
    y, groups = engine.dataset.y, engine.groups

    def tasks() -> Iterator[tuple[Split, Ints]]:
        for run in range(recipe.permutations + 1):
            rng = generator(recipe.seed, "shuffle", run)
            labels = shuffled(y, groups, rng) if run else y
            yield from ((split, labels) for split in k_fold(labels, groups, FOLDS, rng, run))

    folds = len(k_fold(y, groups, FOLDS, generator(recipe.seed, "shuffle", 0)))
    to_run, to_score = tee(tasks())
    total = folds * (recipe.permutations + 1)
    outcomes = engine.each_split(recipe.candidates, to_run, total, progress, "Testing against shuffled labels")
    done = zip(to_score, outcomes, strict=True)

    def next_score() -> float:
        recall = np.zeros(len(recipe.candidates))
        for (split, labels), fold in islice(done, folds):
            truth = labels[split.test]
            recall += [(each.probabilities.argmax(axis=1) == truth) @ (1 / np.bincount(labels)[truth]) for each in fold]
        return round(float(recall.max()) / len(engine.dataset.classes), 12)

    observed, as_good = next_score(), 0
    scores: list[float] = []
    # Twice the count that rules out significance: the answer cannot change, and p is roughly right.
    while len(scores) < recipe.permutations and as_good < max(10, 2 * SIGNIFICANCE * recipe.permutations):
        scores.append(next_score())
        as_good += scores[-1] >= observed
    return PermutationTest(observed=observed, shuffled=tuple(scores), p_value=(1 + as_good) / (1 + len(scores)))
