"""Ridge-penalised logistic regression, by Newton's method with conjugate gradients.

It solves the problem of scikit-learn's `LogisticRegression`, whose checks take longer than a panel's whole fit
and hold the interpreter lock, so that the default run would keep only one core busy.
"""

from typing import Self

import numpy as np

from genegui.arrays import Floats, Ints
from genegui.methods.formula import Formula
from genegui.methods.kernel import kernel
from genegui.methods.whole_array import principal_axes

_WIDE = 1000
_MOST_STEPS = 200
_TOLERANCE = 1e-7  # Of the gradient's length, for each sample.


class Logistic:
    """Minimises cost × log loss + |weights|² / 2. If `balanced`, each class counts equally in the loss."""

    def __init__(self, cost: float, *, balanced: bool = True) -> None:
        self.cost, self.balanced = cost, balanced

    def fit(self, X: Floats, y: Ints) -> Self:
        sizes, centre = np.bincount(y), X.mean(axis=0)
        inputs = X - centre
        # The penalty keeps the weights within the samples' span, so a wide problem shrinks without loss.
        axes = principal_axes(inputs, len(X))[0] if X.shape[1] > max(len(X), _WIDE) else None
        inputs = inputs if axes is None else inputs @ axes.T
        design = np.ones((len(X), inputs.shape[1] + 1))
        design[:, :-1] = inputs
        # Two classes get a score each, which mirror each other: that halves the penalty on their difference.
        penalty = np.full((len(sizes), design.shape[1]), (2 if len(sizes) == 2 else 1) / self.cost)
        penalty[:, -1] = 0
        importance = len(y) / len(sizes) / sizes[y] if self.balanced else np.ones(len(y))
        solved = _minimise(design, y.astype(np.int64), importance, penalty)
        solved = solved[1:] - solved[0] if len(sizes) == 2 else solved
        weights = solved[:, :-1] if axes is None else solved[:, :-1] @ axes
        self.formula_ = Formula(
            weights=weights,
            intercepts=solved[:, -1] - weights @ centre,
            fill=centre,
            pairwise=False,
            classes=len(sizes),
        )
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.formula_.probabilities(X)


@kernel
def _minimise(design: Floats, y: Ints, importance: Floats, penalty: Floats) -> Floats:
    """Weights of shape (classes, columns of `design`)."""
    weights = np.zeros(penalty.shape)
    loss, chances = _objective(weights, design, y, importance, penalty)
    for _ in range(_MOST_STEPS):
        errors = np.zeros(chances.shape)
        for i, k in np.ndindex(errors.shape):
            errors[i, k] = importance[i] * (chances[i, k] - (k == y[i]))
        gradient = _by_weight(errors, design, penalty, weights)
        if _inner(gradient, gradient) <= (_TOLERANCE * len(y)) ** 2:
            break
        step = _newton_step(gradient, chances, design, importance, penalty)
        before, slope, length = loss, _inner(gradient, step), 1.0
        while True:
            tried = _moved(weights, length, step)
            loss, chances = _objective(tried, design, y, importance, penalty)
            if loss <= before + 1e-4 * length * slope:
                break
            length /= 2
            if length < 1e-10:  # Only rounding is left.
                return weights
        weights = tried
    return weights


@kernel
def _objective(weights: Floats, design: Floats, y: Ints, importance: Floats, penalty: Floats) -> tuple[float, Floats]:
    """The penalised loss, and each sample's probabilities."""
    chances, loss = design @ weights.T, 0.0
    for k, j in np.ndindex(weights.shape):
        loss += float(penalty[k, j] * weights[k, j] ** 2) / 2
    for i, row in enumerate(chances):
        top, own, total = -np.inf, row[y[i]], 0.0
        for score in row:
            top = max(top, score)
        for k in range(len(row)):
            row[k] = np.exp(row[k] - top)
            total += row[k]
        for k in range(len(row)):
            row[k] /= total
        loss += importance[i] * (np.log(total) + top - own)
    return loss, chances


@kernel
def _newton_step(gradient: Floats, chances: Floats, design: Floats, importance: Floats, penalty: Floats) -> Floats:
    """Solves Hessian × step = -gradient, the more exactly the nearer the minimum is."""
    step = np.zeros(gradient.shape)
    residual = direction = _moved(step, -1.0, gradient)
    left = _inner(residual, residual)
    enough = left * min(0.01, np.sqrt(left) / len(design))
    for _ in range(2 * gradient.size):
        change = design @ direction.T
        for i, row in enumerate(change):
            mean = 0.0
            for k in range(len(row)):
                mean += chances[i, k] * row[k]
            for k in range(len(row)):
                row[k] = importance[i] * chances[i, k] * (row[k] - mean)
        bent = _by_weight(change, design, penalty, direction)
        curvature = _inner(direction, bent)
        if not curvature > 0:
            break
        step, residual = _moved(step, left / curvature, direction), _moved(residual, -left / curvature, bent)
        before, left = left, _inner(residual, residual)
        if left <= enough:
            break
        direction = _moved(residual, left / before, direction)
    return step


@kernel
def _by_weight(by_score: Floats, design: Floats, penalty: Floats, weights: Floats) -> Floats:
    """Carries derivatives by each sample's scores back to the weights, and adds the penalty's."""
    total = by_score.T @ design
    for k, j in np.ndindex(total.shape):
        total[k, j] += penalty[k, j] * weights[k, j]
    return total


@kernel
def _moved(start: Floats, length: float, direction: Floats) -> Floats:
    """As a loop, because array expressions take seconds to compile."""
    end = np.zeros(start.shape)
    for k, j in np.ndindex(start.shape):
        end[k, j] = start[k, j] + length * direction[k, j]
    return end


@kernel
def _inner(a: Floats, b: Floats) -> float:
    total = 0.0
    for k, j in np.ndindex(a.shape):
        total += float(a[k, j] * b[k, j])
    return total
