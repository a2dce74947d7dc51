"""The legend and the colour scale. Both take their own space, so they never cover data."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from genegui.figures.axes import tick_text
from genegui.figures.chart import Cells, Key
from genegui.figures.items import FAINT, colour_of, paint_symbols, shades_of, stroke
from genegui.figures.lettering import lettering
from genegui.figures.palette import Theme

_SWATCH, _SPACING, _ROW = 21, 14, 16
_MOST_ROWS_ABOVE = 2
SCALE_WIDTH = 68


class Legend:
    """Sits above the plot if two rows hold it, and otherwise to its right."""

    def __init__(self, keys: Sequence[Key], area: QRectF) -> None:
        self._letters = lettering(11)
        self._entries: list[tuple[Key | None, QPointF, list[str]]] = []
        self.height = self._flow(keys, area)
        self.width = 0.0
        if self.height > _MOST_ROWS_ABOVE * _ROW + 4:
            self._entries, self.height = [], 0
            self.width = self._stack(keys, area)

    def _flow(self, keys: Sequence[Key], area: QRectF) -> float:
        x, row = 0.0, 0
        for key in keys:
            lines = self._letters.fit(key.label, area.width() - _SWATCH)
            width = _SWATCH + self._letters.width(lines[0])
            if x and x + width > area.width():
                x, row = 0, row + 1
            self._entries.append((key, area.topLeft() + QPointF(x, (row + 0.5) * _ROW), lines))
            x += width + _SPACING
        return (row + 1) * _ROW + 4 if keys else 0

    def _stack(self, keys: Sequence[Key], area: QRectF) -> float:
        letters, room = self._letters, int(area.height() / _ROW)
        shown: list[Key | None] = list(keys) if len(keys) <= room else [*keys[: max(room - 1, 0)], None]
        labels = [key.label if key else f"and {len(keys) - room + 1} more" for key in shown]
        for most_lines in (4, 3, 2, 1):
            texts = [letters.fit(label, area.width() * 0.27, most_lines) for label in labels]
            heights = [_ROW + (len(lines) - 1) * letters.height for lines in texts]
            if sum(heights) <= area.height():
                break
        width = _SWATCH + max(letters.width(line) for lines in texts for line in lines)
        y = area.top()
        for key, lines, height in zip(shown, texts, heights, strict=True):
            self._entries.append((key, QPointF(area.right() - width, y + height / 2), lines))
            y += height
        return width + 6

    def shift(self, distance: float) -> None:
        """Follow a plot that does not fill its space."""
        if self.width:
            self._entries = [(key, at + QPointF(distance, 0), lines) for key, at, lines in self._entries]

    def tip_at(self, point: QPointF) -> str:
        for key, at, lines in self._entries:
            width, height = _SWATCH + max(map(self._letters.width, lines)), len(lines) * self._letters.height
            if key and QRectF(at.x(), at.y() - height / 2, width, height).contains(point):
                return key.label
        return ""

    def paint(self, painter: QPainter, theme: Theme) -> None:
        for key, at, lines in self._entries:
            if key:
                _paint_swatch(painter, key, at + QPointF(8, 0), theme)
            self._letters.draw(painter, lines, at.x() + _SWATCH, at.y(), theme.text)


def _paint_swatch(painter: QPainter, key: Key, centre: QPointF, theme: Theme) -> None:
    if key.style in ("point", "hollow"):
        paint_symbols(painter, [centre], key.ink, theme, 9, key.style == "hollow")
    elif key.style in ("line", "dashed"):
        painter.setPen(stroke(colour_of(key.ink, theme), 1.5 if key.style == "dashed" else 2.2, key.style == "dashed"))
        painter.drawLine(QLineF(-8, 0, 8, 0).translated(centre))
    else:
        colour = colour_of(key.ink, theme, FAINT if key.style == "faint" else 1)
        painter.fillRect(QRectF(-6, -5, 12, 10).translated(centre), colour)


def paint_scale(painter: QPainter, cells: Cells, plot: QRectF, theme: Theme) -> None:
    """The colour scale of a heat map, to the right of `plot`."""
    bar = QRectF(plot.right() + 9, plot.top() + 5, 9, min(plot.height() - 10, 170))
    shades = shades_of(cells, theme)
    for number, shade in enumerate(reversed(shades)):
        painter.fillRect(bar.adjusted(0, number * bar.height() / len(shades), 0, 0), shade)
    scale, letters = cells.scale, lettering(10)
    for share in (0, 0.5, 1):
        text = tick_text(scale, scale.low + share * (scale.high - scale.low))
        letters.draw(painter, [text], bar.right() + 4, bar.bottom() - share * bar.height(), theme.muted)
    letters = lettering(11)
    lines = letters.fit(scale.label, plot.height() + 30)
    painter.save()
    painter.translate(plot.right() + SCALE_WIDTH - 7, max(bar.center().y(), plot.top() + letters.width(lines[0]) / 2))
    painter.rotate(-90)
    letters.draw(painter, lines, 0, 0, theme.text, 0.5)
    painter.restore()
