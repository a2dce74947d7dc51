"""Operating the window from a script, through the same controls as a user."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QAbstractButton, QTabWidget, QWidget
from shiboken6 import isValid

from genegui.ui.panes.pane import Pane
from genegui.ui.preferences import Preferences
from genegui.ui.prompts import Answer, Prompts
from genegui.ui.widgets import Chooser
from genegui.ui.window import Window

P = TypeVar("P", bound=Pane)

_PATIENCE_SECONDS = 600


class Stuck(Exception):
    """The window would not let a user do this."""


class ScriptedPrompts(Prompts):
    """Answers each file dialog once, with what the script put here."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.files: list[Path] = []
        self.answer: Answer = "discard"
        self.questions: list[str] = []

    def files_to_open(self, title: str) -> list[Path]:
        files, self.files = self.files, []
        return files

    def file_to_save(self, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
        return next((path for path in self.files_to_open(title) if path.suffix in kinds), None)

    def unsaved_work(self, consequence: str) -> Answer:
        self.questions.append(consequence)
        return self.answer


class Driver:
    """A window whose settings live in `folder`. Each action waits for the work that it starts."""

    def __init__(self, folder: Path) -> None:
        preferences = Preferences(folder)
        self.prompts = ScriptedPrompts(preferences)
        self.window = Window(preferences, self.prompts)
        self.session = self.window.session
        self.errors: list[BaseException] = []
        self.session.tasks.crashed.connect(self.errors.append)
        self.window.show()
        self.wait()

    def pane(self, kind: type[P]) -> P:
        """The pane on show, which must be of this kind."""
        pane = self.window.pane(self.window.step)
        if not isinstance(pane, kind):
            raise Stuck(f"{type(pane).__name__} is on show, not {kind.__name__}. {self.messages()}")
        return pane

    def messages(self) -> str:
        """The problems that the window is showing."""
        runs, failed, notice = self.session.runs, self.session.loader.failed, self.window.notice
        complaint = notice.label.text() if notice.property("tone") == "problem" else ""
        said = (complaint, runs.failure, runs.job_failure, failed.problem if failed else "")
        return " ".join(filter(None, said))

    def wait(self, until: Callable[[], object] | None = None) -> None:
        """Turn the event loop until the condition holds, or until all work is done."""
        until = until or (lambda: self.session.tasks.idle)
        deadline, loop = time.monotonic() + _PATIENCE_SECONDS, QEventLoop()
        while True:
            QTimer.singleShot(2, loop.quit)
            loop.exec()
            if self.errors:
                raise self.errors.pop()
            if until():
                return
            if time.monotonic() > deadline:
                raise Stuck(f"Waited in vain. {self.messages()}")

    def press(self, button: QAbstractButton, *files: Path, wait: bool = True) -> None:
        """`files` answer the dialog that the button opens."""
        self._reach(button)
        self.prompts.files = list(files)
        button.click()
        if wait:
            self.wait()

    def pick(self, chooser: Chooser, value: Any) -> None:
        self._reach(chooser)
        chooser.setCurrentIndex([offered for offered, _ in chooser.options].index(value))
        self.wait()

    def turn_to(self, page: QWidget) -> None:
        """Bring up a tab."""
        tabs = cast(QTabWidget, cast(QWidget, page.parentWidget()).parentWidget())
        self._reach(tabs)
        if not tabs.isTabVisible(tabs.indexOf(page)):
            raise Stuck(f"The tab “{tabs.tabText(tabs.indexOf(page))}” is hidden.")
        tabs.setCurrentWidget(page)
        self.wait()

    def open(self, *files: Path) -> None:
        self.prompts.files = list(files)
        self.session.choose_files()
        self.wait()

    def next(self, times: int = 1) -> None:
        for _ in range(times):
            self.press(self.window.next)

    def close(self) -> None:
        """Give up any unsaved work, and end every thread."""
        if not isValid(self.window):
            return
        self.prompts.answer = "discard"
        self.window.close()
        self.wait(lambda: not self.window.isVisible() and self.session.tasks.idle)
        self.session.tasks.wait(0)
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _reach(self, control: QWidget) -> None:
        if not (control.isVisible() and control.isEnabled()):
            name = control.accessibleName() or control.property("text")
            raise Stuck(f"“{name}” is hidden or disabled. {self.messages()}")
