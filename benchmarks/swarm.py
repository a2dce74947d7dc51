"""MI-PSO on one training fold, beside scikit-learn's mutual information and pyswarms."""

import contextlib
import tempfile
import time

import numpy as np
from sklearn.feature_selection import mutual_info_classif
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

from benchmarks.common import dataset, show, timed
from genegui.analysis.folds import k_fold
from genegui.analysis.timing import warm_up
from genegui.methods.mi_pso import MIPSO
from genegui.methods.training import whole_training

SEEDS = range(6)


def reference_fitness(values, y, inner_fold, chosen, alpha=0.99):
    if not chosen.any():
        return 1.0
    scores = cross_val_score(
        SVC(kernel="linear"), values[:, chosen], y, cv=PredefinedSplit(inner_fold), scoring="balanced_accuracy"
    )
    return alpha * (1 - scores.mean()) + (1 - alpha) * chosen.mean()


def peer_swarm(values, y, ours, seed):
    # pyswarms writes a log file into the working folder.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        from pyswarms.discrete import BinaryPSO

        np.random.seed(seed)  # noqa: NPY002 - pyswarms uses the global generator.
        options = {"c1": ours.c1, "c2": ours.c2, "w": ours.inertia, "k": ours.particles, "p": 2}
        swarm = BinaryPSO(ours.particles, values.shape[1], options, velocity_clamp=(-6, 6))
        return swarm.optimize(
            lambda sets: np.array([reference_fitness(values, y, ours.inner_fold_, s > 0) for s in sets]),
            ours.iterations,
            verbose=False,
        )


def measure():
    """Both swarms search one shortlist on the same inner folds, and scikit-learn scores both winners.

    Neither has a panel limit, as pyswarms offers none.
    """
    warm_up()
    study = dataset("breast_vantveer")
    rows = []
    for seed, split in zip(SEEDS, k_fold(study.y, study.patients, 10, np.random.default_rng(0)), strict=False):
        X, y = study.values()[split.train], study.y[split.train]
        own, ours = timed(lambda: MIPSO(genes=None, random_state=seed).fit(X, y), time.process_time)  # noqa: B023
        training = whole_training(X, y)
        filled, values = training.filled(training.usable), training.scaled(ours.shortlist_, "standard")
        scoring, _ = timed(lambda: mutual_info_classif(filled, y, random_state=0), time.process_time)  # noqa: B023
        search, (fitness, best) = timed(lambda: peer_swarm(values, y, ours, seed), time.process_time)  # noqa: B023
        own_fitness = reference_fitness(values, y, ours.inner_fold_, np.isin(ours.shortlist_, ours.genes_))
        rows.append([own, scoring, search, own_fitness, fitness, len(ours.genes_), best.sum()])
    own, scoring, search, own_fitness, fitness, own_genes, genes = np.mean(rows, axis=0)
    print("Fitness by fold, GeneGUI then the peer:", np.round(rows, 4)[:, 3:5].tolist())
    return {
        "Work": "MI-PSO on breast_vantveer, CPU time per fold",
        "GeneGUI": f"{own:.2f} s; fitness {own_fitness:.3f} with {own_genes:.0f} genes",
        "Peer": f"{scoring:.1f} + {search:.1f} s; fitness {fitness:.3f} with {genes:.0f} genes",
        "Ratio": f"{(scoring + search) / own:.0f}x quicker",
    }


if __name__ == "__main__":
    show([measure()])
