import json

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from sklearn.metrics import balanced_accuracy_score

from genegui.cli import main
from genegui.commands.choices import CATALOGUES
from tests.recipes import QUICK
from tests.studies import simulate, write_csv

BRIEF = ["--folds", 3, "--repeats", 1, "--permutations", 0, "--no-report"]


def genegui(*arguments):
    return main([str(argument) for argument in arguments])


def summary(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


@pytest.fixture
def study(tmp_path):
    return write_csv(simulate((4, 9, 30), genes=40, effect=4, scale="counts", missing=0.02), tmp_path / "study.csv")


def test_inspect_reports_the_values_as_read(study, tmp_path, capsys):
    assert genegui("inspect", study, "--json", "--matrix", tmp_path / "matrix.csv") == 0
    found, table = json.loads(capsys.readouterr().out), pd.read_csv(study).drop(columns="class")
    assert [found[key] for key in ("samples", "genes", "scale", "class_column")] == [43, 40, "counts", "class"]
    assert found["classes"] == {"class A": 4, "class B": 9, "class C": 30}
    assert found["missing"] == table.isna().sum().sum()
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "matrix.csv"), table)


def test_the_example_runs_to_a_report_whose_numbers_agree(tmp_path):
    assert genegui("run", "--example", "--out", tmp_path, "--permutations", 19) == 0
    found, calls = summary(tmp_path), pd.read_csv(tmp_path / "predictions.csv")
    assert found["verdict"] == "reliable"
    score = found["metrics"]["balanced_accuracy"]["value"]
    assert score == pytest.approx(balanced_accuracy_score(calls["class"], calls["predicted"]))
    assert pd.read_csv(tmp_path / "panel.csv", dtype=str)["gene"].tolist() == found["panel"]
    assert "Reliable" in PdfReader(tmp_path / "report.pdf").pages[0].extract_text()


@pytest.mark.parametrize(("kind", "key"), [(kind, key) for kind, keys in CATALOGUES.items() for key in keys])
def test_every_key_runs(study, tmp_path, kind, key):
    settings = [f"--set={kind}.{s.key}={QUICK[s.key]}" for s in CATALOGUES[kind][key].settings if s.key in QUICK]
    assert genegui("run", study, "--out", tmp_path, f"--{kind}", key, *settings, *BRIEF) == 0
    assert summary(tmp_path)["recipe"]["pipeline"][kind]["key"] == key
    assert summary(tmp_path)["metrics"]["accuracy"]["value"] > 0.75


@pytest.mark.parametrize("saved", ["recipe.json", "analysis.genegui"])
def test_a_saved_recipe_reproduces_a_run(study, tmp_path, saved):
    first, second = tmp_path / "first", tmp_path / "second"
    choices = ["--method", "compare", "--classifier", "svm", "--selector", "chisig", "--genes", 4, "--seed", 7]
    assert genegui("run", study, "--out", first, *choices, *BRIEF) == 0
    assert genegui("run", study, "--out", second, "--recipe", first / saved, "--no-report", "--jobs", 1) == 0
    assert summary(first) == summary(second)
    assert (first / "predictions.csv").read_bytes() == (second / "predictions.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--class-column", "nothing"], "nothing"),
        (["--folds", 1], "from 2 to 100"),
        (["--genes", 0], "from 1 to"),
        (["--set", "classifier.kernel=puk"], "It has: cost"),
        (["--set", "nonsense"], "Write it like"),
        (["--selector", "pca", "--selector", "none"], "--method compare"),
        (["absent.csv"], "absent.csv"),
        (["--recipe", "absent.json"], "absent.json"),
    ],
)
def test_bad_input_exits_2_with_the_mend(study, tmp_path, capsys, arguments, message):
    assert genegui("run", study, "--out", tmp_path / "out", *arguments) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_input_is_never_overwritten(study, tmp_path):
    panel = study.rename(tmp_path / "panel.csv")
    before = panel.read_bytes()
    assert genegui("run", panel, "--out", tmp_path) == genegui("inspect", panel, "--matrix", panel) == 2
    assert panel.read_bytes() == before


def train_and_predict(train, test, folder):
    """The external validation's metrics, having checked that one shuffled, unlabelled sample agrees with it."""
    train.to_csv(folder / "train.csv")
    test.to_csv(folder / "test.csv")
    test.drop(columns="class").iloc[[5], ::-1].to_csv(folder / "alone.csv")
    assert genegui("run", folder / "train.csv", "--out", folder, *BRIEF) == 0
    for name in ("test", "alone"):
        assert genegui("predict", folder / "analysis.genegui", folder / f"{name}.csv", "--out", folder / name) == 0
    assert genegui("predict", folder / "analysis.genegui", folder / "test.csv", "--out", folder) == 2
    together, alone = (pd.read_csv(folder / name / "predictions.csv").filter(regex="^p_") for name in ("test", "alone"))
    np.testing.assert_array_equal(alone.iloc[0], together.iloc[5])
    assert sorted(path.name for path in (folder / "alone").iterdir()) == ["predictions.csv"]
    assert (folder / "test" / "report.pdf").exists()
    return summary(folder / "test")["metrics"]


def test_predict(tmp_path):
    table = pd.read_csv(write_csv(simulate((20, 20), genes=300, scale="raw"), tmp_path / "all.csv"), index_col=0)
    assert train_and_predict(table[::2], table[1::2], tmp_path)["auc"]["value"] > 0.9


def test_a_prostate_panel_works_in_another_lab(shared, tmp_path):
    table = pd.read_csv(shared / "datasets" / "prostate_singh.csv.gz", index_col=0, low_memory=False).copy()
    split = table.pop("split")
    metrics = train_and_predict(table[split == "train"], table[split == "test"], tmp_path)
    assert metrics["auc"]["value"] >= 0.95
    assert metrics["balanced_accuracy"]["value"] >= 0.8


@pytest.mark.parametrize(
    ("file", "arguments", "floor"),
    [
        ("datasets/golub.csv.gz", ["--method", "chisig"], 0.88),
        ("datasets/golub.csv.gz", ["--method", "mi-pso"], 0.82),
        ("formats/GSE14520-GPL571_series_matrix.txt.gz", ["--method", "chisig", "--class-column", "Tissue"], 0.88),
    ],
)
def test_the_papers_presets_on_real_studies(shared, tmp_path, file, arguments, floor):
    assert genegui("run", shared / file, "--out", tmp_path, *arguments, "--permutations", 0, "--no-report") == 0
    assert summary(tmp_path)["metrics"]["balanced_accuracy"]["value"] >= floor
