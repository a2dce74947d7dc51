"""Further experiments that the user may ask for once there is a result."""

from dataclasses import replace

import numpy as np

from genegui.analysis.engine import Engine
from genegui.analysis.folds import Plan, generator, stratified_share
from genegui.analysis.recipe import Pipeline
from genegui.analysis.result import CurvePoint, RunScores
from genegui.analysis.scoring import Scorer, plan_scorer
from genegui.methods.declaration import Choice
from genegui.methods.selectors import SELECTORS
from genegui.progress import Progress, part

_PANEL_SIZES = (1, 2, 3, 5, 8, 13, 20, 30, 47, 100, 200)
_SWARM_PANEL_SIZES = (3, 8, 13, 20, 30, 47)
_TRAINING_SHARES = (0.25, 0.4, 0.55, 0.7, 0.85, 1.0)
SWARM_RUNS = 10


def _scorer(engine: Engine, plan: Plan) -> Scorer:
    return plan_scorer(engine.dataset.y, engine.groups, plan, engine.seed)


def _distinct(points: list[CurvePoint]) -> tuple[CurvePoint, ...]:
    return tuple({round(point.size, 6): point for point in points}.values())


def panel_size_curve(engine: Engine, pipeline: Pipeline, plan: Plan, progress: Progress) -> tuple[CurvePoint, ...]:
    sizes: tuple[int, ...] = _PANEL_SIZES
    if pipeline.selector.key == "mi-pso":
        exact = Choice("mi-pso", {**pipeline.selector.settings, "exact_size": True})
        pipeline, sizes = replace(pipeline, selector=exact), _SWARM_PANEL_SIZES
    pipelines = [replace(pipeline, genes=size) for size in sorted({*sizes, pipeline.genes or sizes[-1]})]
    scorer = _scorer(engine, plan)
    return _distinct(
        [
            CurvePoint(
                size=float(np.mean([len(p) for p in each.panels])), score=scorer.balanced_accuracy(each.predictions)
            )
            for each in engine.validate(
                pipelines, plan.splits, progress, "Trying panel sizes on fold {done} of {total}"
            )
        ]
    )


def learning_curve(engine: Engine, pipeline: Pipeline, plan: Plan, progress: Progress) -> tuple[CurvePoint, ...]:
    y, groups, scorer, points = engine.dataset.y, engine.groups, _scorer(engine, plan), []
    for step, share in enumerate(_TRAINING_SHARES):
        splits = []
        for split in plan.splits:
            rng = generator(engine.seed, "fewer samples", split.repeat, split.fold)
            kept = stratified_share(y[split.train], groups[split.train], share, rng, fewest=2)
            splits.append(replace(split, train=split.train[kept]))
        stretch = part(progress, step / len(_TRAINING_SHARES), (step + 1) / len(_TRAINING_SHARES))
        (each,) = engine.validate([pipeline], splits, stretch, f"Training on {share:.0%} of the samples")
        size = float(np.mean([len(split.train) for split in splits]))
        points.append(CurvePoint(size=size, score=scorer.balanced_accuracy(each.predictions)))
    return _distinct(points)


def swarm_runs(engine: Engine, pipeline: Pipeline, plans: list[Plan], progress: Progress) -> tuple[RunScores, ...]:
    """The swarm beside its filter alone and its classifier alone, once for each plan."""
    shared = {key: pipeline.selector.settings[key] for key in ("top", "correlation_limit")}
    rivals = {
        "MI-PSO": pipeline,
        "MI alone": replace(pipeline, selector=SELECTORS["mutual-information"].choose(**shared)),
        f"{pipeline.names[2]} alone": replace(pipeline, selector=Choice("none")),
    }
    scores = []
    for run, plan in enumerate(plans):
        splits = [replace(split, repeat=run) for split in plan.splits]  # The repeat seeds the swarm.
        stretch = part(progress, run / len(plans), (run + 1) / len(plans))
        validated = engine.validate(list(rivals.values()), splits, stretch, f"Swarm run {run + 1} of {len(plans)}")
        scorer = _scorer(engine, plan)
        scores.append([scorer.balanced_accuracy(each.predictions).value for each in validated])
    return tuple(
        RunScores(name=name, scores=each) for name, each in zip(rivals, zip(*scores, strict=True), strict=True)
    )
