"""How long each feature takes, on a small and a large generated study: for finding the worst gap."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.common import recipe, show, timed
from genegui.analysis import run
from genegui.analysis.apply import apply_model
from genegui.analysis.overview import oversampling_preview, overview
from genegui.analysis.timing import warm_up
from genegui.commands.choices import CATALOGUES
from genegui.data.spec import StudySpec
from genegui.export.project import Project, Run, load_project, save_project
from genegui.export.report import write_report
from tests.studies import simulate

STUDIES = {"60 × 5,000": ((20, 40), 5000), "300 × 30,000": ((40, 80, 180), 30_000)}


def features(study, folder):
    for kind, catalogue in CATALOGUES.items():
        for key, method in catalogue.items():
            yield f"{kind} `{key}`", partial(run.analyse, study, recipe(repeats=1, **{kind: method.choose()}))
    for preset in ("chisig", "compare"):
        yield f"preset `{preset}`", partial(run.analyse, study, recipe(preset, repeats=1))
    result = run.analyse(study, recipe(repeats=1))
    finished = Run(spec=StudySpec(), dataset=study, result=result)
    project = Project(study=study.study, spec=StudySpec(), recipe=result.recipe, runs=(finished,), current=0)
    yield "99 shuffles", partial(run.test_against_chance, study, result)
    for extra in run.available_extras(result):
        yield extra, partial(run.add_extra, study, result, extra)
    yield "overview", partial(overview, study)
    yield "oversampling preview", partial(oversampling_preview, study, recipe("chisig").pipeline, 0)
    yield "report, with every figure", partial(write_report, finished, folder / "report.pdf")
    yield "save", partial(save_project, project, folder / "study.genegui")
    yield "open", partial(load_project, folder / "study.genegui")
    yield "predict", partial(apply_model, study, result, replace(study.study, values=study.study.values[::-1] * 2))


if __name__ == "__main__":
    warm_up()
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size, (classes, genes) in STUDIES.items():
            for name, work in features(simulate(classes, genes=genes, effect=1, scale="raw"), Path(scratch)):
                rows.setdefault(name, {"Feature": name})[size] = f"{timed(work)[0]:.2f}"
    show(list(rows.values()), "Seconds; methods replace one step of Recommended, over 10 folds")
