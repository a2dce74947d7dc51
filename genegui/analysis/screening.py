"""Checks on new samples: are they on the model's scale, like its samples, and really new?"""

import numpy as np
from scipy.spatial.distance import cdist

from genegui.analysis.similarity import FEWEST_GENES_TO_COMPARE, strictness
from genegui.arrays import Floats, Ints, Mask
from genegui.data.spec import Scale
from genegui.errors import InputError
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

_HIGHEST_LOG_VALUE = 30
_UNLIKE = 1.25  # Times the largest gap between a training sample and its nearest neighbour.
_COPY_GAP = 0.6  # A copy is nearer to its original than this share of the distance to any other patient.
_GENES_COMPARED = 2000
_SCALE_WORDS = {"raw": "unlogged values", "counts": "read counts", "log": "logged values"}


def off_scale(trained: Floats, trained_scale: Scale, new: Floats, guessed_scale: Scale) -> Mask:
    """Which samples look logged when the model's were not, or the reverse. Refuses if most do.

    Both arrays hold the same genes, as read.
    """
    _, trained_top, trained_tail = np.nanmedian(_shapes(trained), axis=1)
    low, top, tail = _shapes(new)
    array = new.shape[1] >= FEWEST_GENES_IN_AN_ARRAY
    if trained_scale == "log":
        clash = top > max(_HIGHEST_LOG_VALUE, 3 * trained_top)
        clash |= (array and guessed_scale != "log") & (tail > 3 * trained_tail)
    else:
        small = (top < _HIGHEST_LOG_VALUE) & ~np.all((new == np.round(new)) | np.isnan(new), axis=1)
        clash = small & ((trained_top > 3 * _HIGHEST_LOG_VALUE) | ((low < 0) & (np.nanmin(trained) >= 0)))
        clash |= (array and guessed_scale == "log") & (3 * tail < trained_tail)
    if clash.mean() > 0.5:
        raise InputError(
            f"The new samples look {'unlogged' if trained_scale == 'log' else 'logged'} (up to about "
            f"{np.median(top[clash]):.3g}), but the model was trained on {_SCALE_WORDS[trained_scale]} (up to about "
            f"{trained_top:.3g}). Give them on the same scale as the training file, or state their scale."
        )
    return clash


def _shapes(values: Floats) -> Floats:
    """Each sample's low and top values, and how much longer its upper tail is than its lower."""
    samples = (sample[~np.isnan(sample)] for sample in values)
    low, middle, top = np.array([np.quantile(s if s.size else np.nan, [0.01, 0.5, 0.99]) for s in samples]).T
    return np.array([low, top, (top - middle) / np.maximum(middle - low, 1e-9)])


def unlike_training(trained: Floats, new: Floats) -> Mask:
    """Which new samples lie far from every training sample, on the model's own genes."""
    centre, spread = np.nanmean(trained, axis=0), np.nanstd(trained, axis=0)
    trained, new = (np.nan_to_num((each - centre) / np.where(spread > 0, spread, 1)) for each in (trained, new))
    among = cdist(trained, trained)
    np.fill_diagonal(among, np.inf)
    return cdist(new, trained).min(axis=1) > _UNLIKE * among.min(axis=1).max()


def seen_in_training(trained: Floats, groups: Ints, new: Floats) -> Mask:
    """Which new samples are a training sample again, or a replicate of one. Both are on the model's scale."""
    varying = np.argsort(-np.nan_to_num(trained).std(axis=0), kind="stable")[:_GENES_COMPARED]
    trained, new = trained[:, varying], new[:, varying]
    centre = np.nansum(trained, axis=0) / np.maximum(np.sum(trained == trained, axis=0), 1)
    trained, new = np.nan_to_num(trained - centre), np.nan_to_num(new - centre)
    if len(varying) < FEWEST_GENES_TO_COMPARE:
        return (cdist(new, trained).min(axis=1) < 1e-9) & (len(varying) >= 3)
    distance = cdist(*(each - each.mean(axis=1, keepdims=True) for each in (new, trained)))
    others = np.where(groups == groups[distance.argmin(axis=1), None], np.inf, distance)
    return distance.min(axis=1) < _COPY_GAP * strictness(len(varying)) * others.min(axis=1)
