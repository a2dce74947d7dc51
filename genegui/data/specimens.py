"""One tiny made-up study in every supported format, so that a self-test can exercise each reader."""

import gzip
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import xlsxwriter

SAMPLES = tuple(f"GSM{number}" for number in range(101, 109))
GENES = tuple(str(entrez) for entrez in (7157, 1956, 4609, 2099, 960, 6772, 7431, 2064, 2597, 60, 672, 675))
CLASSES = ("normal",) * 4 + ("tumour",) * 4
VALUES = np.random.default_rng(0).poisson(300, (len(SAMPLES), len(GENES)))
VALUES[4:, :3] *= 4

_BY_GENE = [[gene, *column] for gene, column in zip(GENES, VALUES.T.tolist(), strict=True)]
_BY_SAMPLE = [[sample, label, *row] for sample, label, row in zip(SAMPLES, CLASSES, VALUES.tolist(), strict=True)]
_SHEET = [["sample", "class"], *zip(SAMPLES, CLASSES, strict=True)]


def _table(rows: Iterable[Sequence[object]], delimiter: str = "\t") -> str:
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def series_matrix(accession: str = "GSE1", platform: str = "GPL1", *, empty: bool = False) -> str:
    return _table(
        [
            ["!Series_title", '"A made-up study"'],
            ["!Series_geo_accession", f'"{accession}"'],
            ["!Sample_geo_accession", *(f'"{sample}"' for sample in SAMPLES)],
            ["!Sample_characteristics_ch1", *(f'"class: {label}"' for label in CLASSES)],
            ["!Sample_platform_id", *[f'"{platform}"'] * len(SAMPLES)],
            ["!series_matrix_table_begin"],
            ['"ID_REF"', *(f'"{sample}"' for sample in SAMPLES)],
            *([] if empty else _BY_GENE),
            ["!series_matrix_table_end"],
        ]
    )


def platform_table(platform: str = "GPL1") -> str:
    rows = [["ID", "Gene symbol", "Gene title"], *([gene, f"SYM{gene}", f"gene {gene}"] for gene in GENES)]
    return f"^PLATFORM = {platform}\n!platform_table_begin\n{_table(rows)}!platform_table_end\n"


def data_set(accession: str = "GDS1", platform: str = "GPL1") -> str:
    subsets = "".join(
        f"^SUBSET = {accession}_{k}\n!subset_description = {CLASSES[k]}\n"
        f"!subset_sample_id = {','.join(SAMPLES[k : k + 4])}\n!subset_type = class\n"
        for k in (0, 4)
    )
    rows = [["ID_REF", "IDENTIFIER", *SAMPLES], *([gene, f"SYM{gene}", *row] for gene, *row in _BY_GENE)]
    return (
        f"^DATASET = {accession}\n!dataset_platform = {platform}\n{subsets}^DATASET = {accession}\n"
        f"!dataset_table_begin\n{_table(rows)}!dataset_table_end\n"
    )


def counts_table() -> str:
    return _table([["GeneID", *SAMPLES], *_BY_GENE])


def _family() -> str:
    samples = "".join(
        f"^SAMPLE = {sample}\n!Sample_characteristics_ch1 = class: {label}\n!Sample_platform_id = GPL1\n"
        f"!sample_table_begin\nID_REF\tVALUE\n{_table(zip(GENES, row, strict=True))}!sample_table_end\n"
        for sample, label, *row in _BY_SAMPLE
    )
    return f"^SERIES = GSE1\n{platform_table()}{samples}"


def _texts() -> list[dict[str, str]]:
    sheet = {"samples.csv": _table(_SHEET, ",")}
    described = [[gene, f"gene {gene}", *row] for gene, *row in _BY_GENE]
    size = f"{len(GENES)}\t{len(SAMPLES)}"
    attributes = "".join(f"@attribute {gene} numeric\n" for gene in GENES)
    return [
        {"rows.csv": _table([["sample", "class", *GENES], *_BY_SAMPLE], ",")},
        {"counts.tsv.gz": counts_table(), **sheet},
        {"series_matrix.txt.gz": series_matrix(), "platform.annot": platform_table()},
        {"empty_series_matrix.txt": series_matrix(empty=True), "counts.tsv.gz": counts_table()},
        {"data_set.soft": data_set()},
        {"family.soft": _family()},
        {
            "old.gct": f"#1.2\n{size}\n" + _table([["Name", "Description", *SAMPLES], *described]),
            "old.cls": "8 2 1\n# normal tumour\n0 0 0 0 1 1 1 1\n",
        },
        {
            "new.gct": f"#1.3\n{size}\t1\t1\n"
            + _table([["id", "description", *SAMPLES], ["class", "na", *CLASSES], *described])
        },
        {
            "weka.arff": "@relation specimen\n@attribute sample string\n@attribute class {normal,tumour}\n"
            f"{attributes}@data\n{_table(_BY_SAMPLE, ',')}"
        },
        {
            "orange.tab": _table(
                [["sample", "class", *GENES], ["s", "d", *"c" * len(GENES)], ["meta", "class"], *_BY_SAMPLE]
            )
        },
        {
            "featurecounts.txt": "# Program:featureCounts\n"
            + _table([["Geneid", "Chr", "Start", "End", "Strand", "Length", *SAMPLES]])
            + _table([gene, 1, 100, 900, "+", 801, *row] for gene, *row in _BY_GENE),
            **sheet,
        },
        {
            f"{sample}.htseq.txt": _table([*zip(GENES, row, strict=True), ["__no_feature", 9000]])
            for sample, _, *row in _BY_SAMPLE
        }
        | sheet,
        {
            "data_expression.txt": _table([["Entrez_Gene_Id", *SAMPLES], *_BY_GENE]),
            "data_clinical.txt": "#Sample\tClass\n#Sample\tClass\n#STRING\tSTRING\n#1\t1\n" + _table(_SHEET),
        },
    ]


def write_specimens(folder: Path) -> list[list[Path]]:
    """Each list of files reads as `SAMPLES` by `GENES`, holding `VALUES`, with `CLASSES` under "class"."""
    folder.mkdir(parents=True, exist_ok=True)
    sets = []
    for texts in _texts():
        for name, text in texts.items():
            (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        sets.append([folder / name for name in texts])
    rows = [["sample", "class", *GENES], *_BY_SAMPLE]
    for encoding in ("utf-16", "cp1252"):
        path = folder / f"{encoding}.csv"
        path.write_text(_table([["Étude façonnée"], *rows], ";"), encoding=encoding)
        sets.append([path])
    with zipfile.ZipFile(folder / "both.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("counts.tsv", counts_table())
        archive.writestr("samples.tsv", _table(_SHEET))
    with xlsxwriter.Workbook(folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return [*sets, [folder / "both.zip"], [folder / "book.xlsx"]]
