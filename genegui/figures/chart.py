"""What a figure shows, as plain records. They need no Qt, so a worker may build them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from genegui.arrays import Floats

Ink = int | Literal["accent", "muted", "text", "warning"]
"""A class's index, or a colour of the theme."""
Numbers = Sequence[float] | np.ndarray


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    style: Literal["number", "whole", "percent", "names"] = "number"
    ticks: tuple[tuple[float, str], ...] = ()  # Fixed positions and their text.


def names_axis(label: str, names: Sequence[str]) -> Axis:
    """Categories at 0, 1, 2, ..., left to right or top to bottom."""
    return Axis(label, -0.5, max(len(names), 1) - 0.5, "names", tuple(enumerate(names)))


def number_axis(label: str, values: ArrayLike) -> Axis:
    """An axis that holds all of `values`, with a margin."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    margin = 0.06 * (high - low) if high - low > 1e-9 * abs(high) else 0.05 * abs(high) or 0.5
    return Axis(label, low - margin, high + margin)


def share_axis(label: str, low: float = 0.0) -> Axis:
    """Percentages up to 100."""
    margin = 0.025 * (1 - low)
    return Axis(label, low - margin, 1 + margin, "percent")


@dataclass(frozen=True)
class Points:
    x: Numbers
    y: Numbers
    ink: Ink
    tips: Sequence[str] = ()  # What hovering over each one says.
    hollow: bool = False
    size: float = 8


@dataclass(frozen=True)
class Line:
    x: Numbers
    y: Numbers
    ink: Ink
    width: float = 1.8
    dashed: bool = False
    pairs: bool = False  # Separate segments, each from an even point to the next.
    tip: str = ""


@dataclass(frozen=True)
class Band:
    x: Numbers
    low: Numbers
    high: Numbers
    ink: Ink


@dataclass(frozen=True)
class Bars:
    x0: Numbers
    x1: Numbers
    y0: Numbers
    y1: Numbers
    ink: Ink
    tips: Sequence[str] = ()
    faint: bool = False


@dataclass(frozen=True)
class Cells:
    """A heat map, with cell (row, column) at x = column and y = row. NaN is drawn grey."""

    values: Floats
    scale: Axis
    colours: Literal["sequential", "diverging"]
    tip: Callable[[int, int], str]
    texts: Sequence[Sequence[Sequence[str]]] = ()  # For each cell, as many of its lines as fit.


@dataclass(frozen=True)
class Labels:
    """Short texts beside points. One that would cover an earlier one is left to the tooltip."""

    x: Numbers
    y: Numbers
    texts: Sequence[str]
    ink: Ink = "text"


Mark = Points | Line | Band | Bars | Cells | Labels


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    label: str
    ink: Ink
    style: Literal["point", "hollow", "line", "dashed", "block", "faint"] = "point"


@dataclass(frozen=True, kw_only=True)
class Chart:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: Sequence[Key] = ()
    note: str = ""  # Drawn above the plot, so that it stays with an exported image.
    square: bool = False
    names_share: float = 0.34  # The most of the width that names on the left may take.


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, ink: Ink, width: float = 1.2) -> Line:
    ends = np.column_stack(np.broadcast_arrays(x0, x1, y0, y1)).astype(float)
    return Line(ends[:, :2].ravel(), ends[:, 2:].ravel(), ink, width, pairs=True)


def row_bar(row: int, value: float, ink: Ink, tip: str) -> Bars:
    """A bar from 0 along one row of a names axis."""
    return Bars([min(value, 0)], [max(value, 0)], [row - 0.34], [row + 0.34], ink, [tip])


def scattered(count: int) -> np.ndarray:
    """Offsets that spread points evenly across a row, the same every time."""
    return ((np.arange(count) * 0.618034 + 0.5) % 1 - 0.5) / 2


def box_with_points(row: int, values: Floats, ink: Ink, tips: Sequence[str]) -> list[Mark]:
    """A box plot along one row, under every value. Whiskers reach the last value within 1.5 boxes."""
    if not np.isfinite(values).any():
        return []
    lower, median, upper = np.nanquantile(values, [0.25, 0.5, 0.75])
    reach = 1.5 * (upper - lower)
    within = np.append(values[(values >= lower - reach) & (values <= upper + reach)], [lower, upper])
    return [
        Bars([lower], [upper], [row - 0.32], [row + 0.32], ink, faint=True),
        segments([within.min(), upper], row, [lower, within.max()], row, ink),
        Points(values, row + scattered(len(values)), ink, tips, size=6.5 if len(values) < 100 else 4),
        segments(median, row - 0.32, median, row + 0.32, "text", 1.8),
    ]
