"""Time to load each text format, beside a bare `pandas.read_csv` of the same table.

python -m benchmarks.loading [--samples 100] [--genes 20000]
"""

import argparse
import gzip
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from genegui.data.loading import read_study

ROWS, COLUMNS = "in rows", "in columns"


def cases(samples: int, genes: int) -> Iterator[tuple[str, str, str, str, dict[str, str]]]:
    """Format, where the samples lie, the file with {} for its table, the table, and pandas's options."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        rng.normal(8, 2, (genes, samples)).round(4),
        index=pd.Index([f"{k}_at" for k in range(genes)], name="ID_REF"),
        columns=[f"GSM{k}" for k in range(samples)],
    )
    wide = table.T.rename_axis("sample")
    counts = (2**table).astype(int).rename(index=lambda probe: f"gene{probe[:-3]}")
    tabs, commas, european = {"sep": "\t"}, {"sep": ","}, {"sep": ";", "decimal": ","}
    for name, options in (("CSV", commas), ("CSV, gzipped", commas), ("TSV", tabs), ("CSV, decimal commas", european)):
        yield name, COLUMNS, "{}", table.to_csv(**options), options
        yield name, ROWS, "{}", wide.to_csv(**options), options
    gaps = table.mask(rng.random(table.shape) < 0.02)
    yield "CSV, 2% missing", COLUMNS, "{}", gaps.to_csv(), commas
    yield "CSV, 2% missing", ROWS, "{}", gaps.T.to_csv(), commas
    yield "Counts", COLUMNS, "{}", counts.to_csv(**tabs), tabs
    yield "Counts", ROWS, "{}", counts.T.to_csv(**tabs), tabs

    series = '!Series_title\t"Test"\n!series_matrix_table_begin\n{}!series_matrix_table_end\n'
    yield "GEO series matrix", COLUMNS, series, table.to_csv(quoting=2, **tabs), tabs
    described = pd.concat([pd.DataFrame({"IDENTIFIER": table.index.str.upper()}, table.index), table], axis=1)
    soft = "^DATASET = GDS1\n!dataset_table_begin\n{}!dataset_table_end\n"
    yield "GEO data set", COLUMNS, soft, described.to_csv(**tabs), tabs
    yield "GCT", COLUMNS, f"#1.2\n{genes}\t{samples}\n{{}}", described.to_csv(**tabs), tabs
    places = pd.DataFrame({"Chr": "1", "Start": 1, "End": 900, "Strand": "+", "Length": 900}, counts.index)
    features = pd.concat([places, counts], axis=1).rename_axis("Geneid")
    yield "featureCounts", COLUMNS, "# Program:featureCounts\n{}", features.to_csv(**tabs), tabs
    attributes = "".join(f"@attribute {gene} numeric\n" for gene in wide)
    arff = f"@relation test\n@attribute sample string\n{attributes}@data\n{{}}"
    yield "ARFF", ROWS, arff, wide.to_csv(header=False), commas
    orange = "\t".join(["sample", *wide]) + "\ns" + "\tc" * genes + "\nmeta\n{}"
    yield "Orange", ROWS, orange, wide.to_csv(header=False, **tabs), tabs


def fastest(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100)
    parser.add_argument("--genes", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(f"{arguments.samples:,} samples x {arguments.genes:,} genes; CPU seconds, best of {arguments.repeats}\n")
    print("| Format | Samples | GeneGUI | pandas | Ratio |\n|---|---|---:|---:|---:|")
    with TemporaryDirectory() as folder:
        for name, lie, wrapping, table, options in cases(arguments.samples, arguments.genes):
            suffix, pack = (".gz", partial(gzip.compress, compresslevel=1)) if "gzip" in name else (".txt", bytes)
            whole, bare = Path(folder, "whole" + suffix), Path(folder, "bare" + suffix)
            whole.write_bytes(pack(wrapping.replace("{}", table).encode()))
            bare.write_bytes(pack(table.encode()))
            assert read_study([whole]).values.shape == (arguments.samples, arguments.genes), name
            ours = fastest(partial(read_study, [whole]), arguments.repeats)
            header = None if name in ("ARFF", "Orange") else 0
            theirs = fastest(partial(pd.read_csv, bare, header=header, low_memory=False, **options), arguments.repeats)
            print(f"| {name} | {lie} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
