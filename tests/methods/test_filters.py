import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mutual_info_score

from genegui.methods.filters import NONE_PASSED, ChiSIG, ChiSquare, MutualInformation
from genegui.methods.training import Matrix, Training, whole_training
from tests.studies import simulate


def as_read(shared, name, split=None):
    table = pd.read_csv(shared / "datasets" / f"{name}.csv.gz", index_col=0, low_memory=False)
    table = table[table["split"] == split] if split else table
    y = np.unique(table["class"], return_inverse=True)[1]
    return table.drop(columns=["class", "split"], errors="ignore").to_numpy(float), y


@pytest.mark.parametrize(
    ("name", "split", "reference"),
    [("colon", None, "colon"), ("srbct_khan", None, "srbct_khan"), ("golub", "train", "golub_train")],
)
def test_scores_match_weka(shared, name, split, reference):
    scores = whole_training(*as_read(shared, name, split)).cut_scores
    weka = pd.read_csv(shared / "weka" / f"{reference}.tsv", sep="\t")
    np.testing.assert_allclose(scores.chi_square, weka["chi_square"], atol=0.002)
    np.testing.assert_allclose(scores.information_gain, weka["information_gain"], atol=0.002)


def test_chisig_finds_the_papers_145_genes(shared):
    assert len(ChiSIG(top=200).fit(*as_read(shared, "golub", "train")).genes_) == 145


def mdl_cuts(x, y):
    """Fayyad and Irani's procedure, as their paper states it."""

    def entropy(labels):
        return stats.entropy(np.bincount(labels), base=2)

    cuts = np.unique(x)[1:]
    if not len(cuts):
        return []
    after = [np.mean(x < c) * entropy(y[x < c]) + np.mean(x >= c) * entropy(y[x >= c]) for c in cuts]
    cut = cuts[np.argmin(np.round(after, 10))]
    whole, left, right = (len(set(part)) * entropy(part) for part in (y, y[x < cut], y[x >= cut]))
    delta = np.log2(3 ** len(set(y)) - 2) - (whole - left - right)
    if entropy(y) - min(after) <= max((np.log2(len(cuts)) + delta) / len(y), 1e-9):
        return []
    return [*mdl_cuts(x[x < cut], y[x < cut]), cut, *mdl_cuts(x[x >= cut], y[x >= cut])]


@given(st.integers(0, 10_000), st.integers(2, 4))
def test_scores_of_any_fold_match_a_plain_implementation(seed, classes):
    rng = np.random.default_rng(seed)
    y = np.arange(40) % classes
    values = (y[:, None] * rng.uniform(0, 4, 3) + rng.normal(size=(40, 3))).round(1)
    rows = np.sort(rng.permutation(40)[:32])
    scores = Training(Matrix(values), rows, y[rows], rows).cut_scores
    for gene, x in enumerate(values[rows].T):
        bins = np.digitize(x, mdl_cuts(x, y[rows]))
        chi_square = stats.chi2_contingency(pd.crosstab(bins, y[rows]), correction=False).statistic
        assert scores.chi_square[gene] == pytest.approx(chi_square, abs=1e-6)
        assert scores.information_gain[gene] == pytest.approx(mutual_info_score(bins, y[rows]) / np.log(2), abs=1e-6)


def test_missing_values_are_skipped_and_cost_their_share():
    y = np.arange(20) % 2
    values = np.column_stack([y, y, np.full(20, np.nan), np.ones(20)]).astype(float)
    values[:4, 1] = np.nan
    scores = whole_training(values, y).cut_scores
    assert scores.information_gain.tolist() == [1, 0.8, 0, 0]
    assert scores.chi_square.tolist() == [20, 16, 0, 0]


def test_says_so_when_no_gene_passes():
    values = np.column_stack([np.arange(12), [0, 2, 1, 4, 3, 6, 5, 9, 7, 10, 8, 11]])
    selector = ChiSquare(genes=1).fit(values, np.arange(12) % 2)
    assert (selector.adjustment_, selector.genes_.tolist()) == (NONE_PASSED, [1])


def test_mutual_information_drops_a_gene_that_repeats_a_better_one():
    study = simulate(genes=30, effect=3)
    values = study.values()
    values[:, 29] = -3 * values[:, 0]
    assert len({0, 29} & set(MutualInformation().fit(values, study.y).genes_)) == 1
    assert len(MutualInformation(correlation_limit=1).fit(values, study.y).genes_) == 30
