"""What the files hold, before any choice about classes."""

from dataclasses import dataclass, field

from genegui.arrays import ArrayRecord, Floats
from genegui.data.spec import Layout, Scale


@dataclass(frozen=True, kw_only=True)
class Source:
    """One input file. Only its name is kept, so a shared project reveals no folders."""

    name: str
    role: str  # "matrix", "sample sheet", "annotation" or "classes".
    format: str  # In words, such as "GEO series matrix".
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How the matrix was understood, and what else the user could choose."""

    layout: Layout = field(default_factory=Layout)
    id_columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    platforms: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Study(ArrayRecord):
    """The matrix as read, joined to its sample sheets and annotation."""

    values: Floats  # (samples, genes), C order, NaN where missing, never infinite.
    samples: tuple[str, ...]  # Unique.
    genes: tuple[str, ...]  # Unique IDs.
    symbols: tuple[str, ...]  # "" where unknown.
    descriptions: tuple[str, ...]
    columns: dict[str, tuple[str, ...]]  # Text for each sample, "" where missing.
    scale: Scale  # The guess; `StudySpec.scale` overrides it.
    title: str = field(default="", compare=False)
    reading: Reading = field(default=Reading(), compare=False)
    sources: tuple[Source, ...] = field(default=(), compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
