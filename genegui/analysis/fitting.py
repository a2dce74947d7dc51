"""Fitting pipelines inside one training fold. Every learned step of the product passes through here."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from genegui.analysis.recipe import Pipeline
from genegui.analysis.values import expression, normalises, panel_floor, panel_values, working_scale
from genegui.analysis.workers import Workers
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.declaration import Choice
from genegui.methods.formula import Formula
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selector import Selector, Watch
from genegui.methods.selectors import SELECTORS
from genegui.methods.training import Matrix, Training, whole_training
from genegui.methods.transform import standardise_in_place

_LONG_FIT_CELLS = 100_000  # A fit this large may outlast a click on Cancel.


def prepare(dataset: Dataset, pipeline: Pipeline) -> Matrix:
    """The per-sample steps, which all candidates of a recipe share."""
    values = dataset.values() if working_scale(dataset) == "log" else expression(dataset)
    expressed = values >= 1 if dataset.scale == "counts" else None
    if normalises(dataset, pipeline):
        standardise_in_place(values)
    name_order = np.empty(len(dataset.genes), dtype=np.int64)
    name_order[sorted(range(len(name_order)), key=dataset.genes.__getitem__)] = np.arange(len(name_order))
    return Matrix(values, expressed=expressed, name_order=name_order)


@dataclass(frozen=True)
class Projection:
    """How the chosen genes' values become a classifier's inputs."""

    fill: Floats
    centre: Floats
    spread: Floats
    axes: Floats | None = None

    def __call__(self, values: Floats) -> Floats:
        scaled = (np.where(np.isnan(values), self.fill, values) - self.centre) / self.spread
        return scaled if self.axes is None else scaled @ self.axes.T

    def absorbed_by(self, formula: Formula) -> Formula:
        """The same model, written on the genes' own values."""
        weights = (formula.weights if self.axes is None else formula.weights @ self.axes) / self.spread
        return Formula(
            weights=weights,
            intercepts=formula.intercepts - weights @ self.centre,
            fill=self.fill,
            pairwise=formula.pairwise,
            classes=formula.classes,
        )


@dataclass(frozen=True)
class Features:
    """A training fold, ready for any classifier."""

    genes: Ints
    projection: Projection
    X: Floats
    y: Ints
    adjustments: tuple[str, ...]
    convergence: tuple[float, ...]


class Fold:
    """Fits pipelines on some rows. A step that several pipelines share is computed once."""

    def __init__(self, dataset: Dataset, training: Training, seed: int, watch: Watch | None = None) -> None:
        self.dataset, self.training, self.seed, self.watch = dataset, training, seed, watch
        self._done: dict[Hashable, Any] = {}
        self._enlarged: dict[Hashable, tuple[Training, tuple[str, ...]]] = {}

    def values(self, pipeline: Pipeline, rows: Ints, genes: Ints) -> Floats:
        """What the model is given for these samples."""
        if not pipeline.panel_only:
            return self.training.matrix.values[np.ix_(rows, genes)]
        floor = panel_floor(self.dataset, self.training.rows)
        return panel_values(self.dataset.values(genes)[rows], working_scale(self.dataset), floor)

    def features(self, pipeline: Pipeline, panel: Ints | None = None) -> Features:
        """Select genes, unless given a panel, then scale and oversample them."""
        key = (*self._selection_key(pipeline), pipeline.oversampler, pipeline.panel_only)
        if panel is not None:
            return self._features(pipeline, panel)
        return self._shared(key, lambda: self._features(pipeline, None))

    def _shared(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        if key not in self._done:
            self._done[key] = compute()
        return self._done[key]

    def _selection_key(self, pipeline: Pipeline) -> tuple[Hashable, ...]:
        first = pipeline.oversampler if _oversamples_first(pipeline) else None
        return pipeline.selector, pipeline.genes, pipeline.gene_scaling, first

    def _oversample(self, choice: Choice, X: Floats) -> tuple[Floats, Ints, tuple[str, ...]]:
        method = OVERSAMPLERS[choice.key]
        sampler = method.build(random_state=self.seed, **choice.settings)
        X, y = sampler.fit_resample(X, self.training.y)
        note = f"{method.label} could not fill every class, and fell back on plain SMOTE or on copies"
        return X, y, (note,) * sampler.fell_back_

    def _oversampled_array(self, pipeline: Pipeline) -> tuple[Training, tuple[str, ...]]:
        """The usable genes, scaled, with synthetic samples added. Only the latest is kept, as it is large."""
        real, key = self.training, (pipeline.oversampler, pipeline.gene_scaling)
        if key not in self._enlarged:
            self._enlarged.clear()
            X, y, notes = self._oversample(pipeline.oversampler, real.scaled(real.usable, pipeline.gene_scaling))
            groups = np.concatenate([real.groups, real.groups.max() + 1 + np.arange(len(y) - len(real.y))])
            self._enlarged[key] = whole_training(X, y, groups, real.matrix.name_order[real.usable]), notes
        return self._enlarged[key]

    def _select(self, pipeline: Pipeline) -> Selector:
        choice = pipeline.selector
        selector = SELECTORS[choice.key].build(genes=pipeline.genes, random_state=self.seed, **choice.settings)
        source = self._oversampled_array(pipeline)[0] if _oversamples_first(pipeline) else self.training
        return selector.fit_training(source, pipeline.gene_scaling, self.watch)

    def _features(self, pipeline: Pipeline, panel: Ints | None) -> Features:
        real, first = self.training, _oversamples_first(pipeline)
        selector = None
        if panel is None or pipeline.selector.key == "pca":
            selector = self._shared(self._selection_key(pipeline), lambda: self._select(pipeline))
            panel = real.usable[selector.genes_] if first else selector.genes_
        values = self.values(pipeline, real.rows, panel)
        source, columns = (
            (whole_training(values, real.y), np.arange(len(panel))) if pipeline.panel_only else (real, panel)
        )
        centre, spread = source.scaling(columns, pipeline.gene_scaling)
        axes = getattr(selector, "axes_", None)
        if axes is not None and not first:
            axes = axes * spread  # Its axes apply to the values that it was given, which were not yet scaled.
        projection = Projection(source.moments.mean[columns], centre, spread, axes)

        if first and not pipeline.panel_only:
            enlarged, notes = self._oversampled_array(pipeline)
            X, y = enlarged.matrix.values[:, np.searchsorted(real.usable, panel)], enlarged.y
            X = X if axes is None else X @ axes.T
        else:
            X, y, notes = self._oversample(pipeline.oversampler, projection(values))
        if selector and selector.adjustment_:
            notes += (selector.adjustment_,)
        return Features(panel, projection, X, y, notes, selector.convergence_ if selector else ())


def _oversamples_first(pipeline: Pipeline) -> bool:
    return pipeline.oversample_first and pipeline.oversampler.key != "none"


def _fit(choice: Choice, X: Floats, y: Ints, seed: int) -> Any:
    return CLASSIFIERS[choice.key].build(X.shape, int(y.max()) + 1, seed, **choice.settings).fit(X, y)


def _fit_and_predict(choice: Choice, X: Floats, y: Ints, seed: int, new: Floats) -> Floats:
    return np.asarray(_fit(choice, X, y, seed).predict_proba(new), dtype=np.float64)


def classify(
    features: Features, choice: Choice, seed: int, values: Floats, workers: Workers
) -> tuple[Floats, Formula | None]:
    """Fit the classifier. Returns its probabilities for `values` and, if it is linear, its formula."""
    X, y = features.X, features.y
    if CLASSIFIERS[choice.key].holds_interpreter:
        new = features.projection(values)
        return workers.run_locked(_fit_and_predict, choice, X, y, seed, new, long=X.size > _LONG_FIT_CELLS), None
    classifier = _fit(choice, X, y, seed)
    if hasattr(classifier, "formula_"):
        formula = features.projection.absorbed_by(classifier.formula_)
        return formula.probabilities(values), formula
    return np.asarray(classifier.predict_proba(features.projection(values)), dtype=np.float64), None
