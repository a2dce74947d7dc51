"""The parts that a report is made of. All text is plain, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from genegui.analysis.result import Level
from genegui.figures.figure import Figure


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["title", "subtitle", "heading", "intro", "lead", "body", "bullet", "warning", "small"] = "body"


@dataclass(frozen=True)
class Listing:
    """A formula, command or recipe, whose lines may break only between its pieces."""

    pieces: Sequence[str]


@dataclass(frozen=True)
class Callout:
    headline: str
    paragraphs: Sequence[str]
    level: Level


@dataclass(frozen=True)
class Column:
    heading: str
    share: float  # Of the page's width, relative to the other columns.
    numeric: bool = False
    most_lines: int = 10  # In one cell.


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class FigureRow:
    figures: Sequence[Figure]  # One, or two side by side.
    shrinks: bool = False  # Takes what is left of the page rather than start another.


class PageBreak:
    pass


Block = Text | Listing | Callout | Table | FigureRow | PageBreak


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
