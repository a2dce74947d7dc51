"""Running pipelines over splits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from threading import get_ident
from typing import Self

import numpy as np

from genegui.analysis.fitting import Fold, classify, prepare
from genegui.analysis.folds import Split, generator
from genegui.analysis.recipe import Pipeline, Recipe
from genegui.analysis.result import Model, Predictions
from genegui.analysis.workers import Workers, core_count
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.errors import InputError
from genegui.methods.selector import Watch
from genegui.methods.selectors import WHOLE_ARRAY_SELECTORS
from genegui.methods.training import Training
from genegui.progress import Progress

_BYTES_FOR_FOLD_COPIES = 4e9
_COPIES_IN_A_FOLD = 5


@dataclass(frozen=True)
class Outcome:
    """One pipeline on one split."""

    probabilities: Floats
    genes: Ints | None  # None where every gene is used.
    adjustments: tuple[str, ...]


@dataclass(frozen=True)
class Validated:
    """One pipeline on every split."""

    predictions: Predictions
    panels: tuple[Ints, ...]
    notes: tuple[str, ...]


class Engine:
    """A prepared dataset and the workers that fit on it. Use it as a context manager."""

    def __init__(
        self, dataset: Dataset, recipe: Recipe, groups: Ints, jobs: int | None = None, on_swarm: Watch | None = None
    ) -> None:
        self.dataset, self.groups, self.seed, self._on_swarm = dataset, groups, recipe.seed, on_swarm
        self.matrix = prepare(dataset, recipe.pipeline)
        jobs = jobs or core_count()
        if any(p.oversample_first or p.selector.key in WHOLE_ARRAY_SELECTORS for p in recipe.candidates):
            jobs = min(jobs, 1 + int(_BYTES_FOR_FOLD_COPIES / (_COPIES_IN_A_FOLD * self.matrix.values.nbytes)))
        self.workers = Workers(jobs)
        self._shown_thread = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.workers.__exit__(*exception)
        del self.matrix

    def fold(self, rows: Ints, y: Ints, *numbers: int) -> Fold:
        seed = int(generator(self.seed, "fit", *numbers).integers(2**31))
        return Fold(self.dataset, Training(self.matrix, rows, y[rows], self.groups[rows]), seed, self._watch)

    def _watch(self, trace: tuple[float, ...]) -> None:
        """Lets every swarm be cancelled, but shows only one thread's, so that the live curve does not jump."""
        self.workers.check()
        self._shown_thread = self._shown_thread or get_ident()
        if self._on_swarm and self._shown_thread == get_ident():
            self._on_swarm(trace)

    def outcomes(self, pipelines: Sequence[Pipeline], split: Split, y: Ints) -> list[Outcome]:
        fold = self.fold(split.train, y, split.repeat, split.fold)
        outcomes = {}
        # Pipelines with one oversampler follow each other, so that its large result can be dropped.
        for pipeline in sorted(pipelines, key=lambda p: repr(p.oversampler)):
            self.workers.check()
            features = fold.features(pipeline)
            values = fold.values(pipeline, split.test, features.genes)
            probabilities, _ = classify(features, pipeline.classifier, fold.seed, values, self.workers)
            genes = None if pipeline.selector.key in WHOLE_ARRAY_SELECTORS else features.genes
            outcomes[pipeline] = Outcome(probabilities, genes, features.adjustments)
        return [outcomes[pipeline] for pipeline in pipelines]

    def each_split(
        self,
        pipelines: Sequence[Pipeline],
        tasks: Iterable[tuple[Split, Ints]],
        total: int,
        progress: Progress,
        stage: str,
    ) -> Iterator[list[Outcome]]:
        """Outcomes for each split and its labels, in order."""
        return self.workers.map(lambda task: self.outcomes(pipelines, *task), tasks, total, progress, stage)

    def validate(
        self,
        pipelines: Sequence[Pipeline],
        splits: Sequence[Split],
        progress: Progress,
        stage: str = "Training on fold {done} of {total}",
    ) -> list[Validated]:
        tasks = ((split, self.dataset.y) for split in splits)
        by_split = list(self.each_split(pipelines, tasks, len(splits), progress, stage))
        return [_gathered(splits, outcomes) for outcomes in zip(*by_split, strict=True)]

    def final_model(
        self, pipeline: Pipeline, rows: Ints, progress: Progress, panel: Ints | None = None, new: Floats | None = None
    ) -> tuple[Model, tuple[str, ...], Floats]:
        """The pipeline fitted on `rows`, what it adjusted, and its probabilities for any `new` values."""

        def fit(_: None) -> tuple[Model, tuple[str, ...], Floats]:
            fold = self.fold(rows, self.dataset.y)
            if not fold.training.sd[fold.training.usable].any():
                raise InputError(
                    "No gene differs between the samples, so there is nothing to learn from. Check the file."
                )
            features = fold.features(pipeline, panel)
            values = fold.values(pipeline, rows, features.genes)
            values = values if new is None else np.vstack([values, new])
            probabilities, formula = classify(features, pipeline.classifier, fold.seed, values, self.workers)
            axes = features.projection.axes
            model = Model(
                samples=rows,
                genes=features.genes,
                formula=formula,
                fitted=probabilities[: len(rows)],
                loadings=None
                if axes is None
                else axes[:3] / np.maximum(np.linalg.norm(axes[:3], axis=1), 1e-300)[:, None],
                convergence=features.convergence,
            )
            return model, features.adjustments, probabilities[len(rows) :]

        return next(self.workers.map(fit, [None], 1, progress, "Fitting the final model"))


def _gathered(splits: Sequence[Split], outcomes: Sequence[Outcome]) -> Validated:
    sizes = [len(split.test) for split in splits]
    sample = np.concatenate([split.test for split in splits])
    repeat = np.repeat([split.repeat for split in splits], sizes)
    order = np.lexsort((sample, repeat))
    adjusted = Counter(adjustment for outcome in outcomes for adjustment in outcome.adjustments)
    return Validated(
        Predictions(
            sample=sample[order],
            repeat=repeat[order],
            fold=np.repeat([split.fold for split in splits], sizes)[order],
            probabilities=np.vstack([outcome.probabilities for outcome in outcomes])[order],
        ),
        tuple(outcome.genes for outcome in outcomes if outcome.genes is not None),
        tuple(f"{adjustment} in {count} of {len(splits)} folds." for adjustment, count in adjusted.items()),
    )
