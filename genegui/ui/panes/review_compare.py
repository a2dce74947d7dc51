"""Recipes side by side: Compare's leaderboard, and the runs made on this study."""

from collections.abc import Sequence
from functools import partial

from genegui.analysis.describe import recipe_name
from genegui.analysis.recipe import Pipeline
from genegui.analysis.result import Standing
from genegui.analysis.rounding import percent
from genegui.export.project import Run
from genegui.ui.panes.review_tab import ResultTab, interval
from genegui.ui.run_state import Entry
from genegui.ui.session import Session
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Text, button, column, row

_VERDICTS = {"reliable": "Reliable", "weak": "Weak", "none": "No signal", "unknown": "Not tested"}


def _on_oversampling(board: Sequence[Standing], pipelines: Sequence[Pipeline]) -> str:
    plain = [standing for standing, p in zip(board, pipelines, strict=True) if p.oversampler.key == "none"]
    if not 0 < len(plain) < len(board):
        return ""
    if plain[0].ties_best:
        return "Oversampling brings no clear gain: a recipe without it is among the best. "
    return "Oversampling helps here: no recipe without it is among the best. "


class CompareTab(ResultTab):
    name = "Leaderboard"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._board: tuple[Standing, ...] = ()
        self.table = Table("Leaderboard", stretch=6)
        self.table.moved.connect(lambda _: self.show_state())
        self.summary = Text()
        self.adopt = button("Adopt this recipe", self._adopt, help="Show its gene panel, figures and formula.")
        self.setLayout(column(self.table, row(self.summary, self.adopt, grow=self.summary, spacing=14)))

    def show_run(self, run: Run) -> None:
        result = run.result
        board = self._board = result.comparison.leaderboard if result.comparison else ()
        candidates = result.recipe.candidates
        pipelines = [candidates[standing.candidate] for standing in board]

        def name(stage: int, row: int) -> str:
            return pipelines[row].names[stage]

        def standing(row: int) -> str:
            words = "Best" if row == 0 else "Cannot be told from the best" if board[row].ties_best else "Worse"
            return f"{words} · in use" if pipelines[row] == result.pipeline else words

        raw = "Balanced accuracy, not corrected for picking the best. Quote the headline instead."
        self.table.show_rows(
            len(board),
            [
                Column("#", lambda row: str(row + 1), numeric=True),
                *(Column(title, partial(name, n)) for n, title in enumerate(("Selector", "Oversampler", "Classifier"))),
                Column("Raw score", lambda row: f"{board[row].score.value:.1%}", raw, numeric=True),
                Column("95% interval", lambda row: interval(board[row].score), numeric=True),
                Column("Standing", standing),
            ],
        )
        if result.pipeline in pipelines:
            self.table.selectRow(pipelines.index(result.pipeline))
        rivals = sum(standing.ties_best for standing in board[1:])
        self.summary.setText(
            f"{rivals} of the other {len(board) - 1} recipes cannot be told from the best; among those, prefer "
            f"the simplest. {_on_oversampling(board, pipelines)}The top raw score is partly luck, so the headline "
            "stays corrected for that whichever you adopt."
        )

    def show_state(self) -> None:
        assert self.run
        result, chosen = self.run.result, self.table.current
        self.adopt.setEnabled(
            chosen >= 0 and not result.edited and self._board[chosen].candidate != result.recipe.adopted
        )

    def _adopt(self) -> None:
        if entry := self.session.runs.shown:
            self.session.runs.adopt(entry, self._board[self.table.current].candidate)


class RunsTab(ResultTab):
    name = "Runs"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picked: Entry | None = None  # Review stays on this tab for a run that was chosen here.
        self.table, self.panels = Table("Runs on this study", stretch=1), Table("The panels, side by side")
        self.table.moved.connect(lambda _: self._enable())
        self.table.activated.connect(lambda: self._open())
        self.open = button("Show this run", self._open, help="Its files, classes and method come back too.")
        self.advice = Text(role="muted")
        self.setLayout(column(self.table, row(self.advice, self.open, grow=self.advice, spacing=14), self.panels))

    def show_state(self) -> None:
        runs = self.session.runs
        entries, shown = list(runs.entries), runs.shown
        results = [entry.run.result for entry in entries]

        def score(row: int) -> str:
            estimate = results[row].metrics["balanced_accuracy"]
            return "–" if results[row].edited else f"{percent(estimate.value)} ({interval(estimate)})"

        def verdict(row: int) -> str:
            if results[row].edited:
                return "Not validated"
            return "Testing…" if runs.shuffling(entries[row]) else _VERDICTS[results[row].verdict.level]

        def recipe(row: int) -> str:
            earlier = shown is not None and entries[row].run.dataset.study != shown.run.dataset.study
            return recipe_name(results[row].recipe) + ", edited" * results[row].edited + " (other files)" * earlier

        def samples(row: int) -> str:
            return " v ".join(map(str, entries[row].run.dataset.class_counts.values()))

        self.table.show_rows(
            len(entries),
            [
                Column("Run", lambda row: f"{row + 1}{' (shown)' * (entries[row] is shown)}"),
                Column("Recipe", recipe),
                Column("Samples", samples),
                Column("Genes", lambda row: f"{len(results[row].model.genes):,}", numeric=True),
                Column("Balanced accuracy", score, numeric=True),
                Column("Verdict", verdict),
            ],
        )
        self.table.fit_height(4)
        self.advice.setText(
            "Picking the best of several runs flatters it, so the report says how many recipes you tried. "
            "Compare corrects for this. A dot marks a gene that is in more than one panel."
            if entries[1:]
            else "Go back, change the method and train again: each run is kept here."
        )
        self._show_panels(entries)
        self._enable()

    def _show_panels(self, entries: list[Entry]) -> None:
        panels = [
            {e.run.dataset.genes[gene.index]: e.run.dataset.symbol(gene.index) for gene in e.run.result.panel}
            for e in entries
        ]
        ranked = [list(panel.items()) for panel in panels]

        def gene(number: int, row: int) -> str:
            if row >= len(ranked[number]):
                return ""
            key, symbol = ranked[number][row]
            return f"{symbol} •" if sum(key in panel for panel in panels) > 1 else symbol

        columns = [Column(f"Panel of run {number + 1}", partial(gene, number)) for number in range(len(entries))]
        self.panels.show_rows(max(map(len, panels)), [Column("#", lambda row: str(row + 1), numeric=True), *columns])

    def _enable(self) -> None:
        runs, chosen = self.session.runs, self.table.current
        self.open.setEnabled(chosen >= 0 and runs.entries[chosen] is not runs.shown)

    def _open(self) -> None:
        self.table.setFocus()
        self.picked = self.session.runs.entries[self.table.current]
        self.session.show_run(self.picked)
