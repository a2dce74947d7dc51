"""Start the window, and leave cleanly."""

import logging
import os
import signal
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from genegui import __version__
from genegui.bundled import resource
from genegui.ui.crash import CrashReporter
from genegui.ui.preferences import Preferences
from genegui.ui.prompts import Prompts
from genegui.ui.window import Window

_PATIENCE_SECONDS = 2.0


class Application(QApplication):
    file_opened = Signal(list)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked project as an event rather than an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit([Path(event.file())])
            return True
        return super().event(event)


def open_window(paths: Sequence[Path], preferences: Preferences, prompts: Prompts) -> Window:
    """Show a window. The heavy libraries load, and the kernels compile, behind its first paint."""
    window = Window(preferences, prompts)

    def begin() -> None:
        window.session.open(paths)
        window.session.warm_up()

    window.painted.connect(begin)
    window.show()
    return window


def run_window(paths: Sequence[Path]) -> int:
    application = Application(["GeneGUI"])
    application.setApplicationName("GeneGUI")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    preferences = Preferences()
    window = open_window(paths, preferences, Prompts(preferences))
    reporter = CrashReporter(window, platformdirs.user_log_path("GeneGUI", appauthor=False))
    reporter.install()
    window.session.tasks.crashed.connect(reporter.report)
    application.file_opened.connect(window.session.open)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    status = application.exec()
    window.session.tasks.close()
    if not window.session.tasks.wait(_PATIENCE_SECONDS):
        # Compiling cannot be interrupted, and Python would crash if it shut down underneath it.
        # Nothing of the user's is at stake: the window stays open while a file is being written.
        logging.shutdown()
        os._exit(status)
    return status
