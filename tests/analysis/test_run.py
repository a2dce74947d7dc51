import multiprocessing
import threading
from dataclasses import replace

import numpy as np
import pytest

from genegui.analysis import fitting, run
from genegui.analysis.describe import recipe_name, recipe_sentence
from genegui.analysis.engine import Engine
from genegui.analysis.folds import plan_validation
from genegui.analysis.presets import PRESETS, SCHEMES
from genegui.analysis.timing import estimate_seconds
from genegui.errors import Cancelled, InputError
from genegui.methods.declaration import Choice
from tests.recipes import quick
from tests.studies import dataset_of, simulate


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_scheme_trains_on_a_tested_patient(scheme):
    patients = np.arange(30) % 20
    study = simulate(patients=patients, batches=tuple("abc" * 10), held_out=np.arange(30) % 3 == 0)
    recipe = quick(scheme=scheme)
    plan = plan_validation(study, patients, recipe.validation, recipe.seed)
    assert not any(set(patients[split.train]) & set(patients[split.test]) for split in plan.splits)
    result = run.analyse(study, recipe)
    assert result.predictions.sample.tolist() == sorted(np.concatenate([split.test for split in plan.splits]))
    assert result.metrics["balanced_accuracy"].value > 0.7
    assert result.model.samples.tolist() == (plan.splits[0].train.tolist() if len(plan.splits) == 1 else [*range(30)])
    assert min(gene.picked for gene in result.panel) < 1


@pytest.mark.parametrize(
    ("study", "scheme", "message"),
    [
        (simulate(), "study-split", "needs a split column"),
        (simulate(), "leave-one-batch-out", "needs a batch column"),
        (simulate(batches=("a",) * 15 + ("b",) * 15), "leave-one-batch-out", "no training sample"),
        (simulate(held_out=np.arange(30) < 5), "study-split", "fewer than two classes"),
        (simulate(patients=np.maximum(np.arange(30), 14)), "k-fold", "one patient"),
        (dataset_of(np.ones((8, 300)), np.arange(8) % 2), "k-fold", "No gene differs"),
        (dataset_of(np.full((8, 300), 0.1), np.arange(8) % 2, scale="raw"), "k-fold", "No gene differs"),
    ],
)
def test_an_impossible_analysis_gets_a_reason(study, scheme, message):
    with pytest.raises(InputError, match=message):
        run.analyse(study, quick(scheme=scheme))


@pytest.mark.parametrize("scale", ["raw", "counts"])
def test_values_are_used_as_read_when_logs_are_turned_off(scale):
    study = replace(simulate(scale=scale), take_logs=False)
    np.testing.assert_array_equal(fitting.prepare(study, quick("chisig").pipeline).values, study.values())


def test_adjustments_are_counted_in_the_notes():
    result = run.analyse(simulate((8, 9), effect=9), quick(folds=10, oversampler=Choice("borderline-1")))
    assert "9 folds were used instead of 10" in result.notes[0]
    assert any("fell back" in note and "of 9 folds" in note for note in result.notes)


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("selector", ["pca", "chisig"])
def test_training_and_held_out_samples_are_projected_alike(first, selector):
    study = simulate((6, 12), missing=0.02)
    recipe = quick(selector=Choice(selector), oversampler=Choice("smote"), oversample_first=first)
    with Engine(study, recipe, study.patients) as engine:
        fold = engine.fold(np.arange(18), study.y)
        features = fold.features(recipe.pipeline)
        projected = features.projection(fold.values(recipe.pipeline, np.arange(18), features.genes))
    np.testing.assert_allclose(projected, features.X[:18], atol=0.1 if first and selector == "pca" else 1e-9)


def test_extras_are_recorded_in_the_recipe_and_reproduced_from_it():
    study = simulate((20, 20), genes=60, effect=1)
    result = run.analyse(study, quick("mi-pso", genes=5))
    for extra in run.available_extras(result):
        result = run.add_extra(study, result, extra)
    assert [point.size for point in result.panel_size_curve] == [3, 5, 8, 13, 20, 30, 47]
    assert result.learning_curve[-1].score == result.metrics["balanced_accuracy"]
    assert result.learning_curve[0].score.value < result.learning_curve[-1].score.value
    assert [(each.name, len(each.scores)) for each in result.swarm_runs] == [
        ("MI-PSO", 10),
        ("MI alone", 10),
        ("SVM alone", 10),
    ]
    assert run.run_recipe(study, result.recipe) == result


def test_cancel_stops_a_swarm_in_mid_search():
    traces, threads = [], threading.active_count()

    def progress(fraction, stage):
        if traces:
            raise Cancelled

    recipe = quick("mi-pso", selector=Choice("mi-pso", {"iterations": 5000}))
    with pytest.raises(Cancelled):
        run.analyse(simulate(effect=0), recipe, progress, on_swarm=traces.append)
    assert len(traces[-1]) < 5000
    assert threading.active_count() == threads


def test_processes_give_the_same_result_as_threads_and_do_not_outlive_the_run(monkeypatch):
    study, recipe = simulate(), quick(classifier=Choice("bagging"))
    in_threads = run.analyse(study, recipe)
    monkeypatch.setattr(fitting, "_LONG_FIT_CELLS", 0)
    assert run.analyse(study, recipe, jobs=1) == in_threads
    assert multiprocessing.active_children() == []


def test_the_time_estimate_counts_shuffles_only_if_asked_for():
    without, with_shuffles = (estimate_seconds(simulate(), quick(permutations=n)) for n in (0, 99))
    assert without.results > 0 == without.shuffles < with_shuffles.shuffles


def test_recipes_in_words():
    chisig = PRESETS["chisig"].recipe
    assert recipe_sentence(chisig) == (
        "Fill out the smaller groups with SMOTE, pick genes by ChiSIG, then classify with SVM. "
        "Validation: 10-fold cross-validation, 5 times."
    )
    assert recipe_name(quick(genes=8)) == "Recommended, up to 8 genes"
    changed = replace(chisig.pipeline, classifier=Choice("svm", {"kernel": "puk"}))
    assert recipe_name(replace(chisig, pipeline=changed)) == "ChiSIG + SMOTE + SVM (kernel puk)"


def test_a_hold_out_that_leaves_one_training_patient_in_each_class_still_answers():
    result = run.analyse(simulate((4, 4), patients=np.arange(8) // 2), quick(scheme="hold-out"))
    assert (len(result.model.samples), result.stability) == (4, None)
