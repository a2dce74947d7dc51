"""Everything that a window is working on, and its project file."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from genegui.analysis.presets import PRESETS
from genegui.data.spec import StudySpec
from genegui.progress import Progress
from genegui.ui.loader import Attempt, Loader
from genegui.ui.preferences import Preferences
from genegui.ui.prompts import Prompts
from genegui.ui.recipes import RECIPE_SUFFIX, OpenedRecipe, open_recipe
from genegui.ui.run_state import Entry, RunState
from genegui.ui.study_state import Resolved, StudyState, resolve
from genegui.ui.tasks import TaskRunner

if TYPE_CHECKING:
    from genegui.data.study import Study
    from genegui.export.project import Project

PROJECT_SUFFIX = ".genegui"


class Session(QObject):
    changed = Signal()  # Anything but progress.
    replaced = Signal(bool)  # A study was taken on; true if it only revises the last one.
    recipe_opened = Signal()
    warmed = Signal()
    announced = Signal(str, str, object)  # A message, its tone, and the file that it is about or None.

    def __init__(self, preferences: Preferences, prompts: Prompts, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences, self.prompts = preferences, prompts
        self.tasks = TaskRunner(self)
        self.study = StudyState(self.tasks, self)
        self.runs = RunState(self.tasks, self.study, self)
        self.loader = Loader(self.tasks, self.study, self._offer, self)
        self.path: Path | None = None
        self._saved: object = None
        self._readings: dict[Study, Attempt] = {}  # The files behind the study of each run.
        self._writes: list[Callable[[], object]] = []
        self.runs.changed.connect(self.changed)  # It also passes on the study's changes.
        self.loader.changed.connect(self.changed)

    @property
    def name(self) -> str:
        """A short name for the work, fit for a file."""
        if self.path:
            return self.path.stem
        sources = self.study.resolved.study.sources if self.study.resolved else ()
        matrix = next((source.name for source in sources if source.role == "matrix"), "study")
        return re.sub(r"(_series_matrix)?(\.[A-Za-z]{2,5}){1,2}$", "", matrix) or "study"

    @property
    def unsaved(self) -> bool:
        """Whether there is work here that reading the files again would not bring back."""
        worked = self.runs.entries or self.study.spec != StudySpec(layout=self.study.spec.layout)
        changed = bool(worked or self.path) and self._snapshot() != self._saved
        return changed or bool(self.runs.jobs) or self.runs.training

    def project(self) -> Project:
        from genegui.export.project import Project

        assert self.study.resolved
        runs, shown = self.runs, self.runs.shown
        recipe = shown.run.result.recipe if shown else runs.recipe
        return Project(
            study=self.study.resolved.study,
            spec=self.study.spec,
            recipe=PRESETS[recipe.method].recipe if runs.recipe_problem else recipe,
            runs=tuple(entry.run for entry in runs.entries),
            current=runs.entries.index(shown) if shown else None,
        )

    def warm_up(self) -> None:
        """Load the libraries and compile the kernels while the user is choosing a file."""

        def work(progress: Progress) -> None:
            from genegui.analysis.timing import warm_up

            warm_up(progress)

        def done(_: None) -> None:
            gc.freeze()  # Libraries live for ever, so the collector need never walk them again.
            self.warmed.emit()

        # Painting calls into Python many times, and by default each call would wait 5 ms for a busy worker.
        sys.setswitchinterval(0.0002)
        self.tasks.start("warm-up", work, done, self.complain)

    def choose_files(self) -> None:
        self.open(self.prompts.files_to_open("Open an expression matrix or a project"))

    def open(self, paths: Sequence[Path]) -> None:
        projects = [path for path in paths if path.suffix.lower() == PROJECT_SUFFIX]
        if projects and len(paths) > 1:
            self.loader.fail(f"{projects[0].name} is a project and holds its own data. Open it on its own.")
        elif projects:
            self._open_project(projects[0])
        elif len(paths) == 1 and paths[0].suffix.lower() == RECIPE_SUFFIX:
            self._open_recipe(paths[0])
        elif paths:
            self.loader.open(paths)

    def choose_recipe(self) -> None:
        for path in self.prompts.files_to_open("Open a recipe file, or a project for its recipe")[:1]:
            self._open_recipe(path)

    def show_run(self, entry: Entry) -> None:
        """Go back to a run and its settings, and to the study as it was read then."""
        study, spec = entry.run.dataset.study, entry.run.spec

        def done(resolved: Resolved) -> None:
            self._take(replace(self._readings.get(study, Attempt()), resolved=resolved))
            self.runs.show(entry)
            self.announced.emit("The files, too, are as they were read for this run.", "info", None)

        if self.study.resolved and self.study.resolved.study == study:
            self.runs.show(entry)
        else:
            self.tasks.start("load", lambda _: resolve(study, spec), done, self.complain, "Going back")

    def save(self, *, rename: bool = False, then: Callable[[], object] | None = None) -> None:
        if self.study.resolved is None:
            return
        kinds = {PROJECT_SUFFIX: "GeneGUI project"}
        path = (not rename and self.path) or self.prompts.file_to_save("Save the project", self.name, kinds)
        if path:
            self.runs.when_settled(lambda: self._write_project(path, then))

    def write(self, path: Path, work: Callable[[Progress], object], then: Callable[[], object] | None = None) -> None:
        """Have a worker write a file, and say how it went. Files are written in the order asked for."""

        def end(message: str, tone: str, written: Path | None) -> None:
            self._writes.pop(0)
            if self._writes:
                self._writes[0]()
            self.announced.emit(message, tone, written)

        def done(_: object) -> None:
            end(f"Saved {path.name}.", "good", path)
            if then:
                then()

        def failed(message: str) -> None:
            if path == self.path:  # So that the next Save asks for another place.
                self.path = None
            end(message, "problem", None)

        self._writes.append(partial(self.tasks.start, "write", work, done, failed, f"Saving {path.name}"))
        if len(self._writes) == 1:
            self._writes[0]()

    def complain(self, message: str) -> None:
        self.announced.emit(message, "problem", None)

    def after_asking(self, consequence: str, proceed: Callable[[], object]) -> None:
        """Proceed, once the user has saved or given up any unsaved work."""
        answer = self.prompts.unsaved_work(consequence) if self.unsaved else "discard"
        if answer == "discard":
            proceed()
        elif answer == "save":
            self.save(then=proceed)

    def _snapshot(self) -> object:
        resolved = self.study.resolved
        runs = [entry.run for entry in self.runs.entries]
        return resolved and resolved.study, self.study.spec, self.runs.recipe, runs

    def _write_project(self, path: Path, then: Callable[[], object] | None) -> None:
        from genegui.export.project import save_project

        project, snapshot = self.project(), self._snapshot()

        def work(progress: Progress) -> None:
            save_project(project, path, progress)

        def saved() -> None:
            self.preferences.remember_project(path)
            if self.study.resolved and self.study.resolved.study is project.study:
                self.path, self._saved = path, snapshot
            self.changed.emit()
            if then:
                then()

        self.write(path, work, saved)

    def _open_project(self, path: Path) -> None:
        def work(progress: Progress) -> tuple[Project, Resolved]:
            from genegui.export.project import load_project

            project = load_project(path, progress)
            return project, resolve(project.study, project.spec)

        def take(project: Project, resolved: Resolved) -> None:
            self.preferences.remember_project(path)
            self.runs.take(project.runs, project.current, project.recipe)
            self._replace(Attempt(resolved=resolved), path)
            self._saved = self._snapshot()
            self.changed.emit()

        def done(opened: tuple[Project, Resolved]) -> None:
            self.after_asking(f"Opening {path.name} replaces the work that is here.", lambda: take(*opened))

        self.tasks.start("load", work, done, self.loader.fail, f"Opening {path.name}")

    def _open_recipe(self, path: Path) -> None:
        if self.study.resolved is None:
            self.loader.fail(f"{path.name} looks like a recipe, which holds no data. Open the study first.")
            return
        present = replace(self.study.resolved, spec=self.study.spec)

        def done(opened: OpenedRecipe) -> None:
            self.study.move_to(opened.spec)
            self.runs.choose(opened.recipe)
            self.recipe_opened.emit()
            said = " ".join([f"Opened {path.name}.", *opened.remarks])
            self.announced.emit(said, "caution" if opened.remarks else "good", None)

        self.tasks.start("load", lambda _: open_recipe(path, present), done, self.complain, f"Opening {path.name}")

    def _offer(self, attempt: Attempt, revises: bool) -> None:
        def replace_all() -> None:
            self.runs.take((), None, PRESETS["recommended"].recipe)
            self._replace(attempt, None)

        def revise() -> None:
            self._take(attempt)
            self.replaced.emit(True)
            if self.runs.entries and not self.runs.shown:
                self.announced.emit("Earlier runs are kept. Train again to use the data as it is now.", "info", None)

        assert attempt.resolved
        spec = self.study.spec
        carried = replace(spec, layout=attempt.layout) == attempt.resolved.spec
        if not revises:
            self.after_asking("Opening another study replaces the work that is here.", replace_all)
        elif carried or any(entry.run.spec == spec for entry in self.runs.entries):
            revise()
        else:
            self.after_asking("The samples have changed, so your class edits no longer fit them.", revise)

    def _replace(self, attempt: Attempt, path: Path | None) -> None:
        self.path, self._saved = path, None
        self._take(attempt)
        self.replaced.emit(False)

    def _take(self, attempt: Attempt) -> None:
        assert attempt.resolved
        used = {entry.run.dataset.study for entry in self.runs.entries}
        self._readings = {study: reading for study, reading in self._readings.items() if study in used}
        self._readings[attempt.resolved.study] = attempt
        self.loader.loaded, self.loader.failed = attempt, None
        self.study.take(attempt.resolved)
