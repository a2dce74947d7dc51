"""The two "selectors" that keep every gene."""

from typing import Any

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.methods.selector import Selector, Watch
from genegui.methods.training import Training


class AllGenes(Selector):
    """Every usable gene, those that differ most between the classes first."""

    def __init__(self, *, genes: int | None = None, random_state: int = 0) -> None:
        self.genes, self.random_state = genes, random_state

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        return training.best(training.usable, len(training.usable), training.moments.explained)


class Components(AllGenes):
    """Principal components of the scaled genes, shrunk alike so that their mean variance is 1.

    `axes_` is (components, genes), with the genes that load most on the first three components first.
    """

    def __init__(self, *, genes: int | None = None, components: int = 50, random_state: int = 0) -> None:
        super().__init__(genes=genes, random_state=random_state)
        self.components = components

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        genes = training.usable
        values = training.scaled(genes, scaling)
        values -= values.mean(axis=0)
        axes, shares = principal_axes(values, self.components)
        order = np.argsort(-(shares[:3] @ axes[:3] ** 2), kind="stable")
        short = len(axes) < self.components
        self.adjustment_ = "There were too few samples or genes for all the components asked for" if short else ""
        spread = np.sqrt(shares.mean() * np.vdot(values, values) / len(values)) or 1
        self.mean_ = training.moments.mean[genes[order]]
        self.axes_ = axes[:, order] / (spread * training.scaling(genes[order], scaling)[1])
        return genes[order]

    def transform(self, X: Any) -> Floats:
        return np.nan_to_num(super().transform(X) - self.mean_) @ self.axes_.T


def principal_axes(values: Floats, count: int) -> tuple[Floats, Floats]:
    """Up to `count` axes (components, genes) of centred values, and each one's share of the variance.

    Works on the samples' Gram matrix: with many more genes than samples, scikit-learn's solvers are either
    approximate or about ten times slower.
    """
    variances, vectors = np.linalg.eigh(values @ values.T)
    variances, vectors = variances[::-1], vectors[:, ::-1]
    count = min(count, int(np.sum(variances > 1e-10 * variances[0])))
    if count == 0:
        return np.zeros((1, values.shape[1])), np.zeros(1)
    axes = (vectors[:, :count] / np.sqrt(variances[:count])).T @ values
    axes *= np.sign(axes[np.arange(count), np.abs(axes).argmax(axis=1)])[:, None]
    return axes, variances[:count] / variances.sum()
