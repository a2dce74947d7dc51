"""Applying a run to new samples, from files or from those left out of the study."""

from dataclasses import dataclass, replace
from pathlib import Path

from genegui.analysis.apply import WholeArrayNeeded, apply_model, read_new_samples
from genegui.analysis.result import Application
from genegui.data.design import design_study
from genegui.data.spec import Scale
from genegui.errors import InputError
from genegui.export.project import Run
from genegui.progress import Progress, part


@dataclass(frozen=True)
class Request:
    """With no `paths`, the samples that the user left out of the study, or that have no class."""

    paths: tuple[Path, ...] = ()
    class_column: str | None = None
    scale: Scale | None = None


@dataclass(frozen=True)
class Outcome:
    request: Request
    application: Application | None = None
    problem: str = ""
    needs_whole_array: bool = False
    columns: tuple[str, ...] | None = None  # Of the files; None if they could not be read.


def left_out_samples(run: Run, labels: tuple[str, ...]) -> list[str]:
    chosen, samples = set(run.spec.left_out_samples), run.dataset.study.samples
    return [sample for sample, label in zip(samples, labels, strict=True) if sample in chosen or not label]


def predict(run: Run, request: Request, progress: Progress) -> Outcome:
    dataset, outcome, samples = run.dataset, Outcome(request), None
    try:
        if request.paths:
            reading = part(progress, 0, 0.7)
            study = read_new_samples(dataset, request.paths, progress=reading, class_column=request.class_column)
            outcome = replace(outcome, columns=tuple(study.columns))
        else:
            # With the user's own classes and patients, so that a patient seen in training is not scored.
            design = design_study(dataset.study, run.spec)
            columns = {"patient": design.patients, dataset.class_column: design.labels}
            study = replace(dataset.study, columns=columns, scale=dataset.scale, notes=())
            samples = left_out_samples(run, design.labels)
        application = apply_model(
            dataset,
            run.result,
            study,
            class_column=request.class_column,
            scale=request.scale,
            samples=samples,
            progress=part(progress, 0.7, 1),
        )
    except InputError as error:
        return replace(outcome, problem=str(error), needs_whole_array=isinstance(error, WholeArrayNeeded))
    return replace(outcome, application=application)
