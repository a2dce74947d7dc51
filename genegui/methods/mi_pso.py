"""MI-PSO: a binary particle swarm searches the mutual-information shortlist (Yaqoob et al. 2024)."""

from itertools import combinations

import numpy as np

from genegui.arrays import Floats, Ints, Mask
from genegui.methods import smo
from genegui.methods.dealing import deal_folds
from genegui.methods.filters import MutualInformation
from genegui.methods.selector import Watch
from genegui.methods.training import Training

_TOP_SPEED = 6.0  # A settled bit still flips once in 400 moves.
_LANES = 32  # Samples are padded to a multiple of this, so that vectorised loops have no slow tail.
_WORK_BETWEEN_CHECKS = 2_000_000  # Gram entries x class pairs; about a tenth of a second.


class Fitness:
    """alpha x an SVM's class-balanced, cross-validated error + (1 - alpha) x the share of genes used."""

    def __init__(self, values: Floats, y: Ints, fold: Ints, *, alpha: float, kernel: str) -> None:
        self.alpha, self.y, self.fold, self.kind = alpha, y, fold, smo.KERNELS.index(kernel)
        sizes = np.bincount(y)
        self.weights = alpha / len(sizes) / sizes[y]
        padding = -len(y) % _LANES
        self.genes = np.pad(values.T, ((0, 0), (0, padding))).astype(np.float32, order="C")
        pairs = [(y == later) * 1 - (y == earlier) for earlier, later in combinations(range(len(sizes)), 2)]
        signs = np.array(pairs).reshape(1, -1, len(y)) * (fold != np.arange(fold.max() + 1)[:, None, None])
        self.signs = np.pad(signs, ((0, 0), (0, 0), (0, padding))).astype(np.float32)
        self.alphas = np.zeros_like(self.signs)
        self.sets_at_once = max(1, _WORK_BETWEEN_CHECKS // (len(y) ** 2 * max(1, len(pairs))))
        self._known: dict[bytes, tuple[float, bool]] = {}

    def __call__(self, sets: Mask, to_beat: Floats) -> Floats:
        """Exact where a set beats its mark; otherwise only known to be no better than the mark."""
        penalty = (1 - self.alpha) * sets.mean(axis=1)
        keys = [row.tobytes() for row in sets]
        known = [self._known.get(key, (bound, False)) for key, bound in zip(keys, penalty.tolist(), strict=True)]
        fitness, exact = np.array(known).T
        todo = np.flatnonzero((fitness < to_beat) & (exact == 0))
        limits = (to_beat - penalty)[todo]
        errors = smo.cross_validated_errors(
            self.genes,
            sets[todo],
            limits,
            self.kind,
            self.y,
            self.fold,
            self.weights,
            self.signs,
            self.alphas,
        )
        fitness[todo] = (penalty[todo] + errors).round(12)
        for index, whole in zip(todo.tolist(), (errors < limits).tolist(), strict=True):
            self._known[keys[index]] = (fitness[index], whole)
        return fitness


class MIPSO(MutualInformation):
    """At most `genes` genes, or exactly that many with `exact_size`, in order of mutual information."""

    def __init__(
        self,
        *,
        genes: int | None = 20,
        top: int = 100,
        correlation_limit: float = 0.9,
        exact_size: bool = False,
        particles: int = 30,
        iterations: int = 100,
        inner_folds: int = 5,
        alpha: float = 0.99,
        inertia: float = 1.0,
        c1: float = 2.0,
        c2: float = 2.0,
        kernel: str = "linear",
        random_state: int = 0,
    ) -> None:
        super().__init__(genes=genes, top=top, correlation_limit=correlation_limit, random_state=random_state)
        self.exact_size, self.particles, self.iterations = exact_size, particles, iterations
        self.inner_folds, self.alpha, self.kernel = inner_folds, alpha, kernel
        self.inertia, self.c1, self.c2 = inertia, c1, c2

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        rng = np.random.default_rng(self.random_state)
        self.shortlist_ = self._shortlist(training)
        self.inner_fold_ = deal_folds(training.y, training.groups, self.inner_folds, rng)
        values = training.scaled(self.shortlist_, scaling)
        fitness = Fitness(values, training.y, self.inner_fold_, alpha=self.alpha, kernel=self.kernel)
        return self.shortlist_[self._search(fitness, len(self.shortlist_), rng, watch)]

    def _search(self, fitness: Fitness, width: int, rng: np.random.Generator, watch: Watch | None) -> Mask:
        most = min(self.genes or width, width)
        fewest = most if self.exact_size else 1
        shape = (self.particles, width)
        share = min(most / width, 0.5)
        velocity = np.full(shape, np.log(share / (1 - share)))
        own_best, own_fitness = np.zeros(shape), np.full(self.particles, np.inf)
        self.convergence_ = ()
        for _ in range(self.iterations):
            position = _draw_sets(velocity, fewest, most, rng)
            for start in range(0, self.particles, fitness.sets_at_once):
                some = slice(start, start + fitness.sets_at_once)
                scores = fitness(position[some], own_fitness[some])
                better = scores < own_fitness[some]
                own_best[some][better], own_fitness[some][better] = position[some][better], scores[better]
                if watch:
                    watch((*self.convergence_, float(own_fitness.min())))
            self.convergence_ += (float(own_fitness.min()),)
            velocity *= self.inertia
            velocity += self.c1 * rng.random(shape) * (own_best - position)
            velocity += self.c2 * rng.random(shape) * (own_best[own_fitness.argmin()] - position)
            velocity.clip(-_TOP_SPEED, _TOP_SPEED, out=velocity)
        return own_best[own_fitness.argmin()] > 0


def _draw_sets(velocity: Floats, fewest: int, most: int, rng: np.random.Generator) -> Mask:
    """Set each bit with probability sigmoid(velocity); a set of the wrong size keeps its keenest bits."""
    keenness = velocity + rng.logistic(size=velocity.shape)
    sizes = np.clip((keenness > 0).sum(axis=1), fewest, most)
    return keenness >= np.sort(keenness, axis=1)[np.arange(len(sizes)), -sizes, None]
