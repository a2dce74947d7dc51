"""From a dataset and a recipe to a result, and from a result to a fuller one."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from genegui.analysis import extras
from genegui.analysis.cautions import examine
from genegui.analysis.engine import Engine, Validated
from genegui.analysis.evidence import gene_evidence, pick_shares, stability, suspect_samples
from genegui.analysis.folds import Plan, Split, generator, k_fold, plan_validation
from genegui.analysis.recipe import SEED, Extra, Pipeline, Recipe
from genegui.analysis.result import Caution, Comparison, Result
from genegui.analysis.scoring import lower_of, plan_scorer
from genegui.analysis.shuffling import can_reach_significance, permutation_test
from genegui.analysis.values import expression, normalises
from genegui.analysis.verdict import FEWEST_SHUFFLES, PENDING, judge
from genegui.analysis.workers import tame_libraries
from genegui.arrays import Ints
from genegui.data.dataset import Dataset
from genegui.errors import InputError
from genegui.methods.selector import Watch
from genegui.methods.selectors import WHOLE_ARRAY_SELECTORS
from genegui.progress import Progress, part, silent

_LEADING_GENES = 20
_OF_OTHERS = "Among the other recipes: "


def run_recipe(dataset: Dataset, recipe: Recipe, progress: Progress = silent, *, jobs: int | None = None) -> Result:
    """Everything that the recipe asks for."""
    steps = 2 + len(recipe.extras)
    result = analyse(dataset, recipe, part(progress, 0, 1 / steps), jobs=jobs)
    result = test_against_chance(dataset, result, part(progress, 1 / steps, 2 / steps), jobs=jobs)
    for step, extra in enumerate(recipe.extras, 2):
        result = add_extra(dataset, result, extra, part(progress, step / steps, (step + 1) / steps), jobs=jobs)
    return result


def analyse(
    dataset: Dataset,
    recipe: Recipe,
    progress: Progress = silent,
    *,
    jobs: int | None = None,
    on_swarm: Watch | None = None,
) -> Result:
    """The estimate and the panel, without the shuffles or the extras."""
    recipe = recipe.checked()
    progress(0, "Looking over the samples")
    tame_libraries()
    groups, cautions = examine(dataset, expression(dataset), recipe.validation.group_duplicates)
    return _analyse(dataset, recipe, groups, cautions, None, progress, jobs, on_swarm)


def adopt(
    dataset: Dataset, result: Result, candidate: int, progress: Progress = silent, *, jobs: int | None = None
) -> Result:
    """Take one of Compare's recipes. The headline stays corrected, and the test of the whole grid still holds."""
    recipe = replace(result.recipe, adopted=candidate, extras=()).checked()
    adopted = _analyse(dataset, recipe, result.groups, result.cautions, result.comparison, progress, jobs, None)
    notes = (*adopted.notes, *(note for note in result.notes if note.startswith(_OF_OTHERS)))
    return _judged(dataset, replace(adopted, permutation=result.permutation, notes=notes))


def earlier_win(dataset: Dataset, recipe: Recipe, earlier: Iterable[tuple[Dataset, Result]]) -> Result | None:
    """The Compare whose winner this recipe repeats, if any: rerunning it alone would drop the correction."""
    annotation: dict[str, Any] = {"symbols": dataset.study.symbols, "descriptions": dataset.study.descriptions}
    for other, result in earlier:
        if result.comparison and recipe.grid is None and result.recipe.validation == recipe.validation:
            winner = result.recipe.candidates[result.comparison.leaderboard[0].candidate]
            # Symbols that were added since then change nothing that is learned.
            if (
                winner == recipe.pipeline.checked()
                and replace(other, study=replace(other.study, **annotation)) == dataset
            ):
                return result
    return None


def with_permutations(result: Result, permutations: int) -> Result:
    return replace(result, recipe=replace(result.recipe, permutations=permutations).checked())


def test_against_chance(
    dataset: Dataset, result: Result, progress: Progress = silent, *, jobs: int | None = None
) -> Result:
    """The result with its permutation test and final verdict."""
    if result.recipe.permutations < FEWEST_SHUFFLES or not can_reach_significance(dataset.y, result.groups):
        return result
    with Engine(dataset, result.recipe, result.groups, jobs) as engine:
        return _judged(dataset, replace(result, permutation=permutation_test(engine, result.recipe, progress)))


def available_extras(result: Result) -> tuple[Extra, ...]:
    selector = result.pipeline.selector.key
    offered: dict[Extra, bool] = {
        "panel-size": selector not in WHOLE_ARRAY_SELECTORS,
        "learning-curve": True,
        "swarm-runs": selector == "mi-pso",
    }
    return tuple(extra for extra, applies in offered.items() if applies)


def add_extra(
    dataset: Dataset, result: Result, extra: Extra, progress: Progress = silent, *, jobs: int | None = None
) -> Result:
    if extra not in available_extras(result):
        return replace(result, notes=(*result.notes, f"“{extra}” does not apply to this selector, so it was skipped."))
    recipe, pipeline = result.recipe, result.pipeline
    result = replace(result, recipe=replace(recipe, extras=tuple(dict.fromkeys((*recipe.extras, extra)))))
    with Engine(dataset, recipe, result.groups, jobs) as engine:
        if extra == "swarm-runs":
            once = replace(recipe.validation, repeats=1)
            seeds = generator(recipe.seed, "swarm runs").integers(int(SEED.high), size=extras.SWARM_RUNS).tolist()
            plans = [plan_validation(dataset, result.groups, once, seed) for seed in seeds]
            return replace(result, swarm_runs=extras.swarm_runs(engine, pipeline, plans, progress))
        plan = plan_validation(dataset, result.groups, recipe.validation, recipe.seed)
        if extra == "panel-size":
            return replace(result, panel_size_curve=extras.panel_size_curve(engine, pipeline, plan, progress))
        return replace(result, learning_curve=extras.learning_curve(engine, pipeline, plan, progress))


def swap_gene(dataset: Dataset, result: Result, old: int, new: int) -> Result:
    """Refit with one panel gene replaced. No validation covers the new panel, and the result says so."""
    if result.pipeline.selector.key in WHOLE_ARRAY_SELECTORS:
        raise InputError("This model uses every gene, so there is no panel to edit. Choose a gene selector.")
    if old not in result.model.genes or new in result.model.genes:
        raise InputError(f"{dataset.symbol(new)} cannot replace {dataset.symbol(old)}. Pick a gene outside the panel.")
    genes = np.where(result.model.genes == old, new, result.model.genes)
    rows = result.model.samples
    with Engine(dataset, result.recipe, result.groups) as engine:
        if new not in engine.fold(rows, dataset.y).training.usable:
            raise InputError(f"{dataset.symbol(new)} is barely measured in these samples. Pick another gene.")
        model, _, _ = engine.final_model(result.pipeline, rows, silent, genes)
    picked = np.array([0.0 if gene.index == old else gene.picked for gene in result.panel])
    panel = gene_evidence(dataset, expression(dataset), rows, result.groups, genes, picked)
    note = f"{dataset.symbol(old)} was replaced by {dataset.symbol(new)} by hand."
    return _judged(dataset, replace(result, model=model, panel=panel, edited=True, notes=(*result.notes, note)))


def _analyse(
    dataset: Dataset,
    recipe: Recipe,
    groups: Ints,
    cautions: tuple[Caution, ...],
    comparison: Comparison | None,
    progress: Progress,
    jobs: int | None,
    on_swarm: Watch | None,
) -> Result:
    plan = plan_validation(dataset, groups, recipe.validation, recipe.seed)
    scorer = plan_scorer(dataset.y, groups, plan, recipe.seed)
    candidates, chosen = recipe.candidates, recipe.adopted or 0
    few_splits = len(plan.splits) < 3
    middle = 0.15 if few_splits else 0.95
    with Engine(dataset, recipe, groups, jobs, on_swarm) as engine:
        if recipe.grid and comparison is None:
            everyone = engine.validate(candidates, plan.splits, part(progress, 0.02, middle))
            comparison = scorer.compare([each.predictions for each in everyone])
            chosen = comparison.leaderboard[0].candidate if recipe.adopted is None else chosen
            validated = everyone[chosen]
            others = [note for each in everyone for note in each.notes]
        else:
            (validated,) = engine.validate([candidates[chosen]], plan.splits, part(progress, 0.02, middle))
            others = []
        pipeline, panels = candidates[chosen], validated.panels
        if few_splits and panels:
            panels = _panels_within(engine, pipeline, plan.final, part(progress, middle, 0.95)) or panels
        model, adjustments, _ = engine.final_model(pipeline, plan.final, part(progress, 0.95, 0.98))

    progress(0.98, "Gathering the evidence")
    metrics = scorer.metrics(validated.predictions)
    shown = model.genes[:_LEADING_GENES] if pipeline.selector.key in WHOLE_ARRAY_SELECTORS else model.genes
    picked = pick_shares(panels, len(dataset.genes))[shown]
    # Where the model is guessing, a wrong call says nothing about a label.
    informative = metrics["balanced_accuracy"].low > 1 / len(scorer.present)
    notes = _notes(dataset, recipe, pipeline, plan, validated, adjustments, others)
    metrics = lower_of(comparison.corrected, metrics) if comparison else metrics
    result = Result(
        dataset_fingerprint=dataset.fingerprint,
        recipe=recipe,
        pipeline=pipeline,
        validation_text=plan.text,
        groups=groups,
        predictions=validated.predictions,
        metrics=metrics,
        class_recall=scorer.class_recall(validated.predictions),
        model=model,
        panel=gene_evidence(dataset, expression(dataset), plan.final, groups, shown, picked),
        stability=stability(panels, len(dataset.genes)),
        suspects=suspect_samples(dataset.y, validated.predictions) if informative else (),
        cautions=cautions,
        notes=notes,
        comparison=comparison,
        verdict=PENDING,
    )
    return _judged(dataset, result)


def _panels_within(engine: Engine, pipeline: Pipeline, rows: Ints, progress: Progress) -> tuple[Ints, ...]:
    """Panels from folds of the training samples: one split alone would show every gene as always picked."""
    y = engine.dataset.y[rows]
    inner = k_fold(y, engine.groups[rows], 10, generator(engine.seed, "pick rates"))
    splits = [Split(rows[s.train], rows[s.test], 1, s.fold) for s in inner if np.isin(y, y[s.train]).all()]
    if not splits:
        return ()
    return engine.validate([pipeline], splits, progress, "Seeing how often each gene is picked")[0].panels


def _notes(
    dataset: Dataset,
    recipe: Recipe,
    pipeline: Pipeline,
    plan: Plan,
    validated: Validated,
    final_adjustments: tuple[str, ...],
    of_candidates: list[str],
) -> tuple[str, ...]:
    notes = [*dataset.notes, *plan.notes, *validated.notes]
    notes += [f"{adjustment} in the final model." for adjustment in final_adjustments]
    if pipeline.normalise_samples and not normalises(dataset, pipeline):
        notes.append("With so few genes, samples were not put on a common scale.")
    if pipeline.selector.key in WHOLE_ARRAY_SELECTORS:
        notes.append("This model needs all genes. Those listed are only its leading ones, not a panel.")
    if recipe.grid:
        notes.append(
            f"{len(recipe.candidates)} recipes were compared. The headline figures are corrected for picking "
            "among them; the chosen recipe's own predictions and curves are not, so they flatter."
        )
    if 0 < recipe.permutations < FEWEST_SHUFFLES:
        notes.append(f"Fewer than {FEWEST_SHUFFLES} shuffles cannot show significance, so none was run.")
    notes += [_OF_OTHERS + note for note in of_candidates if note not in validated.notes]
    return tuple(dict.fromkeys(notes))


def _judged(dataset: Dataset, result: Result) -> Result:
    classes = len(np.unique(dataset.y[result.predictions.sample]))
    return replace(result, verdict=judge(result, classes, can_reach_significance(dataset.y, result.groups)))
