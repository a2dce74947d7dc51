"""Simulated studies, where the truth is known: do the estimate, its interval and the verdict hold?"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from benchmarks.common import dataset, recipe, show
from genegui.analysis import run
from genegui.analysis.values import array_values
from tests.studies import dataset_of

GENES, BLOCK, MARKERS, FRESH = 1000, 20, 15, 5000
SIZES = (12, 20, 40, 60, 100)
EFFECTS = {"none": 0.0, "weak": 0.7, "strong": 1.5, "just strong": 1.1}
STUDIES_IN_A_CELL = range(25, 50)  # Numbers 0 to 24 were used to set the intervals' width.


def world(rng, classes, effect):
    """A sampler of genes in correlated blocks, with unequal spreads and a few shifted genes per class."""
    level, spread = rng.uniform(5, 11, GENES), rng.lognormal(-0.5, 0.3, GENES)
    shifts = np.zeros((classes, GENES))
    for k in range(1, classes):
        shifts[k, rng.choice(GENES, MARKERS, replace=False)] = effect * rng.choice([-1, 1], MARKERS)

    def draw(y):
        shared = np.repeat(rng.normal(size=(len(y), GENES // BLOCK)), BLOCK, axis=1)
        noise = (shared + rng.normal(size=(len(y), GENES))) / np.sqrt(2)
        return level + spread * (noise + shifts[y]) + rng.normal(0, 0.2, (len(y), 1))

    return draw


def labels(size, classes, ratio):
    """The last class is `ratio` times as large as the others, as far as three samples a class allows."""
    small = max(3, round(size / (classes - 1 + ratio)))
    return np.repeat(np.arange(classes), [small] * (classes - 1) + [size - small * (classes - 1)])


def one_study(case):
    size, classes, ratio, signal, number, tested = case
    rng = np.random.default_rng([size, classes, ratio, list(EFFECTS).index(signal), number])
    draw, y = world(rng, classes, EFFECTS[signal]), labels(size, classes, ratio)
    study = dataset_of(draw(y), y)
    result = run.analyse(study, replace(recipe(), seed=number), jobs=1)
    if tested:
        result = run.test_against_chance(study, result, jobs=1)
    fresh = np.arange(FRESH) % classes
    values = array_values(draw(fresh), "log", normalise=True)[:, result.model.genes]
    score = result.metrics["balanced_accuracy"]
    return {
        "size": size,
        "signal": signal,
        "chance": 1 / classes,
        "truth": balanced_accuracy_score(fresh, result.model.formula.probabilities(values).argmax(axis=1)),
        "estimate": score.value,
        "low": score.low,
        "high": score.high,
        "p": result.permutation.p_value if result.permutation else np.nan,
        "verdict": result.verdict.level,
    }


def calibration(pool):
    cells = product(SIZES, (2, 4), (1, 4), ("none", "weak", "strong"), STUDIES_IN_A_CELL)
    studies = pd.DataFrame(pool.map(one_study, [(*cell, cell[3] == "none") for cell in cells], chunksize=10))
    studies["covered"] = (studies.low <= studies.truth) & (studies.truth <= studies.high)
    rows = [
        {
            "Samples": size,
            "Studies": len(some),
            "Interval covers the truth": f"{some.covered.mean():.1%}",
            "Truth is below it": f"{(some.truth < some.low).mean():.1%}",
            "Mean estimate less truth": f"{(some.estimate - some.truth).mean():+.3f}",
        }
        for size, some in studies.groupby("size")
    ]
    show(rows, "Coverage")
    noise = studies[studies.signal == "none"]
    print(
        f"\nNoise, {len(noise)} studies: p <= 0.05 in {(noise.p <= 0.05).mean():.1%}; reliable in "
        f"{(noise.verdict == 'reliable').mean():.1%}; mean estimate less chance "
        f"{(noise.estimate - noise.chance).mean():+.3f}."
    )


def power(pool):
    studies = pd.DataFrame(pool.map(one_study, [(60, 2, 1, "just strong", n, True) for n in range(260)]))
    strong = studies[studies.truth >= 0.9]
    print(
        f"\n30 v 30, {len(strong)} studies with truth 0.9 or more (mean {strong.truth.mean():.3f}): reliable in "
        f"{(strong.verdict == 'reliable').mean():.1%}; median interval {(strong.high - strong.low).median():.3f} wide."
    )


def compare_on_noise(number):
    rng, y = np.random.default_rng([40, number]), labels(40, 2, 1 + number % 2)
    result = run.analyse(dataset_of(world(rng, 2, 0)(y), y), replace(recipe("compare"), seed=number), jobs=1)
    return result.metrics["balanced_accuracy"].value, result.comparison.leaderboard[0].score.value


def winners(pool):
    corrected, raw = np.array(list(pool.map(compare_on_noise, range(30)))).T
    print(
        f"\nCompare on 30 noise studies of 40: corrected {corrected.mean():.3f}, winner's raw score {raw.mean():.3f}; "
        f"corrected is lower in {(corrected < raw).sum()}."
    )


def shuffled_colon(case):
    preset, number = case
    colon = dataset("colon")
    shuffled = replace(colon, y=np.random.default_rng(number).permutation(colon.y))
    return run.analyse(shuffled, recipe(preset, repeats=1), jobs=1).metrics["balanced_accuracy"].value


def shuffles(pool):
    for preset in ("recommended", "chisig", "mi-pso"):
        scores = list(pool.map(shuffled_colon, [(preset, number) for number in range(30)]))
        print(f"\n{preset} on 30 label shuffles of colon: mean balanced accuracy {np.mean(scores):.3f}.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (calibration, power, winners, shuffles)}
    with ProcessPoolExecutor() as processes:
        for name in sys.argv[1:] or parts:
            parts[name](processes)
