"""Scoring a model on new samples whose classes are known."""

from collections import Counter

import numpy as np

from genegui.analysis.result import Estimate, Predictions
from genegui.analysis.scoring import Scorer
from genegui.analysis.similarity import geometry, joined, near_duplicates
from genegui.arrays import Floats, Ints, Mask
from genegui.data.dataset import Dataset
from genegui.data.derived import BARCODE_PATIENTS
from genegui.data.design import design_study
from genegui.data.spec import StudySpec
from genegui.data.study import Study
from genegui.data.vocabulary import PATIENT_NAMES, counted, listed
from genegui.errors import InputError

_COPIES = 0.5  # A clique's tightness.


def given_classes(dataset: Dataset, study: Study, rows: Ints, class_column: str | None, notes: list[str]) -> Ints:
    """Each sample's class by the model's names, or by those that the user renamed or merged into them."""
    as_read = dataset.study.columns.get(dataset.class_column)
    pairs = Counter(
        zip((as_read[row] for row in dataset.sample_index), dataset.y.tolist(), strict=True) if as_read else ()
    )
    number = {label.casefold(): k for (label, k), _ in reversed(pairs.most_common()) if label}
    number |= {name.casefold(): k for k, name in enumerate(dataset.classes)}
    number |= {name: k for k, name in enumerate(dataset.classes)}

    def numbered(column: str) -> Ints:
        labels = (study.columns[column][row] for row in rows)
        return np.array([number.get(label, number.get(label.casefold(), -1)) for label in labels])

    named = {column.casefold(): column for column in study.columns} | {column: column for column in study.columns}
    wanted = class_column or dataset.class_column
    column = named.get(wanted) or named.get(wanted.casefold())
    if column is None and class_column:
        raise InputError(f"The new samples have no column “{class_column}”. They have: {listed(list(study.columns))}.")
    if column is None:
        # Codes such as 0 and 1 could be anything, so only words may point to an unnamed class column.
        if any(len(name) < 2 or name.isdigit() for name in dataset.classes):
            return np.full(len(rows), -1)
        column = max(study.columns, key=lambda each: np.sum(numbered(each) >= 0), default=None)
        if column is None or not np.any(numbered(column) >= 0):
            return np.full(len(rows), -1)
        notes.append(f"The known classes were taken from the column “{column}”.")
    y = numbered(column)
    if unknown := sorted({study.columns[column][row] for row in rows[y < 0]} - {""}):
        notes.append(f"The model knows no class {listed(unknown)}; those samples are predicted but not scored.")
    return y


def independent_units(study: Study, values: Floats) -> Ints:
    """The new study's patients, joined with any copies, so that these do not narrow the intervals."""
    groups = np.unique(np.array(design_study(study, StudySpec()).patients), return_inverse=True)[1]
    for clique in near_duplicates(geometry(values)):
        if clique.tightness < _COPIES and 2 * len(clique.members) < len(groups):
            groups = joined(groups, clique.members)
    return groups


def trained_patients(dataset: Dataset, training: Ints, study: Study, rows: Ints, notes: list[str]) -> Mask:
    """The new study's samples that are known to come from a training patient. A mere shared ID gets a note."""
    certain = np.zeros(len(study.samples), dtype=bool)
    for name in sorted(study.columns.keys() & dataset.study.columns.keys()):
        if name == BARCODE_PATIENTS or name in PATIENT_NAMES:
            known = {dataset.study.columns[name][row] for row in dataset.sample_index[training]} - {""}
            shared = np.array([patient in known for patient in study.columns[name]])
            if name == BARCODE_PATIENTS:
                certain |= shared
            elif shared[rows].any():
                notes.append(
                    f"“{name}” repeats a training patient's ID in {counted(int(shared[rows].sum()), 'sample')}. If "
                    "they are the same people, this is not an independent test."
                )
    return certain


def score(y: Ints, groups: Ints, probabilities: Floats, seed: int, notes: list[str]) -> dict[str, Estimate]:
    """Over the samples whose class is not -1."""
    scored = np.flatnonzero(y >= 0)
    if len(np.unique(y[scored])) < 2:
        notes.append("An external validation needs new samples of at least two known classes.")
        return {}
    zeros = np.zeros_like(scored)
    predictions = Predictions(sample=scored, repeat=zeros, fold=zeros, probabilities=probabilities[scored])
    return Scorer(y, groups, scored, seed, cross_validated=False).metrics(predictions)
