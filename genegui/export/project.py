"""The project file: the data, the choices and every result."""

import math
import platform
import sys
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import msgspec

from genegui import __version__
from genegui.analysis.recipe import Recipe
from genegui.analysis.result import Application, Result
from genegui.data.dataset import Dataset
from genegui.data.spec import StudySpec
from genegui.data.study import Study
from genegui.errors import InputError
from genegui.export.archive import Packer, Unpacker, unpacking
from genegui.export.consistency import check_application, check_dataset, check_draft, check_result, check_study, require
from genegui.export.files import replacing
from genegui.progress import Progress, silent

FORMAT = 1
_MANIFEST = "project.json"
_LIBRARIES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
    "numba": "Numba",
    "imblearn": "imbalanced-learn",
    "xgboost": "XGBoost",
}


def _loaded_versions() -> dict[str, str]:
    """Asked of the modules that the analysis loaded, as a frozen app has no package metadata."""
    found = {name: getattr(sys.modules.get(module), "__version__", "") for module, name in _LIBRARIES.items()}
    own = {"GeneGUI": __version__, "Python": platform.python_version()}
    return own | {name: version for name, version in found.items() if version}


@dataclass(frozen=True)
class Run:
    spec: StudySpec
    dataset: Dataset
    result: Result
    versions: dict[str, str] = field(default_factory=_loaded_versions, compare=False)
    application: Application | None = None  # The latest calls on new samples.


@dataclass(frozen=True)
class Project:
    study: Study
    spec: StudySpec
    recipe: Recipe
    runs: tuple[Run, ...] = ()
    current: int | None = None  # Index into `runs`.

    @property
    def recipes_tried(self) -> int:
        """Each candidate of a Compare counts, and so does a rerun with other samples, labels, folds or seed."""
        return len(
            {
                (run.spec, _question(run.dataset), run.result.recipe.validation, run.result.recipe.seed, pipeline)
                for run in self.runs
                for pipeline in run.result.recipe.candidates
            }
        )


def _question(dataset: Dataset) -> object:
    """What a sample sheet or a second matrix can change, and a gene annotation cannot."""
    split = None if dataset.held_out is None else dataset.held_out.tobytes()
    return dataset.samples, dataset.y.tobytes(), dataset.patients.tobytes(), dataset.batches, split


class _Version(msgspec.Struct):
    format: int


class _StoredRun(msgspec.Struct):
    study: int
    spec: StudySpec
    dataset: dict[str, Any]
    result: dict[str, Any]
    versions: dict[str, str]
    application: dict[str, Any] | None = None


class _Manifest(_Version):
    written_by: str
    studies: int  # The project's own study is number 0.
    spec: StudySpec
    recipe: Recipe
    current: int | None
    runs: list[_StoredRun]


def save_project(project: Project, path: Path, progress: Progress = silent) -> None:
    packer, runs = Packer(), []
    studies = [packer.plain(project.study)]
    for run in project.runs:
        study = studies[0] if run.dataset.study is project.study else packer.plain(run.dataset.study)
        if study not in studies:
            studies.append(study)
        dataset = {f.name: getattr(run.dataset, f.name) for f in fields(Dataset) if f.name != "study"}
        result, calls = _spell_non_finite(packer.plain((run.result, run.application)))
        runs.append(_StoredRun(studies.index(study), run.spec, packer.plain(dataset), result, run.versions, calls))
    manifest = _Manifest(
        FORMAT, f"GeneGUI {__version__}", len(studies), project.spec, project.recipe, project.current, runs
    )
    packer.add(_MANIFEST, packer.plain(manifest))
    for number, study in enumerate(studies):
        packer.add(f"studies/{number}.json", study)
    with replacing(path) as stream:
        packer.write(stream, progress)


def _spell_non_finite(plain: Any) -> Any:
    """JSON has no NaN, so it is stored as text, which msgspec reads back as a number."""
    if isinstance(plain, dict):
        return {key: _spell_non_finite(value) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return [_spell_non_finite(value) for value in plain]
    return str(plain) if isinstance(plain, float) and not math.isfinite(plain) else plain


def load_project(path: Path, progress: Progress = silent) -> Project:
    with unpacking(path, progress) as unpacker:
        manifest = _read_manifest(unpacker, path)
        studies = [unpacker.document(f"studies/{number}.json", Study) for number in range(manifest.studies)]
        for study in studies:
            check_study(study)
        runs = tuple(_read_run(unpacker, run, studies[run.study]) for run in manifest.runs)
        return Project(studies[0], manifest.spec, manifest.recipe, runs, manifest.current)


def load_choices(path: Path) -> tuple[StudySpec, Recipe]:
    """The choices behind the project's current run, or its latest choices if it has none. Reads no data."""
    with unpacking(path) as unpacker:
        manifest = _read_manifest(unpacker, path)
        if manifest.current is None:
            return manifest.spec, manifest.recipe
        run = manifest.runs[manifest.current]
        return run.spec, unpacker.record(run.result["recipe"], Recipe)


def refuse_newer(path: Path, found: int, known: int) -> None:
    if found > known:
        raise InputError(
            f"“{Path(path).name}” was saved by a newer GeneGUI (format {found}; this one reads up to {known}). "
            "Update GeneGUI to open it."
        )


def _read_manifest(unpacker: Unpacker, path: Path) -> _Manifest:
    refuse_newer(path, unpacker.document(_MANIFEST, _Version).format, FORMAT)
    manifest = unpacker.document(_MANIFEST, _Manifest)
    require(manifest.format >= 1, "the format number")
    require(
        manifest.studies > 0 and all(0 <= run.study < manifest.studies for run in manifest.runs),
        "the studies",
    )
    require(manifest.current is None or 0 <= manifest.current < len(manifest.runs), "the current run")
    check_draft(manifest.recipe)
    return manifest


def _read_run(unpacker: Unpacker, stored: _StoredRun, study: Study) -> Run:
    dataset = unpacker.record({**stored.dataset, "study": study}, Dataset)
    check_dataset(dataset)
    result = unpacker.record(stored.result, Result)
    check_result(dataset, result)
    application = None if stored.application is None else unpacker.record(stored.application, Application)
    if application:
        check_application(dataset, application)
    # The two were saved as a pair, so they stay one even if a later version computes fingerprints otherwise.
    result = replace(result, dataset_fingerprint=dataset.fingerprint)
    return Run(stored.spec, dataset, result, stored.versions, application)
