"""Figures that test a recipe: against chance, against other recipes, and with more or less to work on."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd

from genegui.analysis.result import Comparison, CurvePoint, PermutationTest, Result
from genegui.analysis.rounding import percent
from genegui.data.dataset import Dataset
from genegui.figures import caveats
from genegui.figures.chart import (
    Axis,
    Band,
    Bars,
    Cells,
    Chart,
    Ink,
    Key,
    Line,
    Mark,
    Points,
    box_with_points,
    names_axis,
    number_axis,
    segments,
    share_axis,
)
from genegui.figures.figure import Figure
from genegui.figures.naming import leaderboard_table, with_interval

_SCORE = "Balanced accuracy"
_SCORE_COLUMNS = ["balanced_accuracy", "low", "high"]
_GUESSING = Key("Guessing", "muted", "dashed")
_MOST_STANDINGS = 20
_BINS = 40


def _score_axis(dataset: Dataset, scores: Sequence[float] | np.ndarray) -> Axis:
    """Always reaches from guessing to 100%, so that small differences look small."""
    return share_axis(_SCORE, max(np.floor(10 * min(*scores, 1 / len(dataset.classes)) - 0.2) / 10, 0))


def _guessing_line(dataset: Dataset, along: Axis) -> Line:
    ends, level = [along.low, along.high], [1 / len(dataset.classes)] * 2
    x, y = (level, ends) if along.style == "names" else (ends, level)
    return Line(x, y, "muted", 1, dashed=True, tip="Guessing")


def shuffle_figure(result: Result, test: PermutationTest) -> Figure:
    counts, edges = np.histogram(test.shuffled, bins=_BINS, range=(0, 1))
    top, filled = 1.1 * max(counts.max(), 1), np.flatnonzero(counts)
    tips = [f"{counts[i]} of the shuffles scored {edges[i]:.1%} to {edges[i + 1]:.1%}" for i in filled]
    real = f"Real labels: {percent(test.observed)}"
    return Figure(
        key="shuffles",
        title="Real against shuffled labels",
        caption=f"The whole recipe was rerun on {len(test.shuffled):,} shuffles of the labels, to see what luck can "
        f"do (p = {test.p_value:.2g}). Each, and the real labels too, is scored by one quick pass, so the line may "
        "differ from the headline estimate." + f" {caveats.EDITED}" * result.edited,
        table=pd.DataFrame(
            {
                "labels": ["real"] + ["shuffled"] * len(test.shuffled),
                "balanced_accuracy": [test.observed, *test.shuffled],
            }
        ),
        chart=Chart(
            x=share_axis(_SCORE),
            y=Axis("Shuffles", 0, top, "whole"),
            marks=[
                Bars(
                    edges[filled] + 0.001,
                    edges[filled + 1] - 0.001,
                    0 * filled,
                    counts[filled],
                    "muted",
                    tips,
                ),
                Line([test.observed] * 2, [0, top], "accent", 2.5, tip=real),
            ],
            legend=[Key("Shuffled labels", "muted", "block"), Key(real, "accent", "line")],
            note=caveats.EDITED_SHORT * result.edited,
        ),
    )


def _curve_chart(
    dataset: Dataset, result: Result, curve: Sequence[CurvePoint], x: Axis, at: np.ndarray, unit: str
) -> Chart:
    value, low, high = np.array([astuple(point.score) for point in curve]).T
    tips = [f"{round(point.size, 1):g} {unit}: {with_interval(point.score)}" for point in curve]
    return Chart(
        x=x,
        y=_score_axis(dataset, low),
        marks=[
            Band(at, low, high, "accent") if len(curve) > 1 else segments(at, low, at, high, "accent"),
            _guessing_line(dataset, x),
            Line(at, value, "accent"),
            Points(at, value, "accent", tips),
        ],
        legend=[Key("Estimate", "accent"), Key("95% interval", "accent", "faint"), _GUESSING],
        note=caveats.score_note(result),
    )


def _curve_table(curve: Sequence[CurvePoint], size: str) -> pd.DataFrame:
    return pd.DataFrame([(point.size, *astuple(point.score)) for point in curve], columns=[size, *_SCORE_COLUMNS])


def panel_size_figure(dataset: Dataset, result: Result) -> Figure:
    curve = sorted(result.panel_size_curve, key=lambda point: point.size)
    at = np.log([max(point.size, 1) for point in curve])
    span = number_axis("Genes in the panel (log scale)", at)
    ticks = tuple((place, f"{point.size:,.0f}") for place, point in zip(at, curve, strict=True))
    caption = (
        "The recipe rerun with other panel limits. Picking the best point of this curve flatters a little, so "
        "prefer the smallest panel on the plateau."
    )
    return Figure(
        key="panel-size",
        title="Accuracy by panel size",
        caption=" ".join([caption, *caveats.score_caveats(result)]),
        table=_curve_table(curve, "genes"),
        chart=_curve_chart(dataset, result, curve, Axis(span.label, span.low, span.high, ticks=ticks), at, "genes"),
    )


def learning_figure(dataset: Dataset, result: Result) -> Figure:
    curve = result.learning_curve
    at = np.array([point.size for point in curve])
    span = number_axis("Training samples", at)
    caption = "The recipe rerun on fewer training samples. If the curve still climbs at its end, more should help."
    return Figure(
        key="learning-curve",
        title="Would more samples help?",
        caption=" ".join([caption, *caveats.score_caveats(result)]),
        table=_curve_table(curve, "training_samples"),
        chart=_curve_chart(dataset, result, curve, Axis(span.label, span.low, span.high, "whole"), at, "samples"),
    )


def convergence_figure(trace: Sequence[float]) -> Figure:
    iterations = np.arange(1, len(trace) + 1)
    return Figure(
        key="convergence",
        title="Swarm convergence",
        caption="The best fitness that the swarm has found: mostly its error within the training samples, plus a "
        "small charge for each gene. The swarm chases this number, so it is no estimate of accuracy.",
        table=pd.DataFrame({"iteration": iterations, "best_fitness": np.array(trace, dtype=float)}),
        chart=Chart(
            x=Axis("Iteration", 0, max(len(trace), 10) * 1.01, "whole"),
            y=Axis("Best fitness (lower is better)", 0, 1.1 * max(trace, default=0) or 1),
            marks=[Line(iterations, trace, "accent", tip=f"Best fitness {min(trace):.4f}")] if trace else [],
        ),
    )


def swarm_runs_figure(dataset: Dataset, result: Result) -> Figure:
    runs = result.swarm_runs
    y = names_axis("Method", [run.name for run in runs])
    marks: list[Mark] = [_guessing_line(dataset, y)]
    for row, run in enumerate(runs):
        tips = [f"{run.name}, run {number}: {percent(score)}" for number, score in enumerate(run.scores, 1)]
        marks += box_with_points(row, np.array(run.scores), "accent", tips)
    summary = "; ".join(
        f"{run.name} {percent(max(run.scores))}, {percent(float(np.mean(run.scores)))}, {percent(min(run.scores))}"
        for run in runs
    )
    caption = f"Each point is a run. Best, mean and worst: {summary}. Quote the mean: the best run is partly luck."
    rows = [(run.name, number, score) for run in runs for number, score in enumerate(run.scores, 1)]
    return Figure(
        key="swarm-runs",
        title="Repeated swarm runs",
        caption=" ".join([caption, *caveats.score_caveats(result)]),
        table=pd.DataFrame(rows, columns=["method", "run", "balanced_accuracy"]),
        chart=Chart(
            x=_score_axis(dataset, [row[2] for row in rows]),
            y=y,
            marks=marks,
            legend=[_GUESSING],
            note=caveats.score_note(result),
        ),
    )


def leaderboard_figure(dataset: Dataset, result: Result, comparison: Comparison) -> Figure:
    candidates, standings = result.recipe.candidates, comparison.leaderboard
    varied = [step for step in range(3) if len({pipeline.names[step] for pipeline in candidates}) > 1] or [2]
    rows: list[tuple[str, Ink, bool]] = [("Corrected estimate", "text", False)]
    scores = [comparison.corrected["balanced_accuracy"]]
    for standing in standings[:_MOST_STANDINGS]:
        name = " · ".join(candidates[standing.candidate].names[step] for step in varied)
        rows.append((name, "accent" if standing.ties_best else "muted", not standing.ties_best))
        scores.append(standing.score)
    y = names_axis("Recipe", [row[0] for row in rows])
    marks: list[Mark] = [_guessing_line(dataset, y)]
    for row, ((name, ink, hollow), score) in enumerate(zip(rows, scores, strict=True)):
        marks.append(segments(score.low, row, score.high, row, ink))
        marks.append(Points([score.value], [row], ink, [f"{name}: {with_interval(score)}"], hollow, 7))
    return Figure(
        key="leaderboard",
        title="Compare: leaderboard",
        caption="Each recipe on the same folds, with its 95% interval. The best score is partly luck: quote the "
        "corrected estimate in the top row."
        + f" The best {_MOST_STANDINGS} of {len(standings)} are shown."
        * (len(standings) > _MOST_STANDINGS),
        table=leaderboard_table(result, comparison),
        chart=Chart(
            x=_score_axis(dataset, [score.low for score in scores]),
            y=y,
            marks=marks,
            legend=[
                Key("Cannot be told from the best", "accent"),
                Key("Worse", "muted", "hollow"),
                _GUESSING,
            ],
            note="Only the top row is corrected for picking the best",
            names_share=0.6,
        ),
    )


def grid_figure(dataset: Dataset, result: Result, comparison: Comparison) -> Figure:
    selector, _, _ = result.pipeline.names
    names = [pipeline.names for pipeline in result.recipe.candidates]
    oversamplers, classifiers = (list(dict.fromkeys(name[step] for name in names)) for step in (1, 2))
    table = leaderboard_table(result, comparison)
    table = table[table["selector"] == selector].reset_index(drop=True)
    grid = table.pivot_table("uncorrected_balanced_accuracy", "oversampler", "classifier")
    scores = grid.reindex(index=oversamplers, columns=classifiers).to_numpy()
    cells = Cells(
        scores,
        Axis(_SCORE, round(1 / len(dataset.classes), 1), 1, "percent"),
        "sequential",
        lambda row, column: f"{oversamplers[row]}, {classifiers[column]}: {percent(scores[row, column])}",
        [[(percent(score),) * bool(np.isfinite(score)) for score in row] for row in scores],
    )
    return Figure(
        key="compare-grid",
        title="Compare: oversampler by classifier",
        caption=f"Balanced accuracy with the chosen recipe's selector ({selector}). The cells are not corrected for "
        "picking the best, and differences of a few points are mostly noise.",
        table=table,
        chart=Chart(
            x=names_axis("Classifier", classifiers),
            y=names_axis("Oversampler", oversamplers),
            marks=[cells],
            note=caveats.UNCORRECTED_SHORT,
        ),
    )
