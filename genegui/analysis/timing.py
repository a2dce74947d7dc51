"""Having the kernels ready, and saying how long a recipe will take."""

import time
from dataclasses import dataclass

import numpy as np

from genegui.analysis import shuffling
from genegui.analysis.engine import Engine
from genegui.analysis.folds import plan_validation
from genegui.analysis.recipe import Recipe
from genegui.analysis.values import sample_levels
from genegui.analysis.workers import tame_libraries
from genegui.data.dataset import Dataset
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.selectors import SELECTORS
from genegui.progress import Progress, silent

_PARALLEL_EFFICIENCY = 0.75  # Cores count to this power.
_PASSES_OVER_THE_MATRIX = 6  # Cautions and evidence, in units of preparing the values.
_SECONDS_OF_TRIALS = 0.5


@dataclass(frozen=True)
class TimeEstimate:
    results: float
    shuffles: float  # At most: the test stops early if the answer is plainly no.


def warm_up(progress: Progress = silent) -> None:
    """Import the libraries and compile every kernel, the default method's first."""
    tame_libraries()
    X, y = np.random.default_rng(0).normal(size=(8, 4)), np.arange(8) % 2
    for key in ("logistic", "svm"):
        CLASSIFIERS[key].build(X.shape, 2, 0, **CLASSIFIERS[key].choose().settings).fit(X, y)
    for step, method in enumerate(SELECTORS.values()):
        progress(step / len(SELECTORS), "Getting ready")
        method.build().fit(X, y)


def estimate_seconds(
    dataset: Dataset, recipe: Recipe, progress: Progress = silent, *, jobs: int | None = None
) -> TimeEstimate:
    """Time a few real folds on this machine, and scale up."""
    recipe = recipe.checked()
    splits = plan_validation(dataset, dataset.patients, recipe.validation, recipe.seed).splits
    sample_levels(dataset)  # These are kept, so the run will not pay for them.
    start = time.perf_counter()
    with Engine(dataset, recipe, dataset.patients, jobs) as engine:
        preparing = time.perf_counter() - start
        trials: list[float] = []
        # The first trial also imports, compiles and sorts, so it counts only if it is long anyway.
        while len(trials) < 4 and (sum(trials[1:]) < _SECONDS_OF_TRIALS and sum(trials[:1]) < 10):
            start = time.perf_counter()
            engine.validate(recipe.candidates, [splits[len(trials) % len(splits)]], progress, "Timing a fold")
            trials.append(time.perf_counter() - start)
        fold, speed_up = float(np.mean(trials[1:] or trials)), engine.workers.jobs**_PARALLEL_EFFICIENCY
    folds = len(splits) if len(splits) >= 3 else len(splits) + 10 / len(recipe.candidates)
    smaller = (1 - 1 / shuffling.FOLDS) * len(dataset.y) / len(splits[0].train)
    shuffled_folds = shuffling.FOLDS * (recipe.permutations + 1) if recipe.permutations else 0
    return TimeEstimate(
        results=_PASSES_OVER_THE_MATRIX * preparing + fold * (folds / speed_up + 1 / len(recipe.candidates)),
        shuffles=fold * smaller * shuffled_folds / speed_up,
    )
