import hashlib
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest

from genegui.data import specimens
from genegui.data.design import build_dataset, design_study
from genegui.data.example import example_files
from genegui.data.loading import MatrixNeeded, preview_rows, read_study
from genegui.data.spec import Layout, StudySpec
from genegui.data.wording import describe
from genegui.errors import Cancelled, InputError
from tests.data.helpers import noted, table

SMALL = "gene,A,B\ng1,1,2\ng2,3,4\ng3,5,6\n"


def test_every_format_holds_the_same_study_in_any_file_order(tmp_path, subtests):
    for paths in specimens.write_specimens(tmp_path):
        with subtests.test(paths[0].name):
            study = read_study(paths)
            assert (study.samples, study.genes) == (specimens.SAMPLES, specimens.GENES)
            assert np.array_equal(study.values, specimens.VALUES)
            assert study.values.flags.c_contiguous
            assert study.columns["class"] == specimens.CLASSES
            assert read_study(paths[::-1]) == study
            assert read_study(paths, study.reading.layout) == study
            assert {source.sha256 for source in study.sources} == {
                hashlib.sha256(path.read_bytes()).hexdigest() for path in paths
            }


def test_the_example():
    study = read_study(example_files())
    dataset = build_dataset(study, StudySpec())
    assert dataset.class_counts == {"ALL": 27, "AML": 11}
    assert study.symbols[study.genes.index("X95735_at")] == "ZYX"
    assert describe(study, StudySpec()) == "38 samples × 3,051 genes, already logged; values will be used as they are"
    assert describe(study, StudySpec(scale="raw")).endswith("raw intensities; log2 will be applied")


def test_the_layout_overrides_each_guess(read):
    text = "x,y,z,w\nprobe,symbol,A,B\np1,TP53,1,2\np2,MYC,3,4\n"
    study = read(text, header_row=2, id_column="Symbol")
    assert (study.genes, study.reading.id_columns) == (("TP53", "MYC"), ("probe", "symbol"))
    assert study.reading.layout == Layout(orientation="samples-in-columns", header_row=2, id_column="symbol")
    assert read(SMALL, orientation="samples-in-rows").samples == ("g1", "g2", "g3")
    with pytest.raises(InputError, match=r"no column “name”.*“gene”"):
        read(SMALL, id_column="name")
    with pytest.raises(InputError, match="nothing from row 9"):
        read(SMALL, header_row=9)


def test_an_unsure_orientation_is_pointed_out(read):
    assert noted(read(",a1,a2\nb1,1,2\nb2,3,4\n"), "which way round")


def test_a_sheet_shows_which_way_round_a_small_panel_lies(read):
    names = [f"z{k}" for k in range(30)]
    rows = [["", "q1", "q2"], *([name, k + 0.5, 2.5] for k, name in enumerate(names))]
    study = read(table(rows), table([["name", "group"], *([name, "ab"[k % 2]] for k, name in enumerate(names))]))
    assert study.genes == ("q1", "q2")


@pytest.mark.parametrize("sideways", [False, True])
def test_a_named_column_is_never_a_gene_or_sample(read, sideways):
    rows = [["", "q1", "xyz", "q2"], *([f"z{k}", k, k % 2, 7] for k in range(6))]
    study = read(table(zip(*rows, strict=True) if sideways else rows), named_columns=["XYZ"])
    assert (study.genes, study.columns["xyz"]) == (("q1", "q2"), ("0", "1") * 3)


@pytest.mark.parametrize(
    "text",
    [
        "id,new\n11,1.5\n22,2.5\n",
        "id,11,22\nnew,1.5,2.5\n",
        "11,22\n1.5,2.5\n",
        "11\t1.5\n22\t2.5\n",
        "accession,entrez,sample\nx,11,1.5\ny,22,2.5\n",
    ],
)
def test_known_genes_settle_a_tiny_table_for_prediction(read, text):
    study = read(text, known_genes=["11", "22", "33"])
    assert (study.genes, study.values.tolist()) == (("11", "22"), [[1.5, 2.5]])


def test_a_table_without_sample_names_joins_no_sheet(read):
    text = table([["g1", "g2", "class"], *([k + 0.5, 2.5, "ab"[k % 2]] for k in range(6))])
    assert read(text).genes == ("g1", "g2")
    with pytest.raises(InputError, match="has no sample names"):
        read(text, "id,sex\n1,F\n2,M\n3,F\n")


def test_a_first_column_of_classes_is_not_taken_for_names(read):
    study = read(table([["diagnosis", "g1", "g2"], *([("tumor", "cancer")[k % 2], k + 0.5, 2.5] for k in range(6))]))
    assert design_study(study, StudySpec()).class_counts == {"cancer": 3, "tumor": 3}


def test_a_header_of_classes_is_offered_as_a_column(read):
    study = read(table([["gene", *["tumor", "normal"] * 3], *([f"g{k}", *range(k, k + 6)] for k in range(9))]))
    dataset = build_dataset(study, StudySpec())
    assert (dataset.class_counts, len(set(dataset.patients))) == ({"normal": 3, "tumor": 3}, 6)


def test_a_sheet_or_annotation_alone_is_described(read):
    with pytest.raises(MatrixNeeded, match="2 samples") as needed:
        read("sample,class,age\nA,x,40\nB,y,50\n")
    assert (needed.value.study.columns["class"], needed.value.study.values.shape) == (("x", "y"), (2, 0))
    with pytest.raises(MatrixNeeded, match="2 genes") as needed:
        read("id,symbol\np1,TP53\np2,MYC\n")
    assert needed.value.study.symbols == ("TP53", "MYC")


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("sample,class\nC,x\nD,y\n", "No sample in table1.csv matches table0.csv.*“C”.*“A”"),
        ("sample,class\nA,x\nA,y\nB,y\n", "lists the sample “A” twice"),
        (SMALL.replace("1,2", "7,8"), "both hold values for “A”"),
        ("gene,C,D\nh1,1,2\nh2,3,4\n", "for different genes"),
        ("gene,C,D\ng1,1,2\ng2,3,4\n", "table1.csv is cut short"),
        ("3 2 1\n# x y\n0 1 1\n", "3 labels but table0.csv has 2 samples"),
        ("2 2 1\n# x y\n0\n", "promise 2 samples"),
    ],
)
def test_files_that_do_not_belong_together(read, other, message):
    with pytest.raises(InputError, match=message):
        read(SMALL, other)


@pytest.mark.parametrize(
    ("sheet", "column", "cells"),
    [
        ("B,y\nA,x\n", "column 2", ("x", "y")),
        ('"class"\n"B","y"\n"A","x"\n', "class", ("x", "y")),
        ("sample,xyz\nB,1\nA,0\n", "xyz", ("0", "1")),
        ("file,class\n/run/B.bam,y\n/run/A.bam,x\n", "class", ("x", "y")),
        ("2 2 1\n# x y\n1 0\n", "class", ("y", "x")),
        ("2 2 1\n# x y\nb a\n", "class", ("x", "y")),
    ],
)
def test_kinds_of_sheet(read, sheet, column, cells):
    assert read(SMALL, sheet).columns[column] == cells


def test_two_matrices_are_put_together_by_gene(read):
    study = read(SMALL, "gene,C,D\ng3,9,9\ng1,7,8\ng4,0,0\n")
    assert (study.samples, study.genes) == (tuple("ABCD"), ("g1", "g3"))
    assert study.values.tolist() == [[1, 5], [2, 6], [7, 9], [8, 9]]
    assert noted(study, "2 genes that only some")


def test_salmon_files_are_a_sample_each(write):
    text = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nt1\t900\t700.5\t1.5\t{}\nt2\t800\t600.5\t2.5\t20\n"
    study = read_study([write("a.sf", text.format(10)), write("b.sf", text.format(11))])
    assert (study.samples, study.values.tolist()) == (("a", "b"), [[10, 20], [11, 20]])


def test_platforms_are_read_one_at_a_time(read):
    texts = [specimens.series_matrix(platform=name).replace("GSM1", f"GSM{name[-1]}") for name in ("GPL1", "GPL2")]
    assert read(*texts).reading.platforms == ("GPL1", "GPL2")
    assert read(*texts, platform="GPL2").samples[0] == "GSM201"
    with pytest.raises(InputError, match="no platform “GPL3”"):
        read(*texts, platform="GPL3")


def test_a_family_aligns_samples_by_probe(read):
    sample = "^SAMPLE = {}\n!Sample_platform_id = GPL1\n!sample_table_begin\nID_REF\tVALUE\tP\n{}!sample_table_end\n"
    study = read(sample.format("GSM1", "a\t1\t9\nb\t2\t9\n") + sample.format("GSM2", "c\t5\t9\nb\t4\t9\na\t3\t9\n"))
    assert np.array_equal(study.values, [[1, 2, np.nan], [3, 4, 5]], equal_nan=True)


def test_arff_quotes_gaps_and_sparse_rows(read):
    study = read(
        "% note\n@RELATION r\n@ATTRIBUTE 'g 1' REAL\n@attribute g2 numeric\n@attribute sex {F,M}\n"
        "@attribute er {'Type A','B, late'}\n@DATA\n1.5,?,F,'B, late'\n% note\n{1 4, 2 M}\n2,3,M,?\n"
    )
    assert study.genes == ("g 1", "g2")
    assert np.array_equal(study.values, [[1.5, np.nan], [0, 4], [2, 3]], equal_nan=True)
    assert design_study(study, StudySpec()).labels == ("B, late", "Type A", "")


def test_a_workbook_with_notes_a_sample_sheet_and_two_matrices(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Made on Tuesday"])
    sheets = {
        "Samples": [["sample", "class"], [2, True], [1, False]],
        "Counts": [["Title"], [], ["gene", 1, 2], ["g1", 10, 20], ["g2", 30, 40], ["g3", 50, 60]],
        "Logs": [["gene", 1, 2], ["g1", 1.5, 2.5], ["g2", 3.5, 4.5]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    study = read_study([path])
    assert (study.samples, study.columns["class"]) == (("1", "2"), ("FALSE", "TRUE"))
    assert (study.reading.layout.sheet, study.reading.layout.header_row) == ("Counts", 3)
    assert read_study([path], Layout(sheet="Logs")).values.tolist() == [[1.5, 3.5], [2.5, 4.5]]
    assert preview_rows(path, Layout(sheet="Counts"))[:3] == [["Title", "", ""], ["", "", ""], ["gene", "1", "2"]]
    with pytest.raises(InputError, match="no sheet “Other”"):
        read_study([path], Layout(sheet="Other"))


def test_a_zip_may_hold_other_things(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("counts.csv", SMALL)
        archive.writestr("README.txt", "These are the counts that you asked for.\nBest wishes\n")
        archive.writestr("plot.png", b"\x89PNG\0\0\0\1")
    study = read_study([tmp_path / "all.zip"])
    assert study.samples == ("A", "B")
    assert noted(study, "“plot.png” and “README.txt”")


@pytest.mark.parametrize(
    ("header", "ids", "symbols"),
    [
        ("gene", ["ENSG00000141510.17", "ENSG09999999999"], ("TP53", "")),
        ("GeneID", ["7157", "1956"], ("TP53", "EGFR")),
        ("clone ID", ["7157", "1956"], ("", "")),
        ("gene", ["TP53", "EGFR"], ("TP53", "EGFR")),
    ],
)
def test_symbols_come_from_the_bundled_table(read, header, ids, symbols):
    study = read(table([[header, "A", "B"], *([gene, 1.5, 2.5] for gene in ids)]), orientation="samples-in-columns")
    assert study.symbols == symbols
    assert study.descriptions[0] == ("tumor protein p53" if symbols[0] else "")


def test_preview_shows_lines_as_written(write, tmp_path):
    assert preview_rows(write("a.csv", "Title\n\ngene;A\ng1;x\n")) == [
        ["Title", ""],
        ["", ""],
        ["gene", "A"],
        ["g1", "x"],
    ]
    assert preview_rows(tmp_path / "absent.csv") == []


def test_a_missing_file_or_a_folder_is_explained(tmp_path):
    for paths, message in (
        ([tmp_path / "absent.csv"], "absent.csv was not found"),
        ([tmp_path], "folder"),
        ([], "No file"),
    ):
        with pytest.raises(InputError, match=message):
            read_study(paths)


@pytest.mark.parametrize("shape", [(150, 10_000), (10_000, 150)])
def test_a_large_table_is_streamed_with_progress_and_can_be_cancelled(write, shape):
    row = ",".join(["1.25"] * shape[1])
    header = ",".join(["", *(f"c{k}" for k in range(shape[1]))])
    path = write("large.csv", header + "".join(f"\nr{k},{row}" for k in range(shape[0])))
    fractions = []
    tracemalloc.start()
    study = read_study([path], progress=lambda fraction, _: fractions.append(fraction))
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert study.values.shape == (150, 10_000)
    assert kept < 1.3 * study.values.nbytes
    assert peak < 2.2 * study.values.nbytes + 12e6
    assert len(set(fractions)) > 10
    assert fractions == sorted(fractions)

    def cancel(fraction, _):
        if fraction > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_study([path], progress=cancel)


def test_row_numbers_saved_by_r_are_not_taken_for_sample_numbers(read):
    study = read("gene,1,2\ng1,1.5,2\ng2,3,4\ng3,5,6\n", ",id,class\n1,2,second\n2,1,first\n")
    assert study.columns["class"] == ("first", "second")


@pytest.mark.parametrize("corner", ["", "gene", "miRNA", "Data.Matrix"])
def test_a_header_of_numbers_is_a_header(read, corner):
    study = read(table([[corner, 17, 3, 9], *([f"G{k}", 5 + k, 60, 7] for k in range(30))]))
    assert (study.samples, len(study.genes)) == (("17", "3", "9"), 30)


def test_an_unfamiliar_word_among_probe_ids_is_not_a_gene(read):
    genes = [f"ENSMUSG{k:011}" for k in range(50)]
    study = read(table([["sample", "er", *genes], *([f"S{i}", i % 2, *range(i, i + 50)] for i in range(6))]))
    assert (study.genes, study.columns["er"]) == (tuple(genes), ("0", "1") * 3)


def test_empty_rows_below_a_table_do_not_count_towards_its_size(read):
    assert read("sample,class,g1\nA,x,1.5\nB,y,2.5\n" + ",,\n" * 200_000).values.shape == (2, 1)


def test_a_point_in_a_workbook_number_is_always_decimal(tmp_path):
    book = openpyxl.Workbook()
    for row in [["gene", "A", "B"], *([f"g{k}", k + 1, 1.125] for k in range(30))]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert set(read_study([tmp_path / "book.xlsx"]).values[1]) == {1.125}


def test_the_first_line_of_a_single_sample_is_a_gene_however_odd_its_id(read):
    assert read("5S_rRNA\t12\t\n" + table(([f"G{k}", k, ""] for k in range(30)), "\t")).genes[0] == "5S_rRNA"
