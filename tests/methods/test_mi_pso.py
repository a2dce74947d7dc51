import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from genegui.methods import smo
from genegui.methods.mi_pso import MIPSO, Fitness
from tests.studies import simulate


def reference_svm(kernel):
    return SVC(kernel="poly" if kernel == "polynomial" else kernel, gamma="auto", degree=2, coef0=1, tol=1e-6)


@given(st.integers(0, 10_000), st.sampled_from(smo.KERNELS), st.integers(1, 20))
def test_margins_agree_with_scikit_learn(seed, kernel, genes):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(60) < 25)
    X = rng.normal(size=(60, genes)) + y[:, None]
    sign = np.where(np.arange(60) < 45, 2 * y - 1, 0).astype(np.float32)
    gram, decision = np.empty((60, 60), np.float32), np.empty(60, np.float32)
    smo.fill_gram(X.T.astype(np.float32, order="C"), np.ones(genes, bool), smo.KERNELS.index(kernel), gram)
    smo.solve(gram, sign, np.zeros_like(sign), decision, np.empty((3, 60), np.float32), smo.TOLERANCE)
    np.testing.assert_allclose(decision, reference_svm(kernel).fit(X[:45], y[:45]).decision_function(X), atol=0.02)


@pytest.mark.parametrize("sizes", [(12, 25), (8, 12, 20, 9)])
@pytest.mark.parametrize("kernel", smo.KERNELS)
def test_fitness_is_scikit_learns_cross_validated_error(sizes, kernel):
    study = simulate(sizes, genes=20, effect=1)
    X, y, fold = study.values() - 7.5, study.y, np.arange(sum(sizes)) % 4
    sets = np.random.default_rng(0).random((8, 20)) < 0.4
    calls = [cross_val_predict(reference_svm(kernel), X[:, s], y, cv=PredefinedSplit(fold)) for s in sets]
    errors = np.array([1 - balanced_accuracy_score(y, called) for called in calls])
    found = Fitness(X, y, fold, alpha=0.9, kernel=kernel)(sets, np.full(8, np.inf))
    assert found == pytest.approx(0.9 * errors + 0.1 * sets.mean(axis=1))


def test_a_set_dismissed_early_is_scored_in_full_when_the_mark_is_easier():
    study = simulate(genes=20, effect=0)
    arguments, sets = (study.values() - 7.5, study.y, np.arange(30) % 5), np.ones((1, 20), bool)
    exact = Fitness(*arguments, alpha=0.99, kernel="linear")(sets, np.array([np.inf]))
    fitness = Fitness(*arguments, alpha=0.99, kernel="linear")
    assert 0.02 <= fitness(sets, np.array([0.02])) < exact
    assert fitness(sets, np.array([np.inf])) == exact


def test_the_swarm_finds_a_pair_that_only_works_together():
    rng = np.random.default_rng(0)
    y, X = np.arange(60) % 2, rng.normal(size=(60, 15))
    X[:, 1] = X[:, 0] + 0.8 * y + rng.normal(0, 0.1, 60)
    swarm = MIPSO(genes=5, correlation_limit=1).fit(X, y)
    assert sorted(swarm.genes_) == [0, 1]
    assert len(swarm.convergence_) == 100
    assert np.all(np.diff(swarm.convergence_) <= 0)


@pytest.mark.parametrize("size", [13, 47])
def test_exact_size(size):
    study = simulate()
    assert len(MIPSO(genes=size, exact_size=True, iterations=5).fit(study.values(), study.y).genes_) == size
