"""Start the window, and leave cleanly."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from genegui import __version__
from genegui.bundled import resource
from genegui.progress import Progress
from genegui.ui.crash import CrashReporter
from genegui.ui.preferences import Preferences
from genegui.ui.prompts import Prompts
from genegui.ui.window import Window

_PATIENCE_SECONDS = 2.0
_SWITCH_SECONDS = 0.0002


class Application(QApplication):
    file_opened = Signal(list)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked project as an event rather than an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit([Path(event.file())])
            return True
        return super().event(event)


def _warm_up(progress: Progress) -> None:
    from genegui.analysis.timing import warm_up

    warm_up(progress)


def open_window(paths: Sequence[Path], preferences: Preferences, prompts: Prompts) -> Window:
    """Show a window. The heavy libraries load, and the kernels compile, behind its first paint."""
    # Painting calls into Python many times, and by default each call would wait 5 ms for a busy worker.
    sys.setswitchinterval(_SWITCH_SECONDS)
    window = Window(preferences, prompts)

    def begin() -> None:
        window.session.open(paths)
        # Libraries live for ever, so the collector need never walk them again.
        window.session.tasks.start("warm-up", _warm_up, lambda _: gc.freeze(), window.session.complain)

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
