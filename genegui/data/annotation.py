"""Gene symbols and names: from the study's own columns, or the bundled human table."""

import gzip
import re
from collections.abc import KeysView, Mapping, Sequence
from functools import cache

from genegui.bundled import resource
from genegui.data.vocabulary import words

_SYMBOL_NAMES = (
    "genesymbol",
    "symbol",
    "hugosymbol",
    "hgncsymbol",
    "mgisymbol",
    "genesymbols",
    "prgenesymbol",
)
_OTHER_SYMBOL_NAMES = ("externalgenename", "ilmngene", "geneassignment", "genename", "gene")
_DESCRIPTION_NAMES = ("genetitle", "description", "genedescription", "definition", "prgenetitle", "genename")
_COMMON_SYMBOLS = frozenset({"GAPDH", "ACTB", "TP53", "EGFR", "MYC", "ESR1", "CD44", "STAT1", "VIM", "ERBB2"})
_NO_SYMBOL = frozenset({"", "NA", "na", "---", "--", "-", "nan", "null", "--Control"})


def annotation_columns(names: Sequence[str]) -> tuple[str | None, str | None]:
    """The names of the symbol column and the description column."""
    keys = {"".join(words(name)): name for name in reversed(names[:500])}
    symbol = next((keys[key] for key in (*_SYMBOL_NAMES, *_OTHER_SYMBOL_NAMES) if key in keys), None)
    described = [*_DESCRIPTION_NAMES, *(key for key in keys if "description" in key), "name"]
    return symbol, next((keys[key] for key in described if keys.get(key, symbol) != symbol), None)


def symbols_and_descriptions(fields: Mapping[str, Sequence[str]], count: int) -> tuple[list[str], list[str]]:
    """Both for each of `count` genes, "" where `fields` has none."""
    symbol, description = annotation_columns(list(fields))
    if symbol is None and description and not _COMMON_SYMBOLS.isdisjoint(fields[description]):
        symbol, description = description, None  # GTEx and others keep symbols under "Description".
    symbols, descriptions = (
        ["" if cell in _NO_SYMBOL else cell for cell in fields[name]] if name else [""] * count
        for name in (symbol, description)
    )
    if symbol and "".join(words(symbol)) == "geneassignment":  # accession // symbol // name // ...
        parts = [[*cell.split(" /// ")[0].split(" // "), "", ""] for cell in symbols]
        return [part[1] for part in parts], [part[2] for part in parts]
    return [re.sub(r"\s*///\s*", " /// ", cell) if "///" in cell else cell for cell in symbols], descriptions


def look_up_human(genes: Sequence[str], id_column: str) -> tuple[list[str], list[str]] | None:
    """Symbols and names, if the IDs are human Ensembl IDs, Entrez IDs or symbols."""
    some = genes[:: max(1, len(genes) // 200)]
    if sum(gene.startswith("ENSG0") for gene in some) > len(some) / 2:
        table, keys = _human_genes("ensembl"), [gene[:15] for gene in genes]
    elif sum(map(str.isdigit, some)) > len(some) / 2:
        table, keys = _human_genes("entrez"), list(genes)
        # Clone and probe numbers look the same, and a wrong symbol is worse than none.
        declared = "entrez" in id_column.lower() or "".join(words(id_column)) == "geneid"
        counter = len(genes) > 1 and all(gene.isdecimal() and int(gene[:18]) <= len(genes) for gene in some)
        share = sum(gene in table for gene in some) / len(some)
        if counter or share < (0.5 if declared else 0.9) or not (declared or len(genes) >= 100):
            return None
    elif "symbol" in id_column.lower() or len(_COMMON_SYMBOLS.intersection(genes)) > 1:
        table, keys = _human_genes("symbol"), list(genes)
    else:
        return None
    found = [table.get(key, "\t").partition("\t") for key in keys]
    return [entry[0] for entry in found], [entry[2] for entry in found]


def human_symbols() -> KeysView[str]:
    return _human_genes("symbol").keys()


@cache
def _human_genes(key: str) -> dict[str, str]:
    """The symbol, a tab and the name, by one kind of ID. The lowest Entrez ID wins a shared key."""
    lines = gzip.decompress(resource("human_genes.tsv.gz").read_bytes()).decode().split("\n")
    rows = (line.split("\t", 2) for line in lines[:0:-1])
    if key == "ensembl":
        return {gene: entry for _, genes, entry in rows for gene in genes.split()}
    return {entrez if key == "entrez" else entry.partition("\t")[0]: entry for entrez, _, entry in rows}
