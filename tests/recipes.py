"""Quick recipes for tests."""

from dataclasses import replace

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Validation
from genegui.methods.declaration import Choice

QUICK = {"particles": 6, "iterations": 5, "trees": 5, "epochs": 150}


def quick_choice(catalogue, key, **settings):
    """The method, with its slow settings turned down."""
    method = catalogue[key]
    return method.choose(**{s.key: QUICK[s.key] for s in method.settings if s.key in QUICK} | settings)


def quick(preset="recommended", *, scheme="k-fold", folds=3, repeats=1, permutations=0, seed=42, **pipeline):
    base = PRESETS[preset].recipe
    if preset == "mi-pso":
        pipeline.setdefault("selector", Choice("mi-pso", {"particles": 6, "iterations": 5}))
    return replace(
        base,
        pipeline=replace(base.pipeline, **pipeline),
        validation=Validation(scheme=scheme, folds=folds, repeats=repeats),
        permutations=permutations,
        seed=seed,
    ).checked()
