"""The menu bar and the keyboard's shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from genegui.ui import exports
from genegui.ui.about import About
from genegui.ui.manual import Manual
from genegui.ui.steps import Step, reachable
from genegui.ui.theme import SCHEMES
from genegui.ui.widgets import literal

if TYPE_CHECKING:
    from genegui.ui.window import Window

Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: Window) -> None:
        self._window, self._session = window, window.session
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self.manual: Manual | None = None
        self.about: About | None = None
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        for action, condition in self._conditions:
            action.setEnabled(bool(condition()))

    def explain_pane(self) -> None:
        self._read(self._window.pane(self._window.step).manual)

    def _add(
        self,
        menu: QMenu,
        words: str,
        act: Callable[[], object],
        *keys: Key | str,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(words)
        action.triggered.connect(lambda: act())
        bindings = (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in keys)
        action.setShortcuts([sequence for binding in bindings for sequence in binding])
        if when:
            self._conditions.append((action, when))
        return action

    def _file(self, menu: QMenu) -> None:
        session, add = self._session, partial(self._add, menu)
        add("&Open…", session.choose_files, Key.Open)
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        self._conditions.append((self._recent.menuAction(), lambda: session.preferences.recent_projects))
        add("Open the e&xample", session.loader.open_example)
        add("Open a reci&pe…", session.choose_recipe, when=lambda: session.study.resolved)
        menu.addSeparator()
        add("&Save project", session.save, Key.Save, when=lambda: session.study.resolved)
        add("Save project &as…", partial(session.save, rename=True), Key.SaveAs, when=lambda: session.study.resolved)
        self.export = menu.addMenu("&Export")
        self._conditions.append((self.export.menuAction(), lambda: session.runs.shown))
        for action, keys in zip(exports.fill_menu(self.export, session), ("Ctrl+P", "Ctrl+E"), strict=False):
            action.setShortcut(keys)
        menu.addSeparator()
        add("&Quit", self._window.close, Key.Quit).setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        study = self._session.study
        self._add(menu, "&Undo", study.undo, Key.Undo, when=lambda: study.past)
        self._add(menu, "&Redo", study.redo, Key.Redo, when=lambda: study.future)

    def _view(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Next step", window.go_forward, "Ctrl+Return", "Ctrl+Enter")
        self._add(menu, "&Back", window.go_back, "Ctrl+Shift+Return")
        menu.addSeparator()
        for step in Step:
            name, keys = f"&{step + 1} {step.name.capitalize()}", f"Ctrl+{step + 1}"
            self._add(menu, name, partial(window.go, step), keys, when=partial(reachable, self._session, step))
        menu.addSeparator()
        looks = menu.addMenu("&Appearance")
        group = QActionGroup(looks)
        for words, theme in SCHEMES.items():
            action = group.addAction(self._add(looks, words, partial(window.appearance.choose, theme)))
            action.setCheckable(True)
            action.setChecked(theme is None)

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Help on this step", self.explain_pane, Key.HelpContents)
        self._add(menu, "&Tutorial", partial(self._read, "tutorial"))
        self._add(menu, "&About GeneGUI", self._show_about).setMenuRole(QAction.MenuRole.AboutRole)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._session.preferences.recent_projects:
            self._add(self._recent, literal(path.name), partial(self._session.open, [path]))

    def _read(self, page: str) -> None:
        self.manual = self.manual or Manual(self._window)
        self.manual.turn_to(page)

    def _show_about(self) -> None:
        self.about = self.about or About(self._window)
        self.about.show()
