"""Checks on new samples: are they on the model's scale, like its samples, and really new?"""

import numpy as np

from genegui.arrays import Floats, Mask
from genegui.data.spec import Scale
from genegui.errors import InputError
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

_HIGHEST_LOG_VALUE = 30
_UNLIKE = 1.25  # Times the largest gap between a training sample and its nearest neighbour.
_SCALE_WORDS = {"raw": "unlogged values", "counts": "read counts", "log": "logged values"}


def check_scale(trained: Floats, trained_scale: Scale, new: Floats, guessed_scale: Scale) -> None:
    """Refuse logged values for a model of unlogged ones, and the reverse. Both hold the same genes, as read."""
    (trained_top, trained_tail), (new_top, new_tail) = _shape(trained), _shape(new)
    array = new.shape[1] >= FEWEST_GENES_IN_AN_ARRAY
    if trained_scale == "log":
        looks = "unlogged"
        clash = new_top > max(_HIGHEST_LOG_VALUE, 3 * trained_top)
        clash |= array and guessed_scale != "log" and new_tail > 3 * trained_tail
    else:
        looks = "logged"
        whole = bool(np.all((new == np.round(new)) | np.isnan(new)))
        clash = new_top < _HIGHEST_LOG_VALUE and trained_top > 3 * _HIGHEST_LOG_VALUE and not whole
        clash |= array and guessed_scale == "log" and 3 * new_tail < trained_tail
    if clash:
        raise InputError(
            f"The new samples look {looks} (up to about {new_top:.3g}), but the model was trained on "
            f"{_SCALE_WORDS[trained_scale]} (up to about {trained_top:.3g}). Give them on the same scale as the "
            "training file, or state their scale."
        )


def _shape(values: Floats) -> tuple[float, float]:
    """A typical sample's top value, and how much longer its upper tail is than its lower."""
    samples = [sample[~np.isnan(sample)] for sample in values]
    low, middle, top = np.median(
        [np.quantile(s, [0.01, 0.5, 0.99]) for s in samples if s.size] or [np.zeros(3)], axis=0
    )
    return float(top), float((top - middle) / max(middle - low, 1e-9))


def unlike_training(trained: Floats, new: Floats) -> Mask:
    """Which new samples lie far from every training sample, on the model's own genes."""
    from scipy.spatial.distance import cdist

    centre, spread = np.nanmean(trained, axis=0), np.nanstd(trained, axis=0)
    trained, new = (np.nan_to_num((each - centre) / np.where(spread > 0, spread, 1)) for each in (trained, new))
    among = cdist(trained, trained)
    np.fill_diagonal(among, np.inf)
    return cdist(new, trained).min(axis=1) > _UNLIKE * among.min(axis=1).max()


def seen_in_training(trained: Floats, new: Floats) -> Mask:
    """Which new samples repeat a training sample's values, give or take rounding in the file."""
    if trained.shape[1] < 3:
        return np.zeros(len(new), dtype=bool)  # So few values coincide by chance.
    telling = np.argsort(-np.nan_to_num(trained).std(axis=0), kind="stable")[:200]
    trained, new = np.nan_to_num(trained[:, telling]), np.nan_to_num(new[:, telling])
    tolerance = 0.02 * trained.std(axis=0)
    return np.array([(np.abs(trained - sample) <= tolerance).all(axis=1).any() for sample in new])
