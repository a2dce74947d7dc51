"""The labelled samples and genes that an analysis sees."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from genegui.arrays import ArrayRecord, Floats, Ints, Mask
from genegui.data.spec import Scale
from genegui.data.study import Study


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(ArrayRecord):
    """A labelled part of a study. It shares the study's matrix rather than copying it."""

    study: Study
    sample_index: Ints  # Rows of the study, ascending.
    gene_index: Ints  # Columns of the study, ascending.
    scale: Scale
    take_logs: bool
    class_column: str
    classes: tuple[str, ...]  # Two or more, sorted.
    positive: int  # Index into `classes`.
    y: Ints  # Index into `classes` for each sample.
    patients: Ints  # Samples with one number stay in one fold.
    batches: tuple[str, ...] | None = None
    held_out: Mask | None = None  # The study's own test samples.
    notes: tuple[str, ...] = field(default=(), compare=False)  # The study's notes come first.

    @cached_property
    def samples(self) -> tuple[str, ...]:
        return tuple(self.study.samples[row] for row in self.sample_index.tolist())

    @cached_property
    def genes(self) -> tuple[str, ...]:
        return tuple(self.study.genes[column] for column in self.gene_index.tolist())

    @property
    def class_counts(self) -> dict[str, int]:
        return dict(zip(self.classes, np.bincount(self.y).tolist(), strict=True))

    def symbol(self, gene: int) -> str:
        """The gene's symbol, or its ID if it has none."""
        return self.study.symbols[self.gene_index[gene]] or self.genes[gene]

    def description(self, gene: int) -> str:
        return self.study.descriptions[self.gene_index[gene]]

    def values(self, genes: Ints | None = None) -> Floats:
        """A fresh copy of the values as read, (samples, genes)."""
        columns = self.gene_index if genes is None else self.gene_index[genes]
        return self.study.values[np.ix_(self.sample_index, columns)]
