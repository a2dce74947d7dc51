import json
import threading
from dataclasses import replace

import pandas as pd
import pytest
from pypdf import PdfReader

from genegui.analysis import run as engine
from genegui.data.design import build_dataset
from genegui.data.loading import read_study
from genegui.export.project import load_project
from genegui.export.recipe_file import load_recipe
from genegui.ui import exports
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane
from genegui.ui.panes.train import TrainPane
from genegui.ui.steps import Step
from tests.studies import dataset_of, simulate, write_csv
from tests.ui.acting import cells, clipboard, drop, pdf_text, type_in


@pytest.fixture
def shuffling(at_method, monkeypatch):
    """Review, with the test against chance held back until the event is set."""
    release, test = threading.Event(), engine.test_against_chance

    def held(dataset, result, progress):
        while not release.wait(0.005):
            progress(0, "Waiting")
        return test(dataset, result, progress)

    monkeypatch.setattr(engine, "test_against_chance", held)
    at_method.press(at_method.window.next, wait=False)
    at_method.wait(lambda: at_method.session.runs.shown)
    return release


def test_results_come_first_and_saving_waits_for_the_verdict(app, shuffling, tmp_path):
    review = app.pane(ReviewPane)
    assert review.genes.table.rows.count and "Checking" in review.verdict.headline.text()
    app.press(app.window.next, tmp_path / "report.pdf", wait=False)
    app.press(review.save, tmp_path / "work.genegui", wait=False)
    assert app.session.tasks.running("write") is None and "saving follows" in app.window.activity.words.text()
    shuffling.set()
    app.wait()
    assert review.verdict.headline.text().startswith("Reliable")
    assert review.verdict.headline.text() in pdf_text(tmp_path / "report.pdf")
    assert load_project(tmp_path / "work.genegui").runs[0].result.verdict.level == "reliable"
    assert not app.session.unsaved


def test_a_skipped_test_is_recorded_as_not_run_and_can_be_run_later(app, shuffling):
    app.press(app.window.activity.stop)
    result = app.session.runs.shown.run.result
    assert (result.recipe.permutations, result.verdict.level) == (0, "unknown")
    shuffling.set()
    app.press(app.pane(ReviewPane).verdict.test)
    assert app.session.runs.shown.run.result.verdict.level == "reliable"


def test_a_change_hides_the_result_until_it_is_undone(app, review):
    first = app.session.runs.shown
    app.session.study.use_samples(["S000"], False)
    assert not review.verdict.isVisible() and not review.export.isEnabled()
    assert app.window.rail.tiles[Step.REVIEW].summary.text() == "Out of date"
    app.press(review.restore)
    assert app.session.runs.shown is first and review.verdict.isVisible()
    assert app.session.study.spec.left_out_samples == ()


def test_the_recipe_file_reproduces_the_windows_result(app, review, study_file, tmp_path):
    app.session.study.rename_classes({"class A": "normal"})
    app.session.study.use_samples(["S003"], False)
    app.next()
    app.turn_to(review.figures)
    app.press(review.figures.extras["learning-curve"])
    assert "learning" in review.figures.plot.figure.key
    app.prompts.files = [tmp_path / "recipe.json"]
    exports.export_recipe(app.session)
    app.wait()
    spec, recipe = load_recipe(tmp_path / "recipe.json")
    again = engine.run_recipe(build_dataset(read_study([study_file], spec.layout), spec), recipe)
    assert again == app.session.runs.shown.run.result
    assert json.loads((tmp_path / "recipe.json").read_text())["spec"]["left_out_samples"] == ["S003"]


def test_a_swapped_gene_makes_a_new_run_that_is_not_validated(app, tmp_path):
    dataset = simulate((10, 14), genes=40, effect=4)
    app.open(write_csv(dataset, tmp_path / "study.csv"))
    app.next(2)
    type_in(app, app.pane(MethodPane).form.genes.control, "2")
    app.session.runs.choose(replace(app.session.runs.recipe, permutations=0))
    app.next()
    review = app.pane(ReviewPane)
    before, new = cells(review.genes.table, "Gene"), dataset.genes[review.genes.stand_in.value]
    app.press(review.genes.swap)
    assert cells(review.genes.table, "Gene") == [new, before[1]]
    assert review.verdict.headline.text().startswith("Not validated") and "%" not in review.verdict.score.text()
    app.turn_to(review.runs)
    review.runs.table.selectRow(0)
    app.press(review.runs.open)
    app.turn_to(review.genes)
    assert cells(review.genes.table, "Gene") == before


def test_compares_headline_stays_corrected_when_its_winner_is_adopted_or_rerun(at_method):
    app, runs = at_method, at_method.session.runs
    app.press(app.pane(MethodPane).cards["compare"])
    app.next()
    review, compared = app.pane(ReviewPane), runs.shown.run.result
    assert review.compare.table.rows.count == len(compared.recipe.candidates)
    app.press(review.compare.adopt)
    assert runs.shown.run.result.recipe.adopted == compared.comparison.leaderboard[0].candidate
    assert runs.shown.run.result.metrics == compared.metrics
    runs.choose(replace(runs.recipe, grid=None, pipeline=compared.pipeline))
    app.next()
    assert len(runs.entries) == 2 and runs.shown.run.result.metrics == compared.metrics
    assert "corrected" in review.verdict.detail.text()


def test_new_samples_are_matched_classified_and_scored(app, review, tmp_path):
    fresh = simulate((10, 14), genes=60)
    noise = simulate((10, 14), genes=60, seed=1, effect=0).values()
    values = fresh.values() + 0.5 * (noise - noise.mean(axis=0))
    path = write_csv(dataset_of(values, fresh.y), tmp_path / "new.csv")
    tab = review.new_samples
    app.turn_to(tab)
    drop(app, path)
    assert cells(tab.calls, "Called") == ["class A"] * 10 + ["class B"] * 14
    assert set(cells(tab.matches, "Matched by")) == {"ID"}
    assert "External balanced accuracy 100%" in tab.summary.text()
    app.press(tab.save, tmp_path / "calls.csv")
    assert list(pd.read_csv(tmp_path / "calls.csv")["predicted"]) == cells(tab.calls, "Called")


def test_a_file_with_only_the_panel_leads_to_a_panel_only_model(app, tmp_path):
    path = write_csv(simulate((10, 14), genes=600), tmp_path / "study.csv")
    app.open(path)
    app.session.runs.choose(replace(app.session.runs.recipe, permutations=0))
    app.next(3)
    review = app.pane(ReviewPane)
    panel = cells(review.genes.table, "Gene")
    (pd.read_csv(path, index_col=0)[panel] + 0.01).to_csv(tmp_path / "qpcr.csv")
    app.turn_to(review.new_samples)
    app.press(review.new_samples.choose, tmp_path / "qpcr.csv")
    app.press(review.new_samples.problem.buttons["Train a panel-only model"])
    assert app.session.runs.shown.run.result.pipeline.panel_only
    app.turn_to(review.new_samples)
    app.press(review.new_samples.choose, tmp_path / "qpcr.csv")
    assert review.new_samples.calls.rows.count == 24


def test_the_gene_list_reaches_the_clipboard_and_the_report_takes_letter_paper(app, review, tmp_path):
    app.press(review.genes.copy)
    assert [line.split("\t")[1] for line in clipboard().text().splitlines()[1:]] == cells(review.genes.table, "Gene")
    next(action for action in review.export.menu().actions() if "Letter" in action.text()).trigger()
    app.press(app.window.next, tmp_path / "report.pdf")
    assert [round(side) for side in PdfReader(tmp_path / "report.pdf").pages[0].mediabox[2:]] == [612, 792]


def test_a_failed_export_is_explained_and_loses_nothing(app, review, tmp_path):
    app.press(review.save, tmp_path / "no such folder" / "work.genegui")
    assert "work.genegui" in app.window.notice.label.text() and app.window.notice.property("tone") == "problem"
    assert app.session.unsaved and review.verdict.isVisible()


def test_a_project_whose_folder_has_gone_can_be_saved_elsewhere(app, review, tmp_path):
    (tmp_path / "stick").mkdir()
    app.press(review.save, tmp_path / "stick" / "work.genegui")
    (tmp_path / "stick").rename(tmp_path / "unplugged")
    app.press(review.save)
    app.press(review.save, tmp_path / "work.genegui")
    assert load_project(tmp_path / "work.genegui").runs


def test_running_out_of_memory_in_training_keeps_the_earlier_run(app, review, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(engine, "analyse", exhausted)
    app.session.runs.choose(replace(app.session.runs.recipe, seed=1))
    app.next()
    assert "out of memory" in app.pane(TrainPane).problem.label.text()
    app.window.go(Step.REVIEW)
    app.press(review.restore)
    assert review.verdict.isVisible()


def test_a_left_out_sample_is_not_scored_if_its_patient_was_in_training(app, study_file):
    table = pd.read_csv(study_file, index_col=0)
    table.insert(1, "cage", [f"C{n % 12}" for n in range(24)])
    table.to_csv(study_file)
    app.open(study_file)
    app.session.study.edit(patient_column="cage", left_out_samples=("S000", "S001", "S012"))
    app.session.runs.choose(replace(app.session.runs.recipe, permutations=0))
    app.next(3)
    tab = app.pane(ReviewPane).new_samples
    app.turn_to(tab)
    app.press(tab.left_out)
    assert [bool(known) for known in cells(tab.calls, "Known class")] == [True, False, True]
