"""Figures of the data, before any training."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genegui.analysis.values import expression_unit
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import counted
from genegui.figures.chart import (
    Axis,
    Bars,
    Chart,
    Key,
    Labels,
    Mark,
    Points,
    names_axis,
    number_axis,
    row_bar,
    segments,
)
from genegui.figures.figure import Figure

if TYPE_CHECKING:
    from genegui.analysis.overview import Overview, Preview

_MOST_NAMED_OUTLIERS = 8


def class_keys(classes: Sequence[str]) -> list[Key]:
    return [Key(name, index) for index, name in enumerate(classes)]


def sample_tips(dataset: Dataset) -> np.ndarray:
    tips = [f"{name} ({dataset.classes[k]})" for name, k in zip(dataset.samples, dataset.y, strict=True)]
    return np.array(tips, dtype=object)


def sample_table(dataset: Dataset, columns: Mapping[str, object]) -> pd.DataFrame:
    return pd.DataFrame({"sample": dataset.samples, "class": [dataset.classes[k] for k in dataset.y], **columns})


def balance_figure(class_counts: Mapping[str, int]) -> Figure:
    """Bars take their colour from their place in `class_counts`."""
    names, counts = list(class_counts), list(class_counts.values())
    present = [count for count in counts if count] or [1]
    ratio = f"{max(present) / min(present):.1f} to 1"
    marks: list[Mark] = [
        row_bar(row, count, row, f"{names[row]}: {counted(count, 'sample')}") for row, count in enumerate(counts)
    ]
    marks.append(Labels(counts, range(len(counts)), [f"{count:,}" for count in counts]))
    return Figure(
        key="class-balance",
        title="Class balance",
        caption=f"Samples in each group. The imbalance ratio, largest group to smallest, is {ratio}.",
        table=pd.DataFrame({"class": names, "samples": counts}),
        chart=Chart(
            x=Axis("Samples", 0, 1.17 * max(present), "whole"),
            y=names_axis("Group", names),
            marks=marks,
            note=f"Imbalance ratio {ratio}",
        ),
    )


def _component_chart(
    marks: Sequence[Mark], places: Floats, explained: Floats, legend: Sequence[Key], note: str = ""
) -> Chart:
    x, y = (number_axis(f"PC{k + 1} ({explained[k]:.1%} of variance)", places[:, k]) for k in range(2))
    return Chart(x=x, y=y, marks=marks, legend=legend, note=note)


def _class_points(places: Floats, y: Ints, tips: np.ndarray, hollow: bool = False) -> list[Mark]:
    size = 8 if len(y) < 200 else 5.5
    largest_first = sorted(np.unique(y).tolist(), key=lambda k: -np.sum(y == k))
    return [Points(places[y == k, 0], places[y == k, 1], k, tips[y == k].tolist(), hollow, size) for k in largest_first]


def pca_figure(dataset: Dataset, overview: "Overview") -> Figure:
    places = overview.components
    marks = _class_points(places, dataset.y, sample_tips(dataset))
    return Figure(
        key="pca",
        title="Samples by PCA",
        caption="Each point is a sample, placed by its first two principal components without using its group. "
        "Groups that overlap here may still be told apart by a few genes.",
        table=sample_table(dataset, {"pc1": places[:, 0], "pc2": places[:, 1]}),
        chart=_component_chart(marks, places, overview.explained, class_keys(dataset.classes)),
    )


def distributions_figure(dataset: Dataset, overview: "Overview") -> Figure:
    quantiles, tips = overview.quantiles, sample_tips(dataset)
    place = np.argsort(np.argsort(dataset.y, kind="stable")) + 1
    half = 0.4 if len(place) <= 100 else 0.5  # Gaps between hair-thin bars would shimmer.
    marks: list[Mark] = []
    for k in range(len(dataset.classes)):
        at, (low, lower, _, upper, high) = place[dataset.y == k], quantiles[dataset.y == k].T
        marks.append(Bars(at - half, at + half, low, high, k, tips[dataset.y == k].tolist(), faint=True))
        marks.append(Bars(at - half, at + half, lower, upper, k))
    marks.append(segments(place - half, quantiles[:, 2], place + half, quantiles[:, 2], "text"))
    legend = [Key(name, k, "block") for k, name in enumerate(dataset.classes)]
    y = number_axis(f"Expression ({expression_unit(dataset)})", quantiles)
    if outliers := list(overview.outliers):
        span, named = y.high - y.low, outliers[:_MOST_NAMED_OUTLIERS]
        flags = np.full(len(outliers), y.high)
        marks.append(Points(place[outliers], flags, "warning", [f"Outlier: {tips[i]}" for i in outliers], True, 7))
        marks.append(Labels(place[named], flags[: len(named)] + 0.06 * span, [dataset.samples[i] for i in named]))
        legend.append(Key("Outlier", "warning", "hollow"))
        y = Axis(y.label, y.low, y.high + 0.11 * span)
    columns = dict(zip(("p5", "p25", "median", "p75", "p95"), quantiles.T, strict=True))
    margin = 0.5 + 0.015 * len(place)
    return Figure(
        key="distributions",
        title="Expression in each sample",
        caption="Each bar is a sample: the solid part holds the middle half of its genes, the pale part runs from "
        "the 5th to the 95th percentile, and the line is the median. "
        + (f"Rings mark {counted(len(outliers), 'outlier')}." if outliers else "No sample stands out."),
        table=sample_table(dataset, {**columns, "outlier": np.isin(np.arange(len(place)), outliers)}),
        chart=Chart(
            x=Axis("Samples, by group", 1 - margin, len(place) + margin, "whole"),
            y=y,
            marks=marks,
            legend=legend,
        ),
    )


def oversampling_figure(dataset: Dataset, preview: "Preview") -> Figure:
    made_as = [dataset.classes[k] for k in preview.synthetic_y]
    tips = np.array([f"Synthetic ({name})" for name in made_as], dtype=object)
    marks = _class_points(preview.synthetic, preview.synthetic_y, tips, hollow=True)
    marks += _class_points(preview.real, dataset.y, sample_tips(dataset))
    places = np.vstack([preview.real, preview.synthetic])
    legend = class_keys(dataset.classes) + [Key("Synthetic (hollow)", "muted", "hollow")] * bool(made_as)
    return Figure(
        key="oversampling-preview",
        title="Oversampling preview",
        caption="A preview only: hollow points are synthetic samples among the real ones. In training they are made "
        "afresh inside each fold, and only real samples are scored."
        + " Here the oversampler fell short, so plain SMOTE made up the rest."
        * preview.fell_back,
        table=pd.DataFrame(
            {
                "sample": [*dataset.samples, *[""] * len(made_as)],
                "class": [dataset.classes[k] for k in dataset.y] + made_as,
                "synthetic": np.arange(len(places)) >= len(dataset.y),
                "pc1": places[:, 0],
                "pc2": places[:, 1],
            }
        ),
        chart=_component_chart(marks, places, preview.explained, legend, "Preview only: not used in training"),
    )
