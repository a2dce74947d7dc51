"""GeneGUI beside its peers, on the same input. Name parts to run only those; needs Debian's `weka`."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn import over_sampling
from imblearn.pipeline import make_pipeline
from sklearn import ensemble
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import permutation_test_score
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from benchmarks import swarm
from benchmarks.accuracy import script_baseline
from benchmarks.common import STUDIES, dataset, recipe, show, study_path, timed
from benchmarks.papers import ensemble_grid
from genegui.analysis import run
from genegui.analysis.folds import generator, k_fold, plan_validation
from genegui.analysis.timing import estimate_seconds, warm_up
from genegui.analysis.values import expression

WEKA = [
    *("java", "-Xmx8g", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.meta.AttributeSelectedClassifier"),
    *("-E", "weka.attributeSelection.ChiSquaredAttributeEval", "-S", "weka.attributeSelection.Ranker -N 200"),
    *("-W", "weka.classifiers.functions.SMO", "-x", "10", "-o", "-v"),
]


def process(*command):
    """Wall seconds and peak bytes of a whole process."""
    with tempfile.NamedTemporaryFile("r") as peak:
        measured = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)]
        seconds, _ = timed(lambda: subprocess.run(measured, check=True, stdout=subprocess.DEVNULL))
        return seconds, 1024 * int(peak.read())


def genegui(matrix, folder, *options):
    return process(sys.executable, "-m", "genegui", "run", matrix, "--out", folder / "out", *options)


def row(work, ours, peer, quicker=True):
    ratio = f"{peer / ours:.1f}x quicker" if quicker else f"{ours / peer:.2f}x its time"
    return {"Work": work, "GeneGUI": f"{ours:.2f} s", "Peer": f"{peer:.2f} s", "Ratio": ratio}


def mi_pso(folder):
    return [swarm.measure()]


def weka(folder):
    """Each program reads its own plain text format, and GeneGUI's time is the median of five."""
    table = pd.read_csv(study_path("breast_vantveer"), index_col=0, low_memory=False).drop(columns="split")
    table.to_csv(folder / "breast.csv")
    genes = table.drop(columns="class")
    header = "".join(f"@attribute g{number} numeric\n" for number in range(genes.shape[1]))
    header = f"@relation breast\n{header}@attribute class {{{','.join(table['class'].unique())}}}\n@data\n"
    body = pd.concat([genes, table["class"]], axis=1).to_csv(header=False, index=False, na_rep="?")
    (folder / "breast.arff").write_text(header + body)
    filtered = ["--method", "chisig", "--selector", "chi-square", "--oversampler", "none", "--genes", 200]
    peer, ours, default = np.array(
        [
            [
                process(*WEKA, "-t", folder / "breast.arff", "-s", seed)[0],
                genegui(folder / "breast.csv", folder, *filtered, "--permutations", 0, "--no-report")[0],
                genegui(folder / "breast.csv", folder)[0],
            ]
            for seed in range(5)
        ]
    ).T
    return [
        row("Chi-square 200 + SVM, 10 x 5 folds, whole process; five WEKA runs", np.median(ours), peer.sum()),
        row("The whole default run with its PDF; one WEKA run", np.median(default), np.median(peer), quicker=False),
    ]


def shuffles(folder):
    warnings.filterwarnings("ignore", "Skipping features without any observed")
    rows = []
    for name in ("colon", "breast_vantveer"):
        study, default = dataset(name, patient_column=""), recipe()
        ours, result = timed(lambda: run.run_recipe(study, default))  # noqa: B023
        folds = [(s.train, s.test) for s in k_fold(study.y, result.groups, 5, generator(default.seed, "shuffle", 0))]
        options = {"cv": folds, "n_permutations": len(result.permutation.shuffled), "scoring": "balanced_accuracy"}
        values = expression(study)
        # Not timed: the peer's worker processes start and import on first use.
        permutation_test_score(script_baseline(), values, study.y, n_jobs=-1, cv=folds, n_permutations=8)
        peer, _ = timed(lambda: permutation_test_score(script_baseline(), values, study.y, n_jobs=-1, **options))  # noqa: B023
        rows.append(row(f"Recommended with its shuffles on {name}; `permutation_test_score`", ours, peer))
    return rows


def large_study(path, samples, genes=60_000):
    rng = np.random.default_rng(0)
    level = rng.uniform(3, 12, genes)
    with path.open("w") as file:
        print("sample,class", *(f"gene{j}" for j in range(genes)), sep=",", file=file)
        for i in range(samples):
            values = level + rng.normal(size=genes)
            values[:30] += i % 2
            print(f"s{i:04},{'ab'[i % 2]}", *values.round(4).tolist(), sep=",", file=file)
    return path


def scale(folder):
    (small, _), (large, peak) = (genegui(large_study(folder / f"{n}.csv", n), folder) for n in (100, 1000))
    matrix = 1000 * 60_000 * 8
    memory = {"GeneGUI": f"{peak / 1e6:,.0f} MB", "Peer": f"{matrix / 1e6:.0f} MB", "Ratio": f"{peak / matrix:.1f}x"}
    return [
        row("The default run on 1,000 x 60,000; the same on 100 samples", large, small, quicker=False),
        {"Work": "Its peak memory; the matrix as float64", **memory},
    ]


def plain_pipelines():
    """The first paper's grid as a script would write it. k is lowered, or the small classes would fail."""
    oversamplers = [
        "passthrough",
        over_sampling.SMOTE(k_neighbors=3, random_state=0),
        over_sampling.BorderlineSMOTE(k_neighbors=3, random_state=0),
        over_sampling.BorderlineSMOTE(k_neighbors=3, random_state=0, kind="borderline-2"),
        over_sampling.SVMSMOTE(k_neighbors=3, random_state=0),
        over_sampling.KMeansSMOTE(k_neighbors=2, cluster_balance_threshold=0.1, kmeans_estimator=3, random_state=0),
    ]

    def members(probability=False):
        svm = SVC(gamma="auto", probability=True) if probability else SVC(gamma="auto")
        return [("svm", svm), ("tree", DecisionTreeClassifier()), ("lr", LogisticRegression(solver="newton-cg"))]

    classifiers = [
        ensemble.BaggingClassifier(),
        ensemble.RandomForestClassifier(),
        ensemble.StackingClassifier(members()),
        ensemble.VotingClassifier(members()),
        ensemble.VotingClassifier(members(probability=True), voting="soft"),
        XGBClassifier(),
        ensemble.GradientBoostingClassifier(),
    ]
    return [make_pipeline(MinMaxScaler(), o, PCA(50), c) for o in oversamplers for c in classifiers]


def grid(folder):
    study, papers = dataset("bladder_dyrskjot"), ensemble_grid()
    ours, result = timed(lambda: run.analyse(study, papers))
    splits = plan_validation(study, result.groups, papers.validation, papers.seed).splits
    np.savez(
        folder / "grid.npz", X=study.values(), y=study.y, tests=[np.isin(range(len(study.y)), s.test) for s in splits]
    )
    # In a process of its own, where GeneGUI has not limited the libraries to one thread.
    loop = f"from benchmarks.speed import plain_loop; plain_loop({str(folder / 'grid.npz')!r})"
    peer = float(subprocess.run([sys.executable, "-c", loop], check=True, capture_output=True).stdout)
    return [row("Compare, 6 x 7 on bladder_dyrskjot; a loop over imbalanced-learn pipelines", ours, peer)]


def plain_loop(path):
    X, y, tests = (np.load(path)[name] for name in ("X", "y", "tests"))
    start = time.perf_counter()
    for pipeline in plain_pipelines():
        for test in tests:
            pipeline.set_params(pca__n_components=min(50, np.sum(~test))).fit(X[~test], y[~test]).predict(X[test])
    print(time.perf_counter() - start)


def estimates(folder):
    """The Method pane's time estimate over the time taken, and how many cores were busy."""
    timings, cores = [], []
    for name in STUDIES:
        study = dataset(name)
        for preset in ("recommended", "chisig", "mi-pso", "compare"):
            chosen = recipe(preset) if preset == "recommended" else replace(recipe(preset, repeats=1), permutations=0)
            estimate, busy = estimate_seconds(study, chosen), sum(os.times()[:4])
            first, result = timed(lambda: run.analyse(study, chosen))  # noqa: B023
            second, result = timed(lambda: run.test_against_chance(study, result))  # noqa: B023
            timings.append((estimate.results, first))
            if result.permutation and len(result.permutation.shuffled) == chosen.permutations:
                timings.append((estimate.shuffles, second))
            if first + second > 2:
                cores.append((sum(os.times()[:4]) - busy) / (first + second))
    ratios = {
        "under a second": [estimate / taken for estimate, taken in timings if taken < 1],
        "a second or more": [estimate / taken for estimate, taken in timings if taken >= 1],
    }
    return [
        *(
            {
                "Work": f"Time estimates of {len(some)} runs of {length}",
                "Ratio": f"{min(some):.2f}x to {max(some):.2f}x",
            }
            for length, some in ratios.items()
        ),
        {"Work": f"Busy cores of {os.cpu_count()}, in runs over 2 s", "Ratio": f"{min(cores):.1f} to {max(cores):.1f}"},
    ]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (mi_pso, weka, shuffles, scale, grid, estimates)}
    warm_up()
    with tempfile.TemporaryDirectory() as scratch:
        show([line for name in sys.argv[1:] or parts for line in parts[name](Path(scratch))])
