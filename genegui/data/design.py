"""From a study and the user's choices to classes, patients and a dataset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genegui.data import vocabulary
from genegui.data.classes import (
    MIN_CLASS_SIZE,
    default_positive,
    is_split,
    rank_class_columns,
    suggest_merges,
)
from genegui.data.dataset import Dataset
from genegui.data.derived import BARCODE_PATIENTS, is_guessed_patient, is_part_of_name
from genegui.data.spec import NO_COLUMN, StudySpec
from genegui.data.study import Study
from genegui.data.vocabulary import counted, find_name, listed, words
from genegui.errors import InputError

TYPED_LABELS = "class"
"""The name of the class column when every label was typed or pasted."""
_CONTROL_PROBES = ("AFFX-", "AFFX_", "AFFX.", "ERCC-0")
_MISSING_LOOKING = frozenset({"none", "null", "n/a", "nan", "na", "#n/a", "unknown", "?", "-", "missing"})


@dataclass(frozen=True, kw_only=True)
class Design:
    """The classes and groupings that a `StudySpec` comes to. Per-sample fields follow `Study.samples`."""

    class_column: str | None
    class_columns: tuple[str, ...]  # Likeliest first.
    labels: tuple[str, ...]  # After edits; "" for none.
    left_out: tuple[str, ...]  # "" or the reason.
    class_counts: dict[str, int]  # Every label, whether or not it is left out.
    classes: tuple[str, ...]  # Those that will be analysed, sorted.
    positive_class: str | None
    patient_column: str | None
    batch_column: str | None
    split_column: str | None
    split_columns: tuple[str, ...]
    patients: tuple[str, ...]  # A sample with no known patient has its own name.
    merges: tuple[tuple[str, str], ...]  # Suggested (old, new), as `StudySpec.class_names` takes them.
    notes: tuple[str, ...]
    problem: str | None  # Why no dataset can be built, and the mend.


def design_study(study: Study, spec: StudySpec) -> Design:
    """Resolve every choice. Never raises: what stands in the way is in `Design.problem`."""
    return _Designer(study, spec).design()


def build_dataset(study: Study, spec: StudySpec) -> Dataset:
    """The samples and genes to analyse. Raises `InputError` if the design has a problem."""
    design = design_study(study, spec)
    if design.problem or design.positive_class is None:
        raise InputError(design.problem)
    rows = [row for row, reason in enumerate(design.left_out) if not reason]
    numbers: dict[str, int] = {}
    batches, split = (study.columns.get(name or "") for name in (design.batch_column, design.split_column))
    return Dataset(
        study=study,
        sample_index=np.array(rows, dtype=np.int64),
        gene_index=np.delete(np.arange(len(study.genes), dtype=np.int64), _control_probes(study, spec)),
        scale=spec.scale or study.scale,
        take_logs=spec.take_logs,
        class_column=design.class_column or TYPED_LABELS,
        classes=design.classes,
        positive=design.classes.index(design.positive_class),
        y=np.array([design.classes.index(design.labels[row]) for row in rows], dtype=np.int64),
        patients=np.array([numbers.setdefault(design.patients[row], len(numbers)) for row in rows], np.int64),
        batches=tuple(batches[row] for row in rows) if batches else None,
        held_out=np.array([_is_test(split[row]) for row in rows]) if split else None,
        notes=study.notes + design.notes,
    )


def _control_probes(study: Study, spec: StudySpec) -> list[int]:
    if spec.keep_control_probes:
        return []
    return [k for k, gene in enumerate(study.genes) if gene.startswith(_CONTROL_PROBES)]


def _is_test(side: str) -> bool:
    return " ".join(words(side)) in vocabulary.TEST_LABELS


class _Designer:
    def __init__(self, study: Study, spec: StudySpec) -> None:
        self.study, self.spec = study, spec
        self.source = study.sources[0].name if study.sources else "The study"
        self.notes: list[str] = []
        self.problems: list[str] = []
        self.labels: tuple[str, ...] = ()
        self.left_out = [""] * len(study.samples)

    def design(self) -> Design:
        study, spec = self.study, self.spec
        split_column = self._named(spec.split_column, "split")
        roles = (split_column, self._named(spec.patient_column, "patient"))
        ranked, likeliest = rank_class_columns({k: v for k, v in study.columns.items() if k not in roles})
        class_column = likeliest if spec.class_column is None else self._named(spec.class_column, "class")
        if class_column and spec.class_column is None and class_column.lower() != "class":
            origin = "the names, as" if is_part_of_name(class_column) else "the column"
            self.notes.append(f"The classes were taken from {origin} “{class_column}”.")
        self._label(class_column)
        self._leave_out_unusable()
        patient_column = roles[1] if spec.patient_column is not None else self._guess_patients(class_column)
        patients = self._patients(patient_column)
        if split_column:
            self._apply_split(split_column, patients)
        self._set_aside_small_classes(patients)
        self._note_patients(patient_column, patients)
        class_counts = dict(sorted(Counter(filter(None, self.labels)).items()))
        kept = Counter(self.labels[row] for row in self._kept())
        merges = suggest_merges(class_counts)
        self._note_labels(kept, merges)
        self._check(class_column, class_counts, kept)
        positive = self._positive(kept, class_counts)
        batch_column = self._batch_column(class_column)
        return Design(
            class_column=class_column,
            class_columns=ranked,
            labels=self.labels,
            left_out=tuple(self.left_out),
            class_counts=class_counts,
            classes=tuple(sorted(kept)),
            positive_class=positive,
            patient_column=patient_column,
            batch_column=batch_column,
            split_column=split_column,
            split_columns=tuple(name for name, column in study.columns.items() if is_split(name, column)),
            patients=patients,
            merges=merges,
            notes=tuple(self.notes),
            problem=next(iter(self.problems), None),
        )

    def _named(self, wanted: str | None, role: str) -> str | None:
        if wanted is None or wanted == NO_COLUMN:
            return None
        name = find_name(wanted, self.study.columns)
        if name is None:
            names = list(self.study.columns)
            mend = f"Choose one of {listed(names, 40)}." if names else "Add a sample sheet that has it."
            self.problems.append(f"{self.source} has no column “{wanted}” to use as the {role}. {mend}")
        return name

    def _kept(self) -> list[int]:
        return [row for row, reason in enumerate(self.left_out) if not reason]

    def _leave_out(self, rows: Sequence[int], reason: str) -> None:
        rows = [row for row in rows if not self.left_out[row]]
        for row in rows:
            self.left_out[row] = reason
        if rows and any(self.labels):
            names = listed([self.study.samples[row] for row in rows])
            self.notes.append(f"Left out {counted(len(rows), 'sample')} ({reason}): {names}.")

    def _label(self, class_column: str | None) -> None:
        samples = self.study.samples
        written = self.study.columns[class_column] if class_column else ("",) * len(samples)
        edits, names = dict(self.spec.labels), dict(self.spec.class_names)
        labels = [edits.get(sample, label).strip() for sample, label in zip(samples, written, strict=True)]
        self.labels = tuple(names.get(label, label).strip() for label in labels)
        if changed := [sample for sample, old, new in zip(samples, written, labels, strict=True) if old != new]:
            self.notes.append(f"You set the class of {counted(len(changed), 'sample')}: {listed(changed)}.")
        self.notes += [
            f"You renamed the class “{old}” as “{new}”." for old, new in names.items() if old != new and old in labels
        ]

    def _leave_out_unusable(self) -> None:
        study, spec, rows = self.study, self.spec, range(len(self.labels))
        unwanted = set(spec.left_out_samples)
        self._leave_out([row for row in rows if study.samples[row] in unwanted], "your choice")
        for name in spec.left_out_classes:
            self._leave_out([row for row in rows if self.labels[row] == name], f"you left out “{name}”")
        self._leave_out([row for row in rows if not self.labels[row]], "no class")
        if study.genes:
            suspects = np.flatnonzero(~(np.abs(study.values[:, :50]) > 0).any(axis=1)).tolist()
            blank = [row for row in suspects if np.isnan(study.values[row]).all()]
            self._leave_out(blank, "no values")
            if (spec.scale or study.scale) == "counts" and len(study.genes) >= 50:
                self._leave_out([row for row in suspects if not (study.values[row] > 0).any()], "no reads")

    def _patients(self, column: str | None) -> tuple[str, ...]:
        if column is None:
            return self.study.samples
        stated = self.study.columns[column]
        taken = set(stated)
        return tuple(
            patient or (f"sample {sample}" if sample in taken else sample)
            for patient, sample in zip(stated, self.study.samples, strict=True)
        )

    def _patients_by_class(self, patients: Sequence[str]) -> Counter[str]:
        return Counter(label for label, _ in {(self.labels[row], patients[row]) for row in self._kept()})

    def _guess_patients(self, class_column: str | None) -> str | None:
        columns = self.study.columns
        stated = [name for name in columns if name in vocabulary.PATIENT_NAMES or name == BARCODE_PATIENTS]
        for name in [*stated, *filter(is_guessed_patient, columns)]:
            patients = self._patients(name)
            groups = name != class_column and len(set(patients)) < len(patients)
            if groups and (name in stated or not self._are_classes(patients)):
                return name
        return None

    def _are_classes(self, patients: Sequence[str]) -> bool:
        """Whether groups guessed from names are the classes over again, as day1_1 and day1_2 are."""
        sizes = Counter((self.labels[row], patients[row]) for row in self._kept())
        spread = self._patients_by_class(patients)
        whole = sum(spread[label] == 1 and size >= MIN_CLASS_SIZE for (label, _), size in sizes.items())
        within = sum(spread[label] > 1 and size > 1 for (label, _), size in sizes.items())
        return whole > 0 and (whole >= within or sum(count > 1 for count in spread.values()) < 2)

    def _apply_split(self, name: str, patients: Sequence[str]) -> None:
        sides = self.study.columns[name]
        known = vocabulary.TRAIN_LABELS | vocabulary.TEST_LABELS
        if odd := sorted({side for side in sides if side and " ".join(words(side)) not in known}):
            self.problems.append(
                f"{self.source}: the split column “{name}” holds {listed(odd)}. "
                "Write “train” or “test” for each sample."
            )
            return
        self._leave_out([row for row, side in enumerate(sides) if not side], "neither training nor test")
        tested = {patients[row] for row in self._kept() if _is_test(sides[row])}
        leaking = [row for row in self._kept() if not _is_test(sides[row]) and patients[row] in tested]
        self._leave_out(leaking, "in the training set, but its patient is in the test set")
        training = Counter(self.labels[row] for row in self._kept() if not _is_test(sides[row]))
        for label in sorted({self.labels[row] for row in self._kept()}):
            if training[label] < MIN_CLASS_SIZE:
                rows = [row for row in self._kept() if self.labels[row] == label]
                self._leave_out(rows, f"the class “{label}” has under three training samples")
        if not any(_is_test(sides[row]) for row in self._kept()) or not training:
            self.problems.append(
                f"{self.source}: the split column “{name}” needs both training and test samples, and three "
                "training samples in each class. Mend the column, or use cross-validation."
            )

    def _set_aside_small_classes(self, patients: Sequence[str]) -> None:
        sizes = Counter(self.labels[row] for row in self._kept())
        small = {label for label, size in sizes.items() if size < MIN_CLASS_SIZE}
        lone = {label for label, size in self._patients_by_class(patients).items() if size < 2} - small
        for labels, reason in ((small, "under three samples"), (lone, "only one patient")):
            for row in self._kept():
                if self.labels[row] in labels:
                    self.left_out[row] = f"its class has {reason}"
            if labels:
                self.notes.append(
                    f"Set aside {counted(len(labels), 'class')} with {reason}, too few to learn from and "
                    f"test: {listed(sorted(labels))}."
                )

    def _note_patients(self, column: str | None, patients: Sequence[str]) -> None:
        sizes = Counter(patients[row] for row in self._kept())
        if shared := sum(size > 1 for size in sizes.values()):
            self.notes.append(
                f"Going by “{column}”, the samples come from {counted(len(sizes), 'patient')}, {shared:,} "
                "with more than one. Each patient's samples stay together in validation."
            )

    def _note_labels(self, kept: Counter[str], merges: Sequence[tuple[str, str]]) -> None:
        self.notes += [
            f"“{old}” may be another spelling of “{new}”. If so, merge the two classes." for old, new in merges
        ]
        self.notes += [
            f"“{label}” is treated as a class. If it means that the class is not known, leave it out."
            for label in sorted(kept)
            if label.casefold() in _MISSING_LOOKING
        ]

    def _check(self, class_column: str | None, class_counts: dict[str, int], kept: Counter[str]) -> None:
        if not class_counts:
            names = list(self.study.columns)
            choose = f"Choose the class column from {listed(names, 20)}, or add" if names else "Add"
            self.problems.append(
                f"{self.source}: no classes were found. {choose} a sample sheet with a column of sample "
                "names and a column of classes."
            )
        elif "no values" in self.left_out and not kept:
            self.problems.append(
                f"{self.source} has no values for its samples. Check that it is the expression matrix."
            )
        elif len(kept) < 2:
            shown = [f"“{label}” ({size})" for label, size in list(class_counts.items())[:6]]
            lone = "its class has only one patient" in self.left_out
            self.problems.append(
                f"{self.source}: two classes are needed, each with at least three samples"
                f"{' from two or more patients' if lone else ''}. “{class_column or TYPED_LABELS}” has "
                f"{counted(len(class_counts), 'class')}: {', '.join(shown)}"
                f"{', …' if len(class_counts) > 6 else ''}, of which {len(kept) or 'none'} can be used. "
                "Choose another class column, merge classes, or add samples."
            )
        controls = _control_probes(self.study, self.spec)
        if controls:
            probes = listed([self.study.genes[k] for k in controls], 2)
            self.notes.append(f"Left out {counted(len(controls), 'control probe')}: {probes}.")
        if len(controls) == len(self.study.genes):
            self.problems.append(f"{self.source} has no genes to analyse. Add the expression matrix.")
        elif len(kept) > 1 and not self._varies(controls):
            self.problems.append(
                f"{self.source}: every gene has the same value in every sample, so nothing can tell the "
                "classes apart. Check that this is the expression matrix."
            )

    def _varies(self, controls: list[int]) -> bool:
        genes, rows = np.delete(np.arange(len(self.study.genes)), controls), np.array(self._kept())
        for start in range(0, len(genes), 256):
            block = self.study.values[np.ix_(rows, genes[start : start + 256])]
            if (np.fmax.reduce(block) > np.fmin.reduce(block)).any():
                return True
        return False

    def _positive(self, kept: Counter[str], class_counts: dict[str, int]) -> str | None:
        wanted = self.spec.positive_class
        if not kept:
            return None
        chosen = find_name(dict(self.spec.class_names).get(wanted, wanted), kept) if wanted else None
        positive = chosen or default_positive(kept)
        if wanted and not chosen:
            reason = "is left out" if wanted in class_counts else "is not one of the classes"
            self.notes.append(f"“{wanted}” {reason}, so the positive class is “{positive}”.")
        return positive

    def _batch_column(self, class_column: str | None) -> str | None:
        if self.spec.batch_column is not None:
            return self._named(self.spec.batch_column, "batch")
        for name, column in self.study.columns.items():
            if name in vocabulary.BATCH_NAMES and name != class_column and len(set(column)) > 1:
                return name
        return None
