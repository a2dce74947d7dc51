"""Axes that wrap, slant or thin out their names instead of letting them collide."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from genegui.figures.chart import Axis
from genegui.figures.items import stroke
from genegui.figures.lettering import Lettering, lettering
from genegui.figures.overrides import contained
from genegui.figures.palette import Theme

_GAP = 7
_SLANT = 45
_SINE = math.sin(math.radians(_SLANT))
_TICK_SIZE, _SMALLEST_SIZE, _LABEL_SIZE = 11, 8, 12


def tick_text(axis: Axis, value: float) -> str:
    text = f"{100 * value:.4g}%" if axis.style == "percent" else f"{round(value, 12) + 0:,.8g}"
    return text.replace("-", "−")


class _AxisItem(pg.AxisItem):
    """`plan` settles the text for a given length and says how thick the axis must be."""

    def __init__(self, orientation: str, axis: Axis, theme: Theme, parent: pg.GraphicsWidget) -> None:
        self._bounds = QRectF()
        super().__init__(orientation, parent=parent)
        self._axis, self._theme = axis, theme
        self._letters = lettering(_TICK_SIZE)
        self._ticks: list[tuple[float, list[str]]] = []  # The share of the way along, and the lines of text.
        self._title: list[str] = []
        self._across = 0.0  # How far the grid lines reach.
        self.setZValue(-1000)

    @contained(QRectF())
    def boundingRect(self) -> QRectF:
        return self._bounds

    def place(self, area: QRectF, across: float, whole: QRectF) -> None:
        """Grid lines and slanted names may reach anywhere in `whole`."""
        self.prepareGeometryChange()
        self._across, self._bounds = across, whole.translated(-area.topLeft())
        self.setMinimumSize(0, 0)
        self.setMaximumSize(area.size())
        self.setGeometry(area)
        self.update()

    def _positions(self, length: float, least_gap: float) -> list[tuple[float, str]]:
        """Ticks at least `least_gap` pixels apart."""
        axis = self._axis
        span = axis.high - axis.low
        ticks = list(axis.ticks)
        if not ticks and axis.style != "names":
            least = max(span * least_gap / length, span / 8, 1 if axis.style == "whole" else 0)
            power = 10 ** math.floor(math.log10(least))
            steps = (1, 2, 2.5, 10) if axis.style == "percent" and 0.2 < least <= 0.25 else (1, 2, 5, 10)
            self.setTickSpacing(levels=[(next(s * power for s in steps if s * power >= least), 0)])
            values = self.tickValues(axis.low, axis.high, length)[0][1]
            ticks = [(value, tick_text(axis, value)) for value in values if value <= axis.high]
        kept: list[tuple[float, str]] = []
        for value, text in ticks:
            share = (value - axis.low) / span
            if not kept or (share - kept[-1][0]) * length >= least_gap - 0.01:
                kept.append((share, text))
        return kept

    def _plan_title(self, length: float) -> float:
        thinned = self._axis.style == "names" and len(self._ticks) < len(self._axis.ticks)
        self._title = lettering(_LABEL_SIZE).fit(self._axis.label + " (not all named)" * thinned, length, 2)
        return len(self._title) * lettering(_LABEL_SIZE).height + _GAP

    def _letters_for(self, pitch: float) -> Lettering:
        return lettering(int(min(max(pitch, _SMALLEST_SIZE), _TICK_SIZE)))


class LeftAxis(_AxisItem):
    def __init__(self, axis: Axis, theme: Theme, parent: pg.GraphicsWidget) -> None:
        super().__init__("left", axis, theme, parent)

    def plan(self, length: float, room: float) -> float:
        if self._axis.style == "names":
            pitch = length / (self._axis.high - self._axis.low)
            self._letters = letters = self._letters_for(pitch)
            lines = min(int(pitch / letters.height), 4)
            ticks = self._positions(length, letters.size)
            self._ticks = [(share, letters.fit(text, room, lines)) for share, text in ticks]
        else:
            self._ticks = [(1 - share, [text]) for share, text in self._positions(length, 26)]
        widest = max((self._letters.width(line) for _, lines in self._ticks for line in lines), default=0)
        return widest + _GAP + self._plan_title(length + 20)

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        width, height = self.size().toTuple()
        for share, lines in self._ticks:
            y = share * height
            if self._axis.style != "names":
                painter.setPen(stroke(self._theme.grid))
                painter.drawLine(QLineF(width, y, width + self._across, y))
            colour = self._theme.text if self._axis.style == "names" else self._theme.muted
            self._letters.draw(painter, lines, width - _GAP, y, colour, 1)
        if self._axis.style != "names":
            painter.setPen(stroke(self._theme.muted))
            painter.drawLine(QLineF(width, 0, width, height))
        letters = lettering(_LABEL_SIZE)
        painter.rotate(-90)
        letters.draw(painter, self._title, -height / 2, len(self._title) * letters.height / 2, self._theme.text, 0.5)


class BottomAxis(_AxisItem):
    def __init__(self, axis: Axis, theme: Theme, parent: pg.GraphicsWidget) -> None:
        super().__init__("bottom", axis, theme, parent)
        self._slanted = False

    def plan(self, length: float, room: float, left_margin: float) -> float:
        self._letters = letters = lettering(_TICK_SIZE)
        self._slanted = False
        if self._axis.style == "names":
            depth = self._plan_names(length, room, left_margin)
        else:
            widest = max((letters.width(text) for _, text in self._positions(length, 30)), default=0)
            gap = widest + 6 if self._axis.ticks else max(widest + 12, 42)
            self._ticks = [(share, [text]) for share, text in self._positions(length, gap)]
            depth = letters.height
        return depth + _GAP + self._plan_title(length + 20)

    def _plan_names(self, length: float, room: float, left_margin: float) -> float:
        pitch, letters = length / (self._axis.high - self._axis.low), self._letters
        words = [word for _, name in self._axis.ticks for word in name.replace("-", "- ").split()]
        if pitch > 80 or all(letters.width(word) < pitch - 5 for word in words):
            lines = min(int(room / letters.height), 4)
            self._ticks = [(share, letters.fit(text, pitch - 5, lines)) for share, text in self._positions(length, 1)]
            return max((len(lines) for _, lines in self._ticks), default=0) * letters.height
        self._slanted = True
        self._letters = letters = self._letters_for(pitch * _SINE - 1.5)
        self._ticks = [
            (share, letters.fit(text, (min(room, left_margin + share * length) - 6) / _SINE))
            for share, text in self._positions(length, letters.size / _SINE)
        ]
        return max(letters.width(lines[0]) for _, lines in self._ticks) * _SINE + 6

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        width, height = self.size().toTuple()
        letters, named = self._letters, self._axis.style == "names"
        colour = self._theme.text if named else self._theme.muted
        for share, lines in self._ticks:
            x = share * width
            if not named:
                painter.setPen(stroke(self._theme.grid))
                painter.drawLine(QLineF(x, 0, x, -self._across))
            if self._slanted:
                painter.save()
                painter.translate(x, _GAP)
                painter.rotate(-_SLANT)
                letters.draw(painter, lines, 0, 0, colour, 1)
                painter.restore()
            else:
                letters.draw(painter, lines, x, _GAP - 2 + len(lines) * letters.height / 2, colour, 0.5)
        if not named:
            painter.setPen(stroke(self._theme.muted))
            painter.drawLine(QLineF(0, 0, width, 0))
        title = lettering(_LABEL_SIZE)
        title.draw(
            painter,
            self._title,
            width / 2,
            height - len(self._title) * title.height / 2,
            self._theme.text,
            0.5,
        )
