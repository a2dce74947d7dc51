"""What the tabs of Review have in common."""

from collections.abc import Mapping
from typing import ClassVar

from genegui.analysis.presets import METRICS
from genegui.analysis.result import Estimate
from genegui.analysis.rounding import decimal, percent
from genegui.export.project import Run
from genegui.ui.panes.pane import View
from genegui.ui.session import Session
from genegui.ui.table import Column, Table


def interval(estimate: Estimate) -> str:
    return f"{percent(estimate.low).removesuffix('%')}–{percent(estimate.high)}"


def show_metrics(table: Table, metrics: Mapping[str, Estimate]) -> None:
    keys = [key for key in METRICS if key in metrics]

    def value(row: int) -> str:
        return (decimal if keys[row] == "auc" else percent)(metrics[keys[row]].value)

    def limits(row: int) -> str:
        estimate = metrics[keys[row]]
        return f"{decimal(estimate.low)}–{decimal(estimate.high)}" if keys[row] == "auc" else interval(estimate)

    table.show_rows(
        len(keys),
        [
            Column("Measure", lambda row: METRICS[keys[row]][0]),
            Column("Estimate", value, numeric=True),
            Column("95% interval", limits, numeric=True),
            Column("What it means", lambda row: METRICS[keys[row]][1]),
        ],
    )
    table.fit_height(len(keys))


class ResultTab(View):
    name: ClassVar[str]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.run: Run | None = None

    def refresh(self) -> None:
        if entry := self.session.runs.shown:
            if entry.run is not self.run:
                self.run = entry.run
                self.show_run(entry.run)
            self.show_state()

    def show_run(self, run: Run) -> None:
        """Called once for each run that comes on show."""

    def show_state(self) -> None:
        """Called at every change while a run is on show."""
