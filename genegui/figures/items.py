"""The pyqtgraph item for each kind of mark.

pyqtgraph strokes in data units with cosmetic pens, which come out as hairlines at 300 dpi and as giant
strokes in other programs' SVG renderers. So whatever has an outline is painted here in the view's pixels.
"""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QTransform, qGray
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from genegui.figures.chart import Band, Bars, Cells, Ink, Labels, Line, Mark, Numbers, Points
from genegui.figures.lettering import Lettering, lettering
from genegui.figures.overrides import contained
from genegui.figures.palette import Theme, class_colour, class_shape

FAINT = 0.25
_SHADES = 41
_MOST_VECTOR_CELLS = 12_000  # More would make the window and PDF viewers crawl.
_MISSING = (150, 150, 150)
_SHAPE_SIZES = {"o": 1.0, "s": 0.88}  # The other shapes are enlarged to look as heavy as these.


def colour_of(ink: Ink, theme: Theme, opacity: float = 1.0) -> QColor:
    colour = QColor(getattr(theme, ink) if isinstance(ink, str) else class_colour(ink))
    colour.setAlphaF(opacity)
    return colour


def stroke(colour: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


def shades_of(cells: Cells, theme: Theme) -> list[QColor]:
    colours = getattr(theme, cells.colours)
    table = pg.ColorMap(None, colours).getLookupTable(nPts=_SHADES, alpha=False)
    return [QColor(*shade) for shade in table.tolist()]


def paint_symbols(painter: QPainter, centres: list[QPointF], ink: Ink, theme: Theme, size: float, hollow: bool) -> None:
    shape = "o" if isinstance(ink, str) else class_shape(ink)
    size *= _SHAPE_SIZES.get(shape, 1.2)
    outline = QTransform.fromScale(size, size).map(Symbols[shape])
    painter.setPen(stroke(colour_of(ink, theme), 1.1) if hollow else stroke(theme.background, 0.5))
    painter.setBrush(QBrush() if hollow else QBrush(colour_of(ink, theme, 0.9)))
    for centre in centres:
        painter.drawPath(outline.translated(centre))


def _use_pixels(item: pg.GraphicsItem, painter: QPainter) -> QTransform:
    """Put the painter in the view's pixels, and return the transform from data to them."""
    to_pixels: QTransform = item.getViewBox().childTransform()
    painter.setTransform(to_pixels.inverted()[0], True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return to_pixels


def _mapped(to_pixels: QTransform, x: Numbers, y: Numbers) -> list[QPointF]:
    places = np.column_stack([x, y]).astype(float)
    return [QPointF(*to_pixels.map(*place)) for place in places[np.isfinite(places).all(axis=1)].tolist()]


class _Scatter(pg.ScatterPlotItem):
    def __init__(self, points: Points, theme: Theme) -> None:
        super().__init__(x=np.asarray(points.x), y=np.asarray(points.y), size=points.size + 4, useCache=False)
        self._points, self._theme = points, theme

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        points = self._points
        centres = _mapped(_use_pixels(self, painter), points.x, points.y)
        paint_symbols(painter, centres, points.ink, self._theme, points.size, points.hollow)


class _Curve(pg.PlotCurveItem):
    def __init__(self, line: Line, theme: Theme) -> None:
        x, y = np.asarray(line.x, dtype=float), np.asarray(line.y, dtype=float)
        super().__init__(x, y, connect="pairs" if line.pairs else "finite", pen={"width": line.width})
        self._stroke = stroke(colour_of(line.ink, theme), line.width, line.dashed)

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        path = _use_pixels(self, painter).map(self.getPath())
        painter.setPen(self._stroke)
        painter.setBrush(QBrush())
        painter.drawPath(path)


class _Overlay(pg.GraphicsObject):
    """An item that may paint anywhere in the view."""

    @contained(QRectF())
    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()


class _Labels(_Overlay):
    def __init__(self, labels: Labels, theme: Theme) -> None:
        super().__init__()
        self._labels, self._colour = labels, colour_of(labels.ink, theme).name()

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels, view, letters = _use_pixels(self, painter), self.getViewBox().rect(), lettering(11)
        taken: list[QRectF] = []
        for x, y, text in zip(self._labels.x, self._labels.y, self._labels.texts, strict=True):
            at, lines = to_pixels.map(QPointF(x, y)), letters.fit(text, view.width() / 2.2)
            box = QRectF(at.x() + 7, at.y() - 5.5, letters.width(lines[0]), 11)
            if box.right() > view.right():
                box.moveRight(at.x() - 7)
            box.moveTop(min(max(box.top(), 0), view.bottom() - box.height()))
            if not any(box.intersects(other) for other in taken):
                taken.append(box.adjusted(-8, 0, 8, 0))
                letters.draw(painter, lines, box.left(), box.center().y(), self._colour)


def _shade_numbers(cells: Cells) -> np.ndarray:
    """Each cell's place among the shades; one past the last if it is missing."""
    share = np.clip((cells.values - cells.scale.low) / (cells.scale.high - cells.scale.low), 0, 1)
    return np.where(np.isnan(share), _SHADES, np.rint(share * (_SHADES - 1))).astype(int)


class _Tiles(_Overlay):
    def __init__(self, cells: Cells, theme: Theme) -> None:
        super().__init__()
        self._cells, self._numbers = cells, _shade_numbers(cells)
        self._shades = [*shades_of(cells, theme), QColor(*_MISSING)]

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        first = _use_pixels(self, painter).mapRect(QRectF(-0.5, -0.5, 1, 1))
        width, height = first.width(), first.height()
        # Tiles with text stand apart. The others overlap a little, or viewers show seams between them.
        grow = -0.75 if self._cells.texts else 0.2
        tile = first.adjusted(-grow, -grow, grow, grow)
        painter.setPen(Qt.PenStyle.NoPen)
        for number in np.unique(self._numbers):
            places = np.argwhere(self._numbers == number).tolist()
            painter.setBrush(self._shades[number])
            painter.drawRects([tile.translated(column * width, row * height) for row, column in places])
        if self._cells.texts:
            self._paint_texts(painter, first)

    def _paint_texts(self, painter: QPainter, first: QRectF) -> None:
        """In the largest type that holds every cell's first line, with its second line if all of those fit."""
        cells = [lines for row in self._cells.texts for lines in row]

        def holds(letters: Lettering, depth: int) -> bool:
            widest = max((letters.width(line) for lines in cells for line in lines[:depth]), default=0)
            return widest < first.width() - 3 and depth * letters.height < first.height() + 3 - 3 * depth

        letters = next((letters for letters in map(lettering, (13, 11, 9, 8)) if holds(letters, 1)), None)
        if letters is None:
            return
        depth = 2 if holds(letters, 2) else 1
        for (row, column), number in np.ndenumerate(self._numbers):
            at = first.center() + QPointF(column * first.width(), row * first.height())
            colour = "#10151c" if qGray(self._shades[number].rgb()) > 135 else "#ffffff"
            letters.draw(painter, list(self._cells.texts[row][column][:depth]), at.x(), at.y(), colour, 0.5)


def _image(cells: Cells, theme: Theme) -> pg.ImageItem:
    shades = np.array([*((c.red(), c.green(), c.blue()) for c in shades_of(cells, theme)), _MISSING], dtype=np.uint8)
    rows, columns = cells.values.shape
    # Enlarged, because some viewers blur a small image.
    pixels = shades[_shade_numbers(cells)].repeat(max(400 // rows, 1), axis=0)
    return pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255), rect=(-0.5, -0.5, columns, rows))


def _band(band: Band, theme: Theme) -> QGraphicsPathItem:
    outline: QPainterPath = pg.arrayToQPath(np.r_[band.x, band.x[::-1]], np.r_[band.low, band.high[::-1]])
    item = QGraphicsPathItem(outline)
    item.setPen(pg.mkPen(None))
    item.setBrush(colour_of(band.ink, theme, FAINT))
    return item


def _bars(bars: Bars, theme: Theme) -> pg.BarGraphItem:
    edges = {name: np.asarray(getattr(bars, name), dtype=float) for name in ("x0", "x1", "y0", "y1")}
    brush = colour_of(bars.ink, theme, FAINT if bars.faint else 1)
    return pg.BarGraphItem(**edges, pen=pg.mkPen(None), brush=brush)


def item_for(mark: Mark, theme: Theme) -> QGraphicsItem:
    match mark:
        case Points():
            return _Scatter(mark, theme)
        case Line():
            return _Curve(mark, theme)
        case Band():
            return _band(mark, theme)
        case Bars():
            return _bars(mark, theme)
        case Cells():
            return _Tiles(mark, theme) if mark.values.size <= _MOST_VECTOR_CELLS else _image(mark, theme)
        case Labels():
            return _Labels(mark, theme)
