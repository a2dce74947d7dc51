"""Score intervals, which stay wide where a bootstrap collapses because every call was right."""

import numpy as np

from genegui.arrays import Floats

Z = 1.959964


def wilson(share: Floats | float, n: Floats | float) -> tuple[Floats, Floats]:
    centre = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * np.sqrt(np.maximum(share * (1 - share), 0) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return np.asarray(centre - half), np.asarray(centre + half)


def mean_recall_limits(recall: Floats, patients: Floats) -> tuple[float, float]:
    """The classes' Wilson limits, combined in quadrature."""
    low, high = wilson(recall, patients)
    return (
        float(recall.mean() - np.linalg.norm(recall - low) / len(recall)),
        float(recall.mean() + np.linalg.norm(high - recall) / len(recall)),
    )


def auc_limits(auc: float, members: float, others: float) -> tuple[float, float]:
    """Every true AUC from which this one is under Z standard errors away (Hanley-McNeil variance)."""
    truth = np.linspace(0, 1, 2001)
    overlap = max((members + others) / 2 - 1, 0) * ((1 - truth) / (2 - truth) + truth / (1 + truth))
    variance = truth * (1 - truth) * (1 + overlap) / (members * others)
    plausible = np.append(truth[(auc - truth) ** 2 <= Z**2 * variance], auc)
    return float(plausible.min()), float(plausible.max())
