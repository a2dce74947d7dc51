from dataclasses import replace
from itertools import zip_longest

import pytest

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Validation
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane
from genegui.ui.panes.train import TrainPane
from genegui.ui.steps import Step
from tests.studies import simulate, write_csv
from tests.ui.acting import cells, type_in


@pytest.fixture
def method(at_method):
    return at_method.pane(MethodPane)


def test_every_key_runs_on_small_classes_of_counts_with_gaps_and_constant_genes(app, tmp_path):
    dataset = simulate((4, 9, 30), genes=30, scale="counts", missing=0.03)
    path = write_csv(dataset, tmp_path / "counts.csv")
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([f"{header},flat,zero", *(f"{row},50,0" for row in rows)]))
    app.open(path)
    app.session.study.edit(scale="counts")
    app.next(2)
    runs = app.session.runs
    runs.choose(replace(runs.recipe, validation=Validation(folds=2, repeats=1), permutations=0))
    for keys in zip_longest(SELECTORS, OVERSAMPLERS, CLASSIFIERS):
        app.window.go(Step.METHOD)
        for field, key in zip(app.pane(MethodPane).form.stages.values(), keys, strict=True):
            app.pick(field.chooser, key or field.chooser.options[0][0])
        app.next()
        assert app.pane(ReviewPane).genes.table.rows.count
    ran = [entry.run.result.pipeline for entry in runs.entries]
    assert {pipeline.selector.key for pipeline in ran} == set(SELECTORS)
    assert {pipeline.oversampler.key for pipeline in ran} == set(OVERSAMPLERS)
    assert {pipeline.classifier.key for pipeline in ran} == set(CLASSIFIERS)


def test_a_card_keeps_the_typed_panel_limit_and_the_validation(app, method):
    type_in(app, method.form.genes.control, "8")
    app.press(method.cards["chisig"])
    recipe = app.session.runs.recipe
    assert recipe.pipeline == replace(PRESETS["chisig"].recipe.pipeline, genes=8)
    assert recipe.validation.folds == 3
    assert "up to 8 genes" in method.sentence.text()


def test_oversampling_is_previewed_and_the_time_estimated(app, method):
    app.press(method.cards["chisig"])
    assert (cells(method.counts, "Real samples"), cells(method.counts, "Oversampled")) == (["10", "14"], ["14", "14"])
    assert "preview" in method.preview.figure.title.lower()
    app.wait(lambda: method.estimate.text().startswith("Results in about"))


def test_expert_settings_are_folded_and_reach_the_recipe(app, method):
    field = method.form.stages["classifier"]
    app.pick(field.chooser, "svm")
    assert not field.fields["kernel"].isVisible()
    app.press(field.fold.toggle)
    app.pick(field.fields["kernel"].control, "puk")
    type_in(app, field.fields["degree"].control, "3")
    assert app.session.runs.recipe.pipeline.classifier == CLASSIFIERS["svm"].choose(kernel="puk", degree=3)


def test_compare_takes_ticks_and_refuses_an_empty_grid(app, method):
    app.press(method.cards["compare"])
    ticks = method.form.ticks["classifier"]
    app.press(ticks.variants["svm", "kernel", "rbf"])
    chosen = app.session.runs.recipe.grid.classifiers
    assert [choice.settings["kernel"] for choice in chosen if choice.key == "svm"] == ["linear", "rbf"]
    for key in {choice.key for choice in chosen}:
        app.press(ticks.methods[key])
    assert "Tick at least one" in method.problem.label.text() and not app.window.next.isEnabled()


@pytest.mark.parametrize("preset", ["chisig", "mi-pso"])
def test_cancel_stops_training_and_leaves_no_result(app, method, preset):
    app.press(method.cards[preset])
    app.session.runs.choose(replace(app.session.runs.recipe, validation=Validation(repeats=100)))
    app.press(app.window.next, wait=False)
    train = app.pane(TrainPane)
    app.wait(lambda: app.session.tasks.running("train").fraction > 0.02)
    if preset == "mi-pso":
        app.wait(lambda: train.swarm.figure)
    task = app.session.tasks.running("train")
    app.press(train.cancel)
    assert task.fraction < 0.9 and not app.session.runs.entries
    assert app.window.next.text() == "Train" and "cancelled" in train.problem.label.text()


def test_changing_a_setting_stops_training(app, method):
    app.session.runs.choose(replace(app.session.runs.recipe, validation=Validation(repeats=100)))
    app.press(app.window.next, wait=False)
    app.press(app.window.back, wait=False)
    type_in(app, method.form.genes.control, "3")
    assert not app.session.runs.entries and app.window.step == Step.METHOD
