"""The four starting points of the Method pane, and the words for its other choices."""

from dataclasses import dataclass

from genegui.analysis.recipe import Extra, GeneScaling, Grid, Pipeline, Recipe, Scheme
from genegui.methods.declaration import Choice


@dataclass(frozen=True)
class Preset:
    label: str
    help: str
    recipe: Recipe


def _choices(*keys: str) -> tuple[Choice, ...]:
    return tuple(Choice(key) for key in keys)


_RECOMMENDED = Pipeline(
    selector=Choice("ridge-elimination"),
    oversampler=Choice("none"),
    classifier=Choice("logistic"),
    normalise_samples=True,
    gene_scaling="damped",
)
_CHISIG = Pipeline(
    selector=Choice("chisig"),
    oversampler=Choice("smote"),
    classifier=Choice("svm"),
    genes=None,
    oversample_first=True,
    gene_scaling="min-max",
)
_MI_PSO = Pipeline(selector=Choice("mi-pso"), oversampler=Choice("none"), classifier=Choice("svm"))
_GRID = Grid(
    selectors=_choices("ridge-elimination", "chisig"),
    oversamplers=_choices("none", "smote", "borderline-1"),
    classifiers=_choices("logistic", "svm", "knn-ensemble"),
)

PRESETS = {
    preset.recipe.method: preset
    for preset in (
        Preset(
            "Recommended",
            "A small panel and a formula, in seconds. Start here.",
            Recipe(method="recommended", pipeline=_RECOMMENDED).checked(),
        ),
        Preset(
            "ChiSIG + SMOTE",
            "Al-Azani et al. 2024: fill out small groups, then keep genes that pass two filters.",
            Recipe(method="chisig", pipeline=_CHISIG).checked(),
        ),
        Preset(
            "MI-PSO + SVM",
            "Yaqoob et al. 2024: a particle swarm searches a shortlist for a few genes.",
            Recipe(method="mi-pso", pipeline=_MI_PSO).checked(),
        ),
        Preset(
            "Compare",
            "Try many recipes on the same folds; the estimate allows for picking a winner.",
            Recipe(method="compare", pipeline=_RECOMMENDED, grid=_GRID, permutations=0).checked(),
        ),
    )
}

SCHEMES: dict[Scheme, tuple[str, str]] = {
    "k-fold": (
        "Repeated cross-validation",
        "Each part of the samples is held out in turn, several times over.",
    ),
    "leave-one-out": ("Leave one out", "Each sample, or each patient, is held out in turn."),
    "hold-out": ("Random hold-out", "One random share of the samples is held out, once."),
    "study-split": ("The study's own split", "Trains and tests on the samples that the split column names."),
    "leave-one-batch-out": ("Leave one batch out", "Each batch is predicted from the other batches."),
}

GENE_SCALINGS: dict[GeneScaling, tuple[str, str]] = {
    "damped": ("Damped", "Genes are put on a common scale, without blowing up those that barely vary."),
    "standard": ("Standard", "Each gene gets mean 0 and standard deviation 1."),
    "min-max": ("Min-max", "Each gene runs from 0 to 1."),
}

EXTRAS: dict[Extra, tuple[str, str]] = {
    "panel-size": ("Accuracy by panel size", "Reruns the recipe with smaller and larger panels."),
    "learning-curve": ("Would more samples help?", "Reruns the recipe on fewer training samples."),
    "swarm-runs": ("Repeated swarm runs", "Reruns MI-PSO ten times, beside MI alone and the SVM alone."),
}

METRICS = {
    "balanced_accuracy": (
        "Balanced accuracy",
        "The share called correctly, averaged so that each group counts equally.",
    ),
    "accuracy": (
        "Accuracy",
        "The share of all samples called correctly; it flatters when groups are uneven.",
    ),
    "precision": ("Precision", "How often a call is right, averaged over groups by their size."),
    "recall": ("Recall", "How much of a group is found, averaged over groups by their size."),
    "f1": ("F1", "A blend of precision and recall, averaged over groups by their size."),
    "auc": ("AUC", "How often a member of a group outscores a non-member; 0.5 is guessing."),
}
