"""Files in, a `Study` out."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from genegui.arrays import Floats
from genegui.data.annotation import look_up_human, symbols_and_descriptions
from genegui.data.derived import derive_columns
from genegui.data.gathering import Item, gather
from genegui.data.readers.cells import split, tidy
from genegui.data.readers.contents import Contents, Hints, unique
from genegui.data.readers.documents import open_documents
from genegui.data.readers.head import with_delimiter
from genegui.data.scale import guess_scale
from genegui.data.spec import Layout
from genegui.data.study import Source, Study
from genegui.data.vocabulary import counted, listed
from genegui.errors import InputError
from genegui.progress import Progress, part, silent

PREVIEW_ROWS, PREVIEW_COLUMNS = 40, 20
_MONTH = "(?:Mar|Sept?|Dec|Oct|Feb|Nov|Apr|MAR|SEP|DEC)"
_DATE = re.compile(
    rf"\n(\d\d?[-. ]{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|20\d\d-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]20\d\d)(?=\n)"
)


class MatrixNeeded(InputError):
    """The files hold labels or annotation but no values. `study` has their samples, or else their genes."""

    def __init__(self, message: str, study: Study) -> None:
        super().__init__(message)
        self.study = study


def read_study(
    paths: Sequence[Path],
    layout: Layout = Layout(),
    progress: Progress = silent,
    *,
    named_columns: Sequence[str] = (),
    known_genes: Collection[str] = (),
) -> Study:
    """Read a matrix with any sample sheets, class files and annotations, given in any order.

    `named_columns` are never read as genes or samples. `known_genes`, the IDs and symbols of a trained
    model, settle the orientation and the ID column of a table too small to show them.
    """
    if not paths:
        raise InputError("No file was given. Choose an expression matrix.")
    hints = Hints(
        layout=layout,
        named_columns=frozenset(name.strip().casefold() for name in named_columns if name),
        known_genes=frozenset(known_genes) - {""},
    )
    files = sorted({path.absolute() for path in map(Path, paths)}, key=_natural_order)
    try:
        with ExitStack() as stack:
            documents = [found for path in files for found in open_documents(path, stack, progress)]
            contents, items = gather(documents, hints, part(progress, 0, 0.9))
            sources = _sources(items, progress)
        study = _study(contents, sources)
    except MemoryError:
        raise InputError(
            f"There is not enough memory to read {listed([path.name for path in files])}. Close other "
            "programs, or save a part of the table."
        ) from None
    if not study.values.size:
        held = counted(len(study.samples), "sample") if study.samples else counted(len(study.genes), "gene")
        mend = "Add the expression matrix."
        if contents.format in ("GEO series matrix", "GEO family"):
            mend = "Add the table of counts, which is usually among the supplementary files on the GEO page."
        raise MatrixNeeded(f"{contents.name} describes {held} but holds no expression values. {mend}", study)
    progress(1, "Read")
    return study


def preview_rows(path: Path, layout: Layout = Layout()) -> list[list[str]]:
    """The top left corner as written, a list for each line. Empty if the file cannot be opened as text."""
    try:
        with ExitStack() as stack:
            documents = open_documents(path, stack)
            document = max(documents, key=lambda found: (found.sheet == (layout.sheet or ""), found.size))
            lines = stack.enter_context(document.lines())
            lines, delimiter = with_delimiter(lines, "\t" if document.sheet else None)
            rows = [tidy(split(line[:5000], delimiter)[:PREVIEW_COLUMNS]) for line in lines.peek(PREVIEW_ROWS)]
    except (InputError, MemoryError):
        return []
    while rows and not any(rows[-1]):
        rows.pop()
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _natural_order(path: Path) -> tuple[str, Path]:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.name), path


def _sources(items: list[Item], progress: Progress) -> tuple[Source, ...]:
    sources: dict[Path, Source] = {}
    for item in items:
        path = item.document.path
        if path not in sources and item.role not in ("", "unused"):
            digest = hashlib.sha256()
            with path.open("rb") as file:
                while chunk := file.read(1 << 22):
                    progress(0.95, f"Taking the checksum of {path.name}")
                    digest.update(chunk)
            sources[path] = Source(name=path.name, role=item.role, format=item.format, sha256=digest.hexdigest())
    return tuple(sources.values())


def _study(contents: Contents, sources: tuple[Source, ...]) -> Study:
    notes = contents.notes
    values = contents.values if contents.values.size else np.empty((len(contents.samples), len(contents.genes)))
    names = contents.samples
    if not contents.samples_named:
        names = [name or str(row) for row, name in enumerate(names)]
        notes.append("The samples have no names, so they are numbered from 0.")
    names = _filled(names, "sample", notes)
    genes = _filled(contents.genes, "gene", notes)
    if dates := _DATE.findall("\n".join(["", *genes, ""])):
        notes.append(
            f"Excel seems to have turned {counted(len(dates), 'gene ID')} into dates: {listed(dates, 3)}. They "
            "are kept as they are, since one date can stand for two genes (MARC1, MARCH1)."
        )
    if infinite := _blank_infinities(values):
        notes.append(f"Treated {counted(infinite, 'infinite value')} as missing.")
    symbols, descriptions = symbols_and_descriptions(contents.gene_fields, len(genes))
    id_column = contents.reading.layout.id_column or ""
    if not any(symbols) and genes and (found := look_up_human(genes, id_column)):
        symbols = found[0]
        descriptions = [own or known for own, known in zip(descriptions, found[1], strict=True)]
    if contents.from_array and not any(symbols) and (platform := contents.reading.layout.platform):
        notes.append(f"The probes have no gene symbols. To see them, add GEO's annotation file for {platform}.")
    columns = {
        key: tuple("" if cell == "NA" else cell for cell in cells) for key, cells in contents.sample_fields.items()
    }
    if contents.samples_named:
        columns |= derive_columns(names, columns)
    return Study(
        values=values,
        samples=tuple(unique(names)),
        genes=tuple(unique(genes)),
        symbols=tuple(symbols),
        descriptions=tuple(descriptions),
        columns=columns,
        scale=guess_scale(values, genes, from_array=contents.from_array),
        title=contents.title or re.sub(r"(\.\w{1,5}){1,2}$", "", sources[0].name) or sources[0].name,
        reading=contents.reading,
        sources=sources,
        notes=tuple(notes),
    )


def _filled(names: list[str], noun: str, notes: list[str]) -> list[str]:
    """With a name made up for each blank. Notes blanks and repeats."""
    if blanks := names.count(""):
        names = [name or f"unnamed {noun} {k + 1}" for k, name in enumerate(names)]
        first = next(name for name in names if name.startswith(f"unnamed {noun} "))
        notes.append(f"Kept {counted(blanks, noun)} with no ID, under a name such as “{first}”.")
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        notes.append(
            f"{counted(len(repeated), f'{noun} ID')} came more than once: {listed(repeated, 3)}. Every repeat is "
            f"kept, under a name such as “{repeated[0][:60]} (2)”."
        )
    return names


def _blank_infinities(values: Floats) -> int:
    count = 0
    for row in values:
        infinite = np.isinf(row)
        if infinite.any():
            row[infinite] = np.nan
            count += int(infinite.sum())
    return count
