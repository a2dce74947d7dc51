"""A figure on screen, or painted on any other surface."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget
from shiboken6 import delete

from genegui.figures.figure import Figure
from genegui.figures.overrides import contained, raising_afterwards
from genegui.figures.palette import LIGHT, Theme
from genegui.figures.plot import Plot


class FigureView(QWidget):
    """Shows one figure, without its title or caption, and names what the pointer is over."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.figure: Figure | None = None
        self._plot: Plot | None = None
        self._canvas = pg.GraphicsLayoutWidget(self)
        self._canvas.setAntialiasing(True)
        self._canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._canvas.ci.setContentsMargins(0, 0, 0, 0)
        self._canvas.viewport().installEventFilter(self)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._canvas)
        self.setMinimumSize(240, 140)

    def show_figure(self, figure: Figure | None, theme: Theme) -> None:
        """Replace what is shown; `None` leaves the view empty."""
        self._canvas.ci.clear()
        if self._plot:
            delete(self._plot)  # Left to the garbage collector, it might die on a worker's thread.
        self._canvas.setBackground(theme.background)
        self.figure = figure
        self._plot = figure.draw(self._canvas.ci, theme) if figure else None
        self.setAccessibleName(figure.title if figure else "")
        self.setAccessibleDescription(figure.caption if figure else "")

    def tip_at(self, point: QPoint) -> str:
        return self._plot.tip_at(self._canvas.mapToScene(point)) if self._plot else ""

    @contained(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            tip = escape(self.tip_at(event.position().toPoint()))
            QToolTip.showText(event.globalPosition().toPoint(), tip and f"<p style='white-space:pre'>{tip}</p>", self)
        if event.type() == QEvent.Type.Wheel:
            event.ignore()  # The pane around the figure scrolls instead.
            return True
        return event.type() == QEvent.Type.ToolTip


@raising_afterwards()
def paint_figure(figure: Figure, painter: QPainter, target: QRectF, scale: float = 1.0) -> None:
    """Paint in the light theme, with text `scale` times its usual size."""
    source = QRectF(0, 0, target.width() / scale, target.height() / scale)
    canvas = pg.GraphicsView(background=None)
    try:
        layout = pg.GraphicsLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        canvas.addItem(layout)
        figure.draw(layout, LIGHT)
        layout.setGeometry(source)
        layout.layout.activate()
        canvas.scene().prepareForPaint()
        canvas.scene().render(painter, target, source)
    finally:
        delete(canvas)
