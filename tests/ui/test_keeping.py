"""Results outlive a change of files, a project and a recipe file."""

import codecs
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from genegui.data.spec import StudySpec
from genegui.export.project import load_project
from genegui.export.recipe_file import save_recipe
from genegui.ui import exports
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane
from genegui.ui.steps import Step
from tests.studies import simulate, write_csv
from tests.ui.acting import cells, drop


@pytest.fixture
def classified(app, review, tmp_path):
    app.turn_to(review.new_samples)
    app.press(review.new_samples.choose, write_csv(simulate((4, 5), genes=60, seed=1), tmp_path / "new.csv"))
    return review.new_samples


@pytest.fixture
def annotation(tmp_path):
    table = pd.DataFrame({"ID": [f"g{n:04}" for n in range(60)], "Gene Symbol": [f"TGFβ{n}" for n in range(60)]})
    table.to_csv(tmp_path / "genes.csv", index=False)
    return tmp_path / "genes.csv"


def export(app, action, path):
    app.prompts.files = [path]
    action(app.session)
    app.wait()
    return path


def test_calls_on_new_samples_are_unsaved_work_and_reopen(app, review, classified, launch, study_file, tmp_path):
    app.press(review.save, tmp_path / "work.genegui")
    later = launch()
    later.open(tmp_path / "work.genegui")
    tab = later.pane(ReviewPane).new_samples
    later.turn_to(tab)
    assert cells(tab.calls, "Confidence") == cells(classified.calls, "Confidence")
    assert tab.summary.text() == classified.summary.text() and not later.session.unsaved
    later.press(tab.choose, study_file)
    assert later.session.unsaved


def test_a_bad_file_does_not_cost_the_earlier_calls(app, classified, tmp_path):
    (tmp_path / "empty.csv").write_text("")
    app.press(classified.choose, tmp_path / "empty.csv")
    assert "earlier" in classified.problem.label.text()
    assert len(app.session.runs.shown.run.application.samples) == 9


def test_runs_outlive_added_files_and_can_be_gone_back_to(app, review, annotation, launch, tmp_path):
    session, first = app.session, app.session.runs.shown
    app.press(review.save, tmp_path / "work.genegui")
    drop(app, annotation)
    assert session.runs.entries == [first] and session.runs.shown is None and not app.prompts.questions
    assert session.unsaved and session.name == "work"
    app.next(3)
    assert cells(review.genes.table, "Gene")[0].startswith("TGFβ")
    assert not app.window.notice.isVisible()
    assert session.project().recipes_tried == 1  # Symbols ask no new question.
    app.press(review.save)
    later = launch()
    later.open(tmp_path / "work.genegui")
    for each, files in ((app, 1), (later, 0)):
        tab = each.pane(ReviewPane).runs
        each.turn_to(tab)
        assert cells(tab.table, "Recipe")[0].endswith("(other files)")
        tab.table.selectRow(0)
        each.press(tab.open)
        assert each.session.runs.shown.run == first.run and tab.isVisible()
        assert len(each.session.loader.loaded.paths) == files


def test_a_corrected_layout_keeps_the_runs(app, review):
    first = app.session.runs.shown
    app.session.loader.correct(header_row=1)
    app.wait()
    app.window.go(Step.REVIEW)
    app.press(review.restore)
    assert app.session.runs.shown is first and not app.prompts.questions


def test_a_recipe_file_repeats_the_run_in_a_window_and_at_the_command_line(at_method, launch, study_file, tmp_path):
    app = at_method
    app.session.study.rename_classes({"class A": "Ωμέγα"})
    app.session.study.use_samples(["S003"], False)
    app.press(app.pane(MethodPane).cards["chisig"])
    app.session.runs.choose(replace(app.session.runs.recipe, seed=7, permutations=19))
    app.next()
    run, recipe = app.session.runs.shown.run, export(app, exports.export_recipe, tmp_path / "recipe.json")

    later = launch()
    later.open(study_file)
    later.next(2)
    later.press(later.pane(MethodPane).open_recipe, recipe)
    assert "1 left out" in later.window.notice.label.text()
    later.next()
    assert later.session.runs.shown.run == run

    command = ["run", study_file, "--recipe", recipe, "--out", tmp_path / "out", "--no-report"]
    subprocess.run([sys.executable, "-m", "genegui", *command], check=True, capture_output=True)
    assert load_project(tmp_path / "out" / "analysis.genegui").runs == (run,)
    assert (tmp_path / "out" / "panel.csv").read_bytes().startswith(b"rank,")
    assert (tmp_path / "out" / "predictions.csv").read_bytes().startswith(b"sample,")


def test_a_recipe_from_another_study_gives_only_what_fits(app, study_file, tmp_path):
    recipe = app.session.runs.recipe
    recipe = replace(recipe, seed=7, validation=replace(recipe.validation, scheme="study-split"))
    save_recipe(tmp_path / "recipe.json", StudySpec(class_column="tissue"), recipe)
    drop(app, tmp_path / "recipe.json")
    assert "Open the study first" in app.messages()
    drop(app, study_file)
    drop(app, tmp_path / "recipe.json")
    assert all(words in app.window.notice.label.text() for words in ("tissue", "split column"))
    assert app.window.step == Step.METHOD and app.session.runs.recipe.seed == 7 and app.session.runs.can_train
    (tmp_path / "recipe.json").write_text("{")
    drop(app, tmp_path / "recipe.json")
    assert "recipe.json" in app.messages() and app.session.runs.recipe.seed == 7


def test_every_csv_tells_excel_that_it_is_utf_8(app, review, classified, tmp_path):
    app.turn_to(review.genes)
    app.wait()
    for action in (
        exports.export_genes,
        exports.export_predictions,
        exports.export_calls,
        lambda session: exports.export_one_figure(session, review.genes.plot.figure),
    ):
        path = export(app, action, tmp_path / "table.csv")
        assert path.read_bytes().startswith(codecs.BOM_UTF8)
        path.unlink()
