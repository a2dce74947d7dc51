"""What is going on in the background, and the button that stops it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from genegui.ui.run_state import SHUFFLING
from genegui.ui.session import Session
from genegui.ui.tasks import Task
from genegui.ui.widgets import Meter, Text, button, row, time_left


class Activity(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stop: Callable[[], object] | None = None
        self.words = Text(role="muted", wrap=False)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.meter = Meter("Progress")
        self.meter.setFixedWidth(100)
        self.stop = button("Cancel", lambda: self._stop and self._stop(), "link")
        self.setContentsMargins(10, 0, 10, 0)
        self._row = row(self.meter, self.stop, self.words, spacing=10, grow=self.words)
        self.setLayout(self._row)

    def refresh(self, *, training_on_show: bool) -> None:
        task, words, stop_words, self._stop = self._foremost(training_on_show)
        self.meter.follow(task)
        self.stop.setText(stop_words)
        self.stop.setVisible(self._stop is not None)
        self._row.activate()
        words = f"{words} {time_left(task)}"
        self.words.setText(self.words.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, self.words.width()))

    def _foremost(self, training_on_show: bool) -> tuple[Task | None, str, str, Callable[[], object] | None]:
        tasks, runs = self._session.tasks, self._session.runs
        for name in ("load", "predict"):
            if task := tasks.running(name):
                return task, f"{task.stage}…", "Cancel", partial(tasks.cancel, name)
        if task := tasks.running("write"):
            return task, f"{task.stage}…", "", None
        if (task := tasks.running("train")) and not training_on_show:
            return task, f"Training: {task.stage}…", "Cancel", runs.cancel_training
        if runs.jobs:
            title = runs.jobs[0].title
            words = title.removesuffix("?") + ("; saving follows…" if runs.awaited else "…")
            return tasks.running("refine"), words, "Skip the test" if title == SHUFFLING else "Cancel", runs.stop_job
        return None, "", "", None
