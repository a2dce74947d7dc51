import csv
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.metrics import balanced_accuracy_score

from genegui.errors import InputError
from genegui.export import tables
from genegui.export.formula_text import formula_text
from genegui.figures import caveats
from genegui.figures.naming import gene_labels
from tests.figures import runs


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def read_workbook(path, sheet=0):
    return pd.read_excel(path, sheet, engine="openpyxl")


def cells_of(path):
    return [cell for sheet in openpyxl.load_workbook(path) for row in sheet.iter_rows() for cell in row]


def summary_of(run, folder):
    tables.write_summary(run.dataset, run.result, folder / "summary.json")
    return json.loads((folder / "summary.json").read_bytes())


def test_formulas_get_an_apostrophe_and_numbers_do_not(tmp_path):
    texts = ["=1+1", "-/-", "+a", "@a", "\t=1", " =1", "-1+1", "-1", "+2.5e3", "SEPT2", "a=b"]
    tables.write_table(pd.DataFrame({"=name": texts, "value": [-0.1] * 10 + [np.nan]}), tmp_path / "t.csv")
    names, values = zip(*csv_rows(tmp_path / "t.csv"), strict=True)
    assert names == ("'=name", *(f"'{text}" for text in texts[:7]), *texts[7:])
    assert values == ("value", *["-0.1"] * 10, "")


@given(
    st.lists(st.tuples(st.text(st.characters(codec="utf-8", min_codepoint=1)), st.floats(allow_nan=False)), min_size=1)
)
def test_csv_keeps_any_text_and_every_digit(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    tables.write_table(pd.DataFrame(rows, columns=["text", "number"]), path)
    for (text, number), (written, digits) in zip(rows, csv_rows(path)[1:], strict=True):
        assert (written in (text, f"'{text}"), float(digits)) == (True, number)
        assert not written.startswith(("=", "@"))


def test_a_workbook_holds_exact_text_and_no_formula(tmp_path):
    texts = [*runs.SYMBOLS, "{=1+1}", "http://example.org", "001", "1E5", "肝癌"]
    tables.write_table(pd.DataFrame({"=name": texts}), tmp_path / "t.xlsx")
    cells = cells_of(tmp_path / "t.xlsx")
    assert [cell.value for cell in cells] == ["=name", *texts]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


def test_a_table_too_wide_for_a_workbook_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match=r"Save it as \.csv"):
        tables.write_table(pd.DataFrame(np.zeros((1, 17_000))), tmp_path / "t.xlsx")


def test_the_gene_list_is_the_same_in_every_format(tmp_path):
    run = runs.plain()
    for name in ("g.xlsx", "g.CSV", "g.gmt"):
        tables.export_gene_list(run.dataset, run.result, tmp_path / name)
    rows = csv_rows(tmp_path / "g.CSV")
    assert rows[0][:3] == ["rank", "gene", "symbol"]
    assert [row[:2] for row in rows[1:]] == [
        [str(n), run.dataset.genes[g]] for n, g in enumerate(run.result.model.genes, 1)
    ]
    assert [line.split("\t") for line in tables.gene_list_text(run.dataset, run.result).splitlines()] == rows
    book = read_workbook(tmp_path / "g.xlsx")
    assert book["symbol"].tolist() == [row[2].removeprefix("'") for row in rows[1:]]
    assert book["log2_fold_change"].tolist() == pytest.approx([gene.log2_fold_change for gene in run.result.panel])
    members = (tmp_path / "g.gmt").read_text("utf-8").rstrip("\n").split("\t")[2:]
    assert sorted(members) == sorted({part for row in rows[1:] for part in row[2].split(" /// ")})
    with pytest.raises(InputError, match=r"\.xlsx, \.csv, \.gmt"):
        tables.export_gene_list(run.dataset, run.result, tmp_path / "g.doc")


def test_the_summary_can_be_recomputed_from_the_predictions(tmp_path):
    run = runs.twelve()
    tables.write_predictions(run.dataset, run.result, tmp_path / "p.csv")
    table, summary = pd.read_csv(tmp_path / "p.csv"), summary_of(run, tmp_path)
    assert list(table) == ["sample", "repeat", "fold", "class", "predicted", *(f"p_{name}" for name in runs.TWELVE)]
    assert (set(table["repeat"]), set(table["fold"])) == ({1, 2}, {1, 2, 3})
    assert "'-/-" in set(table["class"])
    recomputed = balanced_accuracy_score(table["class"], table["predicted"])
    assert summary["metrics"]["balanced_accuracy"]["value"] == pytest.approx(recomputed)
    assert summary["classes"] == dict.fromkeys(runs.TWELVE, 5)
    assert summary["panel"] == [run.dataset.genes[gene] for gene in run.result.model.genes]
    assert (summary["p_value"], summary["verdict"], summary["stability"]) == (None, "unknown", run.result.stability)
    assert run.result.cautions[0].text in summary["notes"]


def test_the_summary_has_every_setting_and_the_leaderboard(tmp_path):
    settings = summary_of(runs.swarm(), tmp_path)["recipe"]["pipeline"]["selector"]["settings"]
    assert (settings["particles"], settings["iterations"]) == (4, 5)
    summary = summary_of(runs.compared(), tmp_path)
    assert [entry["chosen"] for entry in summary["leaderboard"]] == [True, False, False, False]
    assert (
        summary["metrics"]["balanced_accuracy"]["value"] <= summary["leaderboard"][0]["uncorrected_balanced_accuracy"]
    )
    assert "class_recall" not in summary


@pytest.mark.parametrize(("make", "words"), [(runs.edited, "not validated"), (runs.components, "needs all genes")])
def test_a_caveat_reaches_every_gene_list(tmp_path, make, words):
    run = make()
    for name in ("g.xlsx", "g.csv", "g.gmt"):
        tables.export_gene_list(run.dataset, run.result, tmp_path / name)
    assert all(words in (tmp_path / name).read_text("utf-8") for name in ("g.csv", "g.gmt"))
    assert read_workbook(tmp_path / "g.xlsx")["note"].str.contains(words).all()
    assert words in tables.gene_list_text(run.dataset, run.result)
    assert sum(words in note for note in summary_of(run, tmp_path)["notes"]) == 1


def test_calls_for_new_samples(tmp_path):
    run, called = runs.edited(), runs.application()
    for name in ("p.csv", "p.xlsx"):
        tables.write_application(run.dataset, run.result, called, tmp_path / name)
    tables.write_application_summary(run.dataset, run.result, called, tmp_path / "s.json")
    table, summary = pd.read_csv(tmp_path / "p.csv"), json.loads((tmp_path / "s.json").read_bytes())
    assert list(table) == ["sample", "class", "predicted", "p_<b>x</b>", "p_=1+1", "flag", "note"]
    assert table["p_=1+1"].to_numpy() == pytest.approx(called.probabilities[:, 1])
    assert summary["metrics"]["accuracy"]["value"] == pytest.approx(np.mean(table["class"] == table["predicted"]))
    assert summary["classes"] == {"<b>x</b>": 5, "=1+1": 4}
    assert {"=1+1", caveats.EDITED} <= {cell.value for cell in cells_of(tmp_path / "p.xlsx")}


@pytest.mark.parametrize("sizes", [(12, 8), (8, 7, 6)])
def test_the_formula_by_hand_gives_the_models_probabilities(tmp_path, sizes):
    run = runs.analysed(runs.study(sizes, None), runs.recipe(genes=4, normalise_samples=False))
    genes = run.result.model.genes
    values = dict(zip(gene_labels(run.dataset, genes.tolist()), run.dataset.values(genes).T, strict=True))
    scores = []
    for line in formula_text(run.dataset, run.result).replace("−", "-").splitlines()[:-1]:
        intercept, *terms = re.split(r" (?=[+-] \d)", line.split(" = ")[1])
        products = (term.split(" × ") for term in terms)
        scores.append(
            float(intercept) + sum(float(weight.replace(" ", "")) * values[gene] for weight, gene in products)
        )
    tables.export_gene_list(run.dataset, run.result, tmp_path / "g.xlsx")
    weights = read_workbook(tmp_path / "g.xlsx", "Formula").filter(like="score").to_numpy()
    for each in (np.transpose(scores), weights[0] + run.dataset.values(genes) @ weights[1:]):
        by_hand = expit(each * [-1, 1]) if len(sizes) == 2 else softmax(each, axis=1)
        assert by_hand == pytest.approx(run.result.model.fitted, abs=1e-3)
