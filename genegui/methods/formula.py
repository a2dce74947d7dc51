"""A linear model as plain numbers."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from genegui.arrays import ArrayRecord, Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Formula(ArrayRecord):
    """score = intercept + sum(weight × value), over the model's genes; a missing value counts as `fill`.

    Logistic regression has a score for each class, and probabilities are their softmax. A linear SVM
    (`pairwise`) has one for each pair of classes (0, 1), (0, 2), ..., (1, 2), ..., and a score above 0 is a
    vote for the later class. With two classes, either has one score, and above 0 means class 1.
    """

    weights: Floats  # (scores, genes)
    intercepts: Floats
    fill: Floats
    pairwise: bool
    classes: int

    def probabilities(self, values: Floats) -> Floats:
        filled = np.ascontiguousarray(np.where(np.isnan(values), self.fill, values))
        # Not a matrix product, whose rounding would depend on which other samples are present.
        scores = np.stack([(filled * weights).sum(axis=1) for weights in self.weights], axis=1) + self.intercepts
        return pairwise_probabilities(scores, self.classes) if self.pairwise else softmax(scores)


def softmax(scores: Floats) -> Floats:
    """Probabilities from a score for each class, or from the one score of two classes."""
    if scores.shape[1] == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def pairwise_probabilities(margins: Floats, classes: int) -> Floats:
    """Scores that sum to 1 from one-versus-one margins. Most votes wins, and margins break ties."""
    if classes == 2:
        return softmax(2 * margins)
    votes, confidence = np.zeros((2, len(margins), classes))
    for margin, (earlier, later) in zip(margins.T, combinations(range(classes), 2), strict=True):
        votes[:, later] += margin > 0
        votes[:, earlier] += margin <= 0
        confidence[:, later] += margin
        confidence[:, earlier] -= margin
    return softmax(2 * (votes + confidence / (3 * (np.abs(confidence) + 1))))
