"""Step 2: which groups should be told apart?"""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget

from genegui.analysis.overview import Overview, overview
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import counted, listed
from genegui.figures.catalogue import balance_figure, distributions_figure, pca_figure
from genegui.figures.figure import Figure
from genegui.progress import Progress
from genegui.ui.panes.class_choices import ClassChoices
from genegui.ui.panes.class_samples import SampleList
from genegui.ui.panes.pane import Pane
from genegui.ui.plot import Plot
from genegui.ui.session import Session
from genegui.ui.steps import Step
from genegui.ui.widgets import Banner, Notes, column, row, scrolling

ALL_CLEAR = (
    "GeneGUI looked for too few samples, near-identical samples, and classes that can be told apart by overall "
    "brightness or, given a batch column, by batch."
)


def _survey(dataset: Dataset, progress: Progress) -> tuple[Overview, Figure, Figure]:
    found = overview(dataset, progress)
    return found, pca_figure(dataset, found), distributions_figure(dataset, found)


class ClassesPane(Pane):
    title = "Check the groups to tell apart"
    manual = "tutorial"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._surveyed: Dataset | None = None
        self._overview: Overview | None = None
        self._declined: set[tuple[str, str]] = set()
        session.replaced.connect(lambda _: self._declined.clear())
        self.problem, self.merge, self.caution = Banner(), Banner(), Banner()
        self.samples = SampleList(session)
        self.choices = ClassChoices(session, self._show_patients)
        self.balance = Plot(session, "class balance", captioned=False)
        self.pca = Plot(session, "principal components", captioned=False)
        self.distributions = Plot(session, "distributions")
        self.notes = Notes()
        self.pca.setMinimumHeight(270)
        plots = column(spacing=10)
        plots.addWidget(self.balance, 2)
        plots.addWidget(self.pca, 3)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the samples")
        self.tabs.addTab(scrolling(plots), "Overview")
        self.tabs.addTab(self.samples, "Samples")
        self.tabs.addTab(self.distributions, "Distributions")
        self.tabs.addTab(self.notes, "Notes")
        side = scrolling(column(self.choices))
        side.setFixedWidth(400)
        body = row(side, self.tabs, spacing=14, grow=self.tabs)
        self.setLayout(column(self.problem, self.merge, self.caution, body, grow=body))

    def forward(self) -> tuple[str, Callable[[], object] | None]:
        return "Next: Method", partial(self.moved.emit, Step.METHOD) if self.session.study.dataset else None

    def refresh(self) -> None:
        state = self.session.study
        assert state.resolved
        design = state.resolved.design
        mends: list[tuple[str, Callable[[], object]]] = []
        if not design.class_counts:
            mends = [("Type the classes", self._show_samples)]
            if self.session.loader.loaded.paths:
                mends.insert(0, ("Add a sample sheet…", self._add_sheet))
        self.problem.say(state.failure or design.problem or "", "problem", mends)
        merges = [pair for pair in design.merges if pair not in self._declined]
        merges = [pair for pair in merges if set(pair).isdisjoint(state.spec.left_out_classes)][:3]
        pairs = "; ".join(f"“{old}” looks like another spelling of “{new}”" for old, new in merges)
        answers = [
            ("Merge them", partial(state.rename_classes, dict(merges))),
            ("Keep them apart", partial(self._decline, merges)),
        ]
        self.merge.say(pairs and f"{pairs}.", "caution", answers)
        if state.dataset is None:
            self.session.tasks.cancel("overview")
            self._surveyed = self._overview = None
            for plot in (self.balance, self.pca, self.distributions):
                plot.say("This appears once there are two classes to compare.")
        elif state.dataset != self._surveyed:
            self._survey(state.dataset)
        self._show_findings()

    def _survey(self, dataset: Dataset) -> None:
        def done(found: tuple[Overview, Figure, Figure]) -> None:
            self._overview, pca, distributions = found
            self.pca.show_figure(pca)
            self.distributions.show_figure(distributions)
            self._show_findings()

        def say(text: str) -> None:
            self.pca.say(text)
            self.distributions.say(text)

        self._surveyed, self._overview = dataset, None
        say("Looking at the samples…")
        self.balance.setMinimumHeight(150 + 16 * min(len(dataset.classes), 30))
        self.balance.build(dataset, lambda _: balance_figure(dataset.class_counts))
        self.session.tasks.start("overview", partial(_survey, dataset), done, say)

    def _show_findings(self) -> None:
        found, dataset, resolved = self._overview, self._surveyed, self.session.study.resolved
        assert resolved
        cautions = [caution.text for caution in found.cautions] if found else []
        outliers = [dataset.samples[sample] for sample in found.outliers] if found and dataset else []
        if outliers:
            cautions.append(
                f"Unlike the other samples: {listed(outliers)}. Leave a sample out only if you know that its "
                "assay failed."
            )
        self.samples.flag(outliers)
        self.notes.show_notes(cautions, resolved.design.notes, ALL_CLEAR * bool(found))
        self.tabs.setTabText(3, f"Notes ({len(cautions) + len(resolved.design.notes)})")
        more = [(f"See {counted(len(cautions) - 1, 'more caution')}", self._show_notes)] if cautions[1:] else []
        self.caution.say(cautions[0] if cautions else "", "caution", more)

    def _decline(self, merges: list[tuple[str, str]]) -> None:
        self._declined.update(merges)
        self.refresh()

    def _show_notes(self) -> None:
        self.tabs.setCurrentWidget(self.notes)

    def _show_samples(self) -> None:
        self.tabs.setCurrentWidget(self.samples)
        self.samples.table.setFocus()

    def _show_patients(self) -> None:
        self._show_samples()
        self.samples.order_by("patient")

    def _add_sheet(self) -> None:
        if paths := self.session.prompts.files_to_open("Add a sample sheet"):
            self.session.loader.dismiss()
            self.session.loader.add(paths)
