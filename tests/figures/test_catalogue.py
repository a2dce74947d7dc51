from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from genegui.analysis.overview import oversampling_preview, overview
from genegui.analysis.presets import PRESETS
from genegui.analysis.rounding import percent
from genegui.figures import catalogue, caveats
from genegui.figures.naming import gene_labels
from genegui.figures.palette import class_colour, class_shape
from tests.figures import runs


def figures_of(run):
    return {figure.key: figure for figure in catalogue.result_figures(run.dataset, run.result)}


@pytest.mark.parametrize(
    ("make", "own"),
    [
        (runs.plain, {"shuffles", "pick-frequency", "panel-size", "learning-curve"}),
        (runs.compared, {"pick-frequency", "leaderboard", "compare-grid"}),
        (runs.swarm, {"pick-frequency", "convergence", "swarm-runs"}),
        (runs.components, {"loadings"}),
    ],
)
def test_a_result_gets_the_figures_that_apply(make, own):
    figures = figures_of(make())
    assert set(figures) == {"confusion-matrix", "roc", "precision-recall", "heat-map", *own}
    assert all(f.chart.x.label and f.chart.y.label and f.caption and len(f.table) for f in figures.values())


def test_score_figures_agree_with_scikit_learn():
    run = runs.compared()
    held_out, figures = run.result.predictions, figures_of(run)
    y = run.dataset.y[held_out.sample]
    counts = figures["confusion-matrix"].table["samples"].to_numpy().reshape(3, 3)
    assert counts == pytest.approx(confusion_matrix(y, held_out.predicted) / 2)
    for k, name in enumerate(run.dataset.classes):
        curve = figures["roc"].table.loc[lambda table, name=name: table["class"] == name]
        area = np.trapezoid(curve["true_positive_rate"], curve["false_positive_rate"])
        assert area == pytest.approx(roc_auc_score(y == k, held_out.probabilities[:, k]))
        steps = next(mark for mark in figures["precision-recall"].chart.marks if mark.ink == k)
        assert np.trapezoid(steps.y, steps.x) == pytest.approx(
            average_precision_score(y == k, held_out.probabilities[:, k])
        )


def test_each_cell_of_the_heat_map_is_its_own_gene_and_sample():
    dataset = runs.study()
    dataset = replace(dataset, y=dataset.y[::-1].copy())
    run = runs.analysed(dataset, runs.recipe(genes=6))
    chart, genes = figures_of(run)["heat-map"].chart, [gene.index for gene in run.result.panel]
    gene_named = dict(zip(gene_labels(dataset, genes), genes, strict=True))
    expected = zscore(dataset.values(), ddof=1)
    for (row, column), value in np.ndenumerate(chart.marks[0].values):
        sample = next(i for i, name in enumerate(dataset.samples) if name in chart.marks[0].tip(row, column))
        assert value == pytest.approx(expected[sample, gene_named[chart.y.ticks[row][1]]])
        assert dataset.y[sample] == (column >= 12)


def test_after_compare_the_score_figures_say_that_they_are_uncorrected():
    for key in ("confusion-matrix", "roc", "precision-recall"):
        assert caveats.UNCORRECTED in figures_of(runs.compared())[key].caption
        assert "Not corrected" in figures_of(runs.compared())[key].chart.note
        assert not figures_of(runs.plain())[key].chart.note


def test_the_grid_holds_each_candidates_score():
    result = runs.compared().result
    chart = figures_of(runs.compared())["compare-grid"].chart
    rows, columns = ([name for _, name in axis.ticks] for axis in (chart.y, chart.x))
    for standing in result.comparison.leaderboard:
        _, oversampler, classifier = result.recipe.candidates[standing.candidate].names
        assert chart.marks[0].values[rows.index(oversampler), columns.index(classifier)] == standing.score.value


def test_every_figure_of_an_edited_panel_is_marked():
    assert all("not validated" in figure.chart.note for figure in figures_of(runs.edited()).values())


def test_a_long_panel_is_cut_in_the_picture_but_not_in_its_numbers():
    figure = figures_of(runs.twelve())["heat-map"]
    assert (len(figure.chart.y.ticks), len(figure.table)) == (40, len(runs.twelve().result.panel))
    assert "The first 40 of" in figure.caption


def test_the_balance_figure_gives_the_imbalance_ratio():
    assert catalogue.balance_figure({"a": 30, "b": 4, "c": 9}).chart.note == "Imbalance ratio 7.5 to 1"


def test_an_outlier_is_ringed_and_named():
    dataset = runs.study()
    values = dataset.study.values.copy()
    values[3] += 5
    dataset = replace(dataset, study=replace(dataset.study, values=values))
    figure = catalogue.distributions_figure(dataset, overview(dataset))
    assert figure.table.loc[figure.table["outlier"], "sample"].tolist() == ["S003"]
    assert figure.chart.marks[-1].texts == ["S003"]


def test_the_preview_is_marked_and_tells_synthetic_from_real():
    dataset = runs.study()
    figure = catalogue.oversampling_figure(dataset, oversampling_preview(dataset, PRESETS["chisig"].recipe.pipeline, 0))
    assert "Preview" in figure.chart.note
    assert figure.table.groupby("synthetic").size().to_dict() == {False: 20, True: 4}
    assert sum(len(mark.x) for mark in figure.chart.marks if mark.hollow) == 4


@pytest.mark.parametrize(("given", "count"), [([0] * 5 + [1] * 4, 4), ([0] * 5 + [-1] * 4, 2), ([-1] * 9, 1)])
def test_new_samples_are_scored_only_as_far_as_their_labels_allow(given, count):
    figures = catalogue.application_figures(runs.plain().dataset, replace(runs.application(), y=np.array(given)))
    assert len(figures) == count
    assert len(figures[-1].table) == 9


def test_classes_differ_in_colour_and_beyond_twelve_in_shape():
    assert len({class_colour(k) for k in range(12)}) == 12
    assert len({(class_colour(k), class_shape(k)) for k in range(84)}) == 84


def test_only_a_perfect_score_is_written_as_perfect():
    assert [percent(share) for share in (0.5, 0.996, 1.0)] == ["50%", "99%", "100%"]
