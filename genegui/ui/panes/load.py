"""Step 1: open a study, and check how it was understood."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from genegui.ui.panes.load_reading import ReadingView
from genegui.ui.panes.load_start import StartView
from genegui.ui.panes.pane import Pane
from genegui.ui.session import Session
from genegui.ui.steps import Step
from genegui.ui.widgets import Banner, column


class LoadPane(Pane):
    title = "Load your expression data"
    manual = "formats"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._starting_over = False
        self.problem = Banner(closable=True)
        self.problem.dismissed.connect(session.loader.dismiss)
        self.start = StartView(session, partial(self._start_over, False))
        self.reading = ReadingView(session, partial(self._start_over, True))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        self._pages.addWidget(self.reading)
        self.setLayout(column(self.problem, self._pages, grow=self._pages, spacing=12))
        session.replaced.connect(lambda _: self._start_over(False))

    def forward(self) -> tuple[str, Callable[[], object] | None]:
        session = self.session
        ready = session.study.resolved and not session.tasks.running("load") and not self._failed_files()
        return "Next: Classes", partial(self.moved.emit, Step.CLASSES) if ready else None

    def refresh(self) -> None:
        session, failed = self.session, self.session.loader.failed
        actions: list[tuple[str, Callable[[], object]]] = []
        if failed and failed.needs_matrix:
            actions.append(("Add the matrix…", self.reading.add_files))
        if self._failed_files() and session.study.resolved:
            actions.append(("Back to the loaded study", session.loader.dismiss))
        asks = failed and (failed.needs_matrix or failed.platforms)
        self.problem.say(failed.problem if failed else "", "info" if asks else "problem", actions)
        loaded = session.study.resolved and not self._starting_over and not (failed and failed.platforms)
        self._pages.setCurrentWidget(self.reading if self._failed_files() or loaded else self.start)

    def _failed_files(self) -> bool:
        failed = self.session.loader.failed
        return bool(failed and failed.paths)

    def _start_over(self, wanted: bool) -> None:
        self._starting_over = wanted
        self.session.loader.dismiss()
