import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.decomposition import PCA

from genegui.analysis.cautions import examine
from genegui.analysis.curves import confusion
from genegui.analysis.evidence import stability
from genegui.analysis.intervals import wilson
from genegui.analysis.overview import oversampling_preview, overview
from genegui.analysis.result import Predictions
from genegui.analysis.run import analyse
from genegui.analysis.scoring import Scorer
from genegui.analysis.values import expression
from genegui.data.design import build_dataset
from genegui.data.loading import read_study
from genegui.data.spec import StudySpec
from tests.recipes import quick
from tests.studies import dataset_of, simulate


def scored(y, probabilities, groups=None):
    rows = np.arange(len(probabilities))
    held_out = Predictions(sample=rows % len(y), repeat=rows // len(y), fold=0 * rows, probabilities=probabilities)
    return Scorer(
        y, np.arange(len(y)) if groups is None else groups, held_out.sample, 0, cross_validated=False
    ), held_out


@given(st.integers(0, 10_000), st.lists(st.integers(3, 20), min_size=2, max_size=4))
def test_metrics_match_scikit_learn(seed, sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    truth = np.tile(y, 2)
    probabilities = (
        np.random.default_rng(seed).random((len(truth), len(sizes))).round(1) + 0.3 * np.eye(len(sizes))[truth]
    )
    scorer, held_out = scored(y, probabilities)
    found, called = scorer.metrics(held_out), held_out.predicted
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, called, average="weighted", zero_division=0
    )
    aucs = [metrics.roc_auc_score(y == k, p[:, k]) for p in np.split(probabilities, 2) for k in range(len(sizes))]
    assert {name: estimate.value for name, estimate in found.items()} == pytest.approx(
        {
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, called),
            "accuracy": metrics.accuracy_score(truth, called),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "auc": np.mean(aucs),
        }
    )
    assert all(0 <= each.low <= each.value <= each.high <= 1 for each in found.values())
    np.testing.assert_array_equal(confusion(truth, called, len(sizes)), metrics.confusion_matrix(truth, called))


def test_wilson_matches_scipy():
    assert wilson(0.7, 10) == pytest.approx(tuple(stats.binomtest(7, 10).proportion_ci(method="wilson")), abs=1e-6)


def test_a_perfect_score_on_six_patients_is_uncertain_however_many_repeats_and_replicates():
    y, patients = np.arange(30) % 2, np.arange(30) % 6
    scorer, held_out = scored(y, np.eye(2)[np.tile(y, 5)], patients)
    assert all(each.value == 1 and each.low < 0.65 for each in scorer.metrics(held_out).values())


def test_picking_the_best_of_many_guessers_is_corrected_to_chance():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    outcomes = []
    for _ in range(12):
        guessers = [scored(y, rng.random((40, 2))) for _ in range(20)]
        comparison = guessers[0][0].compare([held_out for _, held_out in guessers])
        outcomes.append([comparison.corrected["balanced_accuracy"].value, comparison.leaderboard[0].score.value])
    corrected, raw = np.mean(outcomes, axis=0)
    assert corrected == pytest.approx(0.5, abs=0.04)
    assert raw > 0.6


def test_only_close_rivals_tie_with_the_best():
    y = np.arange(60) % 2
    scorer, _ = scored(y, np.eye(2)[y])
    rivals = [scored(y, np.eye(2)[y ^ (np.arange(60) < wrong)])[1] for wrong in (25, 3, 2)]
    assert [(s.candidate, s.ties_best) for s in scorer.compare(rivals).leaderboard] == [
        (2, True),
        (1, True),
        (0, False),
    ]


def test_stability_is_one_for_equal_panels_and_zero_for_random_ones():
    rng = np.random.default_rng(0)
    assert stability([np.arange(5)] * 4, 100) == 1
    assert stability([rng.permutation(100)[:10] for _ in range(300)], 100) == pytest.approx(0, abs=0.01)


def test_gene_evidence_matches_scipy():
    study = simulate(genes=100, scale="raw")
    values = study.values()
    values[:, 99] = values[:, 5] * 2 ** np.random.default_rng(0).normal(0, 0.7, 30)
    study = dataset_of(values, study.y, scale="raw")
    logged, positive = np.log2(values), study.y == 1
    q_values = stats.false_discovery_control(stats.ttest_ind(logged[positive], logged[~positive]).pvalue)
    panel = analyse(study, quick(genes=6)).panel
    for gene in panel:
        x = logged[:, gene.index]
        auc = metrics.roc_auc_score(positive, x)
        assert gene.log2_fold_change == pytest.approx(x[positive].mean() - x[~positive].mean())
        assert (gene.auc, gene.q_value) == pytest.approx((max(auc, 1 - auc), q_values[gene.index]), rel=1e-5)
        correlation = np.corrcoef(logged.T)[gene.index]
        close = set(np.flatnonzero(correlation >= 0.7)) - {each.index for each in panel}
        expected = {index: correlation[index] for index in close}
        assert {each.index: each.correlation for each in gene.stand_ins} == pytest.approx(expected, abs=1e-3)
    assert any(gene.stand_ins for gene in panel)


def test_a_swapped_label_is_pointed_out():
    study = simulate(effect=3)
    y = study.y.copy()
    y[4] = 1
    suspects = analyse(dataset_of(study.values(), y), quick(repeats=3)).suspects
    assert [(each.sample, each.called) for each in suspects] == [(4, 0)]


def cautions(study):
    return {caution.kind: caution for caution in examine(study, expression(study), True)[1]}


def test_a_sound_study_with_balanced_batches_gets_no_caution():
    assert cautions(simulate(batches=tuple("abc" * 10))) == {}


def test_bladder_is_confounded_with_its_batches(shared):
    files = [shared / "datasets" / f"bladder_dyrskjot.{name}.gz" for name in ("csv", "samples.tsv")]
    study = build_dataset(read_study(files), StudySpec(class_column="class", batch_column="batch"))
    assert cautions(study)["batch"].blocks_reliable


@pytest.mark.parametrize(("scale", "trait"), [("counts", "Library size"), ("raw", "brightness")])
def test_a_sample_wide_artefact_is_found(scale, trait):
    study = simulate((8, 20), scale=scale, effect=0)
    found = cautions(dataset_of(study.values() * (1 + 4 * study.y[:, None]), study.y, scale=scale))
    assert trait in found["artefact"].text
    assert "class A" in found["few-samples"].text


def test_a_tight_class_is_not_mistaken_for_one_patient():
    study = simulate((5, 5), genes=10, effect=30)
    assert len(set(examine(study, expression(study), True)[0])) == 10


def test_the_overview_is_a_pca_and_flags_a_failed_array():
    study = simulate()
    values = study.values()
    assert overview(study).outliers == ()
    values[7] = np.random.default_rng(0).normal(7, 4, 200)
    found, reference = overview(dataset_of(values, study.y)), PCA(2, svd_solver="full").fit(values)
    np.testing.assert_allclose(np.abs(found.components), np.abs(reference.transform(values)), atol=1e-8)
    np.testing.assert_allclose(found.explained, reference.explained_variance_ratio_)
    assert found.outliers == (7,)


def test_the_oversampling_preview_shows_what_would_be_added():
    preview = oversampling_preview(simulate((4, 9, 30)), quick("chisig").pipeline, 0)
    assert (preview.before, preview.after) == ((4, 9, 30), (30, 30, 30))
    assert (preview.real.shape, preview.synthetic.shape) == ((43, 2), (47, 2))
