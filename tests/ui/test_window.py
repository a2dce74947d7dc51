import logging
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTabWidget,
    QWidget,
)

from genegui.analysis.recipe import Validation
from genegui.bundled import manual_page, resource
from genegui.figures.palette import DARK, LIGHT
from genegui.ui.crash import CrashReporter
from genegui.ui.manual import PAGES
from genegui.ui.panes.load import LoadPane
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane
from genegui.ui.self_test import run_self_test
from genegui.ui.steps import Step
from genegui.ui.table import Table
from genegui.ui.widgets import Fold
from tests.studies import simulate, write_csv
from tests.ui.acting import cells, clipboard, pdf_text

MARKUP = "<b>x</b> & =1+1"


def tour(app):
    """Stops at every pane and tab, with every fold open."""
    for step in Step:
        app.window.go(step)
        pane = app.window.pane(step)
        for fold in pane.findChildren(Fold):
            if not fold.toggle.isChecked():
                fold.toggle.click()
        app.wait()
        yield pane
        for tabs in pane.findChildren(QTabWidget):
            for number in filter(tabs.isTabVisible, range(tabs.count())):
                tabs.setCurrentIndex(number)
                app.wait()
                yield pane


def shown(parent, kind):
    return [widget for widget in parent.findChildren(kind) if widget.isVisible()]


def as_read(tip):
    document = QTextDocument()
    document.setHtml(tip)
    return document.toPlainText()


def test_the_example_reaches_a_pdf_in_five_clicks_and_a_file_name(app, qapp, tmp_path):
    windows = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWindowType():
                windows.append(watched.objectName())
            return False

    qapp.installEventFilter(Watcher(app.window))
    for button in (app.pane(LoadPane).start.example, *[app.window.next] * 4):
        app.prompts.files = [tmp_path / "report.pdf"]
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        app.wait()
    text, review = pdf_text(tmp_path / "report.pdf"), app.pane(ReviewPane)
    assert "Reliable" in text and all(gene in text for gene in cells(review.genes.table, "Gene"))
    assert not windows  # Not even for a moment.


def test_the_keyboard_alone_goes_from_a_file_to_a_pdf(app, study_file, tmp_path):
    def enter_on(words, *files):
        for _ in range(80):
            focus = QApplication.focusWidget()
            if focus.property("text") == words:
                app.prompts.files = list(files)
                QTest.keyClick(focus, Qt.Key.Key_Return)
                return app.wait()
            QTest.keyClick(focus, Qt.Key.Key_Tab)
        pytest.fail(f"Tab never reaches {words}")

    app.window.activateWindow()
    app.wait(QApplication.focusWidget)
    enter_on("Choose files…", study_file)
    for words in ("Next: Classes", "Next: Method", "Next: Train"):
        enter_on(words)
    enter_on("Save gene list…", tmp_path / "genes.xlsx")
    enter_on("Save PDF report…", tmp_path / "report.pdf")
    QTest.keyClick(app.window, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    assert app.window.step == Step.CLASSES
    assert (tmp_path / "genes.xlsx").exists() and "Reliable" in pdf_text(tmp_path / "report.pdf")


def test_every_pane_fits_names_its_controls_and_keeps_text_as_text(app, tmp_path):
    names = (MARKUP, "Ομάδα 对照 " + "long" * 30)
    app.open(write_csv(simulate((8, 8), genes=30, classes=names), tmp_path / "study.csv"))
    app.session.runs.choose(replace(app.session.runs.recipe, validation=Validation(repeats=1), permutations=19))
    app.next(3)
    controls = (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QAbstractItemView, QPlainTextEdit)
    tips = []
    for _ in tour(app):
        needed = app.window.minimumSizeHint()
        assert needed.width() <= 1280 and needed.height() <= 690, app.window.step
        assert not [area for area in shown(app.window, QScrollArea) if area.horizontalScrollBar().maximum()]
        for widget in shown(app.window, QWidget):
            inner = isinstance(widget, QHeaderView) or isinstance(widget.parent(), controls)
            if isinstance(widget, controls) and not inner:
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget
            if isinstance(widget, QLabel) and MARKUP in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText
            tips.append(widget.toolTip())
        for table in shown(app.window, Table):
            tips += [table.rows.index(0, n).data(Qt.ItemDataRole.ToolTipRole) for n in range(len(table.rows.columns))]
    marked = [as_read(tip) for tip in tips if tip and "=1+1" in tip]
    assert marked and all(MARKUP in tip for tip in marked)


def test_the_rail_gives_its_hints_whole_even_in_a_wide_font(app):
    for tile in app.window.rail.tiles.values():
        tile.summary.setStyleSheet("font-size: 17px")
    app.session.changed.emit()
    assert all(tile.summary.text() == tile.accessibleDescription() for tile in app.window.rail.tiles.values())


def test_compare_fits_the_narrowest_window(at_method):
    app = at_method
    app.press(app.pane(MethodPane).cards["compare"])
    selectors, _, classifiers = app.pane(MethodPane).form.ticks.values()
    for width, abreast in ((app.window.minimumWidth(), False), (1400, True)):
        app.window.resize(width, 720)
        app.wait()
        assert not [area for area in shown(app.window, QScrollArea) if area.horizontalScrollBar().maximum()]
        assert (selectors.y() == classifiers.y()) == abreast


def test_the_gene_table_does_not_scroll_sideways(app, tmp_path):
    names = ("adjacent normal liver tissue", "hepatocellular carcinoma, stage II")
    app.open(write_csv(simulate((8, 8), genes=60, classes=names), tmp_path / "study.csv"))
    app.session.runs.choose(replace(app.session.runs.recipe, validation=Validation(repeats=1), permutations=0))
    app.next(3)
    for height in range(600, 1000, 25):
        app.window.resize(1200, height)
        app.wait()
        assert not app.pane(ReviewPane).genes.table.horizontalScrollBar().isVisible()


def test_figures_follow_the_theme(app, review):
    for theme in (DARK, LIGHT):
        app.window.appearance.choose(theme)
        app.wait()
        picture = review.genes.plot.grab().toImage()
        assert picture.pixelColor(picture.width() - 14, picture.height() - 14).name() == theme.background


def test_closing_asks_before_discarding_work(app, review, tmp_path):
    app.prompts.answer = "cancel"
    app.window.close()
    app.wait()
    app.prompts.answer = "save"  # The file dialog is then cancelled.
    app.window.close()
    app.wait()
    assert app.window.isVisible() and len(app.prompts.questions) == 2
    app.prompts.files = [tmp_path / "work.genegui"]
    app.window.close()
    app.wait(lambda: not app.window.isVisible())
    assert (tmp_path / "work.genegui").exists()


def test_opening_another_study_asks_first(app, review):
    entry, app.prompts.answer = app.session.runs.shown, "cancel"
    app.session.loader.open_example()
    app.wait()
    assert app.prompts.questions and app.session.runs.shown is entry


def test_a_recent_project_opens_without_its_files_and_a_damaged_one_is_explained(
    app, review, launch, study_file, tmp_path
):
    app.press(review.save, tmp_path / "work.genegui")
    study_file.unlink()
    later = launch()
    later.press(later.pane(LoadPane).start.recent.itemAt(0).widget())
    assert later.session.runs.shown.run == app.session.runs.shown.run
    assert later.window.step == Step.REVIEW and not later.session.unsaved
    (tmp_path / "cut.genegui").write_bytes((tmp_path / "work.genegui").read_bytes()[:900])
    later.open(tmp_path / "cut.genegui")
    assert "cut.genegui" in later.pane(LoadPane).problem.label.text() and later.session.runs.shown


def test_an_unexpected_error_is_logged_shown_and_survived(app, review, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(logging.getLogger("genegui"), "handlers", [])
    reporter = CrashReporter(app.window, tmp_path / "logs")
    reporter.install()
    review.genes.copy.clicked.connect(lambda: 1 / 0)
    app.press(review.genes.copy)
    app.press(reporter.dialog.copy)
    logging.getLogger("genegui").handlers[0].close()
    assert "ZeroDivisionError" in clipboard().text()
    assert "ZeroDivisionError" in (tmp_path / "logs" / "genegui.log").read_text()
    app.press(review.save, tmp_path / "work.genegui")
    assert not app.session.unsaved


def test_the_manual_is_shown_offline(app, opened_outside):
    actions = {action.text(): action for action in app.window.findChildren(QAction)}
    actions["&Tutorial"].trigger()
    manual = app.window.menus.manual
    assert set(PAGES) == {path.stem for path in manual_page("tutorial.md").parent.glob("*.md")}
    for page in PAGES:
        manual.page.anchorClicked.emit(QUrl(f"{page}.md"))
        assert manual.contents.currentItem().text() == PAGES[page] and len(manual.page.toPlainText()) > 200
    assert not manual.page.loadResource(2, QUrl("images/review.png")).isNull()
    assert not opened_outside


def test_about_opens_on_its_own_licence_and_lists_the_others(app, opened_outside):
    next(action for action in app.window.findChildren(QAction) if action.text() == "&About GeneGUI").trigger()
    about = app.window.menus.about
    assert about.names.count() == sum(path.is_file() for path in resource("licences").rglob("*"))
    assert about.licence.toPlainText() == (Path(__file__).parents[2] / "LICENSE").read_text(encoding="utf-8")
    assert not opened_outside


START = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from genegui.ui import app
from genegui.ui.prompts import Prompts

def open_window(*arguments, real=app.open_window):
    heavy = lambda: print([name for name in ("pandas", "sklearn", "numba", "scipy") if name in sys.modules])
    app.Window.paintEvent = lambda self, event, paint=app.Window.paintEvent: (
        self._was_painted or heavy(), paint(self, event)
    )[1]
    window = real(*arguments)
    Prompts.unsaved_work = lambda *_: "discard"
    if sys.argv[1:]:
        event = QFileOpenEvent(QUrl.fromLocalFile(sys.argv[1]))
        QTimer.singleShot(0, lambda: QApplication.sendEvent(QApplication.instance(), event))
        window.session.replaced.connect(lambda: (window.session.runs.train(), print(window.session.name)))
        window.session.replaced.connect(window.close)
    else:
        window.painted.connect(window.close)
    return window

app.open_window = open_window
app.platformdirs.user_log_path = app.platformdirs.user_config_path = lambda *_, **__: Path.cwd()
sys.exit(app.run_window([]))
"""


@pytest.mark.parametrize("during", ["warm-up", "a run"])
def test_the_real_app_starts_light_and_closes_cleanly(study_file, tmp_path, during):
    """The run's file arrives as macOS sends it."""
    files = [study_file] * (during == "a run")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    ended = subprocess.run(
        [sys.executable, "-c", START, *files],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (ended.returncode, ended.stdout.split()) == (0, ["[]", *["study"] * len(files)]), ended.stderr
    assert "Traceback" not in ended.stderr and not (tmp_path / "genegui.log").read_text()


def test_the_self_test_passes(qapp, capsys):
    assert run_self_test() == 0
    assert "Every selector" in capsys.readouterr().out


def test_the_self_test_fails_when_a_library_is_missing(qapp, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    assert run_self_test() == 1
    assert "xlsxwriter" in capsys.readouterr().err
