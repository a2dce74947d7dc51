"""Real files, against values from GEOquery and pandas."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from genegui.data.design import build_dataset, design_study
from genegui.data.loading import MatrixNeeded, read_study
from genegui.data.spec import Layout, StudySpec

PARTNERS = {
    "all_aml_train.gct": ["all_aml_train.cls"],
    "data_expression_median.txt": ["data_clinical_samples.txt"],
    "data_set_ALL_AML_train.csv": ["actual.csv"],
}


def read(paths, **layout):
    try:
        return read_study(paths, Layout(**layout))
    except MatrixNeeded as needed:
        return needed.study


def check(study, expected):
    assert (len(study.samples), len(study.genes)) == (expected["n_samples"], expected["n_genes"])
    for key, names in (("first_sample", study.samples), ("first_gene", study.genes)):
        if expected.get(key):
            assert names[0] == expected[key]
    for spot in expected["spots"]:
        gene = study.genes.index(spot["gene"])
        if "symbol" in spot:
            assert study.symbols[gene] == spot["symbol"]
        else:
            assert study.values[study.samples.index(spot["sample"]), gene] == pytest.approx(spot["value"], rel=1e-12)
    if study.values.size:
        assert np.isnan(study.values).sum() == expected["n_missing"]
        quantiles = np.nanquantile(study.values, [0, 0.25, 0.5, 0.75, 0.99, 1])
        assert quantiles == pytest.approx(expected["quantiles_0_25_50_75_99_100"], abs=1e-6)
    elif study.genes:
        assert study.symbols.count("") == expected["n_missing"]
    columns = [Counter(filter(None, column)) for column in study.columns.values()]
    for labels in (labels for key, labels in expected["labels"].items() if "WRONG" not in key):
        known = {label: count for label, count in labels.items() if label not in ("", "NA", "<missing>")}
        spaced = [{" ".join(label.split()): n for label, n in found.items()} for found in (known, *columns)]
        assert spaced[0] in spaced[1:]


def test_every_file_gives_the_expected_values_and_labels(shared, subtests):
    folder = shared / "formats"
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        paths = [folder / each for each in (name, *PARTNERS.get(name, []))]
        with subtests.test(name):
            for platform, part in expected.get("platforms", {None: expected}).items():
                check(read(paths, platform=platform), part)


@pytest.mark.parametrize(
    ("names", "column", "counts", "patients", "scale"),
    [
        ("GSE14520-GPL571_series_matrix.txt.gz GPL96.txt.gz", "Tissue", [19, 22], 22, "log"),
        ("GSE42872_series_matrix.txt.gz", "title (word 4)", [3, 3], 6, "log"),
        ("GDS507.soft.gz GPL97.annot.gz", "disease state", [9, 8], 10, "raw"),
        ("gse201926_raw_counts.tsv.gz gse201926_series_matrix.txt.gz", "diagnosis", [8, 4], 6, "counts"),
        (
            "GSE65683_Required_SRE.xlsx GSE65683_series_matrix2.txt",
            "phenotype group (birth outcome)",
            [7, 29, 14, 13, 5, 4],
            72,
            "log",
        ),
        ("cervical.txt", "sample name (without number)", [29, 29], 29, "counts"),
        ("02_SRBCT.tab", "class", [11, 29, 18, 25], 83, "raw"),
    ],
)
def test_defaults_find_the_classes_and_patients(shared, names, column, counts, patients, scale):
    dataset = build_dataset(read([shared / "formats" / name for name in names.split()]), StudySpec())
    assert (dataset.class_column, list(dataset.class_counts.values())) == (column, counts)
    assert (len(set(dataset.patients)), dataset.scale) == (patients, scale)


@pytest.mark.parametrize(
    ("name", "patients", "scale"),
    [("colon", 40, "raw"), ("yeoh_filtered", 248, "raw"), ("srbct_khan", 83, "raw"), ("cns_pomeroy", 60, "raw")],
)
def test_studies_match_pandas(shared, name, patients, scale):
    path = shared / "datasets" / f"{name}.csv.gz"
    study, table = read([path]), pd.read_csv(path, index_col=0)
    assert np.array_equal(study.values, table.select_dtypes("number"))
    assert study.columns["class"] == tuple(table["class"])
    assert (len(set(design_study(study, StudySpec()).patients)), study.scale) == (patients, scale)
