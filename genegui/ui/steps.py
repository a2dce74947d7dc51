"""The five steps, and the rail that shows what was chosen in each."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel

from genegui.bundled import resource
from genegui.data.vocabulary import counted
from genegui.ui.session import Session
from genegui.ui.widgets import Text, Tile, column, restyle, row, tooltip

_WIDTH = 212
_SUMMARY_WIDTH = 138


class Step(IntEnum):
    LOAD = 0
    CLASSES = 1
    METHOD = 2
    TRAIN = 3
    REVIEW = 4


_PURPOSES = (
    "Your expression data",
    "Groups to compare",
    "How genes are picked",
    "Learn, then test",
    "Panel and report",
)


def reachable(session: Session, step: Step) -> bool:
    has_dataset = session.study.dataset is not None
    return (
        True,
        session.study.resolved is not None,
        has_dataset,
        session.runs.can_train,
        bool(session.runs.entries),
    )[step]


def _summaries(session: Session) -> dict[Step, tuple[str, str]]:
    """For each step that has something to say: its state ("done", "stale" or "") and its lines."""
    resolved, runs = session.study.resolved, session.runs
    if resolved is None:
        return {}
    from genegui.analysis.describe import recipe_name
    from genegui.analysis.rounding import percent

    study, dataset, shown = resolved.study, resolved.dataset, runs.shown
    size = f"{counted(len(study.samples), 'sample')}\n{counted(len(study.genes), 'gene')}"
    said = {Step.LOAD: ("done", size), Step.CLASSES: ("stale", "Needs your attention")}
    if dataset:
        counts = [f"{name}: {count}" for name, count in dataset.class_counts.items()]
        many = [counted(len(counts), "class"), counted(len(dataset.y), "sample")]
        said[Step.CLASSES] = ("done", "\n".join(counts if len(counts) == 2 else many))
        said[Step.METHOD] = (
            ("stale", "Needs your attention")
            if runs.recipe_problem
            else ("done" if shown or runs.training else "", recipe_name(runs.recipe).replace(", ", "\n", 1))
        )
    if shown:
        result = shown.run.result
        score = f"Balanced acc. {percent(result.metrics['balanced_accuracy'].value)}"
        genes = counted(len(result.model.genes), "gene")
        said[Step.TRAIN] = ("done", f"Run {runs.entries.index(shown) + 1}")
        said[Step.REVIEW] = ("done", f"{genes}\n{'Not validated' if result.edited else score}")
    elif runs.entries:
        said[Step.TRAIN] = said[Step.REVIEW] = ("stale", "Out of date")
    if runs.training or runs.failure:
        said[Step.TRAIN] = ("", "Running…") if runs.training else ("stale", "Did not finish")
    return said


class StepTile(Tile):
    def __init__(self, step: Step, action: Callable[[], object]) -> None:
        name = step.name.capitalize()
        badge, summary = Text(str(step + 1), "badge", wrap=False), Text(role="summary")
        badge.setFixedSize(24, 24)
        badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(Text(name, "step", wrap=False), summary, None, spacing=1)
        content = row(column(badge, None), words, grow=words, margin=10, spacing=10)
        super().__init__(f"Step {step + 1}: {name}", "step", content, action)
        self.badge, self.summary = badge, summary
        self.setMinimumHeight(76)

    def say(self, state: str, text: str, *, whole: bool = False) -> None:
        """A line that is too long is shortened, or wrapped if it must be `whole`."""
        self.summary.ensurePolished()
        shorten = self.summary.fontMetrics().elidedText
        lines = (shorten(line, Qt.TextElideMode.ElideMiddle, _SUMMARY_WIDTH) for line in text.splitlines())
        self.summary.setWordWrap(whole)
        self.summary.setText(text if whole else "\n".join(lines))
        self.setToolTip(tooltip(text))
        self.setAccessibleDescription(text)
        restyle(self.badge, state="current" if self.isChecked() else state)
        restyle(self.summary, state=state)


class Rail(QFrame):
    def __init__(self, go: Callable[[Step], object]) -> None:
        super().__init__()
        self.setProperty("role", "rail")
        self.setFixedWidth(_WIDTH)
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(34, 34))
        brand = row(logo, Text("GeneGUI", "brand", wrap=False), None, margin=6)
        self.tiles = {step: StepTile(step, partial(go, step)) for step in Step}
        use = Text("For research use. Your data stays on this computer.", "summary")
        use.setMargin(8)
        self.setLayout(column(brand, *self.tiles.values(), None, use, margin=10, spacing=4))

    def refresh(self, session: Session, current: Step) -> None:
        said = _summaries(session)
        for step, tile in self.tiles.items():
            tile.setChecked(step == current)
            tile.setEnabled(reachable(session, step))
            tile.say(*said.get(step, ("", _PURPOSES[step])), whole=step not in said)
