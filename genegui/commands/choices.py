"""From command-line options to a `StudySpec` and a `Recipe`."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any, TypeVar

import msgspec

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Recipe
from genegui.data.spec import StudySpec
from genegui.errors import InputError
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.declaration import Choice, Value
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS

CATALOGUES = {"selector": SELECTORS, "oversampler": OVERSAMPLERS, "classifier": CLASSIFIERS}

Record = TypeVar("Record", bound=Any)


def overridden(record: Record, options: Namespace) -> Record:
    """The record, with each field replaced by the option of that name if it was given."""
    given = {f.name: getattr(options, f.name, None) for f in fields(record) if f.name not in CATALOGUES}
    return replace(record, **{name: value for name, value in given.items() if value is not None})


def study_spec(saved: StudySpec, options: Namespace) -> StudySpec:
    return replace(overridden(saved, options), layout=overridden(saved.layout, options))


def recipe(saved: Recipe, options: Namespace) -> Recipe:
    if options.method:
        saved = replace(PRESETS[options.method].recipe, validation=saved.validation, seed=saved.seed)
    single: dict[str, Any] = {}
    grid = saved.grid
    validation = overridden(saved.validation, options)
    if options.split_column and not options.scheme:
        validation = replace(validation, scheme="study-split")
    settings = _settings(options.set)
    for kind in CATALOGUES:
        current = getattr(grid, f"{kind}s") if grid else (getattr(saved.pipeline, kind),)
        if keys := getattr(options, kind):
            current = tuple(next((choice for choice in current if choice.key == key), Choice(key)) for key in keys)
        chosen = _with_settings(kind, current, settings[kind])
        if grid:
            grid = replace(grid, **{f"{kind}s": chosen})
        elif len(chosen) > 1:
            raise InputError(f"Give one --{kind}, or add --method compare to try several.")
        else:
            single[kind] = chosen[0]
    return replace(
        overridden(saved, options),
        pipeline=replace(overridden(saved.pipeline, options), **single),
        grid=grid,
        adopted=saved.adopted if grid == saved.grid else None,
        validation=validation,
        extras=tuple(options.extra or saved.extras),
    ).checked()


def _settings(assignments: list[str]) -> dict[str, dict[str, Value]]:
    settings: dict[str, dict[str, Value]] = {kind: {} for kind in CATALOGUES}
    for assignment in assignments:
        name, _, text = assignment.partition("=")
        kind, _, key = name.partition(".")
        if kind not in settings or not key or not text:
            raise InputError(f"--set {assignment} is not understood. Write it like --set classifier.kernel=puk.")
        try:
            settings[kind][key] = msgspec.json.decode(text, type=Value)
        except msgspec.DecodeError:
            settings[kind][key] = text
    return settings


def _with_settings(kind: str, choices: tuple[Choice, ...], settings: dict[str, Value]) -> tuple[Choice, ...]:
    """Give each setting to the methods that have it."""
    known = [[setting.key for setting in CATALOGUES[kind][choice.key].settings] for choice in choices]
    for key in settings.keys() - set().union(*known):
        offered = ", ".join(sorted(set().union(*known))) or "none"
        raise InputError(f"The {kind} has no setting “{key}”. It has: {offered}.")
    return tuple(
        Choice(choice.key, choice.settings | {key: settings[key] for key in keys if key in settings})
        for choice, keys in zip(choices, known, strict=True)
    )
