"""Every figure of a result, and the extra analyses that add more."""

from functools import partial

from PySide6.QtWidgets import QListWidget

from genegui.analysis.presets import EXTRAS
from genegui.analysis.recipe import Extra
from genegui.analysis.run import available_extras
from genegui.export.project import Run
from genegui.figures.catalogue import result_figures
from genegui.figures.figure import Figure
from genegui.ui.panes.review_tab import ResultTab
from genegui.ui.plot import Plot
from genegui.ui.session import Session
from genegui.ui.widgets import Text, button, column, holder, row, scrolling


class FiguresTab(ResultTab):
    name = "Figures"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.figures: list[Figure] = []
        self._asked = False
        self.titles = QListWidget()
        self.titles.setWordWrap(True)
        self.titles.setAccessibleName("Figures")
        self.titles.currentRowChanged.connect(self._show_figure)
        self.plot = Plot(session, "result figure")
        self.extras = {key: button(name, partial(self._ask, key), help=help) for key, (name, help) in EXTRAS.items()}
        self._more = Text("More, on request:", "muted")
        side = holder(column(self.titles, self._more, *self.extras.values(), spacing=5))
        side.setFixedWidth(240)
        page = scrolling(column(self.plot))
        self.setLayout(row(side, page, spacing=12, grow=page))

    def show_run(self, run: Run) -> None:
        self.plot.say("Working out the figures…")
        self.titles.setEnabled(False)
        work = lambda _: result_figures(run.dataset, run.result)  # noqa: E731
        self.session.tasks.start("figures", work, self._list, self.plot.say)

    def show_state(self) -> None:
        assert self.run
        result, runs = self.run.result, self.session.runs
        offered = [extra for extra in available_extras(result) if extra not in result.recipe.extras]
        queued = [job.title for job in runs.jobs if job.entry is runs.shown]
        for key, control in self.extras.items():
            control.setVisible(key in offered)
            control.setEnabled(EXTRAS[key][0] not in queued)
        self._more.setVisible(bool(offered))

    def _ask(self, extra: Extra) -> None:
        if entry := self.session.runs.shown:
            self._asked = True
            self.session.runs.add_extra(entry, extra)

    def _list(self, figures: list[Figure]) -> None:
        """Stay on the figure that was on show, unless the one that was asked for has arrived."""
        before, keys = [figure.key for figure in self.figures], [figure.key for figure in figures]
        wanted = [key for key in keys if key not in before][-1:] if self._asked else []
        wanted += before[self.titles.currentRow() :][:1]
        self._asked &= bool(self.session.runs.jobs)
        self.titles.setCurrentRow(-1)
        self.titles.clear()
        self.figures = figures
        self.titles.addItems([figure.title for figure in figures])
        self.titles.setEnabled(True)
        self.titles.setCurrentRow(next((keys.index(key) for key in wanted if key in keys), 0))

    def _show_figure(self, number: int) -> None:
        if number >= 0:
            figure = self.figures[number]
            named_rows = len(figure.chart.y.ticks) if figure.chart.y.style == "names" else 0
            self.plot.setMinimumHeight(max(320, 160 + 14 * named_rows))  # Room to name every row.
            self.plot.show_figure(figure)
