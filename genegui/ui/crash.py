"""Unexpected errors: logged, shown, and survived."""

import logging
import platform
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from genegui import __version__
from genegui.ui.widgets import Text, button, column, row

_log = logging.getLogger("genegui")


class CrashDialog(QDialog):
    def __init__(self, parent: QWidget, log_file: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        self.resize(640, 400)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details of the error")
        self.copy = button("Copy the details", lambda: QGuiApplication.clipboard().setText(self.details.toPlainText()))
        advice = (
            "Your data and results are still here, and it is a good moment to save the project. The details "
            f"below help to mend the fault. They have been sent nowhere; the log is {log_file}"
        )
        self.setLayout(
            column(
                Text("GeneGUI met an unexpected error", "heading"),
                Text(advice).selectable(),
                self.details,
                row(self.copy, None, button("Carry on", self.accept, "primary")),
                margin=20,
                spacing=12,
            )
        )


class CrashReporter(QObject):
    """Catches what nothing else did, on any thread."""

    _caught = Signal(str)

    def __init__(self, window: QWidget, folder: Path) -> None:
        super().__init__(window)
        self._window, self._file = window, folder / "genegui.log"
        self.dialog: CrashDialog | None = None
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        with suppress(OSError):  # With nowhere to log, the dialog still has the details.
            self._file.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self._file, maxBytes=2**20, backupCount=1, encoding="utf-8")
            handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            _log.addHandler(handler)
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda failure: self.report(failure.exc_value)

    def report(self, error: BaseException | None) -> None:
        details = f"GeneGUI {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
        details += "".join(traceback.format_exception(error))
        _log.error(details)
        self._caught.emit(details)

    def _show(self, details: str) -> None:
        # One dialog, and not a modal one: an error that repeats must not stand between the user and Save.
        self.dialog = self.dialog or CrashDialog(self._window, self._file)
        self.dialog.details.setPlainText(details)
        self.dialog.show()
