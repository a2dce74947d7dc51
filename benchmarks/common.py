"""What the benchmarks share: the real studies, timing and tables."""

import os
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Validation
from genegui.data.design import build_dataset
from genegui.data.loading import read_study
from genegui.data.spec import StudySpec

STUDIES = [
    "all_chiaretti",
    "bladder_dyrskjot",
    "breast_vantveer",
    "cervical_mirna_counts",
    "cns_pomeroy",
    "colon",
    "golub",
    "lung_gordon",
    "prostate_singh",
    "srbct_khan",
    "tcga_brca_counts",
    "yeoh_filtered",
]


def study_path(name):
    folder = os.environ.get("GENEGUI_TEST_DATA") or sys.exit("Set GENEGUI_TEST_DATA to the folder of real data.")
    return Path(folder).resolve() / "datasets" / f"{name}.csv.gz"


@cache
def _study(name):
    return read_study([study_path(name)])


def dataset(name, **choices):
    return build_dataset(_study(name), StudySpec(class_column="class", **choices))


def recipe(preset="recommended", *, scheme="k-fold", folds=10, repeats=5, **pipeline):
    base = PRESETS[preset].recipe
    validation = Validation(scheme=scheme, folds=folds, repeats=repeats)
    return replace(base, pipeline=replace(base.pipeline, **pipeline), validation=validation).checked()


def timed(work, clock=time.perf_counter):
    """Seconds taken, and what the work returned."""
    start = clock()
    result = work()
    return clock() - start, result


def show(rows, title=""):
    """Print dicts as a Markdown table."""
    table = pd.DataFrame(rows).fillna("")
    lines = [list(table.columns), ["---"] * table.shape[1], *table.astype(str).to_numpy()]
    print(f"\n{title}\n", *("| " + " | ".join(line) + " |" for line in lines), sep="\n", flush=True)
