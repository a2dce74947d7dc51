"""The experiments of both papers, rerun honestly on the nearest studies, beside the published accuracies."""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.common import STUDIES, dataset, recipe, show
from genegui.analysis.engine import Engine
from genegui.analysis.folds import plan_validation
from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Grid
from genegui.methods.declaration import Choice
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.progress import silent

FILTERS = ("chi-square", "information-gain", "chisig")
ENSEMBLES = ("bagging", "random-forest", "stacking", "hard-voting", "soft-voting", "xgboost", "gradient-boosting")

# Al-Azani et al., Table 4, in the order of OVERSAMPLERS. It has no row for gradient boosting.
TABLE_4 = {
    "bagging": (75.0, 84.4, 93.8, 95.3, 92.2, 96.9),
    "random-forest": (65.6, 89.1, 98.4, 98.4, 100, 98.4),
    "stacking": (95.3, 93.8, 95.3, 96.9, 96.9, 96.9),
    "hard-voting": (79.7, 78.1, 90.6, 92.2, 92.2, 93.8),
    "soft-voting": (78.1, 82.8, 95.3, 95.3, 100, 96.9),
    "xgboost": (84.4, 85.9, 89.1, 90.6, 84.4, 87.5),
}
# Its Tables 7 to 9: each of FILTERS without, then with, SMOTE.
HOLD_OUTS = {
    ("golub", 200): {
        "svm": (85.3, 94.1, 97.1, 97.1, 94.1, 88.2),
        "mlp": (94.1, 94.1, 94.1, 97.1, 97.1, 97.1),
        "random-forest": (85.3, 91.2, 88.2, 85.3, 82.4, 88.2),
    },
    ("colon", 150): {
        "svm": (84.2, 89.5, 73.7, 84.2, 68.4, 89.5),
        "mlp": (84.2, 89.5, 79.0, 89.5, 84.2, 89.5),
        "random-forest": (79.0, 89.5, 73.7, 84.2, 79.0, 84.2),
    },
    ("yeoh_filtered", 300): {
        "svm": (95.5, 95.5, 95.5, 96.4, 96.4, 97.3),
        "mlp": (96.4, 96.4, 94.6, 95.5, 96.4, 94.6),
        "random-forest": (93.8, 96.4, 93.8, 94.6, 94.6, 95.5),
    },
}
WEKA_CORRECT = {"svm": (31, 32, 33), "mlp": (32, 33, 33), "random-forest": (31, 29, 31)}
# Its Tables 10 and 11.
BY_GENE_COUNT = [
    ("yeoh_filtered", "random-forest", 90, 96.6),
    ("golub", "random-forest", 50, 100),
    ("colon", "random-forest", 60, 92.5),
    ("yeoh_filtered", "knn-ensemble", 100, 93.9),
    ("golub", "knn-ensemble", 60, 98.9),
    ("colon", "knn-ensemble", 30, 93.0),
]
# Yaqoob et al., Table 3: mean accuracy of MI-PSO and of MI alone.
TABLE_3 = {13: (81.9, 75.2), 19: (91.3, 82.5), 27: (83.8, 83.1), 35: (80.4, 79.2), 47: (75.1, 73.6)}


def as_read(name, **choices):
    return dataset(name, take_logs=False, keep_control_probes=True, **choices)


def choices(keys, **settings):
    return tuple(Choice(key, settings) for key in keys)


def accuracies(study, plan_of, pipelines):
    """Per cent correct for each pipeline, all on the folds of one recipe."""
    plan = plan_validation(study, study.patients, plan_of.validation, plan_of.seed)
    with Engine(study, plan_of, study.patients) as engine:
        validated = engine.validate([pipeline.checked() for pipeline in pipelines], plan.splits, silent)
    return np.array([100 * np.mean(v.predictions.predicted == study.y[v.predictions.sample]) for v in validated])


def beside(ours, published):
    return f"{ours:.0f} ({published:.0f})" if published else f"{ours:.0f}"


def ensemble_grid():
    grid = Grid(selectors=choices(["pca"]), oversamplers=choices(OVERSAMPLERS), classifiers=choices(ENSEMBLES))
    return replace(recipe("chisig", repeats=1), grid=grid, permutations=0).checked()


def ensembles():
    grid = ensemble_grid()
    found = accuracies(as_read("bladder_dyrskjot"), grid, grid.candidates).reshape(len(OVERSAMPLERS), -1)
    rows = [
        {"Classifier": key} | dict(zip(OVERSAMPLERS, map(beside, ours, TABLE_4.get(key, [0] * 6)), strict=True))
        for key, ours in zip(ENSEMBLES, found.T, strict=True)
    ]
    show(rows, "Oversampling, PCA and ensembles on bladder_dyrskjot: ours (published)")


def hold_outs():
    rows, against_weka = [], []
    for (name, top), published in HOLD_OUTS.items():
        own_split = name == "golub"
        study = as_read(name, split_column="split" if own_split else None)
        base = recipe("chisig", scheme="study-split" if own_split else "hold-out")
        base = replace(base, validation=replace(base.validation, test_share=0.33))
        for classifier, figures in published.items():
            settings = {"kernel": "puk"} if (name, classifier) == ("colon", "svm") else {}
            grid = Grid(
                selectors=choices(FILTERS, top=top),
                oversamplers=choices(["none", "smote"]),
                classifiers=choices([classifier], **settings),
            )
            candidates = replace(base, grid=grid).candidates
            found = accuracies(study, base, candidates)
            names = [p.selector.key + " + SMOTE" * (p.oversampler.key != "none") for p in candidates]
            cells = dict(zip(names, map(beside, found, figures), strict=True))
            rows.append({"Study": name, "Classifier": classifier} | cells)
            if own_split:
                cells = dict(zip(FILTERS, map(beside, found[::2] * 0.34, WEKA_CORRECT[classifier]), strict=True))
                against_weka.append({"Classifier": classifier} | cells)
    show(rows, "Hold-outs: ours (published)")
    show(against_weka, "Golub's hold-out, correct of 34: ours (WEKA 3.6.14)")


def gene_counts():
    rows = []
    for name, classifier, genes, published in BY_GENE_COUNT:
        one = recipe("chisig", repeats=1, selector=Choice("chi-square"), classifier=Choice(classifier), genes=genes)
        (found,) = accuracies(as_read(name), one, one.candidates)
        rows.append({"Study": name, "Classifier": classifier, "Genes": genes, "Accuracy": beside(found, published)})
    show(rows, "SMOTE and chi-square, 10 folds: ours (published)")


def swarm():
    study, rows = as_read("breast_vantveer"), []
    for genes, (with_swarm, alone) in TABLE_3.items():
        exact = recipe("mi-pso", repeats=1, selector=Choice("mi-pso", {"exact_size": True}), genes=genes)
        rivals = [
            exact.pipeline,
            *(replace(exact.pipeline, selector=c) for c in choices(["mutual-information", "none"])),
        ]
        runs = np.array([accuracies(study, replace(exact, seed=seed), rivals) for seed in range(3)])
        rows.append(
            {
                "Genes": genes,
                "MI-PSO, mean": beside(runs[:, 0].mean(), with_swarm),
                "worst to best": f"{runs[:, 0].min():.0f} to {runs[:, 0].max():.0f}",
                "MI alone": beside(runs[:, 1].mean(), alone),
                "SVM on all genes": f"{runs[:, 2].mean():.0f}",
            }
        )
    show(rows, "MI-PSO on breast_vantveer, three runs of 10 folds: ours (published)")


def fallbacks():
    """Checks that every fold comes back balanced, and counts the folds in which a variant needed help."""
    rows, base = [], PRESETS["recommended"].recipe
    for name in STUDIES:
        study, row = dataset(name), {"Study": name}
        splits = plan_validation(study, study.patients, base.validation, base.seed).splits
        with Engine(study, base, study.patients) as engine:
            for split in splits:
                fold = engine.fold(split.train, study.y, split.repeat, split.fold)
                for key in list(OVERSAMPLERS)[1:]:
                    features = fold.features(replace(base.pipeline, oversampler=OVERSAMPLERS[key].choose()))
                    assert np.ptp(np.bincount(features.y)) == 0
                    row[key] = row.get(key, 0) + len(features.adjustments)
        rows.append(row)
    show(rows, "Folds of 50 that fell back, on the Recommended genes")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hold_outs, gene_counts, ensembles, swarm, fallbacks)}
    for name in sys.argv[1:] or parts:
        parts[name]()
