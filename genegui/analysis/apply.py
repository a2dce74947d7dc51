"""Applying a trained model to new samples, each on its own."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from genegui.analysis.describe import needs_whole_array
from genegui.analysis.engine import Engine
from genegui.analysis.matching import Matching, match_genes
from genegui.analysis.result import Application, Estimate, Predictions, Result
from genegui.analysis.scoring import Scorer
from genegui.analysis.screening import check_scale, seen_in_training, unlike_training
from genegui.analysis.values import array_values, normalises, panel_floor, panel_values, working_scale
from genegui.arrays import Floats, Ints, Mask
from genegui.data.dataset import Dataset
from genegui.data.design import design_study
from genegui.data.loading import read_study
from genegui.data.spec import Layout, Scale, StudySpec
from genegui.data.study import Study
from genegui.data.vocabulary import counted, listed
from genegui.errors import InputError
from genegui.methods.selectors import WHOLE_ARRAY_SELECTORS
from genegui.progress import Progress, silent

_SHARE_FOR_SAMPLE_SCALING = 0.5
_SHARE_FOR_WHOLE_ARRAY_MODELS = 0.95
_CALIBRATION_SAMPLES = 20


class WholeArrayNeeded(InputError):
    """The file has too few of the array's genes for this model; a panel-only model would do."""


def read_new_samples(
    dataset: Dataset,
    paths: Sequence[Path],
    layout: Layout = Layout(),
    progress: Progress = silent,
    *,
    class_column: str | None = None,
) -> Study:
    known = {*dataset.study.genes, *dataset.study.symbols} - {""}
    named = [class_column or dataset.class_column]
    return read_study(paths, layout, progress, named_columns=named, known_genes=known)


def apply_model(
    dataset: Dataset,
    result: Result,
    study: Study,
    *,
    class_column: str | None = None,
    scale: Scale | None = None,
    samples: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Application:
    """Predict the study's samples, or the named ones. `scale` overrides the check that theirs is the model's."""
    progress(0, "Matching genes")
    rows = np.arange(len(study.samples)) if samples is None else np.array([study.samples.index(s) for s in samples])
    matching = match_genes(dataset, study)
    notes = _check_genes(dataset, result, matching)
    found, genes = matching.found, result.model.genes
    as_read, trained = matching.values(np.arange(len(study.samples))), dataset.values()[result.model.samples]
    seen = seen_in_training(trained[:, found], as_read[:, found])
    as_read = as_read[rows]
    if scale is None:
        check_scale(trained[:_CALIBRATION_SAMPLES, found], dataset.scale, as_read[:, found], study.scale)
    elif scale != dataset.scale:
        notes.append("The new samples are on another scale than the training samples, which may shift every call.")

    progress(0.3, "Predicting")
    new, trained = _model_values(dataset, result, as_read, trained, found, scale)
    probabilities = _probabilities(dataset, result, new, notes, progress)
    flags = _flags(np.isnan(new), unlike_training(trained, new), seen[rows])
    y, metrics = _external_validation(dataset, result, study, rows, class_column, probabilities, seen, notes)
    return Application(
        samples=tuple(study.samples[row] for row in rows),
        probabilities=probabilities,
        flags=flags,
        matches=tuple(matching.match(gene.index) for gene in result.panel if found[gene.index]),
        y=y,
        metrics=metrics,
        notes=(*study.notes, *notes, *_matching_notes(matching, genes)),
    )


def _check_genes(dataset: Dataset, result: Result, matching: Matching) -> list[str]:
    found, genes = matching.found, result.model.genes
    absent = [dataset.symbol(gene) for gene in genes[~found[genes]].tolist()]
    uses_all = result.pipeline.selector.key in WHOLE_ARRAY_SELECTORS
    if absent and not uses_all:
        raise InputError(
            f"The new samples lack {len(absent)} of the {counted(len(genes), 'panel gene')}: {listed(absent)}. "
            "Add them, or an annotation file that gives the gene symbols."
        )
    share = found[genes].mean() if uses_all else found.mean()
    least = _SHARE_FOR_WHOLE_ARRAY_MODELS if uses_all else _SHARE_FOR_SAMPLE_SCALING
    if needs_whole_array(dataset, result.pipeline) and share < least:
        raise WholeArrayNeeded(
            f"This model needs the whole array, and the new samples have only {found.sum():,} of its "
            f"{len(found):,} genes. Give the full file, or train a panel-only model, which gets its own estimate."
        )
    return [f"{counted(len(absent), 'gene')} of the model were absent, and count as their training mean."] * bool(
        absent
    )


def _matching_notes(matching: Matching, genes: Ints) -> list[str]:
    by_symbol = sum(matching.match(gene).by == "symbol" for gene in genes.tolist() if matching.columns[gene])
    note = (
        f"{counted(by_symbol, 'gene')} of the model matched by symbol rather than ID; several probes for one symbol "
        "were averaged. Another platform can shift every call, so check the model on samples of known class."
    )
    return [note] * bool(by_symbol)


def _model_values(
    dataset: Dataset, result: Result, new: Floats, trained: Floats, found: Mask, stated: Scale | None
) -> tuple[Floats, Floats]:
    """What the model sees of the new and the training samples. Overwrites both."""
    genes, own = result.model.genes, working_scale(dataset)
    scale = own if stated in (None, dataset.scale) else stated or own
    if result.pipeline.panel_only:
        floor = panel_floor(dataset, result.model.samples)
        return panel_values(new[:, genes], scale, floor), panel_values(trained[:, genes], own, floor)
    normalise = normalises(dataset, result.pipeline)
    shared = trained[:_CALIBRATION_SAMPLES, found]
    trained = array_values(trained, own, normalise)
    new[:, found] = array_values(np.ascontiguousarray(new[:, found]), scale, normalise)
    if not found.all() and needs_whole_array(dataset, result.pipeline):
        # Fewer genes give a sample another mean and library size; training samples show by how much.
        partial, whole = array_values(shared, own, normalise), trained[:_CALIBRATION_SAMPLES, found]
        slope = np.nanstd(whole) / (np.nanstd(partial) or 1)
        new = (new - np.nanmean(partial)) * slope + np.nanmean(whole)
    return new[:, genes], trained[:, genes]


def _probabilities(dataset: Dataset, result: Result, new: Floats, notes: list[str], progress: Progress) -> Floats:
    model = result.model
    if model.formula:
        return model.formula.probabilities(new)
    with Engine(dataset, result.recipe, result.groups) as engine:
        refitted, _, probabilities = engine.final_model(result.pipeline, model.samples, progress, model.genes, new)
    if not np.allclose(refitted.fitted, model.fitted, atol=1e-6):
        notes.append(
            "Refitted with this version's libraries, the model no longer gives exactly its stored predictions, so "
            "these calls may differ a little from those that it would have made."
        )
    return probabilities


def _flags(missing: Mask, unlike: Mask, seen: Mask) -> tuple[str, ...]:
    flags = []
    for gaps, far, repeated in zip(missing.sum(axis=1).tolist(), unlike, seen, strict=True):
        reasons = {
            "Unlike any training sample, so treat its call with care.": far,
            "Was used in training, so its call is no test.": repeated,
            f"No value for {gaps} of the model's {missing.shape[1]} genes; the training mean stood in.": gaps,
        }
        flags.append(" ".join(reason for reason, applies in reasons.items() if applies))
    return tuple(flags)


def _given_classes(dataset: Dataset, study: Study, rows: Ints, class_column: str | None, notes: list[str]) -> Ints:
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


def _external_validation(
    dataset: Dataset,
    result: Result,
    study: Study,
    rows: Ints,
    class_column: str | None,
    probabilities: Floats,
    seen: Mask,
    notes: list[str],
) -> tuple[Ints, dict[str, Estimate]]:
    y = _given_classes(dataset, study, rows, class_column, notes)
    if not np.any(y >= 0):
        return y, {}
    patients = np.unique(np.array(design_study(study, StudySpec()).patients), return_inverse=True)[1]
    familiar = np.isin(patients, patients[seen])[rows] & (y >= 0)
    if familiar.any():
        notes.append(
            f"Not scored, as they or their patient were in training: {counted(int(familiar.sum()), 'sample')}."
        )
        y = np.where(familiar, -1, y)
    scored = np.flatnonzero(y >= 0)
    if len(np.unique(y[scored])) < 2:
        notes.append("An external validation needs new samples of at least two known classes.")
        return y, {}
    zeros = np.zeros_like(scored)
    predictions = Predictions(sample=scored, repeat=zeros, fold=zeros, probabilities=probabilities[scored])
    return y, Scorer(y, patients[rows], scored, result.recipe.seed, cross_validated=False).metrics(predictions)
