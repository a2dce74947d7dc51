"""A small SVM solver for scoring thousands of gene sets. Tests hold it to scikit-learn's decisions."""

import numpy as np
from numpy.typing import NDArray

from genegui.arrays import Floats, Ints, Mask
from genegui.methods.kernel import kernel

Singles = NDArray[np.float32]

KERNELS = ("linear", "polynomial", "rbf")
COST = 1.0
TOLERANCE = 1e-3  # As in LIBSVM.
_ROUGH_TOLERANCE = 0.08
_FAR = np.float32(1e30)
_FLAT = np.float32(1e-6)
_LOWEST = np.int32(-(2**31))
_MOST_STEPS = 100_000


@kernel
def fill_gram(genes: Singles, chosen: Mask, kind: int, gram: Singles) -> None:
    """The kernel matrix over the chosen rows of `genes` (genes, samples), with gamma = 1 / genes."""
    n, picked = len(gram), np.flatnonzero(chosen)
    for i in range(n):
        row = gram[i]
        row[:] = 0
        for gene in picked:
            values = genes[gene]
            factor = values[i]
            for j in range(n):
                row[j] += factor * values[j]
    if kind:
        gamma, norms = 1 / len(picked), np.diag(gram).copy()
        for i in range(n):
            for j in range(n):
                dot = gram[i, j]
                gram[i, j] = (gamma * dot + 1) ** 2 if kind == 1 else np.exp(gamma * (2 * dot - norms[i] - norms[j]))


@kernel
def _ticket(value: np.float32, place: int, place_bits: np.int32) -> np.int32:
    """An integer that sorts as the float does, with `place` in its lowest bits.

    The largest ticket then tells where the largest value is, in one loop that LLVM can vectorise.
    """
    bits = np.float32(value).view(np.int32)
    return np.int32(((bits ^ ((bits >> 31) & 0x7FFFFFFF)) & ~place_bits) | place)


@kernel
def solve(gram: Singles, sign: Singles, alpha: Singles, decision: Singles, scratch: Singles, tolerance: float) -> None:
    """Sequential minimal optimisation with second-order steps (Fan, Chen and Lin 2005).

    `sign` is -1 or 1 for training samples and 0 for the rest. `alpha` (signed) is a feasible start, and
    is left at the solution. `decision` gets every sample's margin. `scratch` is (3, samples).
    """
    n, gradient = len(sign), decision
    no_rise, no_fall, diagonal = scratch[0], scratch[1], scratch[2]
    for k in range(n):
        gradient[k], diagonal[k] = sign[k], gram[k, k]
        no_rise[k] = 0 if alpha[k] < max(sign[k] * COST, 0) else _FAR
        no_fall[k] = 0 if alpha[k] > min(sign[k] * COST, 0) else _FAR
    for i in range(n):
        if alpha[i]:
            weight = alpha[i]
            for k in range(n):
                gradient[k] -= weight * gram[i, k]
    place_bits = np.int32(2 ** int(np.ceil(np.log2(n))) - 1)
    i, j, step = 0, 0, np.float32(0)
    for _ in range(_MOST_STEPS):
        best = _LOWEST
        for k in range(n):
            gradient[k] -= step * (gram[i, k] - gram[j, k])
            best = max(best, _ticket(gradient[k] - no_rise[k], k, place_bits))
        i = int(best & place_bits)
        top, own, best = gradient[i] - no_rise[i], diagonal[i], _LOWEST
        for k in range(n):
            gap = top - gradient[k] - no_fall[k]
            gap = gap if gap > np.float32(tolerance) else np.float32(0)
            curvature = own + diagonal[k] - np.float32(2) * gram[i, k]
            best = max(best, _ticket(gap * gap / (curvature if curvature > _FLAT else _FLAT), k, place_bits))
        if best <= place_bits:
            break
        j = int(best & place_bits)
        ceiling, floor = np.float32(max(sign[i] * COST, 0)), np.float32(min(sign[j] * COST, 0))
        room_i, room_j = ceiling - alpha[i], alpha[j] - floor
        step = min((top - gradient[j]) / max(own + diagonal[j] - np.float32(2) * gram[i, j], _FLAT), room_i, room_j)
        alpha[i] = ceiling if step == room_i else alpha[i] + step
        alpha[j] = floor if step == room_j else alpha[j] - step
        no_rise[i], no_fall[i] = _FAR if step == room_i else 0, 0
        no_rise[j], no_fall[j] = 0, _FAR if step == room_j else 0
    free, total, highest, lowest = 0, 0.0, -_FAR, _FAR
    for k in range(n):
        if no_rise[k] == 0 and no_fall[k] == 0:
            free, total = free + 1, total + gradient[k]
        highest, lowest = max(highest, gradient[k] - no_rise[k]), min(lowest, gradient[k] + no_fall[k])
    bias = total / free if free else (highest + lowest) / 2
    for k in range(n):
        decision[k] = sign[k] - gradient[k] + bias


@kernel
def cross_validated_errors(
    genes: Singles,
    sets: Mask,
    limits: Floats,
    kind: int,
    y: Ints,
    fold: Ints,
    weights: Floats,
    signs: Singles,
    alphas: Singles,
) -> Floats:
    """The weighted one-versus-one error of each gene set; counting stops once it reaches the set's limit.

    Most sets are dismissed on a rough solution, but an error below its limit always comes from an exact one.
    `signs` and `alphas` are (folds, pairs of classes, samples); each fit starts from the one before.
    """
    n, classes = signs.shape[2], y.max() + 1
    gram, scratch = np.empty((n, n), np.float32), np.empty((3, n), np.float32)
    decision, votes = np.empty(n, np.float32), np.empty((len(y), classes), np.int64)
    errors, blame = np.zeros(len(sets)), np.zeros(len(signs))
    for s in range(len(sets)):
        fill_gram(genes, sets[s], kind, gram)
        hardest_first = np.argsort(-blame)
        for tolerance in (_ROUGH_TOLERANCE, TOLERANCE):
            errors[s] = 0
            for f in hardest_first:
                votes[:] = 0
                pair = 0
                for earlier in range(classes):
                    for later in range(earlier + 1, classes):
                        solve(gram, signs[f, pair], alphas[f, pair], decision, scratch, tolerance)
                        for k in range(len(y)):
                            votes[k, later if decision[k] > 0 else earlier] += 1
                        pair += 1
                blame[f] = 0
                for k in range(len(y)):
                    if fold[k] == f and votes[k].argmax() != y[k]:
                        blame[f] += weights[k]
                errors[s] += blame[f]
                if errors[s] >= limits[s]:
                    break
            if errors[s] >= limits[s]:
                break
    return errors
