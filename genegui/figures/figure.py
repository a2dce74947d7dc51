"""A figure: its words, its numbers and its chart."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from genegui.figures.chart import Chart
from genegui.figures.palette import Theme

if TYPE_CHECKING:
    import pandas as pd
    import pyqtgraph as pg

    from genegui.figures.plot import Plot

_WIDTH, _HEIGHT, _TALLEST = 640, 420, 900


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure:
    """Building one needs no Qt. Only `draw` belongs to the GUI thread."""

    key: str
    title: str
    caption: str
    table: "pd.DataFrame"  # The numbers behind it.
    chart: Chart

    @property
    def size(self) -> tuple[int, int]:
        """The width and height, at 96 to the inch, at which it is exported."""
        rows = len(self.chart.y.ticks) if self.chart.y.style == "names" else 0
        if self.chart.x.style == "names" and rows:
            return _WIDTH, min(max(_HEIGHT, 160 + 16 * rows, 200 + 34 * min(rows, 12)), _TALLEST)
        if rows:
            return _WIDTH, min(110 + 16 * rows + 30 * min(rows, 6), _TALLEST)
        return _WIDTH, _HEIGHT

    def draw(self, layout: "pg.GraphicsLayout", theme: Theme) -> "Plot":
        from genegui.figures.plot import Plot

        plot = Plot(self.chart, theme)
        layout.addItem(plot)
        return plot
