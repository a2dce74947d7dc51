"""The commands that need no window. Each takes parsed options and raises `InputError` on bad input."""

import json
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Recipe
from genegui.analysis.result import Application
from genegui.commands import choices
from genegui.data.design import build_dataset, design_study
from genegui.data.example import example_files
from genegui.data.loading import MatrixNeeded, read_study
from genegui.data.spec import Layout, StudySpec
from genegui.data.study import Study
from genegui.data.vocabulary import counted
from genegui.data.wording import describe
from genegui.errors import InputError
from genegui.export import tables
from genegui.export.project import Project, Run, load_project, save_project
from genegui.export.recipe_file import load_recipe, save_recipe
from genegui.progress import Progress, silent


def inspect(options: Namespace) -> None:
    """Say what the files hold and how they were understood."""
    spec = choices.study_spec(_saved(options)[0], options)
    try:
        study, lacking = _read(options, spec), []
    except MatrixNeeded as error:
        study, lacking = error.study, [str(error)]
    design = design_study(study, spec)
    if spec.class_column and design.class_column is None:
        raise InputError(design.problem)
    notes = [*study.notes, *design.notes, *(lacking or filter(None, [design.problem]))]
    report = {
        "samples": len(study.samples),
        "genes": len(study.genes),
        "missing": int(np.isnan(study.values).sum()),
        "scale": spec.scale or study.scale,
        "class_column": design.class_column,
        "classes": design.class_counts,
        "notes": notes,
        "class_columns": design.class_columns,
        "patient_column": design.patient_column,
        "patients": len(set(design.patients)),
        "batch_column": design.batch_column,
    }
    if options.matrix:
        _refuse_to_overwrite(options.files, [options.matrix])
        table = pd.DataFrame(study.values, columns=list(study.genes))
        table.insert(0, "sample", study.samples, allow_duplicates=True)
        tables.write_table(table, options.matrix)
    if options.json:
        print(json.dumps(report, indent=2))
        return
    print(describe(study, spec))
    print(f"Class column: {design.class_column or 'none found'}")
    for name, count in design.class_counts.items():
        print(f"  {name}: {count}")
    _print_notes(*notes)


def run(options: Namespace) -> None:
    """Find a gene panel, validate it, and write the results."""
    saved_spec, saved_recipe = _saved(options)
    spec, recipe = choices.study_spec(saved_spec, options), choices.recipe(saved_recipe, options)
    study = _read(options, spec)
    dataset = build_dataset(study, spec)
    out = _folder(options, "panel.csv", "analysis.genegui")

    from genegui.analysis.run import run_recipe  # Slow to import, so bad input is refused first.

    finished = Run(spec=spec, dataset=dataset, result=run_recipe(dataset, recipe, _progress(), jobs=options.jobs))
    result = finished.result
    save_project(Project(study=study, spec=spec, recipe=recipe, runs=(finished,), current=0), out / "analysis.genegui")
    save_recipe(out / "recipe.json", spec, result.recipe)
    tables.write_summary(dataset, result, out / "summary.json")
    tables.export_gene_list(dataset, result, out / "panel.csv")
    tables.write_predictions(dataset, result, out / "predictions.csv")
    _report(options, finished, len(recipe.candidates))
    print(result.verdict.headline, result.verdict.explanation, result.verdict.advice, sep="\n")
    print("Genes:", ", ".join(dataset.symbol(gene.index) for gene in result.panel))
    _print_notes(*(caution.text for caution in result.cautions), *result.notes)
    print(f"Results are in {out}")


def predict(options: Namespace) -> None:
    """Apply a saved model to new samples."""
    from genegui.analysis.apply import WholeArrayNeeded, apply_model, read_new_samples

    project = load_project(options.project)
    if (options.out / "analysis.genegui").exists():
        raise InputError(
            f"“{options.out}” holds a run's results, which would be overwritten. Give --out another folder."
        )
    if not project.runs:
        raise InputError(f"“{options.project.name}” holds no result. Open it, train, and save it again.")
    saved = project.runs[-1 if project.current is None else project.current]
    dataset, result, column = saved.dataset, saved.result, options.class_column
    study = read_new_samples(dataset, options.files, choices.overridden(Layout(), options), class_column=column)
    try:
        application = apply_model(dataset, result, study, class_column=column, scale=options.scale)
    except WholeArrayNeeded as error:
        raise InputError(f"{error} For that, add --panel-only to genegui run.") from None
    out = _folder(options)
    tables.write_application(dataset, result, application, out / "predictions.csv")
    print(f"Predicted {counted(len(application.samples), 'sample')}; {sum(map(bool, application.flags))} flagged.")
    if np.any(application.y >= 0):
        tables.write_application_summary(dataset, result, application, out / "summary.json")
        _report(options, saved, project.recipes_tried, application)
    else:
        _point_out_stale(out / "summary.json", out / "report.pdf")
    if score := application.metrics.get("balanced_accuracy"):
        print(f"Balanced accuracy {score.value:.1%} (95% interval {score.low:.1%} to {score.high:.1%}).")
    _print_notes(*application.notes)
    print(f"Results are in {out}")


def _saved(options: Namespace) -> tuple[StudySpec, Recipe]:
    return load_recipe(options.recipe) if options.recipe else (StudySpec(), PRESETS["recommended"].recipe)


def _read(options: Namespace, spec: StudySpec) -> Study:
    named = [spec.class_column, spec.patient_column, spec.batch_column, spec.split_column]
    return read_study(options.files or example_files(), spec.layout, named_columns=[name for name in named if name])


def _folder(options: Namespace, *outputs: str) -> Path:
    out: Path = options.out
    _refuse_to_overwrite(options.files, [out / name for name in ("predictions.csv", *outputs)])
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder “{out}”: {error.strerror}. Give --out another folder.") from None
    return out


def _refuse_to_overwrite(inputs: list[Path], outputs: list[Path]) -> None:
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in inputs):
            raise InputError(f"“{output}” is one of the input files, and would be overwritten. Choose another place.")


def _report(options: Namespace, finished: Run, recipes_tried: int, application: Application | None = None) -> None:
    path = options.out / "report.pdf"
    if not options.no_report:
        from genegui.export.report import write_report

        write_report(finished, path, recipes_tried=recipes_tried, page=options.page, application=application)
    else:
        _point_out_stale(path)


def _point_out_stale(*paths: Path) -> None:
    _print_notes(*(f"“{path}” is from an earlier run, and was left as it was." for path in paths if path.exists()))


def _print_notes(*notes: str) -> None:
    for note in notes:
        print(f"Note: {note}")


def _progress() -> Progress:
    def show(fraction: float, stage: str) -> None:
        print(f"{fraction:4.0%} {stage:<60}", end="\r", file=sys.stderr)

    return show if sys.stderr and sys.stderr.isatty() else silent
