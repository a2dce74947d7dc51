"""Small parts that every pane uses. They show text as text, whatever it holds."""

import html
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from genegui.bundled import resource
from genegui.data.vocabulary import counted
from genegui.ui.tasks import Task

Tone = Literal["info", "good", "caution", "problem"]
Item = QWidget | QLayout | None
"""In a row or column, `None` is space that stretches."""


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows exactly this text."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Text for a button or menu, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    if seconds < 5400:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")


def time_left(task: Task | None) -> str:
    seconds = task.seconds_left if task else None
    return "" if seconds is None else f"{duration(seconds)} left"


def icon(name: str) -> QIcon:
    return QIcon(str(resource(f"icons/{name}.svg")))


def restyle(widget: QWidget, **properties: Any) -> None:
    """Set properties that the stylesheet selects on."""
    for name, value in properties.items():
        if widget.property(name) != value:
            widget.setProperty(name, value)
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def _fill(layout: QBoxLayout, items: Iterable[Item], spacing: int, margin: int, grow: Item) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(int(grow is None))
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))


def row(*items: Item, spacing: int = 8, margin: int = 0, grow: Item = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, spacing, margin, grow)
    return layout


def column(*items: Item, spacing: int = 8, margin: int = 0, grow: Item = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing, margin, grow)
    return layout


def form(*fields: QWidget) -> QFormLayout:
    """Fields, each labelled with its accessible name."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(6)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        layout.addRow(field.accessibleName(), field)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: Item, grow: Item = None, margin: int = 14, spacing: int = 8) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(*items, margin=margin, grow=grow, spacing=spacing))
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def button(text: str, action: Callable[[], object], role: str = "", help: str = "") -> QPushButton:
    """`role` is "primary", "link", "warning" or nothing."""
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(help))
    widget.setAutoDefault(True)  # Enter presses the button that has the focus.
    widget.clicked.connect(lambda: action())
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


def tick_box(text: str, action: Callable[[bool], object], help: str = "") -> QCheckBox:
    """`action` hears only the user, never `setChecked`."""
    box = QCheckBox(literal(text))
    box.setToolTip(tooltip(help))
    box.setAccessibleDescription(help)
    box.clicked.connect(lambda: action(box.isChecked()))
    return box


class Text(QLabel):
    """Wrapping plain text. `role` is "title", "heading", "muted", "figure" or nothing."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = True) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)
        if wrap:  # One very long word must not widen the window.
            self.setMinimumWidth(40)

    def say(self, text: str) -> None:
        """Show the text, or take no room if there is none."""
        self.setText(text)
        self.setHidden(not text)

    def selectable(self) -> "Text":
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return self


class Chooser(QComboBox):
    """A drop-down list of values. `action` hears only the user."""

    def __init__(self, name: str, action: Callable[[Any], object], help: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAccessibleDescription(help)
        self.setToolTip(tooltip(help))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.options: list[tuple[Any, str]] = []
        self.currentIndexChanged.connect(lambda index: action(self.options[index][0]))

    def offer(self, options: Iterable[tuple[Any, str]], chosen: Any) -> None:
        """`options` are (value, words)."""
        options = list(options)
        with QSignalBlocker(self):
            if options != self.options:
                self.options = options
                self.clear()
                self.addItems([words for _, words in options])
            values = [value for value, _ in options]
            self.setCurrentIndex(values.index(chosen) if chosen in values else -1)

    @property
    def value(self) -> Any:
        return self.options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(640, self.view().sizeHintForColumn(0) + 32))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a pane must not change a setting on the way past.


class Banner(QFrame):
    """An inline message with the buttons that answer it. Hidden while it has nothing to say."""

    dismissed = Signal()

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.label = Text().selectable()
        self.buttons: dict[str, QPushButton] = {}
        self._actions: dict[str, Callable[[], object]] = {}
        self._row = row()
        layout = row(self.label, self._row, grow=self.label)
        layout.setContentsMargins(12, 7, 8, 7)
        if closable:
            close = QToolButton()
            close.setIcon(icon("close"))
            close.setAccessibleName("Dismiss this message")
            close.clicked.connect(self.hide)
            close.clicked.connect(self.dismissed)
            layout.addWidget(close)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, tone: Tone = "problem", actions: Sequence[tuple[str, Callable[[], object]]] = ()) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        self._actions = dict(actions)
        if list(self.buttons) != list(self._actions):  # Buttons that stay keep the keyboard's focus.
            empty(self._row)
            self.buttons = {words: button(words, partial(self._act, words)) for words in self._actions}
            for widget in self.buttons.values():
                self._row.addWidget(widget)
        restyle(self, tone=tone)
        self.setVisible(bool(text))

    def _act(self, words: str) -> None:
        self._actions[words]()


class Fold(QWidget):
    """Settings that stay out of the way until asked for."""

    def __init__(self, title: str, body: QLayout) -> None:
        super().__init__()
        self.toggle = button(title, self._follow, "link")
        self.toggle.setCheckable(True)
        self.toggle.setIconSize(QSize(14, 14))
        self.body = holder(body)
        self.setLayout(column(row(self.toggle, None), self.body, spacing=4))
        self._follow()

    def _follow(self) -> None:
        self.body.setVisible(self.toggle.isChecked())
        self.toggle.setIcon(icon("down" if self.toggle.isChecked() else "right"))


class Tile(QPushButton):
    """A button that holds other widgets, one of a set."""

    def __init__(self, name: str, role: str, content: QLayout, action: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setCheckable(True)
        self.setAutoDefault(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._content = content
        self.setLayout(content)
        self.clicked.connect(lambda: action())

    def nextCheckState(self) -> None:
        """Its owner checks it, once the choice has been made."""

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class Meter(QProgressBar):
    """A task's progress; it sweeps until the task has some to report."""

    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)

    def follow(self, task: Task | None) -> None:
        self.setVisible(task is not None)
        if task:
            self.setUpdatesEnabled(False)  # Or it paints the whole window at once, mid-change.
            self.setMaximum(1000 if task.fraction else 0)
            self.setValue(round(1000 * task.fraction))
            self.setUpdatesEnabled(True)


class Notes(QScrollArea):
    """Cautions, then plainer notes."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Cautions and notes")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._list = column()
        self.setWidget(holder(column(self._list, None)))
        self._texts: list[str] | None = None

    def show_notes(self, cautions: Sequence[str], notes: Sequence[str], all_clear: str = "") -> None:
        if self._texts == [*cautions, *notes, all_clear]:
            return
        self._texts = [*cautions, *notes, all_clear]
        empty(self._list)
        for caution in cautions:
            banner = Banner()
            self._list.addWidget(banner)
            banner.say(caution, "caution")
        if not cautions and all_clear:
            self._list.addWidget(card(Text("No cautions", "heading"), Text(all_clear, "muted")))
        if notes:
            self._list.addWidget(card(Text("Notes", "heading"), *(Text(note).selectable() for note in notes)))
