"""What a user does with tables, the keyboard and the mouse."""

from pypdf import PdfReader
from PySide6.QtCore import QItemSelectionModel, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def cells(table, title):
    return [table.text(row, title) for row in range(table.rows.count)]


def select(table, rows):
    flags = QItemSelectionModel.SelectionFlag
    table.selectRow(rows[0])
    for row in rows[1:]:
        table.selectionModel().select(table.rows.index(row, 0), flags.Select | flags.Rows)


def tick(app, table, row, on):
    state = Qt.CheckState.Checked if on else Qt.CheckState.Unchecked
    assert table.rows.setData(table.rows.index(row, 0), state.value, Qt.ItemDataRole.CheckStateRole)
    app.wait()


def type_in(app, field, text):
    assert field.isVisible() and field.isEnabled()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    app.wait()


def edit_cell(app, table, row, column, text):
    index = table.rows.index(row, column)
    table.edit(index)
    type_in(app, table.indexWidget(index), text)
    app.wait()


def drop(app, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    event = QDropEvent(
        QPointF(600, 300), Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    )
    app.window.dropEvent(event)
    app.wait()


def clipboard():
    return QApplication.clipboard()


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
