"""Finding a model's genes among those of new samples."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from genegui.analysis.result import GeneMatch
from genegui.arrays import Floats, Ints, Mask
from genegui.data.dataset import Dataset
from genegui.data.study import Study


@dataclass(frozen=True)
class Matching:
    """For each training gene, the new study's columns that measure it."""

    dataset: Dataset
    study: Study
    columns: list[list[int]]

    @property
    def found(self) -> Mask:
        return np.array([bool(columns) for columns in self.columns])

    def values(self, rows: Ints) -> Floats:
        """The new samples as (samples, training genes). Several probes for one symbol are averaged."""
        first = np.array([columns[0] if columns else 0 for columns in self.columns])
        values = self.study.values[np.ix_(rows, first)]
        values[:, ~self.found] = np.nan
        for gene, columns in enumerate(self.columns):
            if len(columns) > 1:
                probes = self.study.values[:, columns][rows]
                with np.errstate(invalid="ignore"):
                    values[:, gene] = np.nansum(probes, axis=1) / np.sum(~np.isnan(probes), axis=1)
        return values

    def match(self, gene: int) -> GeneMatch:
        names = [self.study.genes[column] for column in self.columns[gene]]
        return GeneMatch(
            index=gene, found_as=", ".join(names), by="ID" if names == [self.dataset.genes[gene]] else "symbol"
        )


def match_genes(dataset: Dataset, study: Study) -> Matching:
    """By ID, then by symbol, whatever its case."""
    by_id = {gene: column for column, gene in enumerate(study.genes)}
    symbols = [dataset.study.symbols[column].casefold() for column in dataset.gene_index.tolist()]
    new_symbols = [symbol.casefold() for symbol in study.symbols]
    pairs = [(own, new_symbols[by_id[gene]]) for gene, own in zip(dataset.genes, symbols, strict=True) if gene in by_id]
    agree = [own == new for own, new in pairs if own and new]
    # Many platforms number their probes from 1, so equal IDs need not be one gene.
    trust_ids = 2 * sum(agree) >= len(agree)
    by_symbol = defaultdict(list)
    for column, (gene, symbol) in enumerate(zip(study.genes, new_symbols, strict=True)):
        for name in {gene.casefold() * trust_ids, symbol} - {""}:
            by_symbol[name].append(column)
    columns = [
        [by_id[gene]] if trust_ids and gene in by_id else by_symbol.get(symbol or gene.casefold(), [])
        for gene, symbol in zip(dataset.genes, symbols, strict=True)
    ]
    return Matching(dataset, study, columns)
