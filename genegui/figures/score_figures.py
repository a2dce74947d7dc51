"""Figures of calls against true classes, from cross-validation or from new samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genegui.analysis.curves import confusion, precision_recall, roc
from genegui.analysis.rounding import decimal, percent
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.figures.chart import Axis, Cells, Chart, Key, Line, Mark, Points, names_axis, scattered, share_axis
from genegui.figures.figure import Figure

_MOST_PLAIN_LINES = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Calls:
    dataset: Dataset
    y: Ints
    probabilities: Floats
    repeats: int = 1
    prefix: str = ""  # Of each figure's key.
    suffix: str = ""  # Of each figure's title.
    subject: str  # The samples, in words.
    note: str = ""
    caveats: Sequence[str] = ()

    def figure(self, key: str, title: str, caption: str, table: pd.DataFrame, chart: Chart) -> Figure:
        caption = " ".join([caption, *self.caveats])
        return Figure(key=self.prefix + key, title=title + self.suffix, caption=caption, table=table, chart=chart)

    def key(self, index: int, label: str) -> Key:
        return Key(label, index, "point" if len(self.dataset.classes) > _MOST_PLAIN_LINES else "line")

    @property
    def curve_classes(self) -> list[int]:
        """Those with both members and non-members; of two classes, one curve says it all."""
        classes = [self.dataset.positive] if len(self.dataset.classes) == 2 else range(len(self.dataset.classes))
        return [k for k in classes if 0 < np.sum(self.y == k) < len(self.y)]


def score_figures(calls: Calls) -> list[Figure]:
    curves = [_roc_figure(calls), _precision_recall_figure(calls)] if calls.curve_classes else []
    return [_confusion_figure(calls), *curves]


def _confusion_figure(calls: Calls) -> Figure:
    classes = calls.dataset.classes
    counts = confusion(calls.y, calls.probabilities.argmax(axis=1), len(classes)) / calls.repeats
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals, totals, np.nan)

    def lines(row: int, column: int) -> tuple[str, ...]:
        if not totals[row, 0] or (not counts[row, column] and len(classes) > 4):
            return ()
        return (
            percent(shares[row, column]),
            f"{round(counts[row, column], 1):g} of {round(totals[row, 0], 1):g}",
        )

    def tip(row: int, column: int) -> str:
        return f"{classes[row]} called {classes[column]}: {', '.join(lines(row, column)) or 'none'}"

    true, called = np.indices(counts.shape).reshape(2, -1)
    texts = [[lines(row, column) for column in range(len(classes))] for row in range(len(classes))]
    return calls.figure(
        "confusion-matrix",
        "Confusion matrix",
        f"How the {calls.subject} of each group were called. The diagonal holds the correct calls."
        + f" Counts are means over {calls.repeats} repeats." * (calls.repeats > 1),
        pd.DataFrame(
            {
                "class": [classes[k] for k in true],
                "predicted": [classes[k] for k in called],
                "samples": counts.ravel(),
                "share_of_class": shares.ravel(),
            }
        ),
        Chart(
            x=names_axis("Called as", classes),
            y=names_axis("True group", classes),
            marks=[Cells(shares, Axis("Share of the true group", 0, 1, "percent"), "sequential", tip, texts)],
            note=calls.note,
            square=True,
        ),
    )


def _curve(x: Floats, y: Floats, key: Key) -> list[Mark]:
    """Among many classes colour is not enough, so a curve also carries its class's shape, staggered."""
    line = Line(x, y, key.ink, tip=key.label)
    if key.style == "line":
        return [line]
    along = np.r_[0, np.cumsum(np.hypot(np.diff(x), np.diff(y)))]
    at = along[-1] * (np.arange(3) + 0.5 + 1.8 * scattered(int(key.ink) + 1)[-1]) / 3
    return [line, Points(np.interp(at, along, x), np.interp(at, along, y), key.ink, size=7)]


def _curve_words(calls: Calls) -> str:
    which = "Each group" if len(calls.dataset.classes) > 2 else calls.dataset.classes[calls.dataset.positive]
    return f"{which} against the rest, over all {calls.subject}"


def _roc_figure(calls: Calls) -> Figure:
    marks: list[Mark] = [Line([0, 1], [0, 1], "muted", 1, dashed=True, tip="Guessing")]
    legend, tables = [], []
    for k in calls.curve_classes:
        name = calls.dataset.classes[k]
        false, true = roc(calls.y == k, calls.probabilities[:, k])
        legend.append(calls.key(k, f"{name} (area\N{NO-BREAK SPACE}{decimal(float(np.trapezoid(true, false)))})"))
        marks += _curve(false, true, legend[-1])
        tables.append(pd.DataFrame({"class": name, "false_positive_rate": false, "true_positive_rate": true}))
    return calls.figure(
        "roc",
        "ROC curve",
        f"{_curve_words(calls)}. The nearer the top left, the better."
        + " Repeats are pooled, so the area may differ a little from the AUC." * (calls.repeats > 1),
        pd.concat(tables, ignore_index=True),
        Chart(
            x=share_axis("False positives (1 − specificity)"),
            y=share_axis("True positives (sensitivity)"),
            marks=marks,
            legend=[*legend, Key("Guessing", "muted", "dashed")],
            note=calls.note,
            square=True,
        ),
    )


def _precision_recall_figure(calls: Calls) -> Figure:
    marks: list[Mark] = []
    legend, tables = [], []
    for k in calls.curve_classes:
        name = calls.dataset.classes[k]
        recall, precision = precision_recall(calls.y == k, calls.probabilities[:, k])
        # Steps, because a straight line between two thresholds would overstate precision.
        legend.append(calls.key(k, name))
        marks += _curve(np.repeat(recall, 2)[:-1], np.repeat(precision, 2)[1:], legend[-1])
        tables.append(pd.DataFrame({"class": name, "recall": recall, "precision": precision}))
    if len(calls.curve_classes) == 1:
        share = np.mean(calls.y == calls.curve_classes[0])
        marks.insert(0, Line([0, 1], [share, share], "muted", 1, dashed=True, tip="Guessing"))
        legend.append(Key("Guessing", "muted", "dashed"))
    return calls.figure(
        "precision-recall",
        "Precision and recall",
        f"{_curve_words(calls)}. The nearer the top right, the better. Precision depends on how common a group "
        "is among these samples.",
        pd.concat(tables, ignore_index=True),
        Chart(
            x=share_axis("Recall (share of the group found)"),
            y=share_axis("Precision (calls that are right)"),
            marks=marks,
            legend=legend,
            note=calls.note,
            square=True,
        ),
    )
