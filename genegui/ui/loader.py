"""Reading files and fetching from GEO. Whatever fails, the study already loaded stays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from genegui.data.spec import Layout, StudySpec
from genegui.errors import InputError
from genegui.progress import Progress, part
from genegui.ui.study_state import Resolved, StudyState, resolve
from genegui.ui.tasks import TaskRunner


@dataclass(frozen=True)
class Attempt:
    """Some files, and how far reading them got."""

    paths: tuple[Path, ...] = ()
    layout: Layout = Layout()
    top_rows: Sequence[Sequence[str]] = ()  # Of the matrix file, as written.
    resolved: Resolved | None = None
    problem: str = ""
    needs_matrix: bool = False
    accession: str = ""
    platforms: tuple[str, ...] = ()  # To choose from, before the accession can be fetched.


def _read(paths: tuple[Path, ...], layout: Layout, known: Resolved | None, progress: Progress) -> Attempt:
    """`known` is the study whose choices carry over if these files have the same samples."""
    from genegui.data.loading import MatrixNeeded, preview_rows, read_study

    attempt, matrix = Attempt(paths, layout), paths[0]
    try:
        study = read_study(paths, layout, part(progress, 0, 0.9))
    except InputError as error:
        attempt = replace(attempt, problem=str(error), needs_matrix=isinstance(error, MatrixNeeded))
        matrix = next((path for path in paths if path.name in str(error)), matrix)
    else:
        progress(0.9, "Looking for classes")
        spec = known.spec if known and known.study.samples == study.samples else StudySpec()
        attempt = replace(attempt, resolved=resolve(study, replace(spec, layout=layout)))
        names = [source.name for source in study.sources if source.role == "matrix"]
        matrix = next((path for path in paths if path.name in names), matrix)
    return replace(attempt, top_rows=preview_rows(matrix, layout))


class Loader(QObject):
    changed = Signal()

    def __init__(
        self, tasks: TaskRunner, study: StudyState, offer: Callable[[Attempt, bool], None], parent: QObject
    ) -> None:
        """`offer` is given each study that was read, and whether it revises the one already loaded."""
        super().__init__(parent)
        self._tasks, self._study, self._offer = tasks, study, offer
        self.loaded = Attempt()  # It has no paths if the study came from a project.
        self.failed: Attempt | None = None

    @property
    def attempt(self) -> Attempt:
        """The files that corrections and additions apply to."""
        return self.failed if self.failed and self.failed.paths else self.loaded

    def open(self, paths: Sequence[Path]) -> None:
        """Open a study. A lone sample sheet or annotation joins the files already here instead."""
        loaded, known = self.loaded, self._known()
        waiting = self.failed.paths if self.failed and self.failed.needs_matrix else ()

        def work(progress: Progress) -> tuple[Attempt, bool]:
            if waiting:
                attempt = _read(_joined(waiting, paths), Layout(), None, progress)
                if attempt.resolved or attempt.needs_matrix:
                    return attempt, False
            attempt = _read(tuple(paths), Layout(), None, progress)
            if attempt.needs_matrix and loaded.paths:
                joined = _read(_joined(loaded.paths, paths), loaded.layout, known, progress)
                if joined.resolved and len(joined.resolved.study.sources) > len(loaded.paths):
                    return joined, True
            return attempt, False

        self._start(work, "Reading")

    def open_example(self) -> None:
        from genegui.data.example import example_files

        self._start(lambda progress: (_read(tuple(example_files()), Layout(), None, progress), False), "Reading")

    def add(self, paths: Sequence[Path]) -> None:
        self._revise(_joined(self.attempt.paths, paths), self.attempt.layout)

    def correct(self, **layout: object) -> None:
        self._revise(self.attempt.paths, replace(self.attempt.layout, **layout))  # type: ignore[arg-type]

    def fetch(self, accession: str, platform: str | None = None) -> None:
        def work(progress: Progress) -> tuple[Attempt, bool]:
            from genegui.data import geo

            try:
                paths = geo.fetch(accession, part(progress, 0, 0.8), platform=platform)
            except geo.PlatformChoice as choice:
                return Attempt(problem=str(choice), accession=accession, platforms=choice.platforms), False
            return _read(tuple(paths), Layout(), None, part(progress, 0.8, 1)), False

        self._start(work, "Asking GEO")

    def fail(self, message: str) -> None:
        self.failed = Attempt(problem=message)
        self.changed.emit()

    def dismiss(self) -> None:
        self.failed = None
        self.changed.emit()

    def _known(self) -> Resolved | None:
        return self._study.resolved and replace(self._study.resolved, spec=self._study.spec)

    def _revise(self, paths: tuple[Path, ...], layout: Layout) -> None:
        revises = bool(self.loaded.paths) and set(self.loaded.paths) <= set(paths)
        known = self._known() if revises else None
        self._start(lambda progress: (_read(paths, layout, known, progress), revises), "Reading")

    def _start(self, work: Callable[[Progress], tuple[Attempt, bool]], stage: str) -> None:
        self._tasks.start("load", work, lambda outcome: self._finish(*outcome), self.fail, stage)

    def _finish(self, attempt: Attempt, revises: bool) -> None:
        if attempt.resolved:
            self._offer(attempt, revises)
        else:
            self.failed = attempt
        self.changed.emit()


def _joined(paths: Sequence[Path], more: Sequence[Path]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys([*paths, *more]))
