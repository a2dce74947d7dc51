"""The recipe, and every run made on the study."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from genegui.analysis.presets import EXTRAS, PRESETS
from genegui.analysis.recipe import PERMUTATIONS, Extra, Recipe, Scheme
from genegui.errors import InputError
from genegui.progress import Progress
from genegui.ui.study_state import StudyState, supports
from genegui.ui.tasks import TaskRunner

if TYPE_CHECKING:
    from genegui.analysis.result import Result
    from genegui.data.dataset import Dataset
    from genegui.export.project import Run

    Step = Callable[[Dataset, Result, Progress], Result]

SHUFFLING = "Testing against chance"


@dataclass(eq=False)
class Entry:
    """A run, and the Method pane's settings that lead to it."""

    run: Run
    asked: Recipe


@dataclass(frozen=True)
class Job:
    """Work that improves a result that is already on show."""

    entry: Entry
    title: str
    step: Step


def _settings(recipe: Recipe) -> Recipe:
    """The part of a recipe that the Method pane sets."""
    return replace(recipe, adopted=None, extras=())


class RunState(QObject):
    changed = Signal()
    trained = Signal()

    def __init__(self, tasks: TaskRunner, study: StudyState, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks, self._study = tasks, study
        self.recipe = PRESETS["recommended"].recipe
        self.entries: list[Entry] = []
        self.jobs: list[Job] = []  # One at a time, so that each builds on the result of the last.
        self.failure = ""  # Of training.
        self.stopped = ""  # Why training ended early, when nothing was wrong.
        self.job_failure = ""
        self.swarm: tuple[float, ...] = ()
        self._preferred: Entry | None = None
        self._waiting: list[Callable[[], object]] = []
        self._seen = self._present
        study.changed.connect(self._follow_study)

    @property
    def shown(self) -> Entry | None:
        """The run for the present settings. No other may be shown as the result."""
        candidates = [self._preferred, *(e for e in reversed(self.entries) if not e.run.result.edited)]
        return next((e for e in candidates if e and (e.run.dataset.study, e.run.spec, e.asked) == self._present), None)

    @property
    def _present(self) -> object:
        resolved = self._study.resolved
        return resolved and resolved.study, self._study.spec, self.recipe

    @property
    def recipe_problem(self) -> str:
        try:
            self.recipe.checked()
        except InputError as error:
            return str(error)
        return ""

    @property
    def training(self) -> bool:
        return self._tasks.running("train") is not None

    @property
    def can_train(self) -> bool:
        return self._study.dataset is not None and not self.recipe_problem

    def shuffling(self, entry: Entry) -> bool:
        return any(job.entry is entry and job.title == SHUFFLING for job in self.jobs)

    def allows(self, scheme: Scheme) -> bool:
        return self._study.resolved is not None and supports(self._study.resolved.design, scheme)

    def take(self, runs: Sequence[Run], current: int | None, recipe: Recipe) -> None:
        """Start afresh, as for another study."""
        self.jobs, self._waiting = [], []
        self._tasks.cancel("train", "refine")
        self.entries = [Entry(run, _settings(run.result.recipe)) for run in runs]
        self._preferred = None if current is None else self.entries[current]
        self.recipe = _settings(recipe)
        self.failure = self.stopped = self.job_failure = ""

    def choose(self, recipe: Recipe) -> None:
        self.recipe = _settings(recipe)
        self._follow_settings()

    def choose_scheme(self, scheme: Scheme) -> None:
        self.choose(replace(self.recipe, validation=replace(self.recipe.validation, scheme=scheme)))

    def show(self, entry: Entry) -> None:
        """Go back to a run on the present study, and to the settings that made it."""
        self._preferred, self.recipe = entry, entry.asked
        self._study.move_to(entry.run.spec)
        self._follow_settings()

    def train(self) -> None:
        if not self.can_train or self.training or self._study.resolved is None:
            return
        study, spec, recipe = self._study.resolved.study, self._study.spec, self.recipe
        earlier = [(entry.run.dataset, entry.run.result) for entry in self.entries]
        self.failure, self.stopped, self.swarm = "", "", ()

        def work(progress: Progress) -> Run:
            from genegui.analysis.run import adopt, analyse, earlier_win
            from genegui.data.design import build_dataset
            from genegui.export.project import Run

            def watch(trace: tuple[float, ...]) -> None:
                if self.recipe is recipe:
                    self.swarm = trace

            dataset = build_dataset(study, spec)
            if (won := earlier_win(dataset, recipe, earlier)) and won.comparison:
                result = adopt(dataset, won, won.comparison.leaderboard[0].candidate, progress)
            else:
                result = analyse(dataset, recipe, progress, on_swarm=watch)
            return Run(spec=spec, dataset=dataset, result=result)

        self._tasks.start("train", work, lambda run: self._add(Entry(run, recipe)), self._fail, "Starting")
        self.changed.emit()

    def cancel_training(self, reason: str = "Training was cancelled.") -> None:
        if self.training:
            self.stopped = reason
            self._tasks.cancel("train")
            self.changed.emit()

    def test_against_chance(self, entry: Entry, shuffles: int = 0) -> None:
        from genegui.analysis.run import test_against_chance, with_permutations

        shuffles = shuffles or int(PERMUTATIONS.default)
        self._queue(entry, SHUFFLING, lambda d, r, p: test_against_chance(d, with_permutations(r, shuffles), p))

    def add_extra(self, entry: Entry, extra: Extra) -> None:
        from genegui.analysis.run import add_extra

        self._queue(entry, EXTRAS[extra][0], lambda d, r, p: add_extra(d, r, extra, p))

    def adopt(self, entry: Entry, candidate: int) -> None:
        from genegui.analysis.run import adopt

        self._queue(entry, "Adopting the recipe", lambda d, r, p: adopt(d, r, candidate, p))

    def swap_gene(self, entry: Entry, old: int, new: int) -> None:
        from genegui.analysis.run import swap_gene

        self._queue(entry, "Swapping the gene", lambda d, r, _: swap_gene(d, r, old, new))

    def stop_job(self) -> None:
        if self.jobs:
            self._tasks.cancel("refine")
            self._abandon("")

    def when_settled(self, action: Callable[[], object]) -> None:
        """Act once no result is still changing, so that nothing half-finished is written down."""
        if self.jobs:
            self._waiting.append(action)
            self.changed.emit()
        else:
            action()

    @property
    def awaited(self) -> bool:
        return bool(self._waiting)

    def _add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._preferred = entry
        if entry.asked.permutations and entry.run.result.permutation is None:
            self.test_against_chance(entry, entry.asked.permutations)
        self.changed.emit()
        self.trained.emit()

    def _fail(self, message: str) -> None:
        self.failure = message
        self.changed.emit()

    def _queue(self, entry: Entry, title: str, step: Step) -> None:
        if any(job.entry is entry and job.title == title for job in self.jobs):
            return
        self.job_failure = ""
        self.jobs.append(Job(entry, title, step))
        if len(self.jobs) == 1:
            self._advance()
        else:
            self.changed.emit()

    def _advance(self) -> None:
        if self.jobs:
            job, run = self.jobs[0], self.jobs[0].entry.run
            self._tasks.start("refine", lambda p: job.step(run.dataset, run.result, p), self._refine, self._abandon)
        self.changed.emit()
        while self._waiting and not self.jobs:
            self._waiting.pop(0)()

    def _refine(self, result: Result) -> None:
        entry = self.jobs.pop(0).entry
        before = entry.run.result
        if result.edited and not before.edited:  # The validated panel stays, as a run of its own.
            self._preferred = Entry(replace(entry.run, result=result, application=None), entry.asked)
            self.entries.append(self._preferred)
        else:
            calls = entry.run.application if result.model is before.model else None
            entry.run = replace(entry.run, result=result, application=calls)
        self._advance()

    def _abandon(self, message: str) -> None:
        from genegui.analysis.run import with_permutations

        job, self.job_failure = self.jobs.pop(0), message
        if job.title == SHUFFLING:  # The recipe must not claim shuffles that were never run.
            job.entry.run = replace(job.entry.run, result=with_permutations(job.entry.run.result, 0))
        self._advance()

    def _follow_study(self) -> None:
        resolved = self._study.resolved
        if resolved and resolved.spec == self._study.spec and not self.allows(self.recipe.validation.scheme):
            self.choose_scheme("k-fold")
        else:
            self._follow_settings()

    def _follow_settings(self) -> None:
        if self._seen != self._present:
            self._seen = self._present
            self.failure = self.stopped = ""
            self.cancel_training("Training stopped because the settings changed.")
        self.changed.emit()
