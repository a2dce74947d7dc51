"""One look, in light and dark. The figures' palette gives the main colours."""

from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from genegui.bundled import resource
from genegui.figures.application import install_font
from genegui.figures.palette import DARK, LIGHT, Theme

_CHROME = {
    LIGHT: {
        "window": "#f3f5f8", "rail": "#ffffff", "stripe": "#f8f9fb", "border": "#c5ccd6", "hover": "#eaeff5",
        "disabled": "#98a1ad", "primary": "#1f5fa8", "primary_hover": "#184d8a", "selected": "#dfebf9",
        "good": "#17693f", "good_fill": "#e4f4ea", "caution_fill": "#fdf2dd",
        "problem": "#ae2323", "problem_fill": "#fdeaea",
    },
    DARK: {
        "window": "#14181e", "rail": "#1a1f26", "stripe": "#222831", "border": "#475160", "hover": "#2a313c",
        "disabled": "#66707e", "primary": "#2b6fc0", "primary_hover": "#3680d8", "selected": "#233c59",
        "good": "#72d39d", "good_fill": "#183226", "caution_fill": "#382c17",
        "problem": "#ff9494", "problem_fill": "#3d1f22",
    },
}  # fmt: skip
_PALETTE = {
    "Window": "window", "WindowText": "text", "Base": "background", "AlternateBase": "stripe", "Text": "text",
    "Button": "background", "ButtonText": "text", "Highlight": "primary", "Link": "accent", "Mid": "border",
    "PlaceholderText": "muted", "ToolTipBase": "background", "ToolTipText": "text", "Accent": "primary",
}  # fmt: skip
SCHEMES = {"Follow the system": None, "Light": LIGHT, "Dark": DARK}


def figure_theme() -> Theme:
    """The theme in use."""
    return DARK if QGuiApplication.palette().base().color() == QColor(DARK.background) else LIGHT


class Appearance(QObject):
    """Dresses a window, and again whenever the system switches between light and dark."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._chosen: Theme | None = None
        if QApplication.style().name() != "fusion":
            QApplication.setStyle("Fusion")
        font = QFont(install_font())
        font.setPixelSize(13)
        QApplication.setFont(font)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, theme: Theme | None) -> None:
        """`None` follows the system."""
        self._chosen = theme
        self._apply()

    def _apply(self) -> None:
        system = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        theme = self._chosen or system
        colours = vars(theme) | _CHROME[theme]
        palette = QPalette(QColor(theme.background), QColor(colours["window"]))
        for role, name in _PALETTE.items():
            palette.setColor(QPalette.ColorRole[role], QColor(colours[name]))
        palette.setColor(QPalette.ColorRole.HighlightedText, Qt.GlobalColor.white)
        for role in ("WindowText", "Text", "ButtonText"):
            palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colours["disabled"]))
        QApplication.setPalette(palette)
        sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
        self._window.setStyleSheet(sheet.substitute(colours, icons=resource("icons").as_posix()))
