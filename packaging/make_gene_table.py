"""Build resources/human_genes.tsv.gz from Debian's r-bioc-org.hs.eg.db.

python packaging/make_gene_table.py /usr/lib/R/site-library
"""

import gzip
import sqlite3
import sys
from pathlib import Path

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
QUERY = """
    SELECT gene_id, coalesce(group_concat(ensembl_id, ' '), ''), symbol, gene_name
    FROM genes JOIN gene_info USING (_id) LEFT JOIN ensembl USING (_id)
    GROUP BY _id ORDER BY CAST(gene_id AS INTEGER)
"""


def main(library: Path) -> None:
    database = sqlite3.connect(library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite")
    rows = [("entrez", "ensembl", "symbol", "name"), *database.execute(QUERY)]
    text = "\n".join("\t".join(row) for row in rows)
    (RESOURCES / "human_genes.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
