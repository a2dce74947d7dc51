"""Recommended beside two scikit-learn baselines and the papers' presets, on the same folds of twelve studies."""

import warnings

import numpy as np
from scipy import stats
from sklearn.feature_selection import SelectKBest, VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.common import STUDIES, dataset, recipe, show
from genegui.analysis.run import analyse
from genegui.analysis.values import expression

PRESETS = {"Recommended": "recommended", "ChiSIG + SMOTE": "chisig", "MI-PSO": "mi-pso"}


def script_baseline():
    logistic = LogisticRegression(class_weight="balanced", max_iter=1000)
    return make_pipeline(SimpleImputer(), VarianceThreshold(1e-12), StandardScaler(), SelectKBest(k=20), logistic)


def all_genes_baseline():
    return make_pipeline(SimpleImputer(), StandardScaler(), RidgeClassifier(alpha=1000, class_weight="balanced"))


def scores(name):
    study = dataset(name)
    results = {label: analyse(study, recipe(preset, folds=5, repeats=3)) for label, preset in PRESETS.items()}
    folds = results["Recommended"].predictions.fold.reshape(3, -1)
    assert all(np.array_equal(result.predictions.fold, folds.ravel()) for result in results.values())
    found = {label: result.metrics["balanced_accuracy"].value for label, result in results.items()}
    logged = expression(study)
    for label, model in {"Script": script_baseline(), "All genes": all_genes_baseline()}.items():
        calls = [cross_val_predict(model, logged, study.y, cv=PredefinedSplit(fold)) for fold in folds]
        found[label] = np.mean([balanced_accuracy_score(study.y, called) for called in calls])
    return {label: 100 * score for label, score in found.items()}


def main():
    warnings.filterwarnings("ignore", "Skipping features without any observed")
    table = {name: scores(name) for name in STUDIES}
    rows = [{"Study": name, **{label: f"{score:.1f}" for label, score in row.items()}} for name, row in table.items()]
    columns = {label: np.array([row[label] for row in table.values()]) for label in table[STUDIES[0]]}
    rows.append({"Study": "**Mean**", **{label: f"**{each.mean():.1f}**" for label, each in columns.items()}})
    leads = {"Study": "Recommended's lead (95% interval)"}
    for label in list(columns)[1:]:
        low, high = stats.ttest_rel(columns["Recommended"], columns[label]).confidence_interval()
        leads[label] = f"{(low + high) / 2:+.1f} ({low:+.1f} to {high:+.1f})"
    show([*rows, leads], "Balanced accuracy, %")


if __name__ == "__main__":
    main()
