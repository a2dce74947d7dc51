"""A figure on screen, with its caption and a way to save it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget

from genegui.figures.figure import Figure
from genegui.figures.overrides import contained
from genegui.figures.view import FigureView
from genegui.progress import Progress
from genegui.ui.exports import export_one_figure
from genegui.ui.session import Session
from genegui.ui.theme import figure_theme
from genegui.ui.widgets import Text, button, column, row, tooltip

_WORKING = "Working out the figure…"


class Plot(QFrame):
    def __init__(self, session: Session, name: str, *, captioned: bool = True) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._name, self._captioned = session, name, captioned
        self.figure: Figure | None = None
        self._key: object = None
        self._drawn: object = None
        self._view: FigureView | None = None
        self.heading, self.caption = Text(role="heading"), Text(role="muted")
        self.placeholder = Text(role="muted")
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.save = button("Save…", self._export, "link", "Save this figure as PDF, SVG or PNG, or its numbers")
        self.save.setAccessibleName(f"Save the figure: {name}")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.placeholder)
        top = row(self.heading, self.save, grow=self.heading)
        self.setLayout(column(top, self._stack, self.caption, margin=10, spacing=4, grow=self._stack))
        self.setMinimumSize(240, 190)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._later = QTimer(self, singleShot=True, interval=0)  # One figure for each turn of the loop.
        self._later.timeout.connect(self._draw)
        self.say("")

    def say(self, text: str) -> None:
        """Show words in place of a figure."""
        self._session.tasks.cancel(self._name)
        self.figure = self._key = self._drawn = None
        self.placeholder.setText(text)
        self.heading.setText("")
        self.caption.hide()
        self.save.hide()
        self._stack.setCurrentWidget(self.placeholder)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self._later.start()

    def build(self, key: object, work: Callable[[Progress], Figure]) -> None:
        """Have a worker build the figure, unless it is already the one for `key`."""
        if key != self._key:
            self.say(_WORKING)
            self._key = key
            self._session.tasks.start(self._name, work, self.show_figure, self.placeholder.setText)

    @contained()
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._later.start()

    @contained()
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._later.start()

    def _draw(self) -> None:
        figure, theme = self.figure, figure_theme()
        if figure is None or not self.isVisible() or self._drawn == (figure, theme):
            return
        if self._view is None:
            self._view = FigureView()
            self._stack.addWidget(self._view)
        self.heading.setText(figure.title)
        self.heading.setToolTip(tooltip(figure.caption))
        self.caption.say(figure.caption if self._captioned else "")
        self.save.show()
        self._stack.setCurrentWidget(self._view)
        self._view.show_figure(figure, theme)
        self._drawn = (figure, theme)

    def _export(self) -> None:
        if self.figure:
            export_one_figure(self._session, self.figure)
