import random
from dataclasses import replace

import pandas as pd
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QListWidget, QTabWidget, QWidget

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Validation
from genegui.data import geo
from genegui.data.design import build_dataset
from genegui.data.spec import StudySpec
from genegui.export.recipe_file import save_recipe
from genegui.ui.panes.fields import Number
from genegui.ui.panes.review import ReviewPane
from genegui.ui.steps import Step
from genegui.ui.table import Table
from genegui.ui.widgets import Chooser
from tests.studies import simulate, write_csv
from tests.ui.acting import clipboard

ACTIONS = 2000
WORDS = ("class A", "x", "<b>x</b>", "", "S00", "GSE7", "GSE404", "S001\tclass B")


class Walker:
    """Acts on whatever is on show, mostly without waiting for the work that it starts."""

    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.rng = launch, folder, random.Random(seed)
        self.app = launch()
        self.results_seen = 0
        self.studies = [
            write_csv(simulate((6, 8), genes=20), folder / "two.csv"),
            write_csv(simulate((4, 5, 6), genes=20, scale="raw", missing=0.05), folder / "three.csv"),
        ]
        self.others = [folder / "empty.csv", folder / "sheet.csv", folder / "work.genegui", folder / "recipe.json"]
        quick = replace(PRESETS["chisig"].recipe, validation=Validation(folds=2, repeats=1), permutations=0)
        save_recipe(self.others[3], StudySpec(left_out_samples=("S001",)), quick)
        self.others[0].write_text("")
        sheet = pd.DataFrame({"sample": [f"S{n:03}" for n in range(15)], "batch": list("pqr") * 5})
        sheet.to_csv(self.others[1], index=False)
        self.app.prompts.file_to_save = self.name_file

    def name_file(self, title, name, kinds):
        return self.folder / f"work{self.rng.choice(list(kinds))}" if self.rng.random() < 0.1 else None

    def step(self):
        app, rng = self.app, self.rng
        app.prompts.files = [rng.choice(self.studies * 2 + self.others)]
        app.prompts.answer = rng.choice(["discard", "cancel", "cancel", "save"])
        clipboard().setText(rng.choice(WORDS))
        moves = {self.operate: 60, self.forward: 22, self.jump: 6, self.pause: 9, self.load: 2, self.undo: 1.5}
        moves[self.close] = 0.3
        app.window.setUpdatesEnabled(rng.random() < 0.05)  # Painting every step would take most of the time.
        rng.choices(list(moves), list(moves.values()))[0]()
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not self.app.errors
        self.check()

    def operate(self):
        rng, window = self.rng, self.app.window
        kinds = (QAbstractButton, Chooser, Number, QLineEdit, QTabWidget, Table, QListWidget)
        usable = [w for w in window.centralWidget().findChildren(QWidget) if w.isVisible() and w.isEnabled()]
        usable = [w for w in usable if isinstance(w, kinds) and not isinstance(w.parent(), Number)]
        usable = [w for w in usable if w.property("role") not in ("menu", "step") and w.property("text") != "Help"]
        control = rng.choice(usable + 3 * [w for w in usable if isinstance(w, QTabWidget)])
        if isinstance(control, QAbstractButton):
            assert geo.NCBI.files.startswith("http://127.0.0.1:")
            control.click()
        elif isinstance(control, Chooser) and control.count():
            control.setCurrentIndex(rng.randrange(control.count()))
        elif isinstance(control, Number):
            control.stepBy(rng.choice((-3, -1, 1)))
        elif isinstance(control, QLineEdit):
            control.setText(rng.choice(WORDS))
            control.returnPressed.emit()
        elif isinstance(control, QTabWidget):
            control.setCurrentIndex(rng.choice([n for n in range(control.count()) if control.isTabVisible(n)]))
        elif isinstance(control, QListWidget) and control.count():
            control.setCurrentRow(rng.randrange(control.count()))
        elif isinstance(control, Table) and control.rows.count:
            index = control.rows.index(rng.randrange(control.rows.count), rng.randrange(2))
            control.selectRow(index.row())
            if rng.random() < 0.3:
                control.rows.setData(index, rng.choice((0, 2)), Qt.ItemDataRole.CheckStateRole)
            elif rng.random() < 0.3:
                control.rows.setData(index, rng.choice(WORDS))

    def forward(self):
        runs = self.app.session.runs
        if self.app.window.step == Step.METHOD and not runs.shown:  # Keep each run short.
            validation = Validation(folds=2, repeats=1, scheme=runs.recipe.validation.scheme)
            runs.choose(replace(runs.recipe, validation=validation, permutations=min(runs.recipe.permutations, 19)))
        self.app.window.next.click()

    def jump(self):
        self.app.window.rail.tiles[self.rng.choice(list(Step))].click()

    def pause(self):
        turns, tasks = iter(range(25, -1, -1)), self.app.session.tasks
        self.app.wait(lambda: tasks.idle or not next(turns))

    def load(self):
        self.app.session.choose_files()

    def undo(self):
        self.rng.choice((self.app.session.study.undo, self.app.session.study.redo))()

    def close(self):
        self.app.close()
        self.app = self.launch()
        self.app.prompts.file_to_save = self.name_file

    def check(self):
        window, session = self.app.window, self.app.session
        pane = window.pane(window.step)
        if not (isinstance(pane, ReviewPane) and pane.verdict.isVisible()):
            return
        self.results_seen += 1
        run, wanted = pane.tabs.currentWidget().run, session.runs.recipe
        assert (
            run.result.dataset_fingerprint
            == build_dataset(session.study.resolved.study, session.study.spec).fingerprint
        )
        assert (run.result.recipe.validation, run.result.recipe.seed) == (wanted.validation, wanted.seed)
        assert run.result.pipeline in wanted.checked().candidates


def test_a_random_walk_raises_nothing_and_never_shows_a_stale_result(launch, tmp_path, geo_server):
    geo_server.add_series("GSE7", ("GPL1", "GPL2"))
    walker = Walker(launch, tmp_path, seed=1)
    for _ in range(ACTIONS):
        walker.step()
    assert walker.results_seen > 50
