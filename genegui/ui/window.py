"""The one window: the rail, the current pane, and the way forward."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QPushButton, QStackedWidget, QWidget

from genegui.figures.overrides import contained
from genegui.ui.footer import Activity
from genegui.ui.menus import Menus
from genegui.ui.panes.load import LoadPane
from genegui.ui.panes.pane import Pane
from genegui.ui.preferences import Preferences
from genegui.ui.prompts import Prompts
from genegui.ui.recipes import RECIPE_SUFFIX
from genegui.ui.session import PROJECT_SUFFIX, Session
from genegui.ui.steps import Rail, Step, reachable
from genegui.ui.theme import Appearance
from genegui.ui.widgets import Banner, Text, Tone, button, column, holder, restyle, row


class Window(QMainWindow):
    painted = Signal()  # Once, after the first paint.

    def __init__(self, preferences: Preferences, prompts: Prompts) -> None:
        super().__init__()
        self.session = Session(preferences, prompts, self)
        self.appearance = Appearance(self)
        self.step = Step.LOAD
        self._panes: dict[Step, Pane] = {}
        self._was_painted = self._may_close = self._closing = False
        self.rail = Rail(self.go)
        self.heading = Text(role="title")
        self.notice = Banner(closable=True)
        self.activity = Activity(self.session)
        self.back = button("Back", self.go_back)
        self.next = button("", self.go_forward, "primary")
        self._stack, self._tools = QStackedWidget(), row()
        self.menus = Menus(self)
        self._lay_out()
        self.session.changed.connect(self._refresh)
        self.session.tasks.changed.connect(self._follow_tasks)
        self.session.announced.connect(self._announce)
        self.session.replaced.connect(self._show_new_study)
        self.session.loader.changed.connect(self._show_load_failure)
        self.session.runs.trained.connect(self._show_new_result)
        self.session.recipe_opened.connect(partial(self.go, Step.METHOD))
        self.session.warmed.connect(self._make_next_pane)
        self.setAcceptDrops(True)
        self.setMinimumSize(1080, 580)
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 800)))
        self.restoreGeometry(preferences.geometry)
        self.go(Step.LOAD)

    def _lay_out(self) -> None:
        help = button("Help", self.menus.explain_pane, "link")
        body = column(
            row(self.heading, help, grow=self.heading), self._stack, self.notice, grow=self._stack, spacing=10
        )
        body.setContentsMargins(22, 14, 22, 12)
        footer = self._footer = QFrame()
        footer.setProperty("role", "footer")
        buttons = row(self.back, self.activity, self._tools, self.next, grow=self.activity)
        buttons.setContentsMargins(22, 9, 22, 9)
        footer.setLayout(buttons)
        page = holder(body)
        right = column(page, footer, spacing=0, grow=page)
        self.setCentralWidget(holder(row(self.rail, right, spacing=0, grow=right)))

    def pane(self, step: Step) -> Pane:
        """Panes are made after the first paint, which keeps start-up quick."""
        if step not in self._panes:
            if step == Step.LOAD:
                pane: Pane = LoadPane(self.session)
            else:
                from genegui.ui.panes.later import PANES

                pane = PANES[step](self.session)
            pane.moved.connect(self.go)
            self._panes[step] = pane
            self._stack.addWidget(pane)
            if pane.tools:
                pane.tools.hide()
                self._tools.addWidget(pane.tools)
            self._chain_focus()
        return self._panes[step]

    def _make_next_pane(self) -> None:
        """One for each turn of the loop, and never beside a busy worker, which would make it a long turn."""
        for step in sorted(set(Step) - self._panes.keys())[:1]:
            if self.session.tasks.idle:
                self.pane(step).ensurePolished()
            QTimer.singleShot(20, self, self._make_next_pane)

    def _chain_focus(self) -> None:
        """A new pane joins the end of the tab order, so move the footer behind it."""
        for control in self._footer.findChildren(QPushButton):
            if control is not self.next:
                self._tab_last(control)
        self._tab_last(self.next)

    def _tab_last(self, control: QWidget) -> None:
        last = self.previousInFocusChain()
        while last and (last.focusPolicy() == Qt.FocusPolicy.NoFocus or last.focusProxy()):
            last = last.previousInFocusChain()
        if last and last is not control:
            self.setTabOrder(last, control)

    def go(self, step: int) -> None:
        if not reachable(self.session, Step(step)):
            return
        if step != self.step and self.notice.property("tone") in ("good", "info"):
            self.notice.say("")
        self.step = Step(step)
        self._stack.setCurrentWidget(self.pane(self.step))
        for other, pane in self._panes.items():
            if pane.tools:
                pane.tools.setVisible(other == self.step)
        self._refresh()

    def go_back(self) -> None:
        # Once training is over, its pane has nothing to change.
        self.go(Step.METHOD if self.step == Step.REVIEW else max(Step.LOAD, self.step - 1))

    def go_forward(self) -> None:
        if action := self.pane(self.step).forward()[1]:
            action()

    def _refresh(self) -> None:
        session = self.session
        if not reachable(session, self.step):
            self.go(max(step for step in Step if step < self.step and reachable(session, step)))
            return
        self.rail.refresh(session, self.step)
        self.heading.setText(self.pane(self.step).title)
        self.back.setEnabled(self.step != Step.LOAD)
        self.setWindowTitle(f"{session.name}[*] – GeneGUI" if session.study.resolved else "GeneGUI[*]")
        self.setWindowModified(session.unsaved)
        self.menus.refresh()
        self._follow_tasks()

    def _follow_tasks(self) -> None:
        words, action = self.pane(self.step).forward()
        self.next.setText(words)
        self.next.setEnabled(action is not None)
        self.activity.refresh(training_on_show=self.step == Step.TRAIN)
        if self._closing and not self.session.tasks.running("write"):
            self._closing = False
            QTimer.singleShot(0, self, self.close)

    def _announce(self, text: str, tone: Tone, path: Path | None) -> None:
        places = {"Open": path, "Show the folder": path.parent} if path else {}
        if path and path.suffix in (PROJECT_SUFFIX, RECIPE_SUFFIX, ".gmt"):  # Not for reading.
            del places["Open"]
        opens = [(words, partial(QDesktopServices.openUrl, QUrl.fromLocalFile(to))) for words, to in places.items()]
        self.notice.say(text, tone, opens)
        if tone == "problem":
            self._closing = self._may_close = False

    def _show_new_study(self, revised: bool) -> None:
        self.notice.say("")
        if self.session.runs.entries and not revised:
            self.go(Step.REVIEW)
        elif self.step != Step.CLASSES or not revised:
            self.go(Step.LOAD)
        self._refresh()
        if not revised:
            self.next.setFocus()

    def _show_load_failure(self) -> None:
        if self.session.loader.failed:
            self.go(Step.LOAD)

    def _show_new_result(self) -> None:
        if self.step == Step.TRAIN:
            self.go(Step.REVIEW)
            self.next.setFocus()

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._was_painted:
            self._was_painted = True
            QTimer.singleShot(0, self, self.painted.emit)

    @contained()
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()
            self._light_drop_zone(True)

    @contained()
    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._light_drop_zone(False)

    @contained()
    def dropEvent(self, event: QDropEvent) -> None:
        self._light_drop_zone(False)
        event.acceptProposedAction()
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.pane(self.step).receive(paths)

    def _light_drop_zone(self, lit: bool) -> None:
        pane = self.pane(Step.LOAD)
        assert isinstance(pane, LoadPane)
        restyle(pane.start.zone, lit=lit)

    @contained()
    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self.session.tasks.running("write"):
            self._closing = True  # Once the file is whole.
        elif self._may_close or not self.session.unsaved:
            self.session.preferences.geometry = self.saveGeometry()
            self.session.tasks.close()
            event.accept()
        else:
            self.session.after_asking("Closing loses the results and choices that are not saved.", self._close_soon)

    def _close_soon(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
