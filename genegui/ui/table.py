"""One model and view for every table. Cells are asked for as they are painted, so size costs nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QKeyEvent, QKeySequence, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from genegui.figures.overrides import contained
from genegui.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT = 28

_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SELECTING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_MEASURED_ROWS = 40
_WIDEST_COLUMN = 280
_LEAST_STRETCHED = 120
_LEAST_SQUEEZED = 80


@dataclass(frozen=True)
class Column:
    """Each function takes the row's number."""

    title: str
    text: Callable[[int], str]
    help: str = ""
    numeric: bool = False
    colour: Callable[[int], str] | None = None
    edit: Callable[[int, str], None] | None = None
    ticked: Callable[[int], bool] | None = None
    tick: Callable[[int, bool], None] | None = None
    optional: bool = False  # A stretching column that is shown only where there is room.


class Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.count = 0
        self.columns: Sequence[Column] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    @contained()
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.columns):
            column = self.columns[section]
            if role == Role.DisplayRole:
                return column.title
            if role == Role.ToolTipRole:
                return tooltip(column.help or column.title)
            if role == Role.TextAlignmentRole:
                return _RIGHT if column.numeric else _LEFT
        return None

    @contained()
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = _ANSWERS.get(role)
        return answer(self.columns[index.column()], index.row()) if answer and index.isValid() else None

    @contained(Qt.ItemFlag.NoItemFlags)
    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if not index.isValid():
            return flags
        if self.columns[index.column()].edit:
            flags |= Qt.ItemFlag.ItemIsEditable
        if self.columns[index.column()].tick:
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    @contained(False)
    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column, row = self.columns[index.column()], index.row()
        if role == Role.CheckStateRole and column.tick:
            column.tick(row, Qt.CheckState(value) == Qt.CheckState.Checked)
        elif role == Role.EditRole and column.edit and value.strip() != column.text(row):
            column.edit(row, value.strip())
        else:
            return False
        return True


@cache
def _dot(colour: str) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(10, 10, 44, 44)
    dot = QIcon(picture)
    dot.addPixmap(picture, QIcon.Mode.Selected)  # Or selecting a row would tint its class's colour.
    return dot


def _copied(column: Column, row: int) -> str:
    """One cell of a spreadsheet, and never a formula."""
    from genegui.export.sheets import inert  # It brings pandas, which start-up does without.

    return column.text(row) if column.numeric else inert(" ".join(column.text(row).split()))


def _tick(column: Column, row: int) -> Qt.CheckState | None:
    if column.ticked is None:
        return None
    return Qt.CheckState.Checked if column.ticked(row) else Qt.CheckState.Unchecked


_ANSWERS: dict[int, Callable[[Column, int], Any]] = {
    Role.DisplayRole: lambda column, row: column.text(row),
    Role.EditRole: lambda column, row: column.text(row),
    Role.ToolTipRole: lambda column, row: tooltip(column.text(row)),
    Role.TextAlignmentRole: lambda column, row: _RIGHT if column.numeric else _LEFT,
    Role.DecorationRole: lambda column, row: column.colour and _dot(column.colour(row)),
    Role.CheckStateRole: _tick,
}


class Table(QTableView):
    """`stretch` is the column that takes the spare width, or gives it up; by default the last takes it."""

    moved = Signal(int)  # The current row changed.
    pasted = Signal(str)

    def __init__(self, name: str, *, stretch: int = -1, many: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.rows = Rows(self)
        self._stretch = stretch
        self._widths: list[int] = []
        self.setModel(self.rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        if not many:
            self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.selectionModel().currentRowChanged.connect(self._announce)

    def show_rows(self, count: int, columns: Sequence[Column]) -> None:
        """A table of the same shape keeps its selection and its scroll position."""
        rows = self.rows
        if count == rows.count and [c.title for c in columns] == [c.title for c in rows.columns]:
            rows.columns = columns
            self.viewport().update()
        else:
            self._widths = []  # Resetting can resize the view before the new columns are measured.
            rows.beginResetModel()
            rows.count, rows.columns = count, columns
            rows.endResetModel()
        self._measure()

    def fit_height(self, most: int) -> None:
        """Be as tall as the rows, up to `most` of them."""
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + ROW_HEIGHT * max(1, min(most, self.rows.count)) + 4)

    def text(self, row: int, title: str) -> str:
        return next(column for column in self.rows.columns if column.title == title).text(row)

    @property
    def current(self) -> int:
        """The current row, or -1."""
        return self.currentIndex().row()

    @property
    def selected(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    @contained()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            lines = ("\t".join(_copied(column, row) for column in self.rows.columns) for row in self.selected)
            QGuiApplication.clipboard().setText("\n".join(lines))
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit(QGuiApplication.clipboard().text())
        elif event.key() == Qt.Key.Key_Space and event.modifiers() & _SELECTING:  # Qt would untick the row instead.
            self.selectionModel().select(self.currentIndex(), self.selectionCommand(self.currentIndex(), event))
        else:
            super().keyPressEvent(event)

    @contained()
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.moved.emit(index.row())

    def _measure(self) -> None:
        self.ensurePolished()
        width = self.fontMetrics().horizontalAdvance
        shown = range(min(self.rows.count, _MEASURED_ROWS))
        self._widths = []
        for column in self.rows.columns[:_MEASURED_ROWS]:
            cells = max((width(column.text(row)) for row in shown), default=0)
            cells += 26 * (bool(column.colour) + bool(column.ticked))
            self._widths.append(min(_WIDEST_COLUMN, max(cells, width(column.title)) + 20))
        self._share_width()

    def _squeeze(self, widths: list[int], excess: int) -> None:
        """Narrow the wide columns of words, if that is enough to do without a scroll bar."""
        slack = [
            0 if c.numeric else max(0, w - _LEAST_SQUEEZED) for c, w in zip(self.rows.columns, widths, strict=False)
        ]
        if 0 < excess <= sum(slack):
            for number, share in enumerate(slack):
                widths[number] -= math.ceil(excess * share / sum(slack))

    def _share_width(self) -> None:
        if not self._widths:
            return
        widths, space = list(self._widths), self.maximumViewportSize()
        number = self._stretch % len(widths)
        column, natural, widths[number] = self.rows.columns[number], widths[number], 0
        scrolls = self.rows.count * ROW_HEIGHT > space.height()
        room = space.width() - scrolls * self.verticalScrollBar().sizeHint().width() - sum(widths)
        if column.numeric:
            widths[number] = natural
        elif room >= _LEAST_STRETCHED or not column.optional:
            shrinks = self._stretch >= 0 or column.optional
            widths[number] = max(room, min(natural, _LEAST_STRETCHED) if shrinks else natural)
        spare = max(0, room - widths[number]) // len(widths)
        self._squeeze(widths, widths[number] - room)
        for number, width in enumerate(widths):
            self.setColumnHidden(number, not width)
            self.setColumnWidth(number, width + spare)
