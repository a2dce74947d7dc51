from dataclasses import replace

import numpy as np
import pytest

from genegui.analysis.apply import WholeArrayNeeded, apply_model
from genegui.analysis.describe import needs_whole_array, panel_only_recipe
from genegui.analysis.run import analyse
from genegui.errors import InputError
from genegui.methods.declaration import Choice
from tests.recipes import quick
from tests.studies import simulate

NEW = np.arange(60) % 3 == 0
JITTER = np.random.default_rng(1).normal(0, 0.3, (60, 400))


def trained(scale="raw", **pipeline):
    """A dataset, its result, and a study of its held-out samples."""
    whole = simulate((30, 30), genes=400, scale=scale, held_out=NEW)
    return whole, analyse(whole, quick(scheme="study-split", **pipeline)), cut(whole.study, rows=np.flatnonzero(NEW))


def cut(study, rows=None, genes=None):
    rows = range(len(study.samples)) if rows is None else rows
    genes = range(len(study.genes)) if genes is None else genes
    return replace(
        study,
        values=study.values[np.ix_(rows, genes)],
        samples=tuple(study.samples[row] for row in rows),
        columns={name: tuple(column[row] for row in rows) for name, column in study.columns.items()},
        **{name: tuple(getattr(study, name)[gene] for gene in genes) for name in ("genes", "symbols", "descriptions")},
    )


@pytest.mark.parametrize("scale", ["raw", "log", "counts"])
@pytest.mark.parametrize("pipeline", [{}, {"panel_only": True}, {"selector": Choice("pca")}], ids=str)
def test_new_samples_get_what_validation_gave_them(scale, pipeline):
    dataset, result, new = trained(scale, **pipeline)
    application = apply_model(dataset, result, new)
    np.testing.assert_allclose(application.probabilities, result.predictions.probabilities, atol=1e-9)
    assert application.metrics == result.metrics


@pytest.mark.parametrize("classifier", ["logistic", "knn-ensemble"])
def test_one_sample_alone_with_its_genes_reordered_gets_the_same_call(classifier):
    dataset, result, new = trained(classifier=Choice(classifier))
    alone = replace(cut(new, [3], np.arange(400)[::-1]), columns={})
    application = apply_model(dataset, result, alone)
    np.testing.assert_array_equal(application.probabilities[0], apply_model(dataset, result, new).probabilities[3])
    assert (application.y.tolist(), application.metrics, application.notes) == ([-1], {}, ())


def test_a_brighter_lab_gets_the_same_calls():
    dataset, result, new = trained()
    brighter = apply_model(dataset, result, replace(new, values=new.values * 12))
    np.testing.assert_allclose(brighter.probabilities, result.predictions.probabilities, atol=1e-9)


def test_genes_are_matched_by_symbol_when_ids_differ():
    dataset, result, new = trained()
    renamed = replace(new, genes=tuple(symbol.lower() for symbol in new.symbols), symbols=("",) * 400)
    application = apply_model(dataset, result, renamed)
    np.testing.assert_allclose(application.probabilities, result.predictions.probabilities, atol=1e-9)
    assert {match.by for match in application.matches} == {"symbol"}


def test_a_platform_that_lacks_the_dimmest_genes_is_allowed_for():
    dataset, result, new = trained("log")
    kept = np.union1d(result.model.genes, np.argsort(new.values.mean(axis=0))[150:])
    application = apply_model(dataset, result, cut(new, genes=kept))
    np.testing.assert_allclose(application.probabilities, result.predictions.probabilities, atol=0.05)


def test_a_missing_panel_gene_is_named():
    dataset, result, new = trained()
    gene = result.panel[0].index
    with pytest.raises(InputError, match=f"lack 1 of the 20 panel genes: “SYM{gene}”"):
        apply_model(dataset, result, cut(new, genes=np.delete(np.arange(400), gene)))


def test_a_file_of_panel_genes_needs_a_panel_only_model():
    dataset, result, new = trained()
    panel = cut(new, genes=result.model.genes)
    with pytest.raises(WholeArrayNeeded):
        apply_model(dataset, result, panel)
    own = analyse(dataset, panel_only_recipe(result))
    assert not needs_whole_array(dataset, own.pipeline)
    np.testing.assert_allclose(apply_model(dataset, own, panel).probabilities, own.predictions.probabilities)


@pytest.mark.parametrize(("scale", "change", "other"), [("raw", np.log2, "log"), ("log", np.exp2, "raw")])
def test_another_scale_is_refused_unless_stated(scale, change, other):
    dataset, result, new = trained(scale)
    changed = replace(new, values=change(new.values), scale=other)
    with pytest.raises(InputError, match="same scale"):
        apply_model(dataset, result, changed)
    assert apply_model(dataset, result, changed, scale=other).metrics["auc"].value > 0.95


def test_odd_samples_are_predicted_and_flagged():
    dataset, result, new = trained("log")
    values = new.values.copy()
    values[0, result.model.genes[:8]] += 9
    values[1, result.model.genes[0]] = np.nan
    flags = apply_model(dataset, result, replace(new, values=values)).flags
    assert "Unlike" in flags[0]
    assert "No value for 1" in flags[1]
    assert sum(map(bool, flags)) <= 3


def test_training_samples_never_count_as_an_external_validation():
    dataset, result, _ = trained()
    application = apply_model(dataset, result, dataset.study)
    assert (application.y >= 0).tolist() == NEW.tolist()
    assert application.metrics == result.metrics


def test_a_refit_that_differs_from_the_stored_model_is_reported():
    dataset, result, new = trained(classifier=Choice("knn-ensemble"))
    stale = replace(result, model=replace(result.model, fitted=1 - result.model.fitted))
    assert "no longer gives" in apply_model(dataset, stale, new).notes[0]


@pytest.mark.parametrize("change", [np.round, lambda values: values * 3, lambda values: values * 2**JITTER])
def test_remeasured_training_samples_are_no_external_validation(change):
    dataset, result, _ = trained()
    application = apply_model(dataset, result, replace(dataset.study, values=change(dataset.study.values)))
    assert (application.y >= 0).tolist() == NEW.tolist()


def test_copies_of_new_samples_do_not_narrow_the_interval():
    dataset, result, new = trained()
    few, copies = (apply_model(dataset, result, cut(new, [0, 1, 18, 19] * times)) for times in (1, 10))
    assert copies.metrics["accuracy"] == few.metrics["accuracy"]


def test_equal_ids_are_not_trusted_when_their_symbols_disagree():
    dataset, result, new = trained()
    renumbered = replace(cut(new, genes=np.arange(400)[::-1]), genes=new.genes)
    application = apply_model(dataset, result, renumbered)
    np.testing.assert_allclose(application.probabilities, result.predictions.probabilities, atol=1e-9)


def test_a_few_samples_on_another_scale_are_flagged():
    dataset, result, new = trained("log")
    values = new.values.copy()
    values[:3] = 2 ** values[:3]
    flags = apply_model(dataset, result, replace(new, values=values)).flags
    assert ["another scale" in flag for flag in flags] == [True] * 3 + [False] * 17


def test_empty_cells_count_as_missing_genes():
    dataset, result, new = trained()
    in_panel = np.isin(np.arange(400), result.model.genes)
    with pytest.raises(WholeArrayNeeded):
        apply_model(dataset, result, replace(new, values=np.where(in_panel, new.values, np.nan)))
    with pytest.raises(InputError, match="most of the panel"):
        apply_model(dataset, result, replace(new, values=np.where(in_panel, np.nan, new.values)))
    values = new.values.copy()
    values[0, in_panel] = np.nan
    application = apply_model(dataset, result, replace(new, values=values))
    assert application.y[0] == -1
    assert "too few measured values" in application.flags[0]
