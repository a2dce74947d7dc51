"""Flows a document's blocks onto pages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from genegui.export.blocks import Block, Callout, FigureRow, Listing, PageBreak, Table, Text
from genegui.figures.figure import Figure
from genegui.figures.lettering import Lettering, lettering
from genegui.figures.palette import LIGHT
from genegui.figures.view import paint_figure

MARGIN = 60
_LEADING = 1.45
_GUTTER, _INDENT = 20, 14
_FULL_SCALE, _HALF_SCALE = 0.92, 0.84
_LEAST_FIGURE_HEIGHT = 200
_CELL_PADDING = 5
_LEVEL_COLOURS = {"reliable": "#14754f", "weak": LIGHT.warning, "none": "#b3261e", "unknown": LIGHT.muted}


@dataclass(frozen=True)
class _Style:
    size: int
    colour: str = LIGHT.text
    bold: bool = False
    above: float = 0
    below: float = 7
    marker: str = ""


_STYLES = {
    "title": _Style(22, bold=True, below=0),
    "heading": _Style(15, LIGHT.accent, bold=True, above=12, below=4),
    "subtitle": _Style(13, bold=True, below=1),
    "intro": _Style(12),
    "lead": _Style(14, above=4),
    "body": _Style(12),
    "bullet": _Style(12, below=4, marker="•"),
    "warning": _Style(12, LIGHT.warning, below=4, marker="•"),
    "small": _Style(10, LIGHT.muted, below=5),
}
_LISTING = _Style(11, "#1d3f68")
Drawing = Callable[[QPainter], None]


@dataclass
class Page:
    ink: list[Drawing] = field(default_factory=list)
    figures: list[Drawing] = field(default_factory=list)  # Slower, so each gets a step of its own.


class Typesetter:
    def __init__(self, paper: QSizeF) -> None:
        self.pages = [Page()]
        self._area = QRectF(MARGIN, MARGIN - 8, paper.width() - 2 * MARGIN, paper.height() - 2 * MARGIN + 4)
        self._y = self._area.top()
        self._figures = 0
        self._held: list[tuple[_Style, list[str]]] = []  # Headings and intros, to stay with what follows.

    def add(self, block: Block) -> Iterator[None]:
        """Place a block, pausing now and then in a long one."""
        match block:
            case Text(style="heading" | "intro"):
                self._held.append(self._wrapped(block))
            case Text():
                yield from self._paragraph(*self._wrapped(block))
            case Listing():
                yield from self._paragraph(_LISTING, self._joined(block.pieces))
            case Callout():
                self._callout(block)
            case Table():
                yield from self._table(block)
            case FigureRow():
                self._figure_row(block)
            case PageBreak():
                self._new_page()
        yield

    def _new_page(self) -> None:
        if self._y > self._area.top():
            self.pages.append(Page())
            self._y = self._area.top()

    def _room(self) -> float:
        held = sum(style.above + len(lines) * style.size * _LEADING + style.below for style, lines in self._held)
        return self._area.bottom() - self._y - held

    def _make_room(self, height: float) -> None:
        if height > self._room():
            self._new_page()
        held, self._held = self._held, []
        for style, lines in held:
            list(self._paragraph(style, lines))

    def _write(self, letters: Lettering, line: str, x: float, y: float, colour: str, align: float = 0) -> None:
        self.pages[-1].ink.append(lambda painter: letters.draw(painter, [line.rstrip()], x, y, colour, align))

    def _fill(self, area: QRectF, colour: QColor | str) -> None:
        self.pages[-1].ink.append(lambda painter: painter.fillRect(area, QColor(colour)))

    def _lines(self, letters: Lettering, lines: Sequence[str], x: float, y: float, colour: str) -> float:
        pitch = letters.size * _LEADING
        for number, line in enumerate(lines):
            self._write(letters, line, x, y + (number + 0.5) * pitch, colour)
        return y + len(lines) * pitch

    def _wrapped(self, text: Text) -> tuple[_Style, list[str]]:
        style = _STYLES[text.style]
        letters, width = lettering(style.size, bold=style.bold), self._area.width() - _INDENT * bool(style.marker)
        return style, letters.fit(text.text, width, 3) if text.style == "subtitle" else letters.wrap(text.text, width)

    def _joined(self, pieces: Sequence[str]) -> list[str]:
        letters, width, lines = lettering(_LISTING.size), self._area.width(), [""]
        for piece in pieces:
            if letters.width(f"{lines[-1]} {piece}") > width and lines[-1]:
                lines.append("")
            lines[-1:] = letters.wrap(f"{lines[-1]} {piece}".strip(), width)
        return lines

    def _paragraph(self, style: _Style, lines: list[str]) -> Iterator[None]:
        letters, left = lettering(style.size, bold=style.bold), self._area.left()
        self._make_room(min(len(lines), 3) * style.size * _LEADING)
        self._y += style.above * (self._y > self._area.top())
        if style.marker:
            self._lines(letters, [style.marker], left, self._y, style.colour)
        for number, line in enumerate(lines, 1):
            if number > 3:
                self._make_room(style.size * _LEADING)
            self._y = self._lines(letters, [line], left + _INDENT * bool(style.marker), self._y, style.colour)
            if not number % 100:
                yield
        self._y += style.below

    def _callout(self, callout: Callout) -> None:
        colour, left, width = _LEVEL_COLOURS[callout.level], self._area.left(), self._area.width()
        parts = [(lettering(15, bold=True), callout.headline, colour)]
        parts += [(lettering(12), text, LIGHT.text) for text in callout.paragraphs]
        wrapped = [(letters, letters.wrap(text, width - 30), ink) for letters, text, ink in parts]
        height = 17 + sum(len(lines) * letters.size * _LEADING + 3 for letters, lines, _ in wrapped)
        self._make_room(height)
        self._fill(QRectF(left, self._y, width, height), "#f3f5f8")
        self._fill(QRectF(left, self._y, 4, height), colour)
        y = self._y + 9
        for letters, lines, ink in wrapped:
            y = self._lines(letters, lines, left + 17, y, ink) + 3
        self._y += height + 8

    def _table(self, table: Table) -> Iterator[None]:
        unit = self._area.width() / sum(column.share for column in table.columns)
        widths = [column.share * unit for column in table.columns]

        def wrapped(cells: Sequence[str], letters: Lettering) -> tuple[list[list[str]], float]:
            lines = [
                letters.fit(cell, width - 2 * _CELL_PADDING, column.most_lines)
                for cell, width, column in zip(cells, widths, table.columns, strict=True)
            ]
            return lines, max(map(len, lines)) * letters.height + 7

        def place(cells: list[list[str]], height: float, letters: Lettering, rule: str) -> None:
            x = self._area.left()
            for lines, width, column in zip(cells, widths, table.columns, strict=True):
                at = x + (width - _CELL_PADDING if column.numeric else _CELL_PADDING)
                for number, line in enumerate(lines):
                    y = self._y + 3.5 + (number + 0.5) * letters.height
                    self._write(letters, line, at, y, LIGHT.text, column.numeric)
                x += width
            self._y += height
            self._fill(QRectF(self._area.left(), self._y - 0.35, self._area.width(), 0.7), rule)

        plain, bold = lettering(10), lettering(10, bold=True)
        header, header_height = wrapped([column.heading for column in table.columns], bold)
        for number, row in enumerate(table.rows):
            cells, height = wrapped(row, plain)
            if not number or height > self._room():
                self._make_room(header_height + height + (40 if not number else 0))
                place(header, header_height, bold, LIGHT.muted)
            place(cells, height, plain, LIGHT.grid)
            if number % 25 == 24:
                yield
        self._y += 9

    def _figure_row(self, row: FigureRow) -> None:
        count, letters, bold = len(row.figures), lettering(10), lettering(11, bold=True)
        width = (self._area.width() - _GUTTER * (count - 1)) / count
        scale = _FULL_SCALE if count == 1 else _HALF_SCALE
        titles = [bold.fit(f"Figure {n}. {f.title}", width, 2) for n, f in enumerate(row.figures, self._figures + 1)]
        captions = [letters.wrap(figure.caption, width) for figure in row.figures]
        above, below = max(map(len, titles)) * bold.size * _LEADING + 2, max(map(len, captions)) * 10 * _LEADING
        words = above + below + 8
        wanted = max(_height(figure, count) for figure in row.figures) * scale
        # A figure gives up a little height rather than leave much of a page blank.
        least = _LEAST_FIGURE_HEIGHT if row.shrinks else 0.8 * wanted
        self._make_room(min(least, wanted) + words)
        height = min(wanted, self._room() - words)
        for place, figure in enumerate(row.figures):
            x, y = self._area.left() + place * (width + _GUTTER), self._y + 6
            self._lines(bold, titles[place], x, y, LIGHT.text)
            target = QRectF(x - 3, y + above, width + 3, height)
            self.pages[-1].figures.append(partial(paint_figure, figure, target=target, scale=scale))
            self._lines(letters, captions[place], x, target.bottom() + 2, LIGHT.muted)
        self._figures += count
        self._y += height + words + 10


def _height(figure: Figure, abreast: int) -> float:
    if abreast == 1 and (figure.chart.square or figure.chart.y.style == "names"):
        return figure.size[1]
    return 330 if figure.chart.square or figure.chart.y.style != "names" else figure.size[1]
