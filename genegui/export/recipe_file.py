"""The recipe file: every choice that a rerun needs, as JSON that a person can edit."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Recipe
from genegui.data.spec import StudySpec
from genegui.errors import InputError
from genegui.export.files import write_file
from genegui.export.project import load_choices, refuse_newer

FORMAT = 1
_LARGEST = 16 << 20


@dataclass(frozen=True, kw_only=True)
class _RecipeFile:
    format: int = FORMAT
    spec: StudySpec = StudySpec()  # noqa: RUF009 (it is frozen)
    recipe: Recipe


def recipe_json(spec: StudySpec, recipe: Recipe, indent: int = 2) -> str:
    return msgspec.json.format(msgspec.json.encode(_RecipeFile(spec=spec, recipe=recipe)), indent=indent).decode()


def save_recipe(path: Path, spec: StudySpec, recipe: Recipe) -> None:
    write_file(path, f"{recipe_json(spec, recipe)}\n".encode())


def load_recipe(path: Path) -> tuple[StudySpec, Recipe]:
    """Read a recipe file, or the choices behind a project's current run."""
    path = Path(path)
    try:
        with path.open("rb") as stream:
            content = stream.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"“{path}” could not be opened: {error.strerror}. Check its name and place.") from error
    spec, recipe = load_choices(path) if content.startswith(b"PK") else _parse(path, content)
    try:
        if recipe.method not in PRESETS:
            raise InputError(f"There is no method “{recipe.method}”. Choose one of: {', '.join(PRESETS)}.")
        return spec, recipe.checked()
    except InputError as error:
        raise InputError(f"In “{path.name}”: {error}") from error


def _parse(path: Path, content: bytes) -> tuple[StudySpec, Recipe]:
    try:
        if len(content) > _LARGEST:
            raise ValueError(f"it is larger than {_LARGEST >> 20} MB")
        given = msgspec.json.decode(content.decode("utf-8-sig"), type=dict[str, Any])
        refuse_newer(path, msgspec.convert(given.get("format", FORMAT), int), FORMAT)
        file = msgspec.convert(given, _RecipeFile)
        # A misspelt key must not quietly leave its default in force.
        for place in _unknown_keys(given, msgspec.to_builtins(file), "$"):
            raise ValueError(f"there is no setting `{place}`")
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise InputError(
            f"“{path.name}” is not a recipe that GeneGUI can read: {error}. Mend it there, as UTF-8 text, or save "
            "the recipe again."
        ) from error
    return file.spec, file.recipe


def _unknown_keys(given: Any, understood: Any, place: str) -> Iterator[str]:
    if isinstance(given, dict):
        for key, value in given.items():
            if key in understood:
                yield from _unknown_keys(value, understood[key], f"{place}.{key}")
            else:
                yield f"{place}.{key}"
    elif isinstance(given, list):
        for number, pair in enumerate(zip(given, understood, strict=True)):
            yield from _unknown_keys(*pair, f"{place}[{number}]")
