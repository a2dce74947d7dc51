import sys

from genegui.ui.table import Column, Table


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


def test_an_error_while_painting_a_cell_is_reported_and_survived(qtbot, monkeypatch):
    table, cells, errors = shown_table(qtbot), ["a"], []
    table.show_rows(1, [Column("Column", cells.__getitem__)])
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: errors.append(kind))
    cells.clear()
    table.grab()
    cells.append("a")
    assert set(errors) == {IndexError}
