"""What one document holds, and what the caller knows that helps to read it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from genegui.arrays import Floats
from genegui.data.spec import Layout
from genegui.data.study import Reading

Fields = dict[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class Hints:
    layout: Layout = field(default_factory=Layout)
    named_columns: frozenset[str] = frozenset()  # Case-folded.
    known_genes: Collection[str] = ()
    known_samples: Collection[str] = ()
    text_columns: frozenset[int] = frozenset()  # Found by an earlier pass.


@dataclass(kw_only=True)
class Contents:
    """A matrix, or with no genes a sample sheet, or with no samples an annotation. Names may repeat."""

    name: str
    format: str
    samples: list[str] = field(default_factory=list)
    genes: list[str] = field(default_factory=list)
    values: Floats = field(default_factory=lambda: np.empty((0, 0)))  # (samples, genes).
    sample_fields: Fields = field(default_factory=dict)
    gene_fields: Fields = field(default_factory=dict)
    samples_named: bool = True  # False where only position tells the samples apart.
    from_array: bool = False
    title: str = ""
    reading: Reading = field(default_factory=Reading)
    notes: list[str] = field(default_factory=list)


def unique(names: Sequence[str]) -> list[str]:
    """The names, with (2), (3) and so on after repeats."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    counts: dict[str, int] = {}
    result = []
    for name in names:
        new = name
        while name in counts and new in taken:
            counts[name] += 1
            new = f"{name} ({counts[name]})"
        counts.setdefault(name, 1)
        taken.add(new)
        result.append(new)
    return result


def as_fields(columns: Iterable[tuple[str, list[str]]]) -> Fields:
    """Named columns under unique names, without the empty ones."""
    filled = [(name, cells) for name, cells in columns if any(cells)]
    return dict(zip(unique([name for name, _ in filled]), (cells for _, cells in filled), strict=True))
