"""The Recommended selector: a steady shortlist, thinned to the genes that work best together."""

from typing import Any

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.methods.kernel import kernel
from genegui.methods.selector import Selector, Watch
from genegui.methods.training import Training, middle

PENALTY = 0.5


class RidgeElimination(Selector):
    """Classes take turns to nominate `top` genes by a moderated t. A class-weighted ridge regression then
    drops, one at a time, the gene whose loss hurts its fit least, until `genes` remain.

    Genes with a larger t are penalised less, so a weak gene stays only if it adds something new.
    """

    def __init__(self, *, genes: int | None = 20, top: int = 200, random_state: int = 0) -> None:
        self.genes, self.top, self.random_state = genes, top, random_state

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        strength = moderated_t(training)
        count = max(self.top, self.genes or 0)
        turns = np.stack([training.best(training.usable, count, row) for row in strength], axis=1).ravel()
        shortlist = turns[np.sort(np.unique(turns, return_index=True)[1])[:count]]

        leaders = np.take_along_axis(strength, turns[: len(strength), None], axis=1)
        merit = (strength[:, shortlist] / np.maximum(leaders, 1e-300)).max(axis=0)
        weights = 1 / (training.classes * np.bincount(training.y)[training.y])
        values = training.scaled(shortlist, scaling)
        values -= weights @ values
        values *= np.sqrt(weights)[:, None] * (merit / (merit.mean() or 1))
        targets = (np.eye(training.classes)[training.y] - 1 / training.classes) * np.sqrt(weights)[:, None]
        return shortlist[survival_order(values, targets)][: self.genes]


def moderated_t(training: Training) -> Floats:
    """|class mean - mean of the other class means| / (SD + median SD), as (classes, genes).

    Two classes mirror each other, so they share one row.
    """
    moments, classes = training.moments, training.classes
    sd = np.sqrt(moments.within / np.maximum(moments.total - classes, 1))
    sd += middle(sd[training.usable]) or 1e-9
    # A class says nothing about a gene that it has hardly measured.
    enough = np.minimum(2, np.bincount(training.y))[:, None]
    means = np.where(moments.counts >= enough, moments.class_means, moments.mean)
    return np.abs(means[: 1 if classes == 2 else classes] - means.mean(axis=0)) / sd


def survival_order(values: Floats, targets: Floats) -> Ints:
    """The columns of `values`, last to be eliminated first."""
    samples, genes = values.shape
    inverse: Any
    if samples < genes:  # Woodbury's identity inverts the smaller matrix.
        inner = np.linalg.inv(values @ values.T + PENALTY * np.eye(samples))
        inverse = (np.eye(genes) - values.T @ (inner @ values)) / PENALTY
    else:
        inverse = np.linalg.inv(values.T @ values + PENALTY * np.eye(genes))
    return _eliminate(inverse, inverse @ (values.T @ targets))


@kernel
def _eliminate(inverse: Floats, coefficients: Floats) -> Ints:
    """Each removal is an exact rank-one update. Survivors stay packed in the leading rows and columns."""
    order = np.arange(len(inverse))
    for last in range(len(inverse) - 1, 0, -1):
        least, drop = np.inf, last
        for i in range(last + 1):
            loss = 0.0
            for coefficient in coefficients[i]:
                loss += coefficient**2 / inverse[i, i]
            # Among equals, such as copies of one gene, drop the one that was nominated last.
            if loss < least * (1 - 1e-9) or (loss <= least * (1 + 1e-9) and order[i] > order[drop]):
                least, drop = loss, i
        order[drop], order[last] = order[last], order[drop]
        for k in range(coefficients.shape[1]):
            coefficients[drop, k], coefficients[last, k] = coefficients[last, k], coefficients[drop, k]
        for k in range(last + 1):
            inverse[drop, k], inverse[last, k] = inverse[last, k], inverse[drop, k]
        for k in range(last + 1):
            inverse[k, drop], inverse[k, last] = inverse[k, last], inverse[k, drop]
        pivot = inverse[last]
        for i in range(last):
            row, factor = inverse[i], pivot[i] / pivot[last]
            for k in range(last):
                row[k] -= factor * pivot[k]
            for k in range(coefficients.shape[1]):
                coefficients[i, k] -= factor * coefficients[last, k]
    return order
