"""What every declared method must do."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from genegui.analysis.run import analyse
from genegui.errors import InputError
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS
from tests.recipes import quick, quick_choice
from tests.studies import dataset_of, simulate

CATALOGUES = {"selector": SELECTORS, "oversampler": OVERSAMPLERS, "classifier": CLASSIFIERS}
EVERY = [(kind, key) for kind, catalogue in CATALOGUES.items() for key in catalogue]


@pytest.fixture(scope="module")
def awkward():
    """Uneven classes of counts, with missing values, constant genes and an empty gene."""
    study = simulate((4, 9, 30), genes=40, effect=4, scale="counts", missing=0.02)
    values = study.values()
    values[:, -3:] = [0, 7, np.nan]
    return dataset_of(values, study.y, scale="counts")


@pytest.mark.parametrize(("kind", "key"), EVERY)
def test_learns_from_an_awkward_study_and_repeats_itself_on_any_number_of_threads(awkward, kind, key):
    recipe = quick(**{kind: quick_choice(CATALOGUES[kind], key)})
    result = analyse(awkward, recipe, jobs=1)
    probabilities = result.predictions.probabilities
    assert probabilities.shape == (43, 3)
    assert probabilities.min() >= 0
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert result.metrics["accuracy"].value > 0.75
    assert not {37, 39} & set(result.model.genes)
    assert analyse(awkward, recipe, jobs=3) == result


@pytest.mark.parametrize(("kind", "key"), EVERY)
def test_copes_with_two_training_samples_in_a_class_and_one_gene(kind, key):
    recipe = quick(oversample_first=True, **{kind: quick_choice(CATALOGUES[kind], key)})
    result = analyse(simulate((3, 5), genes=1), recipe)
    assert np.isfinite(result.predictions.probabilities).all()
    assert [gene.index for gene in result.panel] == [0]


@pytest.mark.parametrize(("kind", "key"), EVERY)
def test_describes_itself_and_checks_its_settings(kind, key):
    method = CATALOGUES[kind][key]
    assert method.label and method.phrase and method.help.endswith(".")
    assert method.name(method.choose()) == method.label
    for setting in method.settings:
        assert all(setting.checked(value) == value for value in (setting.default, *setting.paper_values))
        with pytest.raises(InputError, match=setting.key):
            method.choose(**{setting.key: -1})
    with pytest.raises(InputError, match="no setting"):
        method.choose(colour="red")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("key", SELECTORS)
def test_selectors_are_scikit_learn_estimators(key):
    outcomes = check_estimator(SELECTORS[key].build(**quick_choice(SELECTORS, key).settings), on_fail=None)
    assert [(each["check_name"], each["exception"]) for each in outcomes if each["status"] == "failed"] == []


@pytest.mark.parametrize("key", SELECTORS)
def test_the_order_of_genes_never_matters(key):
    study = simulate((10, 12), genes=60)
    values = study.values().round(1)  # Rounding makes ties.
    order = np.random.default_rng(1).permutation(60)
    selector = SELECTORS[key].build(genes=8, **quick_choice(SELECTORS, key).settings)
    first = selector.fit(values, study.y).genes_
    assert order[selector.fit(values[:, order], study.y).genes_].tolist() == first.tolist()
