"""Steps that look at one sample at a time. They learn nothing, so they may run before the folds are cut."""

import numpy as np

from genegui.arrays import Floats
from genegui.data.spec import Scale

FEWEST_GENES_IN_AN_ARRAY = 200
"""With fewer, a sample's mean or lowest tenth is set by its markers rather than by the measurement."""


def sample_level(sample: Floats, scale: Scale) -> float:
    """What the log needs from the whole sample: the noise floor of raw values, or the library size."""
    positive = sample[sample > 0]
    if scale == "log" or not positive.size:
        return 1.0
    if scale == "counts":
        return float(positive.sum())
    return float(np.quantile(positive, 0.1 if sample.size >= FEWEST_GENES_IN_AN_ARRAY else 0))


def log_in_place(values: Floats, scale: Scale, levels: Floats) -> None:
    """Raw values become floored log2, and counts log2(CPM + 1). Missing values stay missing."""
    if scale == "log":
        return
    if scale == "raw":
        np.maximum(values, levels[:, None], out=values)
    else:
        np.maximum(values, 0, out=values)
        values *= 1e6 / levels[:, None]
        values += 1
    np.log2(values, out=values)


def standardise_in_place(values: Floats) -> None:
    """Give each sample mean 0 and standard deviation 1 over its measured genes."""
    for sample in values:
        measured = sample[~np.isnan(sample)]
        if measured.size:
            sample -= measured.mean()
            sample /= measured.std() or 1
