"""Classify samples that the model has never seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QTabWidget

from genegui.analysis.describe import needs_whole_array, panel_only_recipe
from genegui.analysis.result import Application
from genegui.data.vocabulary import counted, listed
from genegui.data.wording import SCALE_LABELS
from genegui.export.project import Run
from genegui.figures.catalogue import application_figures
from genegui.figures.caveats import probability_caveat
from genegui.figures.figure import Figure
from genegui.figures.naming import with_interval
from genegui.figures.palette import class_colour
from genegui.progress import Progress
from genegui.ui import exports
from genegui.ui.panes.review_tab import ResultTab, show_metrics
from genegui.ui.plot import Plot
from genegui.ui.predicting import Outcome, Request, left_out_samples, predict
from genegui.ui.run_state import Entry
from genegui.ui.session import Session
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Banner, Chooser, Notes, Text, button, card, column, holder, row, scrolling, tooltip

_INTRODUCTION = (
    "Open or drop a file of new samples, in any format that Load reads. Each sample is classified on its own. "
    "If the file or a sample sheet gives their true classes, you also get an external validation."
)
_WHOLE_ARRAY = (
    "This model needs the whole array to put a sample on its scale. If you will measure only the panel, as "
    "with qPCR, train a panel-only model: it gets its own estimate."
)
_PANEL_ONLY = "Train a panel-only model"


def _call_columns(run: Run, application: Application) -> list[Column]:
    called, given, names = application.predicted, application.y, run.dataset.classes

    def known(row: int) -> str:
        return "" if given[row] < 0 else f"{names[given[row]]} {'✓' if given[row] == called[row] else '✗'}"

    columns = [
        Column("Sample", application.samples.__getitem__),
        Column("Called", lambda row: names[called[row]], colour=lambda row: class_colour(called[row])),
        Column(
            "Confidence",
            lambda row: f"{application.probabilities[row, called[row]]:.3f}",
            f"The model's score for its call, from 0 to 1. {probability_caveat(run.result)}",
            numeric=True,
        ),
    ]
    if (given >= 0).any():
        columns.append(Column("Known class", known))
    if any(application.flags):
        columns.append(Column("Take care", application.flags.__getitem__))
    return columns


class NewSamplesTab(ResultTab):
    name = "New samples"

    def __init__(self, session: Session, train: Callable[[], object]) -> None:
        super().__init__(session)
        self._train = train
        self._outcome: Outcome | None = None
        self._outcome_for: object = None
        self._listed: Application | None = None
        self.choose = button("Open new samples…", self._choose)
        self.left_out = button("", lambda: self._predict(Request()))
        self.add = button("Add files…", self._add, "link", "A sample sheet or gene annotation for these samples")
        self.class_column = Chooser("Their class column", lambda name: self._revise(class_column=name))
        self.scale = Chooser("Their scale", lambda scale: self._revise(scale=scale))
        for chooser in (self.class_column, self.scale):
            chooser.setMinimumContentsLength(15)
        self._corrections = holder(row(self.add, self.class_column, self.scale))
        self.save = button("Save the calls…", partial(exports.export_calls, session))
        self.problem, self.offer = Banner(), Banner()
        self._introduction = holder(column(card(Text(_INTRODUCTION), self.offer), None))
        self.calls, self.matches = Table("Calls"), Table("Gene match", stretch=2)
        self.metrics, self.notes = Table("External validation", stretch=3), Notes()
        self.plots = [Plot(session, f"external validation {number}", captioned=False) for number in (1, 2)]
        for plot in self.plots:
            plot.setMinimumHeight(300)
        self.summary = Text(role="muted")
        self.parts = QTabWidget()
        self.parts.setAccessibleName("Results for the new samples")
        self.parts.addTab(self.calls, "Calls")
        self.parts.addTab(scrolling(column(self.metrics, row(*self.plots))), "External validation")
        self.parts.addTab(self.matches, "Gene match")
        self.parts.addTab(self.notes, "Notes")
        self._results = holder(column(self.parts, self.summary, grow=self.parts, spacing=4))
        tools = row(self.choose, self.left_out, self._corrections, None, self.save)
        self.setLayout(column(tools, self.problem, self._introduction, self._results, grow=self._results))

    def apply_to_files(self, paths: Sequence[Path]) -> None:
        if paths:
            self._predict(Request(tuple(paths)))

    def show_state(self) -> None:
        entry, resolved = self.session.runs.shown, self.session.study.resolved
        assert entry and resolved
        run, application = entry.run, entry.run.application
        if self._outcome_for is not run.result.model:
            self._outcome = None
        outcome = self._outcome or Outcome(Request())
        spare = left_out_samples(run, resolved.design.labels)
        self.left_out.setText(f"Classify the {len(spare):,} left out")
        self.left_out.setVisible(bool(spare))
        self.left_out.setToolTip(tooltip(listed(spare)))
        panel_only = [(_PANEL_ONLY, self._train_panel_only)]
        earlier = " The calls below are the earlier ones." * bool(outcome.problem and application)
        self.problem.say(outcome.problem + earlier, "problem", panel_only * outcome.needs_whole_array)
        self.offer.say(_WHOLE_ARRAY * needs_whole_array(run.dataset, run.result.pipeline), "info", panel_only)
        self._corrections.setVisible(outcome.columns is not None)
        columns = [(name, f"Classes: {name}") for name in outcome.columns or ()]
        self.class_column.offer([(None, "Classes: automatic"), *columns], outcome.request.class_column)
        self.scale.offer([(None, "Scale: automatic"), *SCALE_LABELS.items()], outcome.request.scale)
        self._introduction.setVisible(application is None)
        self._results.setVisible(application is not None)
        self.save.setVisible(application is not None)
        if application and application is not self._listed:
            self._list(run, application)
        self._listed = application

    def _list(self, run: Run, application: Application) -> None:
        dataset, matches = run.dataset, application.matches
        self.calls.show_rows(len(application.samples), _call_columns(run, application))
        self.matches.show_rows(
            len(matches),
            [
                Column("Panel gene", lambda row: dataset.symbol(matches[row].index)),
                Column("ID in training", lambda row: dataset.genes[matches[row].index]),
                Column("Found as", lambda row: matches[row].found_as),
                Column("Matched by", lambda row: matches[row].by),
            ],
        )
        show_metrics(self.metrics, application.metrics)
        self.notes.show_notes((), application.notes)
        self.parts.setTabVisible(1, bool(application.metrics))
        self.parts.setTabVisible(3, bool(application.notes))
        self.parts.setTabText(3, f"Notes ({len(application.notes)})")
        self.parts.setCurrentIndex(0)
        by_symbol = sum(match.by == "symbol" for match in matches)
        said = [
            f"{counted(len(application.samples), 'sample')} classified, {sum(map(bool, application.flags))} flagged.",
            f"{len(matches) - by_symbol} of the panel's genes matched by ID, {by_symbol} by symbol.",
        ]
        if score := application.metrics.get("balanced_accuracy"):
            said.append(f"External balanced accuracy {with_interval(score)}.")
        self.summary.setText(" ".join(said))
        for plot in self.plots:
            plot.say("")
        if application.metrics:
            work = lambda _: application_figures(dataset, application)  # noqa: E731
            self.session.tasks.start("validation figures", work, self._draw, self.plots[0].say)

    def _draw(self, figures: list[Figure]) -> None:
        for plot, figure in zip(self.plots, figures, strict=False):
            plot.show_figure(figure)

    def _choose(self) -> None:
        self.apply_to_files(self.session.prompts.files_to_open("Open new samples"))

    def _add(self) -> None:
        if self._outcome and (more := self.session.prompts.files_to_open("Add files for the new samples")):
            self._revise(paths=tuple(dict.fromkeys([*self._outcome.request.paths, *more])))

    def _revise(self, **changes: Any) -> None:
        if self._outcome:
            self._predict(replace(self._outcome.request, **changes))

    def _predict(self, request: Request) -> None:
        if entry := self.session.runs.shown:
            run = entry.run

            def work(progress: Progress) -> Outcome:
                return predict(run, request, progress)

            done = partial(self._take, entry, run)
            self.session.tasks.start("predict", work, done, lambda why: done(Outcome(request, problem=why)), "Reading")

    def _take(self, entry: Entry, run: Run, outcome: Outcome) -> None:
        if entry.run.result.model is run.result.model:  # Else another recipe was adopted meanwhile.
            self._outcome, self._outcome_for = outcome, run.result.model
            entry.run = replace(entry.run, application=outcome.application or entry.run.application)
            self.session.changed.emit()

    def _train_panel_only(self) -> None:
        assert self.run
        self.session.runs.choose(panel_only_recipe(self.run.result))
        self._train()
