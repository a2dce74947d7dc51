"""Step 5: what was found, and whether to trust it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QStackedLayout, QTabWidget

from genegui.analysis.result import Level
from genegui.analysis.rounding import percent
from genegui.analysis.verdict import FEWEST_SHUFFLES
from genegui.data.vocabulary import counted
from genegui.ui import exports
from genegui.ui.panes.pane import Pane
from genegui.ui.panes.review_accuracy import AccuracyTab, CautionsTab
from genegui.ui.panes.review_compare import CompareTab, RunsTab
from genegui.ui.panes.review_figures import FiguresTab
from genegui.ui.panes.review_genes import GenesTab
from genegui.ui.panes.review_new_samples import NewSamplesTab
from genegui.ui.panes.review_tab import interval
from genegui.ui.panes.review_text import MethodsTab
from genegui.ui.recipes import RECIPE_SUFFIX
from genegui.ui.run_state import Entry
from genegui.ui.session import PROJECT_SUFFIX, Session
from genegui.ui.steps import Step
from genegui.ui.widgets import Banner, Text, Tone, button, card, column, holder, restyle, row

_TONES: dict[Level, Tone] = {"reliable": "good", "weak": "caution", "none": "problem", "unknown": "info"}
_PENDING = (
    "The estimate is in. GeneGUI is now rerunning the recipe on shuffled labels, to see whether luck alone "
    "could do as well. You can look around meanwhile."
)


def _cautions(entry: Entry) -> int:
    """Labels to check count as one more."""
    return len(entry.run.result.cautions) + bool(entry.run.result.suspects)


class VerdictCard(QFrame):
    def __init__(self, session: Session, show_cautions: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "banner")
        self.headline, self.explanation = Text(role="verdict").selectable(), Text().selectable()
        self.score, self.detail = Text(role="figure", wrap=False), Text(role="muted", wrap=False)
        for text in (self.score, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.test = button("Test against chance", self._test, help="Reruns the recipe on shuffled labels.")
        self.cautions = button("", show_cautions, "warning")
        top = row(self.headline, self.cautions, grow=self.headline)
        words = column(top, self.explanation, None, spacing=4)
        layout = row(words, self.test, column(self.score, self.detail, None, spacing=0), grow=words, spacing=20)
        layout.setContentsMargins(16, 10, 16, 10)
        self.setLayout(layout)

    def show_entry(self, entry: Entry) -> None:
        result, pending = entry.run.result, self._session.runs.shuffling(entry)
        verdict, score = result.verdict, result.metrics["balanced_accuracy"]
        self.headline.setText("Checking this result against chance…" if pending else verdict.headline)
        self.explanation.setText(_PENDING if pending else f"{verdict.explanation} {verdict.advice}")
        self.score.say("" if result.edited else percent(score.value))
        kind = "corrected balanced accuracy" if result.comparison else "balanced accuracy"
        self.detail.say("" if result.edited else f"{kind}\n95% interval {interval(score)}")
        self.cautions.setText(f"Read {counted(_cautions(entry), 'caution')}")
        self.cautions.setVisible(bool(_cautions(entry)))
        self.test.setVisible(not (pending or result.edited) and result.recipe.permutations < FEWEST_SHUFFLES)
        restyle(self, tone="caution" if result.edited else _TONES[verdict.level])

    def _test(self) -> None:
        if entry := self._session.runs.shown:
            self._session.runs.test_against_chance(entry)


class ReviewPane(Pane):
    title = "Review the result"
    manual = "results"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._opened: object = None
        self.verdict, self.problem = VerdictCard(session, self._show_cautions), Banner()
        self.genes, self.accuracy, self.figures = GenesTab(session), AccuracyTab(session), FiguresTab(session)
        self.compare, self.cautions, self.methods = CompareTab(session), CautionsTab(session), MethodsTab(session)
        self.new_samples, self.runs = NewSamplesTab(session, self._train), RunsTab(session)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Parts of the result")
        for tab in (
            self.compare, self.genes, self.accuracy, self.figures,
            self.cautions, self.methods, self.new_samples, self.runs,
        ):  # fmt: skip
            self.tabs.addTab(tab, tab.name)
        self.export = QPushButton("Export")
        self.export.setProperty("role", "menu")
        self.export.setMenu(QMenu(self.export))
        exports.fill_menu(self.export.menu(), session)
        self.save = button("Save project", session.save)
        self.tools = holder(row(self.export, self.save))
        self._result = holder(column(self.verdict, self.problem, self.tabs, grow=self.tabs))
        self.restore = button("", self._restore)
        self.why = Text(role="muted")
        stale = card(Text("The results are out of date", "verdict"), self.why, row(self.restore, None), margin=24)
        self._stale = holder(column(stale, None))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._stale)
        self._pages.addWidget(self._result)

    def forward(self) -> tuple[str, Callable[[], object] | None]:
        if self.session.runs.shown:
            return "Save PDF report…", partial(exports.export_report, self.session)
        return "Train with the new settings", self._train if self.session.runs.can_train else None

    def receive(self, paths: list[Path]) -> None:
        if self.new_samples.isVisible() and all(
            path.suffix.lower() not in (PROJECT_SUFFIX, RECIPE_SUFFIX) for path in paths
        ):
            self.new_samples.apply_to_files(paths)
        else:
            super().receive(paths)

    def refresh(self) -> None:
        runs, entry = self.session.runs, self.session.runs.shown
        self.export.setEnabled(entry is not None)
        if entry is None:
            self.why.setText(
                "A new run is under way."
                if runs.training
                else "You have changed the data, the classes or the method since the last run, so its numbers "
                "no longer apply. Train again, or go back. Every earlier run is kept."
            )
            self.restore.setText(f"Go back to run {len(runs.entries)} and its settings")
            self._pages.setCurrentWidget(self._stale)
            return
        result = entry.run.result
        self.verdict.show_entry(entry)
        self.problem.say(runs.job_failure)
        self.tabs.setTabVisible(self.tabs.indexOf(self.compare), result.comparison is not None)
        for tab, count in (
            (self.cautions, _cautions(entry)),
            (self.runs, len(runs.entries)),
        ):
            self.tabs.setTabText(self.tabs.indexOf(tab), f"{tab.name} ({count})" if count else tab.name)
        if (entry, result.recipe.adopted) != self._opened and entry is not self.runs.picked:
            undecided = result.comparison and result.recipe.adopted is None and not result.edited
            self.tabs.setCurrentWidget(self.compare if undecided else self.genes)
        self._opened = (entry, result.recipe.adopted)
        if not self.session.tasks.running("load") or entry is self.runs.picked:  # Else its study is on its way.
            self.runs.picked = None
        self._pages.setCurrentWidget(self._result)

    def _train(self) -> None:
        if not self.session.runs.shown:
            self.session.runs.train()
            self.moved.emit(Step.TRAIN)

    def _show_cautions(self) -> None:
        self.tabs.setCurrentWidget(self.cautions)

    def _restore(self) -> None:
        self.session.show_run(self.session.runs.entries[-1])
