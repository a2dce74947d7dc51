"""Metrics with intervals, from held-out predictions. Patients are resampled, never folds."""

from collections.abc import Sequence

import numpy as np

from genegui.analysis.folds import Plan, generator
from genegui.analysis.intervals import auc_limits, mean_recall_limits, wilson
from genegui.analysis.result import Comparison, Estimate, Predictions, Standing
from genegui.arrays import Floats, Ints
from genegui.methods.dealing import classes_by_group, strata

RESAMPLES = 1000
WORTH_IN_CROSS_VALIDATION = 0.5
"""Folds train on each other's test samples, so their errors move together. In simulation, intervals that
counted each patient as an independent trial covered the truth only 87 to 91% of the time."""


class Scorer:
    """Scores predictions for one set of tested samples, all on the same bootstrap draws.

    Classes with no tested sample are left out of every average.
    """

    def __init__(self, y: Ints, groups: Ints, tested: Ints, seed: int, *, cross_validated: bool) -> None:
        self.y = y[np.unique(tested)]
        self.present = np.unique(self.y)
        self.members = self.y == self.present[:, None]
        self.sizes = self.members.sum(axis=1)
        group, holds = classes_by_group(self.y, groups[np.unique(tested)])
        worth = WORTH_IN_CROSS_VALIDATION if cross_validated else 1.0
        self.patients, self.all_patients = worth * holds.sum(axis=0)[self.present], worth * len(holds)
        rng, stratum = generator(seed, "bootstrap"), strata(holds)
        drawn = np.zeros((RESAMPLES, len(holds)))
        for alike in (stratum == s for s in range(stratum.max() + 1)):
            drawn[:, alike] = rng.multinomial(alike.sum(), np.full(alike.sum(), 1 / alike.sum()), RESAMPLES)
        self.drawn = drawn[:, group]
        self.whole = np.ones((1, len(group)))

    def metrics(self, predictions: Predictions) -> dict[str, Estimate]:
        weights = np.vstack([self.whole, self.drawn])
        rates, aucs = self._rates(predictions, weights), self._aucs(predictions, weights)
        return self._estimates(rates[0], aucs[0], rates[1:], aucs[1:])

    def balanced_accuracy(self, predictions: Predictions) -> Estimate:
        recall = self._recall(self._rates(predictions, np.vstack([self.whole, self.drawn])))
        return _widened(recall[0].mean(), recall[1:].mean(axis=1), mean_recall_limits(recall[0], self.patients))

    def class_recall(self, predictions: Predictions) -> tuple[Estimate, ...]:
        """For every class; one that was not tested gets 0, with the interval 0 to 1."""
        recall = self._recall(self._rates(predictions, self.whole))[0]
        found = dict(zip(self.present, zip(recall, *wilson(recall, self.patients), strict=True), strict=True))
        classes = range(predictions.probabilities.shape[1])
        return tuple(Estimate(*np.clip(found.get(k, (0.0, 0.0, 1.0)), 0, 1).tolist()) for k in classes)

    def compare(self, candidates: Sequence[Predictions]) -> Comparison:
        """Bootstrap bias correction: pick a winner on the drawn patients, and score it on the rest."""
        scores = [self.balanced_accuracy(candidate) for candidate in candidates]
        ranking = np.argsort([-round(score.value, 12) for score in scores], kind="stable")
        drawn = np.stack([self._recall(self._rates(c, self.drawn)).mean(axis=1) for c in candidates]).round(12)
        winners, rest = drawn.argmax(axis=0), (self.drawn == 0).astype(float)
        rates = np.empty((RESAMPLES, len(self.present), candidates[0].probabilities.shape[1]))
        aucs = np.empty((RESAMPLES, len(self.present)))
        for winner in np.unique(winners):
            rates[winners == winner] = self._rates(candidates[winner], rest[winners == winner])
            aucs[winners == winner] = self._aucs(candidates[winner], rest[winners == winner])
        rates, aucs = _filled(rates, 1 / len(self.present)), _filled(aucs, 0.5)
        corrected = self._estimates(rates.mean(axis=0), aucs.mean(axis=0), rates, aucs)
        ties = np.quantile(drawn[ranking[0]] - drawn, 0.025, axis=1) <= 0
        return Comparison(
            leaderboard=tuple(Standing(candidate=int(c), score=scores[c], ties_best=bool(ties[c])) for c in ranking),
            corrected=lower_of(corrected, self.metrics(candidates[ranking[0]])),
        )

    def _rates(self, predictions: Predictions, weights: Floats) -> Floats:
        """(draws, true class, called class): the share of each class given each call; NaN if none was drawn."""
        classes = predictions.probabilities.shape[1]
        calls = np.eye(classes)[predictions.predicted].reshape(-1, len(self.y), classes).mean(axis=0)
        counts = np.stack([weights[:, members] @ calls[members] for members in self.members], axis=1)
        with np.errstate(invalid="ignore"):
            return counts / counts.sum(axis=2, keepdims=True)

    def _aucs(self, predictions: Predictions, weights: Floats) -> Floats:
        """(draws, class): each class against the rest, averaged over repeats."""
        aucs = []
        for k, members in zip(self.present, self.members, strict=True):
            repeats = predictions.probabilities[:, k].reshape(-1, len(self.y))
            wins = sum(np.sign(scores[members, None] - scores[~members]) for scores in repeats) / len(repeats)
            inside, outside = weights[:, members], weights[:, ~members]
            with np.errstate(invalid="ignore"):
                lead = ((inside @ wins) * outside).sum(axis=1) / (inside.sum(axis=1) * outside.sum(axis=1))
            aucs.append((lead + 1) / 2)
        return np.stack(aucs, axis=1)

    def _recall(self, rates: Floats) -> Floats:
        return rates[..., np.arange(len(self.present)), self.present]

    def _values(self, rates: Floats, aucs: Floats) -> dict[str, Floats]:
        shares, recall = self.sizes / self.sizes.sum(), self._recall(rates)
        called = (shares @ rates)[..., self.present]
        return {
            "balanced_accuracy": recall.mean(axis=-1),
            "accuracy": recall @ shares,
            "precision": (recall * shares / np.maximum(called, 1e-300)) @ shares,
            "recall": recall @ shares,
            "f1": (2 * recall * shares / (shares + called)) @ shares,
            "auc": aucs.mean(axis=-1),
        }

    def _estimates(self, rates: Floats, aucs: Floats, drawn_rates: Floats, drawn_aucs: Floats) -> dict[str, Estimate]:
        values, drawn = self._values(rates, aucs), self._values(drawn_rates, drawn_aucs)
        limits = {name: np.array(wilson(value, self.all_patients)) for name, value in values.items()}
        limits["balanced_accuracy"] = np.array(mean_recall_limits(self._recall(rates), self.patients))
        others = self.patients.sum() - self.patients
        limits["auc"] = np.mean([auc_limits(*each) for each in zip(aucs, self.patients, others, strict=True)], axis=0)
        return {name: _widened(float(values[name]), drawn[name], tuple(limits[name])) for name in values}


def plan_scorer(y: Ints, groups: Ints, plan: Plan, seed: int) -> Scorer:
    tested = np.concatenate([split.test for split in plan.splits])
    return Scorer(y, groups, tested, seed, cross_validated=len(plan.splits) > 1)


def lower_of(first: dict[str, Estimate], second: dict[str, Estimate]) -> dict[str, Estimate]:
    """The less flattering of two sets of metrics, limit by limit."""
    return {
        name: Estimate(min(a.value, b.value), min(a.low, b.low), min(a.high, b.high))
        for name, a, b in ((name, first[name], second[name]) for name in first)
    }


def _widened(value: float, drawn: Floats, limits: tuple[float, ...]) -> Estimate:
    low, high = np.quantile(drawn, [0.025, 0.975])
    return Estimate(*np.clip([value, min(low, limits[0], value), max(high, limits[1], value)], 0, 1).tolist())


def _filled(draws: Floats, chance: float) -> Floats:
    """Where a draw left no sample of a class over, use the mean of the draws that did."""
    known = ~np.isnan(draws)
    mean = np.where(known.any(axis=0), np.nansum(draws, axis=0) / np.maximum(known.sum(axis=0), 1), chance)
    return np.where(known, draws, mean)
