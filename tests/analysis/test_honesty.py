"""The promise that nothing held out is learned from, and that noise scores like noise."""

from dataclasses import replace

import numpy as np
import pytest

from genegui.analysis import run
from genegui.analysis.engine import Engine
from genegui.analysis.fitting import classify
from genegui.analysis.shuffling import can_reach_significance, shuffled
from genegui.methods.declaration import Choice
from genegui.methods.selectors import SELECTORS
from tests.recipes import quick, quick_choice
from tests.studies import dataset_of, simulate


@pytest.mark.parametrize("scale", ["raw", "counts"])
@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize(
    "options",
    [{}, {"oversample_first": True, "gene_scaling": "min-max"}, {"panel_only": True, "gene_scaling": "standard"}],
    ids=["select first", "oversample first", "panel only"],
)
def test_changing_held_out_samples_changes_nothing_fitted(scale, selector, options):
    study = simulate((9, 15), genes=220, scale=scale, missing=0.03)
    held_out = np.array([0, 10, 20])
    train = np.delete(np.arange(24), held_out)
    values, y = study.values(), study.y.copy()
    values[held_out] = np.random.default_rng(0).integers(0, 10**6, (3, 220))
    y[held_out] = 1 - y[held_out]
    recipe = quick(selector=quick_choice(SELECTORS, selector), oversampler=Choice("smote"), **options)

    def fitted(dataset):
        with Engine(dataset, recipe, dataset.patients) as engine:
            fold = engine.fold(train, dataset.y)
            features = fold.features(recipe.pipeline)
            own = fold.values(recipe.pipeline, train, features.genes)
            formula = classify(features, recipe.pipeline.classifier, fold.seed, own, engine.workers)[1]
        return features.genes.tobytes(), features.X.tobytes(), formula

    assert fitted(study) == fitted(dataset_of(values, y, scale=scale))


def test_held_out_predictions_come_from_their_own_fold_alone():
    study = simulate((9, 15), scale="raw")
    before = run.analyse(study, quick("chisig")).predictions
    values = study.values()
    values[0] = values[0, ::-1]
    after = run.analyse(dataset_of(values, study.y, scale="raw"), quick("chisig")).predictions
    unchanged = (before.probabilities == after.probabilities).all(axis=1)
    assert unchanged.tolist() == ((before.fold == before.fold[0]) & (before.sample != 0)).tolist()


@pytest.mark.parametrize("preset", ["recommended", "chisig", "mi-pso"])
def test_noise_scores_near_chance(preset):
    results = [run.analyse(simulate((12, 24), genes=500, effect=0, seed=s), quick(preset)) for s in range(15)]
    assert np.mean([r.metrics["balanced_accuracy"].value for r in results]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("jitter", [0, 0.1, 0.5])
@pytest.mark.parametrize("named", [False, True])
def test_replicates_of_a_patient_do_not_leak(jitter, named):
    scores = []
    for seed in range(8):
        study = simulate(genes=500, effect=0, seed=seed)
        patients = np.tile(np.arange(30), 2)
        values = study.values()[patients] + np.random.default_rng(seed + 99).normal(0, jitter, (60, 500))
        twice = dataset_of(values, study.y[patients], patients=patients if named else None)
        result = run.analyse(twice, quick(folds=10))
        assert result.predictions.fold[:30].tolist() == result.predictions.fold[30:].tolist()
        assert ("duplicates" in [caution.kind for caution in result.cautions]) != named
        scores.append(result.metrics["balanced_accuracy"].value)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)


def test_shuffles_respect_patients():
    y, groups = np.array([0, 1, 0, 1, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 2, 2, 3, 3, 4])
    draws = np.array([shuffled(y, groups, np.random.default_rng(seed)) for seed in range(200)])
    assert (draws[:, [0, 2]] != draws[:, [1, 3]]).all()
    assert (draws[:, [4, 6]] == draws[:, [5, 7]]).all()
    assert len(np.unique(draws, axis=0)) == 2 * 2 * 3


@pytest.mark.parametrize(
    ("sizes", "paired", "expected"),
    [((3, 3), False, False), ((3, 4), False, True), ((5, 5), True, False), ((6, 6), True, True)],
)
def test_too_few_arrangements_cannot_reach_significance(sizes, paired, expected):
    y = np.repeat([0, 1], sizes)
    assert can_reach_significance(y, np.arange(len(y)) % (sizes[0] if paired else len(y))) == expected


def test_verdicts():
    def verdict(study):
        result = run.run_recipe(study, quick(permutations=99))
        return result.verdict.level, result.permutation and len(result.permutation.shuffled)

    assert verdict(simulate(genes=50)) == ("reliable", 99)
    assert verdict(simulate((3, 3), effect=5)) == ("unknown", None)
    assert verdict(simulate(genes=50, batches=("a",) * 15 + ("b",) * 15)) == ("weak", 99)
    level, shuffles = verdict(simulate(genes=50, effect=0))
    assert level == "none"
    assert shuffles < 99


def test_the_permutation_test_is_the_same_on_any_number_of_threads():
    study, recipe = simulate(genes=50, effect=0.3), quick(permutations=39)
    first, second = (run.run_recipe(study, recipe, jobs=jobs).permutation for jobs in (1, 4))
    assert first == second
    assert first.p_value == (1 + np.sum(np.array(first.shuffled) >= first.observed)) / (1 + len(first.shuffled))


@pytest.fixture(scope="module")
def compared():
    study = simulate((16, 24), genes=100, effect=0, seed=3)
    return study, run.analyse(study, quick("compare"))


def test_compare_scores_each_recipe_as_it_would_score_alone(compared):
    study, result = compared
    for standing in result.comparison.leaderboard[::4]:
        alone = replace(result.recipe, grid=None, pipeline=result.recipe.candidates[standing.candidate])
        assert run.analyse(study, alone).metrics["balanced_accuracy"] == standing.score


def test_the_headline_stays_corrected_when_the_winner_is_adopted_or_rerun(compared):
    study, result = compared
    winner, *_, last = result.comparison.leaderboard
    assert result.metrics["balanced_accuracy"].value < winner.score.value
    adopted = run.adopt(study, result, winner.candidate)
    assert adopted.metrics == result.metrics
    assert adopted == run.run_recipe(study, adopted.recipe)
    assert run.adopt(study, result, last.candidate).metrics["balanced_accuracy"].value <= last.score.value
    alone = replace(result.recipe, grid=None, pipeline=result.pipeline)
    annotated = replace(study, study=replace(study.study, symbols=study.genes))
    assert run.earlier_win(study, alone, [(study, result)]) is result
    assert run.earlier_win(annotated, alone, [(study, result)]) is result
    assert run.earlier_win(simulate(), alone, [(study, result)]) is None


def test_an_edited_panel_is_not_validated():
    study = simulate(genes=50)
    result = run.run_recipe(study, quick(genes=3, permutations=19))
    edited = run.swap_gene(study, result, result.panel[1].index, 49)
    assert (result.verdict.level, edited.verdict.level) == ("reliable", "unknown")
    assert "Not validated" in edited.verdict.headline
    assert edited.model.genes[1] == edited.panel[1].index == 49
    assert edited.model.formula != result.model.formula


@pytest.mark.parametrize(
    ("specimens", "layers"),
    [(12, [(2, 0.3), (2, 0.05)]), (6, [(12, 0.1)]), (16, [(4, 1.2)])],
    ids=["nested", "many copies", "loose replicates"],
)
def test_unnamed_replicates_stay_together(specimens, layers):
    rng = np.random.default_rng(0)
    values, specimen = rng.normal(size=(specimens, 1000)), np.arange(specimens)
    for copies, jitter in layers:
        values, specimen = np.repeat(values, copies, axis=0), np.repeat(specimen, copies)
        values += rng.normal(0, jitter, values.shape)
    groups = run.analyse(dataset_of(values, specimen % 2), quick()).groups
    assert np.unique(groups, return_inverse=True)[1].tolist() == specimen.tolist()


def verdict_of(study, **validation):
    return run.run_recipe(study, quick(permutations=19, **validation)).verdict


def test_one_specimen_in_each_class_is_not_reliable():
    rng, y = np.random.default_rng(0), np.arange(20) % 2
    values = rng.normal(size=(2, 300))[y] + rng.normal(0, 0.1, (20, 300))
    assert "copies of one specimen" in verdict_of(dataset_of(values, y)).headline


@pytest.mark.parametrize(("column", "level"), [("Plate", "weak"), ("scan date", "weak"), ("tumour site", "reliable")])
def test_a_column_that_is_a_batch_by_another_name_holds_back_the_verdict(column, level):
    study = simulate(genes=50)
    columns = {column: tuple(str(k) for k in study.y)}
    assert verdict_of(replace(study, study=replace(study.study, columns=columns))).level == level


def test_a_panel_must_beat_the_batch_alone():
    y = np.arange(300) % 2
    batch = y ^ (np.arange(300) < 78)
    values = np.random.default_rng(0).normal(size=(300, 20)) + 2 * batch[:, None] * (np.arange(20) % 2 - 0.5)
    assert "batches could be" in verdict_of(dataset_of(values, y, batches=tuple(map(str, batch)))).headline


def test_brightness_holds_back_the_verdict_but_many_raised_markers_do_not():
    study = simulate(genes=100, effect=0)
    assert "were measured" in verdict_of(dataset_of(study.values() + study.y[:, None], study.y)).headline
    raised = study.values() + 3 * study.y[:, None] * (np.arange(100) < 15)
    assert verdict_of(dataset_of(raised, study.y)).level == "reliable"


def test_a_panel_that_fails_on_the_studys_own_test_samples_says_so():
    held_out = np.arange(60) % 6 == 0
    study = simulate((30, 30), genes=50)
    flipped = dataset_of(study.values(), study.y ^ held_out, held_out=held_out)
    assert "failed on the held-out" in verdict_of(flipped, scheme="study-split").headline
