"""Step 3: choose how the genes are picked and tested."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from genegui.analysis.describe import recipe_sentence
from genegui.analysis.overview import Preview, oversampling_preview
from genegui.analysis.presets import PRESETS
from genegui.analysis.timing import TimeEstimate, estimate_seconds
from genegui.data.dataset import Dataset
from genegui.figures.catalogue import oversampling_figure
from genegui.figures.figure import Figure
from genegui.figures.palette import class_colour
from genegui.progress import Progress
from genegui.ui.panes.method_form import MethodForm
from genegui.ui.panes.pane import Pane
from genegui.ui.plot import Plot
from genegui.ui.session import Session
from genegui.ui.steps import Step
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Banner, Text, Tile, button, card, column, duration, holder, row, scrolling

_PAUSE_MS = 250  # Let the user finish typing a number before timing the recipe.


class MethodPane(Pane):
    title = "Choose a method"
    manual = "methods"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._timed: object = None
        self._previewed: object = None
        self.cards: dict[str, Tile] = {}
        cards = row(spacing=10)
        for key, preset in PRESETS.items():
            content = column(Text(preset.label, "heading"), Text(preset.help, "muted"), None, margin=12, spacing=3)
            self.cards[key] = Tile(preset.label, "choice", content, partial(self._choose, key))
            self.cards[key].setAccessibleDescription(preset.help)
            cards.addWidget(self.cards[key], 1)
        self.problem = Banner()
        self.open_recipe = button("Open a recipe…", session.choose_recipe, help="Use choices that were saved earlier.")
        self.tools = holder(row(self.open_recipe))
        self.form = MethodForm(session)
        self.sentence, self.estimate = Text().selectable(), Text(role="accent")
        self.counts = Table("Samples in each class, before and after oversampling", stretch=0)
        self.fallback = Text(role="muted")
        self.preview = Plot(session, "oversampling preview", captioned=False)
        self.preview.setMinimumHeight(220)
        plan = card(Text("What will happen", "heading"), self.sentence, self.estimate)
        side = scrolling(column(plan, self.counts, self.fallback, self.preview, None, spacing=10, grow=self.preview))
        side.setFixedWidth(360)
        settings = scrolling(column(self.form, None))
        body = row(settings, side, spacing=12, grow=settings)
        self.setLayout(column(cards, self.problem, body, spacing=12, grow=body))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._time_recipe)

    def forward(self) -> tuple[str, Callable[[], object] | None]:
        runs = self.session.runs
        if runs.shown:
            return "Next: Review", partial(self.moved.emit, Step.REVIEW)
        return "Next: Train", self._train if runs.can_train else None

    def refresh(self) -> None:
        runs, dataset = self.session.runs, self.session.study.dataset
        for key, tile in self.cards.items():
            tile.setChecked(key == runs.recipe.method)
        self.problem.say(runs.recipe_problem)
        self.sentence.setText("Nothing yet." if runs.recipe_problem else recipe_sentence(runs.recipe))
        if (dataset, runs.recipe) != self._timed:
            self._timed = None
            self.session.tasks.cancel("estimate")
            self.estimate.say("Estimating the time…" if runs.can_train else "")
            self._pause.start()
        if dataset:
            self._preview(dataset)

    def _choose(self, key: str) -> None:
        """The validation, the assay and a typed panel limit are facts about the study, so they carry over."""
        old, new = self.session.runs.recipe, PRESETS[key].recipe
        if old.pipeline.genes != PRESETS[old.method].recipe.pipeline.genes:
            new = replace(new, pipeline=replace(new.pipeline, genes=old.pipeline.genes))
        new = replace(new, pipeline=replace(new.pipeline, panel_only=old.pipeline.panel_only))
        self.session.runs.choose(replace(new, validation=old.validation, seed=old.seed))

    def _train(self) -> None:
        self._timed = None
        self.session.tasks.cancel("estimate")
        self.session.runs.train()
        self.moved.emit(Step.TRAIN)

    def _time_recipe(self) -> None:
        dataset, recipe = self.session.study.dataset, self.session.runs.recipe
        if dataset and self.isVisible() and self.session.runs.can_train:
            self._timed = (dataset, recipe)
            work = partial(estimate_seconds, dataset, recipe)
            self.session.tasks.start("estimate", work, self._show_estimate, self.estimate.say)

    def _show_estimate(self, seconds: TimeEstimate) -> None:
        text = f"Results in about {duration(seconds.results)}."
        if self.session.runs.recipe.permutations:
            text += f" The test against chance follows in about {duration(seconds.shuffles)} more."
        self.estimate.say(text)

    def _preview(self, dataset: Dataset) -> None:
        recipe = self.session.runs.recipe
        pipeline = next((p for p in recipe.candidates if p.oversampler.key != "none"), None)
        if (dataset, pipeline, recipe.seed) == self._previewed:
            return
        self._previewed = (dataset, pipeline, recipe.seed)
        self.session.tasks.cancel("preview")
        self._show_counts(dataset, None)
        self.preview.say("Working out the preview…")
        self.preview.setVisible(pipeline is not None)
        if pipeline is None:
            return

        def work(_: Progress) -> tuple[Preview, Figure]:
            preview = oversampling_preview(dataset, pipeline, recipe.seed)
            return preview, oversampling_figure(dataset, preview)

        def done(made: tuple[Preview, Figure]) -> None:
            self._show_counts(dataset, made[0])
            self.preview.show_figure(made[1])

        self.session.tasks.start("preview", work, done, self.preview.say)

    def _show_counts(self, dataset: Dataset, preview: Preview | None) -> None:
        before = preview.before if preview else list(dataset.class_counts.values())
        columns = [
            Column("Class", dataset.classes.__getitem__, colour=class_colour),
            Column("Real samples", lambda row: str(before[row]), numeric=True),
        ]
        if preview:
            help = "With the synthetic samples. They are made inside each fold, and never scored."
            columns.append(Column("Oversampled", lambda row: str(preview.after[row]), help, numeric=True))
        self.counts.show_rows(len(dataset.classes), columns)
        self.counts.fit_height(6)
        fell_back = preview is not None and preview.fell_back
        self.fallback.say("This oversampler cannot fill these classes, so plain SMOTE tops them up." * fell_back)
