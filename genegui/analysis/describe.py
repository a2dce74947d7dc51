"""Recipes in words."""

from dataclasses import replace

from genegui.analysis.presets import PRESETS, SCHEMES
from genegui.analysis.recipe import Pipeline, Recipe, Validation
from genegui.analysis.result import Result
from genegui.analysis.values import normalises, panel_floor, working_scale
from genegui.arrays import Ints
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import counted
from genegui.methods.selectors import WHOLE_ARRAY_SELECTORS


def pipeline_sentence(pipeline: Pipeline) -> str:
    selector, oversampler, classifier = pipeline.names
    if pipeline.selector.key == "none":
        steps = ["keep all genes"]
    elif pipeline.selector.key == "pca":
        steps = [f"blend all genes by {selector}"]
    else:
        exactly = "exactly" if pipeline.selector.settings.get("exact_size") else "up to"
        steps = [f"pick {f'{exactly} ' + counted(pipeline.genes, 'gene') if pipeline.genes else 'genes'} by {selector}"]
    if pipeline.oversampler.key != "none":
        steps.insert(0 if pipeline.oversample_first else 1, f"fill out the smaller groups with {oversampler}")
    sentence = f"{', '.join(steps)}, then classify with {classifier}"
    return sentence[0].upper() + sentence[1:] + (", from the panel's own values alone." if pipeline.panel_only else ".")


def _validation_phrase(validation: Validation) -> str:
    if validation.scheme == "k-fold":
        return f"{validation.folds}-fold cross-validation, {counted(validation.repeats, 'time')}"
    if validation.scheme == "hold-out":
        return f"a random hold-out of {validation.test_share:.0%}"
    return SCHEMES[validation.scheme][0].lower()


def recipe_sentence(recipe: Recipe) -> str:
    if recipe.grid is None:
        what = pipeline_sentence(recipe.pipeline)
    elif recipe.adopted is None:
        what = f"Compare {counted(len(recipe.candidates), 'recipe')} on the same folds."
    else:
        what = f"{pipeline_sentence(recipe.candidates[recipe.adopted])} Adopted from {len(recipe.candidates)} recipes."
    return f"{what} Validation: {_validation_phrase(recipe.validation)}."


def recipe_name(recipe: Recipe) -> str:
    if recipe.grid and recipe.adopted is None:
        return f"Compare, {counted(len(recipe.candidates), 'recipe')}"
    pipeline = recipe.candidates[recipe.adopted or 0]
    plain = replace(pipeline, genes=None, panel_only=False)
    presets = (p.label for p in PRESETS.values() if replace(p.recipe.pipeline, genes=None) == plain)
    selector, oversampler, classifier = pipeline.names
    parts = [selector, *[oversampler] * (pipeline.oversampler.key != "none"), classifier]
    name = next(presets, " + ".join(parts))
    if pipeline.genes and pipeline.selector.key not in WHOLE_ARRAY_SELECTORS:
        name += f", up to {counted(pipeline.genes, 'gene')}"
    return name + ", panel only" * pipeline.panel_only + ", adopted" * (recipe.grid is not None)


def values_phrase(dataset: Dataset, pipeline: Pipeline, training: Ints | None = None) -> str:
    """What the model's values are. Given its `training` samples, a panel-only model's floor is spelt out."""
    scale = working_scale(dataset)
    if pipeline.panel_only and scale == "raw":
        floor = "the training samples' median floor" if training is None else f"{panel_floor(dataset, training):.6g}"
        return f"log2 values, floored at {floor}"
    if pipeline.panel_only:
        return "log2(count + 1)" if scale == "counts" else "values as read"
    phrase = {
        "raw": "log2 values, floored at each sample's own noise level",
        "counts": "log2(counts per million + 1)",
        "log": "values as read",
    }[scale]
    return phrase + ", standardised within each sample over all genes" * normalises(dataset, pipeline)


def needs_whole_array(dataset: Dataset, pipeline: Pipeline) -> bool:
    if pipeline.selector.key in WHOLE_ARRAY_SELECTORS:
        return True
    return not pipeline.panel_only and (normalises(dataset, pipeline) or working_scale(dataset) != "log")


def panel_only_recipe(result: Result) -> Recipe:
    """The same recipe with a classifier that needs only the panel's genes. Run it for its own estimate."""
    recipe = replace(result.recipe, extras=())
    pipeline = replace(recipe.pipeline, panel_only=True)
    if result.pipeline.selector.key in WHOLE_ARRAY_SELECTORS:
        recommended = PRESETS["recommended"].recipe
        pipeline = replace(recommended.pipeline, panel_only=True)
        return replace(recommended, pipeline=pipeline, validation=recipe.validation, seed=recipe.seed)
    return replace(recipe, pipeline=pipeline)
