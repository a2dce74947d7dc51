"""The numbers behind the confusion matrix and the ROC and precision-recall curves."""

import numpy as np

from genegui.arrays import Floats, Ints, Mask


def confusion(y: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts as (true class, called class)."""
    return np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)


def roc(is_member: Mask, scores: Floats) -> tuple[Floats, Floats]:
    """False and true positive rates."""
    from sklearn.metrics import roc_curve

    return roc_curve(is_member, scores)[:2]


def precision_recall(is_member: Mask, scores: Floats) -> tuple[Floats, Floats]:
    """Recall, rising, and the precision at each."""
    from sklearn.metrics import precision_recall_curve

    precision, recall, _ = precision_recall_curve(is_member, scores, drop_intermediate=True)
    return recall[::-1], precision[::-1]
