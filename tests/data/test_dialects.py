"""One study, saved in the many ways that people save it."""

import csv
import gzip
import io
import locale
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from genegui.data.design import build_dataset
from genegui.data.loading import read_study
from genegui.data.readers import documents
from genegui.data.spec import StudySpec
from genegui.errors import InputError
from tests.data.helpers import noted, table

SAMPLES = [f"S{k:02}" for k in range(8)]
GENES = [f"{k}_at" for k in range(100, 125)]
CLASSES = ["contrôle", 'tumeur; "5 µM", B'] * 4
VALUES = np.round(2 ** np.random.default_rng(0).normal(8, 2, (8, 25)) - 50, 2)
VALUES[[0, 3, 3, 7], [0, 4, 5, 24]] = np.nan


def save(rows, path, rng):
    """With title rows, margins, padding, encoding and packing chosen at random."""
    workbook = rng.random() < 0.15
    delimiter, decimal = rng.choice([",.", "\t.", ";,", "\t,", ";.", "|.", ",,"])
    missing = rng.choice(["", "NA", "NaN", "null", "n/a", "#N/A", "?", "-", "."])
    pad, grouped = rng.choice(["", "", " "]), rng.random() < 0.2

    def spell(cell):
        if isinstance(cell, float) and cell != cell:
            return missing
        if isinstance(cell, float) and not workbook:
            text = f"{cell:,}" if grouped else str(cell)
            cell = text.translate(str.maketrans(".,", ",.")) if decimal == "," else text
        return f"{pad}{cell}{pad}" if isinstance(cell, str) else cell

    rows = [[spell(cell) for cell in row] for row in rows]
    margin = rng.choice(["none", "left", "right", "inside", "R", "blank corner"])
    if margin == "R" and not workbook:
        rows[0] = rows[0][1:]
    elif margin == "blank corner":
        rows[0][0] = ""
    elif margin != "none":
        place = {"left": 0, "inside": 1}.get(margin, len(rows[0]))
        rows = [[*row[:place], "", *row[place:]] for row in rows]
    width = len(rows[1])
    rows.insert(rng.randrange(1, len(rows)), rng.choice([[], [""] * width]))
    rows = rng.choice([[], [["Results of run 7"], []], [["Core facility"] + [""] * (width - 1)], [["# v2"]]]) + rows
    if workbook:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
        return path
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=rng.choice(["\n", "\r\n", "\r"])).writerows(
        rows
    )
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]))
    packing = rng.choice(["plain", "plain", "gzip", "zip"])
    if packing == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("folder/table.txt", content)
            archive.writestr("__MACOSX/._table.txt", b"\0\5\x16\7")
    else:
        path.write_bytes(gzip.compress(content) if packing == "gzip" else content)
    return path


def write_study(folder, rng):
    rows = [["ID", *GENES], *([name, *row] for name, row in zip(SAMPLES, VALUES.tolist(), strict=True))]
    where = rng.choice(["first", "last", "sheet"])
    paths = []
    if where == "sheet":
        sheet = [["sample", "class"], *rng.sample(list(zip(SAMPLES, CLASSES, strict=True)), len(SAMPLES))]
        paths.append(save(list(zip(*sheet, strict=True)) if rng.random() < 0.3 else sheet, folder / "sheet", rng))
    else:
        for row, label in zip(rows, ["class", *CLASSES], strict=True):
            row.insert(1 if where == "first" else len(row), label)
    return [*paths, save(list(zip(*rows, strict=True)) if rng.random() < 0.5 else rows, folder / "matrix", rng)]


@pytest.mark.parametrize("seed", range(150))
def test_every_layout_and_dialect_gives_the_same_dataset(tmp_path, write, monkeypatch, seed):
    rng = random.Random(seed)
    plain = io.StringIO()
    rows = zip(SAMPLES, CLASSES, VALUES.tolist(), strict=True)
    csv.writer(plain).writerows([["sample", "class", *GENES], *([name, label, *row] for name, label, row in rows)])
    reference = build_dataset(read_study([write("plain.csv", plain.getvalue())]), StudySpec())
    monkeypatch.setattr(documents, "_CHUNK_BYTES", rng.choice([200, 1 << 19]))
    dataset = build_dataset(read_study(write_study(tmp_path, rng)), StudySpec())
    assert (dataset.samples, dataset.genes) == (tuple(SAMPLES), tuple(GENES))
    assert [dataset.classes[k] for k in dataset.y] == CLASSES
    assert np.array_equal(dataset.values(), VALUES, equal_nan=True)
    assert dataset == reference


def test_numbers_are_rounded_correctly(read):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(200, 3)) * 10.0 ** rng.integers(-30, 30, (200, 3))
    study = read(table([["gene", "A", "B", "C"], *([f"g{k}", *row] for k, row in enumerate(values.tolist()))]))
    assert np.array_equal(study.values, values.T)


def test_odd_spellings_of_numbers(read):
    study = read("gene\tA\tB\ng1\t.5\t+1\ng2\t−2.5\t007\ng3\t1E3\t1 234.5\n")
    assert study.values.T.tolist() == [[0.5, 1], [-2.5, 7], [1000, 1234.5]]


@pytest.mark.parametrize(("delimiter", "mark"), [("\t", ","), (";", "."), (",", ",")])
def test_thousands_are_recognised_even_far_down_a_table_of_counts(read, delimiter, mark):
    counts = [*range(1000), *range(1000), *range(1000, 400_000, 997)]
    rows = ([f"g{k}", 5, f'"{count:,}"'.replace(",", mark)] for k, count in enumerate(counts))
    rows = sorted(rows, key=lambda row: mark in row[2] and int(row[0][1:]) % 2)
    study = read(table([["gene", "A", "B"], *rows], delimiter))
    assert sorted(study.values[1]) == sorted(counts)


def test_three_decimals_are_not_taken_for_thousands(read):
    rows = [[f"g{k}", f"{5 + k / 1000:.3f}".replace(".", ","), "7,250"] for k in range(40)]
    study = read(table([["gene", "A", "B"], *rows], "\t"))
    assert study.values[:, 1].tolist() == [5.001, 7.25]
    assert noted(study, "decimal marks")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene\tA\tB\ng1\t1,234\t5\ng2\t7\t8\n", "line 2: “1,234” could be 1234 or a decimal"),
        ("gene;A;B\ng1;1,5;2,5\ng2;3.5;4.5\ng3;1,1;2\n", "line 3, column 2 .*“3.5” is not a number written like"),
        ("gene,A,B\ng1,1,2\ng2,high,4\ng3,5,6\n", r"line 3, column 2 \(“A”\): “high” is not a number"),
        ("gene,A,B\ng1,1,2\ng2,1_0,4\ng3,5,6\n", "“1_0” is not a number"),
        ("gene,A,B\ng1,1,2\ng2,3,4,5\ng3,5,6\n", "line 3: this line has 4 cells but the header has 3"),
        ("gene,A,B\ng1,1,2\ng2,3\ng3,5,6\n", "line 3: this line has 2 cells"),
        ("gene,A,B\ng1,1,2\ng2,3\ng3,5,6,7\ng4,8,9\n", "line 4: this line has 4 cells"),
        ("", "is empty"),
        ("gene,A,B\n", "no rows"),
        ("just some\nwords\n", "table0.csv"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither a text table nor"),
    ],
)
def test_bad_input_names_the_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        '"A" "B"\n"g1" 1.5 2\n"g2"   3 4\n',
        "sep=;\ngene;A;B\ng1;1,5;2\ng2;3;4",
        "# made by a script\n#gene\tA\tB\ng1\t1.5\t2\ng2\t3\t4\n",
        'gene,description,A,B\ng1,"two\nlines",1.5,2\ng2,5" long,3,4\n',
        "gene,A,B,Total\ng1,1.5,2,3.5\ng2,3,4,7\nMean,2,3,5\n\nSource: our lab,,,\n",
        ",gene,A,B\n0,g1,1.5,2\n1,g2,3,4\n",
        "gene,A,Detection Pval,B,Detection Pval\ng1,1.5,0.01,2,0.02\ng2,3,0.5,4,0.9\n",
        "gene,A,B\ng1,1.5,2\ngene,A,B\ng2,3,4\n",
        ",sick,sick\ngene,A,B\ng1,1.5,2\ng2,3,4\n",
    ],
)
def test_small_oddities(read, text):
    study = read(text)
    assert (study.samples, study.genes, study.values.tolist()) == (("A", "B"), ("g1", "g2"), [[1.5, 3], [2, 4]])


def test_text_that_is_not_ascii_may_start_late(read, monkeypatch):
    monkeypatch.setattr(documents, "_CHUNK_BYTES", 64)
    text = table([["gene", "A", "B"], *([f"g{k}", 1, 2] for k in range(50)), ["TNF-α 肿瘤", 3, 4]])
    assert read(text).genes[-1] == "TNF-α 肿瘤"


def test_the_computers_own_code_page_is_understood(read, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1251")
    assert read("gene,норма,опухоль\ng1,1,2\ng2,3,4\n".encode("cp1251")).samples == ("норма", "опухоль")
