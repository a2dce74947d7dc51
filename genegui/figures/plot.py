"""Lays a chart out in the space that it is given."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from genegui.figures.axes import BottomAxis, LeftAxis
from genegui.figures.chart import Bars, Cells, Chart, Line, Points
from genegui.figures.items import item_for
from genegui.figures.legend import SCALE_WIDTH, Legend, paint_scale
from genegui.figures.lettering import lettering
from genegui.figures.overrides import contained
from genegui.figures.palette import Theme

_MARGIN = 4
_OVERHANG = 14  # Room for half of the last tick's text.
_LEAST_SIDE = 30
_TALLEST_ROW = 130
_HOVER_REACH = 9


class Plot(pg.GraphicsWidget):
    def __init__(self, chart: Chart, theme: Theme) -> None:
        super().__init__()
        self._chart, self._theme = chart, theme
        self._cells = next((mark for mark in chart.marks if isinstance(mark, Cells)), None)
        self._note: list[str] = []
        self._legend = Legend((), QRectF())
        self._left, self._bottom = LeftAxis(chart.y, theme, self), BottomAxis(chart.x, theme, self)
        self.view = pg.ViewBox(self, enableMouse=False, enableMenu=False, invertY=chart.y.style == "names")
        self.view.setRange(xRange=(chart.x.low, chart.x.high), yRange=(chart.y.low, chart.y.high), padding=0)
        for depth, mark in enumerate(chart.marks):
            item = item_for(mark, theme)
            item.setZValue(depth)
            self.view.addItem(item, ignoreBounds=True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @contained()
    def resizeEvent(self, event: Any) -> None:
        whole = self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        if min(whole.width(), whole.height()) < 2 * _LEAST_SIDE:
            return
        letters = lettering(11)
        self._note = letters.fit(self._chart.note, whole.width(), 4) if self._chart.note else []
        whole.setTop(whole.top() + len(self._note) * letters.height + 4 * bool(self._note))
        self._legend = Legend(self._chart.legend, whole)
        right = self._legend.width + (SCALE_WIDTH if self._cells else _OVERHANG)
        self._place_axes(whole.adjusted(0, self._legend.height + 5, -right, 0))
        self.update()

    def _place_axes(self, area: QRectF) -> None:
        left, bottom, width, height = 0.0, 40.0, area.width(), area.height() - 40
        for _ in range(3):  # Each axis's thickness sets the other's length.
            left = self._left.plan(max(height, _LEAST_SIDE), area.width() * self._chart.names_share)
            width = max(area.width() - left, _LEAST_SIDE)
            if self._chart.square:
                width = min(width, max(height, _LEAST_SIDE) * (1.5 if self._cells else 1.15))
            bottom = self._bottom.plan(width, area.height() * 0.26, left)
            height = max(area.height() - bottom, _LEAST_SIDE)
            if self._chart.y.style == "names" and not self._cells:
                height = min(height, _TALLEST_ROW * (self._chart.y.high - self._chart.y.low))
        spare = max(area.width() - left - width, 0) / 2
        plot = QRectF(area.left() + spare + left, area.top(), width, height)
        self._legend.shift(-spare)
        self.view.setGeometry(plot)
        self._left.place(QRectF(plot.left() - left, plot.top(), left, height), width, self.rect())
        self._bottom.place(QRectF(plot.left(), plot.bottom(), width, bottom), height, self.rect())

    @contained()
    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        letters = lettering(11)
        letters.draw(painter, self._note, _MARGIN, _MARGIN + len(self._note) * letters.height / 2, self._theme.muted)
        self._legend.paint(painter, self._theme)
        if self._cells:
            paint_scale(painter, self._cells, self.view.geometry(), self._theme)

    def tip_at(self, scene_point: QPointF) -> str:
        """The plain text that names what lies under a point, or ""."""
        if not self.view.sceneBoundingRect().contains(scene_point):
            return self._legend.tip_at(self.mapFromScene(scene_point))
        x, y = self.view.mapSceneToView(scene_point).toTuple()
        x_pixels = self.view.width() / (self._chart.x.high - self._chart.x.low)
        y_pixels = self.view.height() / (self._chart.y.high - self._chart.y.low)
        tip, nearest = "", float(_HOVER_REACH)
        for mark in self._chart.marks:
            if isinstance(mark, Cells):
                rows, columns = mark.values.shape
                if 0 <= round(y) < rows and 0 <= round(x) < columns:
                    return mark.tip(round(y), round(x))
                continue
            if isinstance(mark, Points) and len(mark.tips):
                across, up, tips = np.subtract(mark.x, x), np.subtract(mark.y, y), mark.tips
            elif isinstance(mark, Bars) and len(mark.tips):
                across, up, tips = (
                    np.clip(x, mark.x0, mark.x1) - x,
                    np.clip(y, mark.y0, mark.y1) - y,
                    mark.tips,
                )
            elif isinstance(mark, Line) and mark.tip:
                along = np.linspace(0, len(mark.x) - 1, 100 * min(len(mark.x), 50))
                across, up = (np.interp(along, np.arange(len(v)), v) - at for v, at in ((mark.x, x), (mark.y, y)))
                tips = [mark.tip] * len(along)
            else:
                continue
            distances = np.nan_to_num(np.hypot(across * x_pixels, up * y_pixels), nan=np.inf)
            if distances.min() <= nearest:
                tip, nearest = tips[int(distances.argmin())], distances.min()
        return tip
