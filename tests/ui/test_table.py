import sys

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from genegui.ui.table import Column, Table
from tests.ui.acting import clipboard


def shown_table(qtbot):
    table = Table("Table")
    qtbot.addWidget(table)
    table.resize(300, 200)
    table.show()
    return table


def test_a_wide_table_can_become_narrow_or_empty(qtbot):
    table = shown_table(qtbot)
    for rows, columns in ((100, 30), (0, 0), (100, 30), (2, 1)):
        table.show_rows(rows, [Column(f"Column {number}", str) for number in range(columns)])
        qtbot.wait(5)
        assert table.horizontalHeader().count() == columns
    assert table.horizontalScrollBar().maximum() == 0


def test_copied_text_stays_text(qtbot):
    table = shown_table(qtbot)
    texts = [Column("Class", lambda _: "=1+1"), Column("Sample", lambda _: "a\t=2")]
    table.show_rows(1, [*texts, Column("Change", lambda _: "-5%", numeric=True)])
    table.selectRow(0)
    QTest.keySequence(table, QKeySequence.StandardKey.Copy)
    assert clipboard().text() == "'=1+1\ta =2\t-5%"


def test_an_error_while_painting_a_cell_is_reported_and_survived(qtbot, monkeypatch):
    table, cells, errors = shown_table(qtbot), ["a"], []
    table.show_rows(1, [Column("Column", cells.__getitem__)])
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: errors.append(kind))
    cells.clear()
    table.grab()
    cells.append("a")
    assert set(errors) == {IndexError}
