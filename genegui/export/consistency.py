"""Checks that the parts of a project agree, so that a damaged one is refused rather than shown."""

from collections.abc import Iterable
from dataclasses import astuple, replace

import numpy as np

from genegui.analysis.presets import METRICS, PRESETS
from genegui.analysis.recipe import Recipe
from genegui.analysis.result import Application, Estimate, Model, Result
from genegui.data.dataset import Dataset
from genegui.data.study import Study
from genegui.errors import InputError

_MOST_PATIENTS = 1_000_000


def require(holds: object, part: str) -> None:
    if not holds:
        raise ValueError(f"{part} cannot be right")


def _indices(array: np.ndarray, limit: int, length: int | None = None) -> bool:
    fits = array.dtype == np.int64 and array.ndim == 1 and length in (None, array.size)
    return fits and array.size > 0 and array.min() >= 0 and array.max() < limit


def _numbers(array: np.ndarray, *shape: int) -> bool:
    return array.dtype == np.float64 and array.shape == shape and bool(np.isfinite(array).all())


def _within(values: Iterable[float], low: float, high: float) -> bool:
    return all(low <= value <= high for value in values)


def _shares(values: Iterable[float]) -> bool:
    return _within(values, -1e-9, 1 + 1e-9)


def _estimates(estimates: Iterable[Estimate]) -> bool:
    """NaN stands for a score that no held-out sample could give."""
    return _shares(value for estimate in estimates for value in astuple(estimate) if not np.isnan(value))


def check_study(study: Study) -> None:
    samples, genes = len(study.samples), len(study.genes)
    require(study.values.dtype == np.float64 and study.values.shape == (samples, genes), "the size of the matrix")
    require(not any(np.isinf(row).any() for row in study.values), "the matrix")
    require(len(set(study.samples)) == samples and len(set(study.genes)) == genes, "the names")
    require(len(study.symbols) == len(study.descriptions) == genes, "the gene annotation")
    require(all(len(column) == samples for column in study.columns.values()), "the sample sheet")


def check_dataset(dataset: Dataset) -> None:
    for index, names in (
        (dataset.sample_index, dataset.study.samples),
        (dataset.gene_index, dataset.study.genes),
    ):
        require(_indices(index, len(names)) and (np.diff(index) > 0).all(), "a run's samples or genes")
    samples, classes = len(dataset.sample_index), len(dataset.classes)
    require(len(set(dataset.classes)) == classes >= 2 and 0 <= dataset.positive < classes, "a run's classes")
    require(_indices(dataset.y, classes, samples) and len(np.unique(dataset.y)) == classes, "a run's labels")
    require(_indices(dataset.patients, _MOST_PATIENTS, samples), "a run's patients")
    require(dataset.batches is None or len(dataset.batches) == samples, "a run's batches")
    split = dataset.held_out
    require(split is None or (split.dtype == np.bool_ and split.shape == (samples,)), "a run's split")


def check_recipe(recipe: Recipe) -> None:
    require(recipe.method in PRESETS, "the method")
    try:
        recipe.checked()
    except InputError as error:
        raise ValueError(error) from error


def check_draft(recipe: Recipe) -> None:
    """The recipe on the Method pane may be saved half made, with no box of Compare ticked or too many."""
    check_recipe(replace(recipe, grid=None, adopted=None))
    for step, choices in vars(recipe.grid).items() if recipe.grid else ():
        for choice in choices:
            pipeline = replace(recipe.pipeline, **{step.removesuffix("s"): choice})
            check_recipe(Recipe(method=recipe.method, pipeline=pipeline))


def check_result(dataset: Dataset, result: Result) -> None:
    samples, genes, classes = len(dataset.sample_index), len(dataset.gene_index), len(dataset.classes)
    check_recipe(result.recipe)
    require(result.pipeline in result.recipe.candidates, "the chosen recipe")
    require(_indices(result.groups, _MOST_PATIENTS, samples), "the grouping of samples")
    held_out, rows = result.predictions, result.predictions.sample.size
    require(
        _indices(held_out.sample, samples)
        and _indices(held_out.repeat, rows, rows)
        and _indices(held_out.fold, samples, rows)
        and _numbers(held_out.probabilities, rows, classes),
        "the predictions",
    )
    require("balanced_accuracy" in result.metrics and result.metrics.keys() <= METRICS.keys(), "the metrics")
    require(len(result.class_recall) == classes, "the recall of each class")
    require(_estimates([*result.metrics.values(), *result.class_recall]), "the estimates")
    require(result.panel, "the panel")
    for gene in result.panel:
        named = [gene.index, *(stand_in.index for stand_in in gene.stand_ins)]
        require(_within(named, 0, genes - 1) and 0 <= gene.marks < classes and _shares([gene.picked]), "the panel")
    require(
        all(0 <= s.sample < samples and 0 <= s.called < classes for s in result.suspects),
        "the doubtful samples",
    )
    _check_model(result.model, samples, genes, classes)
    require(len(result.panel) <= len(result.model.genes), "the panel")
    _check_extras(result)


def check_application(dataset: Dataset, application: Application) -> None:
    samples, classes, metrics = len(application.samples), len(dataset.classes), application.metrics
    require(
        _numbers(application.probabilities, samples, classes)
        and _shares(application.probabilities.flat)
        and application.y.dtype == np.int64
        and _indices(application.y + 1, classes + 1, samples)
        and len(application.flags) == samples,
        "the calls on new samples",
    )
    require(_within((match.index for match in application.matches), 0, len(dataset.gene_index) - 1), "the gene match")
    scored = len(np.unique(application.y[application.y >= 0])) > 1 and "balanced_accuracy" in metrics
    require(
        (scored or not metrics) and metrics.keys() <= METRICS.keys() and _estimates(metrics.values()),
        "the external validation",
    )


def _check_model(model: Model, samples: int, genes: int, classes: int) -> None:
    require(_indices(model.samples, samples) and _indices(model.genes, genes), "the model's samples or genes")
    require(_numbers(model.fitted, len(model.samples), classes) and _within(model.convergence, 0, 2), "the model")
    if model.loadings is not None:
        require(any(_numbers(model.loadings, components, len(model.genes)) for components in (1, 2, 3)), "the loadings")
    if formula := model.formula:
        scores = classes * (classes - 1) // 2 if formula.pairwise or classes == 2 else classes
        require(
            formula.classes == classes
            and _numbers(formula.weights, scores, len(model.genes))
            and _numbers(formula.intercepts, scores)
            and _numbers(formula.fill, len(model.genes)),
            "the formula",
        )


def _check_extras(result: Result) -> None:
    if test := result.permutation:
        require(_shares([test.observed, test.p_value, *test.shuffled]), "the shuffle test")
    if comparison := result.comparison:
        entries = [standing.candidate for standing in comparison.leaderboard]
        require(_within(entries, 0, len(result.recipe.candidates) - 1), "the leaderboard")
        require(any(result.recipe.candidates[entry] == result.pipeline for entry in entries), "the leaderboard")
        require(
            _shares(v for standing in comparison.leaderboard for v in astuple(standing.score)),
            "the leaderboard",
        )
        corrected = comparison.corrected
        require("balanced_accuracy" in corrected and _estimates(corrected.values()), "the corrected estimate")
    for point in (*result.panel_size_curve, *result.learning_curve):
        require(0 <= point.size < 1e9 and _shares(astuple(point.score)), "a curve")
    require(all(run.scores and _shares(run.scores) for run in result.swarm_runs), "the swarm runs")
