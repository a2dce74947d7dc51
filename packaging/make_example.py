"""Build the example study from Debian's r-bioc-multtest, with symbols from r-bioc-org.hs.eg.db.

    pip install rdata
    python packaging/make_example.py /usr/lib/R/site-library

multtest holds Golub's 38 training samples, logged and standardised, and the 3,051 probes that pass an
intensity filter which does not look at the classes.
"""

import gzip
import sqlite3
import sys
from pathlib import Path

import numpy as np
import rdata

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
QUERY = """
    SELECT accession, symbol, gene_name FROM accessions JOIN gene_info USING (_id)
    WHERE length(accession) <= 8 GROUP BY accession HAVING count(DISTINCT symbol) = 1
"""


def main(library: Path) -> None:
    golub = rdata.read_rda(library / "multtest/data/golub.RData", default_encoding="ascii")
    database = sqlite3.connect(library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite")
    genes = {accession: (symbol, name) for accession, symbol, name in database.execute(QUERY)}
    classes = [("ALL", "AML")[int(code)] for code in golub["golub.cl"]]
    rows = [
        ["probe", "symbol", "description", *(f"P{k + 1:02}" for k in range(len(classes)))],
        ["class", "", "", *classes],
    ]
    names = np.asarray(golub["golub.gnames"]).reshape(-1, 3, order="F")
    for (_, description, probe), values in zip(names, np.asarray(golub["golub"]), strict=True):
        # Probes are named after a GenBank record. One with several genes (_cds2, _rna1) settles nothing.
        several = any(part in probe for part in ("_cds", "_rna", "_xpt"))
        symbol, name = ("", description) if several else genes.get(probe.split("_")[0], ("", description))
        rows.append([probe, symbol, name.strip().replace('"', ""), *(f"{value:g}" for value in values)])
    text = "".join("\t".join(row) + "\n" for row in rows)
    (RESOURCES / "example/leukaemia.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
