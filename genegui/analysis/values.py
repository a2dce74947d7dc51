"""A dataset's values after the steps that look at one sample at a time."""

from weakref import WeakKeyDictionary

import numpy as np

from genegui.analysis.recipe import Pipeline
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.data.spec import Scale
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY, log_in_place, sample_level, standardise_in_place

_levels: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()


def working_scale(dataset: Dataset) -> Scale:
    """Values that the user wants left as read are treated as if they were logged already."""
    return dataset.scale if dataset.take_logs else "log"


def normalises(dataset: Dataset, pipeline: Pipeline) -> bool:
    return pipeline.normalise_samples and len(dataset.gene_index) >= FEWEST_GENES_IN_AN_ARRAY


def sample_levels(dataset: Dataset) -> Floats:
    """Each sample's noise floor or library size."""
    if dataset.scale == "log":
        return np.ones(len(dataset.y))
    if (levels := _levels.get(dataset)) is None:
        samples = (dataset.study.values[row][dataset.gene_index] for row in dataset.sample_index)
        levels = _levels[dataset] = np.array([sample_level(sample, dataset.scale) for sample in samples])
    return levels


def expression(dataset: Dataset, genes: Ints | None = None) -> Floats:
    """Log values (samples, genes), NaN where missing."""
    values = dataset.values(genes)
    log_in_place(values, dataset.scale, sample_levels(dataset))
    return values


def expression_unit(dataset: Dataset) -> str:
    return {"raw": "log2 value", "counts": "log2(CPM + 1)", "log": "log value, as read"}[dataset.scale]


def array_values(values: Floats, scale: Scale, normalise: bool) -> Floats:
    """What a model sees of whole arrays that are not part of a dataset. Overwrites `values`."""
    log_in_place(values, scale, np.array([sample_level(sample, scale) for sample in values]))
    if normalise:
        standardise_in_place(values)
    return values


def panel_floor(dataset: Dataset, rows: Ints) -> float:
    """The floor of a panel-only model, learned from these training samples."""
    return float(np.median(sample_levels(dataset)[rows]))


def panel_values(values: Floats, scale: Scale, floor: float) -> Floats:
    """What a panel-only model sees: log2 of floored values or of counts + 1. Overwrites `values`."""
    log_in_place(values, scale, np.full(len(values), floor if scale == "raw" else 1e6))
    return values
