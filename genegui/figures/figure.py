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
_LETTER_WIDTH = 6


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
        chart = self.chart
        if chart.y.style != "names":
            return _WIDTH, _HEIGHT
        rows, longest = len(chart.y.ticks), max((len(name) for _, name in chart.y.ticks), default=0)
        lines = min(1 + int(_LETTER_WIDTH * longest / (_WIDTH * chart.names_share)), 3)
        height = 110 + rows * max(15 * lines, min(240 / max(rows, 1), 70))
        if chart.square:
            height = max(height + 60, 170 + 30 * rows, _HEIGHT)
        return _WIDTH, int(min(height + 30 * bool(chart.legend), _TALLEST))

    def draw(self, layout: "pg.GraphicsLayout", theme: Theme) -> "Plot":
        from genegui.figures.plot import Plot

        plot = Plot(self.chart, theme)
        layout.addItem(plot)
        return plot
