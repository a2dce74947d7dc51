"""A user without a mouse."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from genegui.ui.driver import Driver, Stuck
from tests.ui.acting import type_in

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
_MOST_TABS = 120


class KeyboardDriver(Driver):
    def tab_to(self, control):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        for _ in range(_MOST_TABS):
            if control.hasFocus():
                return
            QTest.keyClick(QApplication.focusWidget() or self.window, Key.Key_Tab)
        raise Stuck(f"Tab never reaches “{control.accessibleName() or control.property('text')}”.")

    def press(self, button, *files):
        self.tab_to(button)
        self.prompts.files = list(files)
        QTest.keyClick(button, Key.Key_Space)
        self.wait()

    def turn_to(self, page):
        tabs = page.parentWidget().parentWidget()
        self.tab_to(tabs.tabBar())
        towards = Key.Key_Right if tabs.indexOf(page) > tabs.currentIndex() else Key.Key_Left
        for _ in range(tabs.count()):
            if tabs.currentWidget() is not page:
                QTest.keyClick(QApplication.focusWidget(), towards)
        self.wait()
        assert page.isVisible()

    def type_in(self, field, text):
        self.tab_to(field)
        type_in(self, field, text)

    def select(self, table, rows):
        """`rows` ascend."""
        self.tab_to(table)
        QTest.keyClick(table, Key.Key_Home, CONTROL)
        for _ in range(rows[0]):
            QTest.keyClick(table, Key.Key_Down)
        for row in rows[1:]:
            for _ in range(row - table.current):
                QTest.keyClick(table, Key.Key_Down, CONTROL)
            QTest.keyClick(table, Key.Key_Space, CONTROL)
        assert table.selected == rows

    def toggle(self, table, row):
        self.select(table, [row])
        QTest.keyClick(table, Key.Key_Space)
        self.wait()
