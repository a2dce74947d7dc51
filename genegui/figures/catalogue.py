"""Every figure, and which of them a result has."""

import numpy as np
import pandas as pd

from genegui.analysis.result import Application, Result
from genegui.data.dataset import Dataset
from genegui.figures import caveats
from genegui.figures.chart import Chart, Key, Mark, Points, names_axis, scattered, share_axis
from genegui.figures.figure import Figure
from genegui.figures.method_figures import (
    convergence_figure,
    grid_figure,
    leaderboard_figure,
    learning_figure,
    panel_size_figure,
    shuffle_figure,
    swarm_runs_figure,
)
from genegui.figures.panel_figures import gene_figure, heat_map_figure, loadings_figure, pick_frequency_figure
from genegui.figures.score_figures import Calls, score_figures
from genegui.figures.study_figures import (
    balance_figure,
    distributions_figure,
    oversampling_figure,
    pca_figure,
)

__all__ = [
    "application_figures",
    "balance_figure",
    "convergence_figure",
    "distributions_figure",
    "gene_figure",
    "oversampling_figure",
    "pca_figure",
    "result_figures",
]


def result_figures(dataset: Dataset, result: Result) -> list[Figure]:
    """All that apply, the confusion matrix first."""
    figures = score_figures(
        Calls(
            dataset=dataset,
            y=dataset.y[result.predictions.sample],
            probabilities=result.predictions.probabilities,
            repeats=int(result.predictions.repeat.max()) + 1,
            subject="held-out samples",
            note=caveats.score_note(result),
            caveats=caveats.score_caveats(result),
        )
    )
    if result.permutation:
        figures.append(shuffle_figure(result, result.permutation))
    figures.append(heat_map_figure(dataset, result))
    if result.model.loadings is not None:
        figures.append(loadings_figure(dataset, result, result.model.loadings))
    if not caveats.uses_all_genes(result):
        figures.append(pick_frequency_figure(dataset, result))
    if result.comparison:
        figures.append(leaderboard_figure(dataset, result, result.comparison))
        figures.append(grid_figure(dataset, result, result.comparison))
    if result.panel_size_curve:
        figures.append(panel_size_figure(dataset, result))
    if result.learning_curve:
        figures.append(learning_figure(dataset, result))
    if result.model.convergence:
        figures.append(convergence_figure(result.model.convergence))
    if result.swarm_runs:
        figures.append(swarm_runs_figure(dataset, result))
    return figures


def application_figures(dataset: Dataset, application: Application) -> list[Figure]:
    """The external validation, where classes were given, and then the calls."""
    known = application.y >= 0
    calls = Calls(
        dataset=dataset,
        y=application.y[known],
        probabilities=application.probabilities[known],
        prefix="external-",
        suffix=" of the new samples",
        subject="new samples",
    )
    return [*(score_figures(calls) if known.any() else []), _calls_figure(dataset, application)]


def _calls_figure(dataset: Dataset, application: Application) -> Figure:
    called, given = application.predicted, application.y
    confidence, flagged = application.probabilities.max(axis=1), np.array(application.flags) != ""
    labels = [dataset.classes[k] if k >= 0 else "" for k in given]
    tips = np.array(
        [
            name + f" ({label})" * bool(label) + f": {flag}" * bool(flag)
            for name, label, flag in zip(application.samples, labels, application.flags, strict=True)
        ],
        dtype=object,
    )
    rows = called + scattered(len(called))
    marks: list[Mark] = []
    legend = []
    for k in np.unique(given).tolist():
        key = Key(f"Given as {dataset.classes[k]}", k) if k >= 0 else Key("No group given", "accent")
        legend.append(key)
        marks.append(Points(confidence[given == k], rows[given == k], key.ink, tips[given == k].tolist()))
    if flagged.any():
        marks.append(Points(confidence[flagged], rows[flagged], "warning", hollow=True, size=15))
        legend.append(Key("Flagged", "warning", "hollow"))
    return Figure(
        key="external-calls",
        title="Calls for the new samples",
        caption="Each point is a new sample, in the row of the group that it was called. The further right, the "
        "firmer the call.",
        table=pd.DataFrame(
            {
                "sample": application.samples,
                "class": labels,
                "predicted": [dataset.classes[k] for k in called],
                "score": confidence,
                "flag": application.flags,
            }
        ),
        chart=Chart(
            x=share_axis("Score of the called group", np.floor(10 / len(dataset.classes)) / 10),
            y=names_axis("Called as", dataset.classes),
            marks=marks,
            legend=legend,
        ),
    )
