"""The Qt application and the font that drawing needs, with or without a display."""

import os
import sys
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from genegui.bundled import resource

FONT_FAMILY = "Inter"
_WINDOWS_FALLBACKS = ("arial.ttf", "msyh.ttc", "malgun.ttf")  # Arabic and Hebrew; Chinese; Korean.
_installed: list[int] = []


def ensure_application() -> QApplication:
    """The running application, or a new offscreen one, with the bundled font installed."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        os.environ.setdefault("QT_QPA_FONTDIR", str(resource("fonts")))  # Or Qt warns on Windows.
        application = QApplication(["genegui", "-platform", "offscreen"])
    install_font()
    return application


def install_font() -> str:
    """Make the bundled font available, once, and return its family."""
    if not _installed:
        files = sorted(resource("fonts").glob("*.otf"))
        if sys.platform == "win32" and QApplication.platformName() == "offscreen":
            # There, offscreen Qt sees no system font to fall back on.
            files += [Path(os.environ["SYSTEMROOT"], "Fonts", name) for name in _WINDOWS_FALLBACKS]
        _installed.extend(QFontDatabase.addApplicationFont(str(file)) for file in files if file.exists())
    return FONT_FAMILY
