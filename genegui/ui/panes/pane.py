"""What the five panes have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from genegui.figures.overrides import contained
from genegui.ui.session import Session


class View(QWidget):
    """Part of the window that mirrors the session. While hidden it does no work; showing it catches up."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self._catch_up)
        session.tasks.changed.connect(self._keep_time)

    def refresh(self) -> None:
        """Show the session as it is now."""
        raise NotImplementedError

    def show_progress(self) -> None:
        """Called ten times a second while any task runs."""

    @contained()
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible():
            self.refresh()
            self.show_progress()

    def _keep_time(self) -> None:
        if self.isVisible():
            self.show_progress()


class Pane(View):
    """One of the five steps."""

    title: ClassVar[str]
    manual: ClassVar[str]  # The page that explains it.
    moved = Signal(int)  # It asks for another step.
    tools: QWidget | None = None  # Buttons of its own, to stand beside the main one.

    def forward(self) -> tuple[str, Callable[[], object] | None]:
        """The main button's words, and what it does; `None` while it can do nothing."""
        raise NotImplementedError

    def receive(self, paths: list[Path]) -> None:
        """Files were dropped on the window."""
        self.session.open(paths)
