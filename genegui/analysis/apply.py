"""Applying a trained model to new samples, each on its own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from genegui.analysis import external
from genegui.analysis.describe import needs_whole_array
from genegui.analysis.engine import Engine
from genegui.analysis.matching import Matching, match_genes
from genegui.analysis.result import Application, Estimate, Result
from genegui.analysis.screening import off_scale, seen_in_training, unlike_training
from genegui.analysis.values import array_values, normalises, panel_floor, panel_values, working_scale
from genegui.arrays import Floats, Ints, Mask
from genegui.data.dataset import Dataset
from genegui.data.loading import read_study
from genegui.data.spec import Layout, Scale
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

    def __init__(self, present: int, needed: int) -> None:
        super().__init__(
            f"This model needs the whole array, and the new samples have only {present:,} of its {needed:,} genes. "
            "Give the full file, or train a panel-only model, which gets its own estimate."
        )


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
    everyone = np.arange(len(study.samples))
    rows = everyone if samples is None else np.array([study.samples.index(name) for name in samples])
    matching, training = match_genes(dataset, study), result.model.samples
    found, genes = matching.found, result.model.genes
    new, trained = matching.values(everyone), dataset.values()[training]
    notes = _check_genes(dataset, result, found)
    sparse = _too_sparse(dataset, result, new[rows], trained)
    odd_scale = np.zeros(len(rows), dtype=bool)
    if scale is None:
        odd_scale = off_scale(trained[:_CALIBRATION_SAMPLES, found], dataset.scale, new[rows][:, found], study.scale)
    elif scale != dataset.scale:
        notes.append("The new samples are on another scale than the training samples, which may shift every call.")

    progress(0.3, "Predicting")
    new, trained, columns = _model_values(dataset, result, new, trained, found, scale)
    present = np.flatnonzero(found[genes] if result.pipeline.panel_only else found)
    seen = seen_in_training(trained[:, present], result.groups[training], new[:, present])
    inputs = new[np.ix_(rows, columns)]
    probabilities = _probabilities(dataset, result, inputs, notes, progress)
    warnings = {
        "Seems to be on another scale than the training samples.": odd_scale,
        "Has too few measured values for its call to mean much.": sparse,
        "Unlike any training sample, so treat its call with care.": unlike_training(trained[:, columns], inputs),
        "Was used in training, or is nearly identical to a sample that was, so its call is no test.": seen[rows],
    }

    y = external.given_classes(dataset, study, rows, class_column, notes)
    metrics: dict[str, Estimate] = {}
    if np.any(y >= 0):
        groups = external.independent_units(study, new[:, present])
        familiar = np.isin(groups, groups[seen | external.trained_patients(dataset, training, study, rows, notes)])
        for why, unfit in {
            "they or their patient were in training": familiar[rows],
            "most values are missing": sparse,
        }.items():
            if count := int(np.sum(unfit & (y >= 0))):
                notes.append(f"Not scored, as {why}: {counted(count, 'sample')}.")
                y = np.where(unfit, -1, y)
        metrics = external.score(y, groups[rows], probabilities, result.recipe.seed, notes)
    return Application(
        samples=tuple(study.samples[row] for row in rows),
        probabilities=probabilities,
        flags=_flags(warnings, np.isnan(inputs)),
        matches=tuple(matching.match(gene.index) for gene in result.panel if found[gene.index]),
        y=y,
        metrics=metrics,
        notes=(*study.notes, *notes, *_matching_notes(matching, genes)),
    )


def _check_genes(dataset: Dataset, result: Result, found: Mask) -> list[str]:
    genes = result.model.genes
    absent = [dataset.symbol(gene) for gene in genes[~found[genes]].tolist()]
    if not absent:
        return []
    if result.pipeline.selector.key not in WHOLE_ARRAY_SELECTORS:
        raise InputError(
            f"The new samples lack {len(absent)} of the {counted(len(genes), 'panel gene')}: {listed(absent)}. "
            "Add them, or an annotation file that gives the gene symbols."
        )
    if found[genes].mean() < _SHARE_FOR_WHOLE_ARRAY_MODELS:
        raise WholeArrayNeeded(int(found.sum()), len(found))
    return [f"The new samples lack {counted(len(absent), 'gene')} of the model; the training mean stood in."]


def _too_sparse(dataset: Dataset, result: Result, new: Floats, trained: Floats) -> Mask:
    """Which samples lack most of the panel, or of an array that the model needs. Refuses if all do."""
    measured = np.sum(~np.isnan(new), axis=1)
    no_array = measured < _SHARE_FOR_SAMPLE_SCALING * np.median(np.sum(~np.isnan(trained), axis=1))
    no_array &= needs_whole_array(dataset, result.pipeline)
    if no_array.all():
        raise WholeArrayNeeded(int(measured.max()), new.shape[1])
    no_panel = np.isnan(new[:, result.model.genes]).mean(axis=1) > 0.5
    if no_panel.all():
        raise InputError("The new samples have no value for most of the panel's genes. Fill in the empty cells.")
    return no_array | no_panel


def _matching_notes(matching: Matching, genes: Ints) -> list[str]:
    by_symbol = sum(matching.match(gene).by == "symbol" for gene in genes.tolist() if matching.columns[gene])
    note = (
        f"{counted(by_symbol, 'gene')} of the model matched by symbol rather than ID; several probes for one symbol "
        "were averaged. Another platform can shift every call, so check the model on samples of known class."
    )
    return [note] * bool(by_symbol)


def _model_values(
    dataset: Dataset, result: Result, new: Floats, trained: Floats, found: Mask, stated: Scale | None
) -> tuple[Floats, Floats, Ints]:
    """The new and the training samples on the model's scale, and the columns that it uses. Overwrites both."""
    genes, own = result.model.genes, working_scale(dataset)
    scale = own if stated in (None, dataset.scale) else stated or own
    if result.pipeline.panel_only:
        floor = panel_floor(dataset, result.model.samples)
        new, trained = panel_values(new[:, genes], scale, floor), panel_values(trained[:, genes], own, floor)
        return new, trained, np.arange(len(genes))
    normalise, as_read = normalises(dataset, result.pipeline), trained[:_CALIBRATION_SAMPLES].copy()
    usual = _SHARE_FOR_WHOLE_ARRAY_MODELS * np.sum(~np.isnan(trained), axis=1).min()
    trained = array_values(trained, own, normalise)
    new[:, found] = array_values(np.ascontiguousarray(new[:, found]), scale, normalise)
    for sample in new if needs_whole_array(dataset, result.pipeline) else ():
        measured = ~np.isnan(sample)
        if measured.any() and (measured.sum() < usual or not found.all()):
            # Fewer genes give a sample another mean and library size; training samples show by how much.
            partial = array_values(np.ascontiguousarray(as_read[:, measured]), own, normalise)
            whole = trained[:_CALIBRATION_SAMPLES, measured]
            slope = np.nanstd(whole) / (np.nanstd(partial) or 1)
            sample[:] = (sample - np.nanmean(partial)) * slope + np.nanmean(whole)
    return new, trained, genes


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


def _flags(warnings: dict[str, Mask], missing: Mask) -> tuple[str, ...]:
    flags = []
    for sample, gaps in enumerate(missing.sum(axis=1).tolist()):
        reasons = [warning for warning, applies in warnings.items() if applies[sample]]
        if gaps:
            reasons.append(f"No value for {gaps} of the model's {missing.shape[1]} genes; the training mean stood in.")
        flags.append(" ".join(reasons))
    return tuple(flags)
