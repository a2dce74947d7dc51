"""The ways in which real files go wrong, each on a small file."""

import gzip

import numpy as np
import pytest

from genegui.data import specimens
from genegui.data.design import build_dataset, design_study
from genegui.data.loading import MatrixNeeded, read_study
from genegui.data.spec import StudySpec
from genegui.errors import InputError
from tests.data.helpers import noted, table

TABLE = '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\na\t1.5\t2.5\t3.5\n!series_matrix_table_end\n'
ACCESSIONS = '!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\n'


def matrix(*samples):
    return table([["gene", *samples], *([f"g{j}", *(j + k + 0.5 for k in range(len(samples)))] for j in range(20))])


def test_ragged_characteristics_are_filed_under_their_own_keys(read):
    study = read(
        ACCESSIONS
        + '!Sample_characteristics_ch1\t"tissue: liver"\t"age: 50"\t"no key"\n'
        + '!Sample_characteristics_ch1\t"age: 40"\t"tissue: gut: upper"\n'
        + '!Sample_characteristics_ch1\t"tissue: left"\t""\t"age: 60; sex: F"\t"surplus"\n'
        + TABLE
    )
    assert study.columns["tissue"] == ("liver", "gut: upper", "")
    assert study.columns["age"] == ("40", "50", "60")
    assert study.columns["tissue (2)"] == ("left", "", "")
    assert study.columns["characteristics"] == ("", "", "no key")


def test_a_series_matrix_is_found_by_its_markers_whatever_its_header(read):
    study = read(
        f'!Sample_data_processing\t"{"x" * 700_000}"\n'
        '!Sample_geo_accession\t"GSM3"\t"GSM2"\t"GSM1"\n!Sample_title\t"third"\t"sec\rond"\t"first"\n\n' + TABLE
    )
    assert study.sources[0].format == "GEO series matrix"
    assert study.columns["title"] == ("first", "sec ond", "third")
    assert study.values.tolist() == [[1.5], [2.5], [3.5]]


def test_a_table_that_differs_from_the_sample_list_is_pointed_out(read):
    assert noted(read(ACCESSIONS.replace("GSM3", "GSM9") + TABLE), "differ in “GSM3” and “GSM9”")


def test_no_column_is_typed_by_its_first_rows(read):
    rows = [[f"{k:04}", "", 1.5, "" if k < 2500 else 2.5] for k in range(3000)]
    rows += [["late_at", "a remark", 3, 4], ["", "another", 5, 6]]
    study = read(table([["ID", "remark", "A", "B"], *rows]))
    assert study.samples == ("A", "B")
    assert (study.genes[1], *study.genes[-2:]) == ("0001", "late_at", "unnamed gene 3002")
    assert np.isnan(study.values[1]).sum() == 2500
    assert study.values[:, -1].tolist() == [5, 6]
    assert noted(study, "no ID")


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(matrix("A", "B").encode())[:-20],
        matrix("A", "B", "C")[:-8],
        matrix("A", "B", "C") + "g2",
        specimens.series_matrix().partition("675")[0],
        specimens.series_matrix().partition("!series_matrix")[0],
        specimens.data_set().removesuffix("!dataset_table_end\n"),
        specimens.platform_table()[:-30],
        "#1.2\n3\t2\nName\tDescription\tA\tB\ng1\tx\t1\t2\ng2\tx\t1\t2\n",
        "^SERIES = GSE1\n!Series_sample_id = GSM1\n!Series_sample_id = GSM2\n^SAMPLE = GSM1\n",
    ],
)
def test_a_download_cut_short_is_refused(read, content):
    with pytest.raises(InputError, match=r"table0\.csv is cut short"):
        read(content)


def test_an_empty_series_keeps_its_labels_and_joins_counts_by_accession_or_title(read):
    series = (
        ACCESSIONS
        + '!Sample_title\t"a"\t"b"\t"c"\n!Sample_characteristics_ch1\t"state: x"\t"state: y"\t"state: z"\n'
        + TABLE.replace("a\t1.5\t2.5\t3.5\n", "")
    )
    with pytest.raises(MatrixNeeded, match="Add the table of counts") as needed:
        read(series)
    assert needed.value.study.columns["state"] == ("x", "y", "z")
    assert read(series, matrix("GSM3", "GSM1", "GSM2")).columns["state"] == ("z", "x", "y")
    assert read(matrix("b", "c", "a"), series).columns["state"] == ("y", "z", "x")


def test_classes_come_from_names_and_a_misspelling_is_pointed_out(read):
    names = [f"cells_{label}_rep{k}" for label, n in (("control", 4), ("treated", 4), ("traeted", 1)) for k in range(n)]
    design = design_study(read(matrix(*names)), StudySpec())
    assert design.class_counts == {"control": 4, "traeted": 1, "treated": 4}
    assert design.merges == (("traeted", "treated"),)


def test_ids_and_labels_are_text(read):
    samples = ["001", "1", "01", "1.0", "1e0", "2", "3", "4", "5", "6", "7"]
    labels = ["null"] * 3 + ["None"] * 3 + ["n/a"] * 3 + ["NA", ""]
    study = read(matrix(*samples), table([["sample", "genotype"], *zip(samples[::-1], labels[::-1], strict=True)]))
    design = design_study(study, StudySpec())
    assert study.samples == tuple(samples)
    assert design.labels == (*labels[:9], "", "")
    assert noted(design, "“null” is treated as a class")


@pytest.mark.parametrize("sideways", [False, True])
def test_sheets_join_by_id_and_list_what_is_left(read, sideways):
    sheet = [["id", "group"], ["extra", "x"], ["2-b", "two"], ["1-a", "one"], ["c", "three"]]
    study = read(matrix("X1.a", "c", "X2.b", "lonely"), table(zip(*sheet, strict=True) if sideways else sheet))
    assert study.columns["group"] == ("one", "three", "two", "")
    assert noted(study, "no entry for 1 sample: “lonely”")
    assert noted(study, "matrix lacks: “extra”")


def test_similar_names_are_not_joined_unless_one_to_one(read):
    study = read(matrix("a.1", "b", "1"), "id,group\na-1,x\na_1,y\nb,z\n001,w\n")
    assert study.columns["group"] == ("", "z", "")


def test_numbers_that_describe_genes_are_not_samples(read):
    rows = [[f"g{k}", 100 + k, 5000 + k, 900, 10 + k, "P", 20 + k, "A"] for k in range(9)]
    study = read(table([["Hugo_Symbol", "Entrez_Gene_Id", "Start", "Length", "1", "call", "2", "call"], *rows]))
    assert study.samples == ("1", "2")
    assert study.values[:, 0].tolist() == [10, 20]


@pytest.mark.parametrize("sideways", [False, True])
def test_numbers_that_describe_samples_are_not_genes(read, sideways):
    genes = [f"{k}_at" for k in range(12)]
    rows = [["sample", "Age (years)", "batch", "patient_id", *genes, "ER", "label"]]
    rows += [
        [f"S{i}", 40.5 + i, 1 + i % 2, f"00{i}", *(i + j + 0.5 for j in range(12)), i % 2, i // 4] for i in range(8)
    ]
    study = read(table(zip(*rows, strict=True) if sideways else rows))
    assert study.genes == tuple(genes)
    assert study.columns["patient_id"][1] == "001"
    assert study.columns["ER"] == ("0", "1") * 4
    assert build_dataset(study, StudySpec()).class_counts == {"0": 4, "1": 4}


@pytest.mark.parametrize("prefix", ["", "__"])
def test_htseq_summary_rows_are_dropped(write, prefix):
    paths = [
        write(f"{name}.htseq.out", f"g1\t{k}\ng2\t7\n{prefix}no_feature\t9000\n{prefix}ambiguous\t50\n")
        for k, name in enumerate(["KO10", "KO2"])
    ]
    study = read_study(paths)
    assert (study.samples, study.genes, study.values.tolist()) == (("KO2", "KO10"), ("g1", "g2"), [[1, 7], [0, 7]])


def test_dates_and_repeated_ids_are_kept_and_pointed_out(read):
    study = read("gene,A,B\nMar-01,1,2\nMar-01,3,4\n2-Sep,5,6\nMar-01 (2),7,8\n")
    assert study.genes == ("Mar-01", "Mar-01 (3)", "2-Sep", "Mar-01 (2)")
    assert study.values[0].tolist() == [1, 3, 5, 7]
    assert noted(study, "3 gene IDs into dates")
    assert noted(study, "more than once")


def test_control_probes_are_left_out_by_default(read):
    study = read("sample,class,AFFX-BioB_at,1_at\n" + table([f"S{k}", "ab"[k % 2], k, k * k] for k in range(6)))
    dataset = build_dataset(study, StudySpec())
    assert dataset.genes == ("1_at",)
    assert noted(dataset, "1 control probe")
    assert build_dataset(study, StudySpec(keep_control_probes=True)).genes == study.genes


def test_the_probe_stays_the_key_with_its_symbol_beside_it(read):
    annotation = "ID\tGene Symbol\tGene Title\ng2\tA///B\ttwo\ng1\tTP53\tone\ng0\tTP53\tzero\ng3\t---\t\n"
    study = read(annotation, matrix("A", "B"))
    assert study.genes[:4] == ("g0", "g1", "g2", "g3")
    assert study.symbols[:5] == ("TP53", "TP53", "A /// B", "", "")
    assert study.descriptions[1] == "one"
    assert [source.role for source in study.sources] == ["matrix", "annotation"]
