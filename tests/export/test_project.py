import io
import json
import random
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from genegui.analysis.apply import apply_model
from genegui.analysis.presets import SCHEMES
from genegui.analysis.recipe import Grid, Validation
from genegui.analysis.result import Estimate
from genegui.errors import Cancelled, InputError
from genegui.export.methods_text import methods_text
from genegui.export.project import load_project, save_project
from genegui.export.tables import gene_list_text, write_application, write_summary
from genegui.figures.catalogue import application_figures, result_figures
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.declaration import Choice
from genegui.methods.selectors import SELECTORS
from tests.figures import runs

FORMAT_1 = Path(__file__).with_name("format-1.genegui")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.genegui"


def reopened(project, path):
    save_project(project, path)
    return load_project(path)


def members_of(project, path):
    save_project(project, path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(members, path, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def applied():
    return replace(runs.plain(), application=runs.application())


def test_every_kind_of_result_opens_as_it_was(path):
    project = replace(runs.project_of(*(make() for make in (*runs.EVERY_KIND, applied))), current=2)
    again = reopened(project, path)
    assert again == project
    assert again.study.sources == project.study.sources
    assert [run.versions for run in again.runs] == [run.versions for run in project.runs]
    assert again.runs[0].dataset.study is again.study
    assert not again.study.values.flags.writeable


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_reopened_model_gives_the_same_predictions(path, classifier):
    few = {setting.key: 5 for setting in CLASSIFIERS[classifier].settings if setting.key in ("trees", "epochs")}
    validation = Validation(folds=2, repeats=1)
    chosen = runs.recipe(
        classifier=Choice(classifier, few), oversampler=Choice("smote"), genes=5, validation=validation
    )
    run, new = runs.analysed(runs.study((10, 8, 6), None), chosen), runs.new_samples((2, 2, 2), None)
    (again,) = reopened(runs.project_of(run), path).runs
    assert again == run
    assert apply_model(again.dataset, again.result, new) == apply_model(run.dataset, run.result, new)


def test_every_selector_and_validation_can_be_reopened(path):
    dataset = runs.study(genes=30, batches=("a", "b") * 10, held_out=np.arange(20) % 4 == 0, patients=np.arange(20) * 7)
    recipes = [runs.recipe(validation=Validation(scheme=scheme, folds=2, repeats=1)) for scheme in SCHEMES]
    recipes += [runs.recipe("chisig", selector=Choice(key), genes=3) for key in SELECTORS if key != "mi-pso"]
    project = runs.project_of(*(runs.analysed(dataset, recipe) for recipe in recipes))
    assert reopened(project, path) == project


def test_a_matrix_is_stored_once_though_its_studies_differ(path):
    run = runs.plain()
    with_sheet = replace(run.dataset.study, values=run.dataset.study.values.copy(), columns={"age": ("50",) * 20})
    copied = replace(run, dataset=replace(run.dataset, study=replace(run.dataset.study)))
    members = members_of(replace(runs.project_of(run, copied), study=with_sheet), path)
    assert sum(name.startswith("studies/") for name in members) == 2
    assert sum(len(content) >= with_sheet.values.nbytes for content in members.values()) == 1
    again = load_project(path)
    assert (again.study, again.runs) == (with_sheet, (run, run))


def test_the_file_is_plain_json_and_arrays_even_with_nan(path):
    run = runs.plain()
    result = replace(run.result, metrics={**run.result.metrics, "auc": Estimate(np.nan, 0.0, 1.0)})
    project = runs.project_of(replace(run, result=result))
    for name, content in members_of(project, path).items():
        if name.endswith(".json"):
            assert json.loads(content, parse_constant=pytest.fail)
        else:
            assert np.load(io.BytesIO(content), allow_pickle=False).dtype.kind in "fib"
    assert load_project(path) == project


def test_a_half_made_recipe_and_no_runs_can_be_saved(path):
    project = runs.project_of(runs.plain())
    grid = Grid(selectors=(), oversamplers=(Choice("smote"),), classifiers=())
    project = replace(project, recipe=replace(project.recipe, grid=grid), runs=(), current=None)
    assert reopened(project, path) == project


def test_recipes_tried_counts_candidates_and_reseeding_but_not_repeats():
    run = runs.plain()
    reseeded = replace(run, result=replace(run.result, recipe=replace(run.result.recipe, seed=7)))
    assert runs.project_of(run, run, runs.edited()).recipes_tried == 1
    assert runs.project_of(run, reseeded, runs.compared()).recipes_tried == 6


def test_recipes_tried_counts_a_rerun_with_another_sample_sheet():
    run = runs.plain()
    relabelled = replace(run, dataset=replace(run.dataset, y=np.roll(run.dataset.y, 1)))
    assert runs.project_of(run, relabelled).recipes_tried == 2


def test_a_project_of_format_1_opens_and_predicts(tmp_path):
    project = load_project(FORMAT_1)
    assert [run.result.recipe.method for run in project.runs] == ["recommended", "compare", "mi-pso"]
    assert len(project.runs[0].application.samples) == 7 and project.runs[0].application.metrics
    for run in project.runs:
        called = apply_model(run.dataset, run.result, project.study)
        assert called.probabilities == pytest.approx(run.result.model.fitted, abs=1e-6)
        use(run, tmp_path)


def test_opening_can_be_cancelled(path):
    def cancel(fraction, stage):
        raise Cancelled

    save_project(runs.project_of(runs.plain()), path)
    with pytest.raises(Cancelled):
        load_project(path, cancel)


def test_a_newer_file_asks_for_an_update(path):
    pack({"project.json": '{"format": 2, "runs": "something else"}'}, path)
    with pytest.raises(InputError, match=r"study.genegui.*newer GeneGUI"):
        load_project(path)


@pytest.mark.parametrize("content", [None, b"", b"sample,class\n", b"PK\x05\x06" + bytes(18)])
def test_other_files_are_refused_by_name(path, content):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"study.genegui"):
        load_project(path)


def test_a_file_that_swells_is_refused_unread_but_a_repacked_one_opens(path):
    project = runs.project_of(runs.plain())
    members = members_of(project, path)
    pack(members, path, zipfile.ZIP_DEFLATED)
    assert load_project(path) == project
    pack({**members, "project.json": b" " * (20 << 20)}, path, zipfile.ZIP_DEFLATED)
    with pytest.raises(InputError, match="far more than its own size"):
        load_project(path)


@pytest.mark.parametrize(
    "array",
    [
        npy(np.array([{"pickled": 1}])),
        npy(np.zeros((20, 200))).replace(b"(20, 200), }          ", b"(2000000, 20000000), }"),
        npy(np.zeros((20, 199))),
        npy(np.full((20, 200), np.inf)),
    ],
    ids=["pickle", "claims to be huge", "wrong shape", "infinite"],
)
def test_a_bad_matrix_is_refused(path, array):
    pack({**members_of(runs.project_of(runs.plain()), path), "arrays/0.npy": array}, path)
    with pytest.raises(InputError, match="damaged"):
        load_project(path)


def use(run, folder):
    assert result_figures(run.dataset, run.result)
    assert methods_text(run.dataset, run.result)
    if run.application:
        application_figures(run.dataset, run.application)
        write_application(run.dataset, run.result, run.application, folder / "calls.csv")
    assert gene_list_text(run.dataset, run.result)
    write_summary(run.dataset, run.result, folder / "summary.json")


def test_flipped_or_missing_bytes_never_change_a_result(path):
    project, rng = runs.project_of(runs.swarm()), random.Random(0)
    save_project(project, path)
    whole, refused = path.read_bytes(), 0
    for trial in range(300):
        content = bytearray(whole[: rng.randrange(len(whole))] if trial % 10 == 0 else whole)
        place = rng.randrange(len(content)) if trial % 2 else -rng.randrange(1, min(len(content), 1200))
        content[place] ^= 1 << rng.randrange(8)
        path.write_bytes(content)
        try:
            assert load_project(path) == project
        except InputError:
            refused += 1
    assert refused > 150


def slots(node):
    """Every (container, key) of a JSON document, with only the first items of each list."""
    for key in node if isinstance(node, dict) else range(min(len(node), 2)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


def tampered(members, rng):
    name = rng.choice(["project.json"] * 6 + ["studies/0.json", rng.choice([*members]), rng.choice([*members])])
    if name.endswith(".npy"):
        array = np.load(io.BytesIO(members[name]))
        changed = [array[:-1], array[None], array[:0], array - 1, array + 1000, array * 0, array + 0.5, array > 0]
        return {**members, name: npy(rng.choice(changed))}
    document = json.loads(members[name])
    container, key = rng.choice(list(slots(document)))
    container[key] = rng.choice([None, -1, 0, 999, 10**30, 1e300, 0.5, "", "nan", "inf", "arrays/1.npy", [], {}, True])
    if rng.random() < 0.15:
        del container[key]
    return {**members, name: json.dumps(document)}


@pytest.mark.parametrize("make", [applied, runs.compared, runs.swarm, runs.components])
def test_a_tampered_project_is_refused_or_usable(path, make):
    members, rng, refused = members_of(runs.project_of(make()), path), random.Random(1), 0
    for _ in range(100):
        pack(tampered(members, rng), path)
        try:
            project = load_project(path)
        except InputError:
            refused += 1
            continue
        for run in project.runs:
            use(run, path.parent)
    assert refused > 50


def test_saving_needs_no_qt_or_scikit_learn():
    script = "import sys, genegui.export.recipe_file, genegui.export.tables; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "genegui.export.project" in loaded
    assert not {"PySide6", "sklearn", "numba", "xlsxwriter"} & set(loaded)
