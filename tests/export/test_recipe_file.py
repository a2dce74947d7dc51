import json
from dataclasses import replace

import pytest

from genegui.analysis.presets import PRESETS
from genegui.analysis.run import run_recipe
from genegui.data.spec import Layout, StudySpec
from genegui.errors import InputError
from genegui.export.project import save_project
from genegui.export.recipe_file import load_recipe, recipe_json, save_recipe
from tests.figures import runs

SPEC = StudySpec(
    layout=Layout(header_row=3), labels=(("S1", "Ωμέγα"),), class_names=(("a", "=1+1"),), patient_column=""
)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_recipe_comes_back_whole(tmp_path, preset):
    save_recipe(tmp_path / "r.json", SPEC, PRESETS[preset].recipe)
    assert load_recipe(tmp_path / "r.json") == (SPEC, PRESETS[preset].recipe)


def test_a_project_gives_its_current_run_which_reruns_exactly(tmp_path):
    run = runs.compared()
    save_project(replace(runs.project_of(runs.plain(), run), current=1), tmp_path / "a.genegui")
    spec, recipe = load_recipe(tmp_path / "a.genegui")
    assert (spec, run_recipe(run.dataset, recipe)) == (run.spec, run.result)


def test_a_short_recipe_from_notepad_is_filled_in(tmp_path):
    steps = {"selector": {"key": "chisig"}, "oversampler": {"key": "none"}, "classifier": {"key": "svm"}}
    (tmp_path / "r.json").write_text(json.dumps({"recipe": {"method": "chisig", "pipeline": steps}}), "utf-8-sig")
    spec, recipe = load_recipe(tmp_path / "r.json")
    assert (spec, recipe.pipeline.selector.settings) == (StudySpec(), {"top": 200})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"folds"', '"fold"', r"no setting `\$.recipe.validation.fold`"),
        ('"folds": 10', '"folds": "ten"', r"\$.recipe.validation.folds"),
        ('"folds": 10', '"folds": 1', "“folds” is 1"),
        ('"logistic"', '"magic"', "no method “magic”"),
        ('"recommended"', '"best"', "no method “best”"),
        ('"format": 1', '"format": 2', "newer GeneGUI"),
        ('"format": 1,', '"format": 1', "malformed"),
        ('"format": 1', '"format": ' + "[" * 100_000, "not a recipe"),
    ],
    ids=range(8),
)
def test_a_faulty_recipe_names_the_file_and_the_place(tmp_path, old, new, words):
    (tmp_path / "r.json").write_text(recipe_json(SPEC, PRESETS["recommended"].recipe).replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"r.json.*{words}"):
        load_recipe(tmp_path / "r.json")
