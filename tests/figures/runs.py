"""Small real analyses for the tests of figures and exports. Each is made once."""

from dataclasses import replace
from functools import cache

from genegui.analysis.apply import apply_model
from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Grid, Validation
from genegui.analysis.run import run_recipe, swap_gene
from genegui.data.spec import StudySpec
from genegui.data.study import Source
from genegui.export.project import Project, Run
from genegui.methods.declaration import Choice
from tests.studies import simulate

LONG = "acute lymphoblastic leukaemia with BCR-ABL1 translocation, relapsed after therapy"
AWKWARD = ("<b>x</b>", "=1+1")
TWELVE = tuple(
    sorted((*AWKWARD, "-/-", "@home", "a & b", "WT", "x_" * 25, f"{LONG} A", f"{LONG} B", "Ωμέγα", "肝癌", "n"))
)
SYMBOLS = ("SEPT2", "MARCH1", "=1+1", "<b>x</b>", "TGFβ", "SEPT2", "A /// B", "<r>x</r>", "-gene", "@gene")
SOURCE = Source(name="my study.csv", role="matrix", format="CSV", sha256="0123456789abcdef" * 4)


def study(sizes=(12, 8), classes=AWKWARD, **options):
    dataset = simulate(sizes, classes=classes, **{"effect": 3.0, **options})
    symbols = (*SYMBOLS, *dataset.study.symbols[len(SYMBOLS) :])[: len(dataset.genes)]
    return replace(dataset, study=replace(dataset.study, symbols=symbols, sources=(SOURCE,)))


def recipe(method="recommended", *, validation=None, permutations=0, extras=(), grid=None, **pipeline):
    preset = PRESETS[method].recipe
    return replace(
        preset,
        pipeline=replace(preset.pipeline, **pipeline),
        validation=validation or Validation(folds=3, repeats=2),
        permutations=permutations,
        extras=extras,
        grid=grid,
    )


def analysed(dataset, chosen):
    return Run(StudySpec(class_column="class"), dataset, run_recipe(dataset, chosen, jobs=1))


def project_of(*runs):
    return Project(runs[0].dataset.study, runs[0].spec, runs[0].result.recipe, runs, 0)


@cache
def plain():
    extras = ("panel-size", "learning-curve")
    return analysed(study(missing=0.01), recipe(genes=10, permutations=19, extras=extras))


@cache
def twelve():
    return analysed(study((5,) * 12, TWELVE, genes=300), recipe(genes=200))


@cache
def compared():
    grid = Grid(
        selectors=(Choice("ridge-elimination"),),
        oversamplers=(Choice("none"), Choice("smote")),
        classifiers=(Choice("logistic"), Choice("knn-ensemble")),
    )
    return analysed(study((9, 7, 6), None, effect=1.5), recipe("compare", grid=grid, genes=6))


@cache
def swarm():
    selector = Choice("mi-pso", {"particles": 4, "iterations": 5, "top": 10})
    validation = Validation(folds=2, repeats=1)
    return analysed(
        study(), recipe("mi-pso", selector=selector, genes=3, validation=validation, extras=("swarm-runs",))
    )


@cache
def components():
    return analysed(study(), recipe(selector=Choice("pca")))


@cache
def edited():
    run = plain()
    new = next(gene for gene in range(50, 200) if gene not in run.result.model.genes)
    return replace(run, result=swap_gene(run.dataset, run.result, run.result.panel[-1].index, new))


@cache
def application():
    return apply_model(plain().dataset, plain().result, new_samples())


def new_samples(sizes=(5, 4), classes=AWKWARD):
    return study(sizes, classes, seed=1).study


EVERY_KIND = (plain, twelve, compared, swarm, components, edited)
