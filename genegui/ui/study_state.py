"""The loaded study, and the user's choices about its classes."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from genegui.data.spec import StudySpec
from genegui.ui.tasks import TaskRunner

if TYPE_CHECKING:
    from genegui.analysis.recipe import Scheme
    from genegui.data.dataset import Dataset
    from genegui.data.design import Design
    from genegui.data.study import Study


@dataclass(frozen=True)
class Resolved:
    """What a study and a spec come to. There is no dataset while the design has a problem."""

    study: Study
    spec: StudySpec
    design: Design
    dataset: Dataset | None


def resolve(study: Study, spec: StudySpec) -> Resolved:
    """For a worker: it fingerprints the whole matrix, so that comparing is instant afterwards."""
    from genegui.data.design import build_dataset, design_study

    design = design_study(study, spec)
    dataset = None if design.problem else build_dataset(study, spec)
    hash(dataset or study)
    return Resolved(study, spec, design, dataset)


def supports(design: Design, scheme: Scheme) -> bool:
    needs = {"study-split": design.split_column, "leave-one-batch-out": design.batch_column}
    return bool(needs.get(scheme, True))


class StudyState(QObject):
    """`spec` changes at once; `resolved` catches up from a worker."""

    changed = Signal()

    def __init__(self, tasks: TaskRunner, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.spec = StudySpec()
        self.resolved: Resolved | None = None
        self.failure = ""
        self.past: list[StudySpec] = []
        self.future: list[StudySpec] = []

    @property
    def dataset(self) -> Dataset | None:
        return self.resolved.dataset if self.resolved else None

    def take(self, resolved: Resolved) -> None:
        """Start afresh with another study."""
        self._tasks.cancel("design")
        self.spec, self.past, self.future = resolved.spec, [], []
        self._settle(resolved)

    def edit(self, **choices: Any) -> None:
        self.move_to(replace(self.spec, **choices))

    def move_to(self, spec: StudySpec) -> None:
        if spec != self.spec:
            self.past.append(self.spec)
            self.future.clear()
            self._resolve(spec)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.spec)
            self._resolve(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.spec)
            self._resolve(self.future.pop())

    def choose_class_column(self, name: str) -> None:
        """Edits to the old column's classes mean nothing for the new one."""
        self.edit(class_column=name, positive_class=None, labels=(), class_names=(), left_out_classes=())

    def rename_classes(self, names: Mapping[str, str]) -> None:
        """From the names now shown to new ones. Classes given one name are merged."""
        assert self.resolved
        spec, shown = self.spec, self.resolved.design.class_counts
        earlier = dict(spec.class_names)
        renamed = {old: new for old, new in names.items() if old not in earlier}
        renamed |= {old: names.get(new, new) for old, new in earlier.items()}
        # A class that joins another takes on that class's place in or out of the analysis.
        kept = {names.get(name, name) for name in shown if name not in spec.left_out_classes} - {
            new for new in names.values() if new in spec.left_out_classes and new not in names
        }
        self.edit(
            class_names=tuple((old, new) for old, new in renamed.items() if old != new),
            left_out_classes=tuple(sorted({names.get(name, name) for name in spec.left_out_classes} - kept)),
            positive_class=names.get(spec.positive_class or "", spec.positive_class),
        )

    def label_samples(self, labels: Mapping[str, str]) -> None:
        """Give samples the classes that the user typed, exactly as typed."""
        assert self.resolved
        spec, study = self.spec, self.resolved.study
        edits, names = dict(spec.labels), dict(spec.class_names)
        if clashes := names.keys() & set(labels.values()):
            # A typed label would be renamed too, so write that renaming out sample by sample instead.
            written = study.columns.get(self.resolved.design.class_column or "", ("",) * len(study.samples))
            stated = dict(zip(study.samples, written, strict=True)) | edits
            edits |= {sample: names[label] for sample, label in stated.items() if label in clashes}
            names = {old: new for old, new in names.items() if old not in clashes}
        self.edit(labels=tuple((edits | dict(labels)).items()), class_names=tuple(names.items()))

    def use_classes(self, names: Collection[str], wanted: bool) -> None:
        self.edit(left_out_classes=_toggled(self.spec.left_out_classes, names, wanted))

    def use_samples(self, names: Collection[str], wanted: bool) -> None:
        self.edit(left_out_samples=_toggled(self.spec.left_out_samples, names, wanted))

    def _resolve(self, spec: StudySpec) -> None:
        assert self.resolved
        study, self.spec = self.resolved.study, spec
        self._tasks.start("design", lambda _: resolve(study, spec), self._settle, self._fail)
        self.changed.emit()

    def _settle(self, resolved: Resolved) -> None:
        self.resolved, self.failure = resolved, ""
        self.changed.emit()

    def _fail(self, message: str) -> None:
        assert self.resolved
        self.spec, self.failure = self.resolved.spec, message
        self.changed.emit()


def _toggled(left_out: tuple[str, ...], names: Collection[str], wanted: bool) -> tuple[str, ...]:
    return tuple(sorted(set(left_out) - set(names) if wanted else {*left_out, *names}))
