"""Opening a recipe file onto the loaded study."""

from dataclasses import dataclass, replace
from pathlib import Path

from genegui.analysis.recipe import Recipe
from genegui.data.spec import StudySpec
from genegui.data.vocabulary import counted
from genegui.ui.study_state import Resolved, resolve, supports

RECIPE_SUFFIX = ".json"


@dataclass(frozen=True)
class OpenedRecipe:
    spec: StudySpec
    recipe: Recipe
    remarks: tuple[str, ...]  # Whatever it changes besides the method, or cannot give.


def open_recipe(path: Path, present: Resolved) -> OpenedRecipe:
    """For a worker. Class choices that do not fit this study are left, and the method is still taken."""
    from genegui.export.recipe_file import load_recipe

    saved, recipe = load_recipe(path)
    spec, remarks = replace(saved, layout=present.spec.layout), []
    resolved = resolve(present.study, spec)
    if problem := resolved.design.problem:
        remarks.append(f"Only its method was taken, as its class choices do not fit this study: {problem}")
        resolved = resolve(present.study, present.spec)
    elif spec != present.spec:
        remarks.append(
            f"It also replaced the choices on Load and Classes ({counted(len(spec.labels), 'sample')} relabelled, "
            f"{len(spec.left_out_samples)} left out). Check them; Undo takes them back."
        )
    if saved.layout not in (present.spec.layout, StudySpec().layout):
        remarks.append("It read its matrix with another layout; check “How it was read” on Load.")
    if not supports(resolved.design, recipe.validation.scheme):
        remarks.append("Its validation needs a batch or split column, so cross-validation takes its place.")
        recipe = replace(recipe, validation=replace(recipe.validation, scheme="k-fold"))
    if recipe.adopted is not None:
        remarks.append(f"After training, adopt {', '.join(recipe.candidates[recipe.adopted].names)} again.")
    return OpenedRecipe(resolved.spec, recipe, tuple(remarks))
