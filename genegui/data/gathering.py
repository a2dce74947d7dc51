"""Works out which of several documents is the matrix, and joins the others to it."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from genegui.data import joining
from genegui.data.annotation import annotation_columns
from genegui.data.readers import formats
from genegui.data.readers.contents import Contents, Hints, as_fields
from genegui.data.readers.documents import Document
from genegui.data.readers.geo import choose_platform, platform_notes
from genegui.data.readers.head import Head
from genegui.data.readers.lines import Lines
from genegui.data.vocabulary import GENE_FIELDS, SAMPLE_FIELDS, find_name, listed
from genegui.errors import InputError
from genegui.progress import Progress, part

_MATRIX_SHARE = 0.4


@dataclass(eq=False)
class Item:
    """A document, and what has been learned of it."""

    document: Document
    progress: Progress
    head: Head | None = None  # Of a plain table.
    contents: Contents | None = None
    role: str = ""
    format: str = ""

    @property
    def share(self) -> float:
        return self.head.value_share if self.head else 0.0

    @property
    def likeness(self) -> int:
        """How much the table looks like a matrix, from 0 to 3."""
        wide = self.head is not None and len(self.head.names) > 4
        return (self.share > 0) + (self.share >= _MATRIX_SHARE) + (wide and self.share > 0.95)


def gather(documents: list[Document], hints: Hints, progress: Progress) -> tuple[Contents, list[Item]]:
    """Everything the documents hold. Without a matrix, the result has no genes or no samples."""
    items, skipped = _survey(documents, hints, progress)
    matrices = _declared_matrices(items, hints) or _plain_matrices(items, hints)
    parts = [item.contents for item in matrices if item.contents]
    if parts:
        whole = joining.stack(parts) if len(parts) > 1 else parts[0]
    else:
        matrices, whole = _without_matrix(items)
    for item in matrices:
        item.format = item.contents.format if item.contents else whole.format
        item.role = item.role or "matrix"
    if len(whole.samples) == 1 and whole.genes and not whole.samples_named:
        whole.samples, whole.samples_named = [joining.sample_name_of(whole.name)], True
    for item in items:
        if not item.role and not _join(whole, item):
            skipped.append(item.document.name)
    if skipped:
        whole.notes.append(f"Not used, as nothing there matches the samples or genes: {listed(skipped)}.")
    first = matrices[0].document
    sheets = tuple(other.sheet for other in documents if other.sheet and other.path == first.path)
    layout = replace(whole.reading.layout, sheet=first.sheet)
    whole.reading = replace(whole.reading, layout=layout, sheets=sheets)
    if len(sheets) > 1 and not hints.layout.sheet and parts:
        whole.notes.append(f"The values were read from the sheet “{first.sheet}”.")
    return whole, sorted(items, key=lambda item: item not in matrices)


def _survey(documents: list[Document], hints: Hints, progress: Progress) -> tuple[list[Item], list[str]]:
    """Reads the formats that declare themselves, and the top of each plain table."""
    items, skipped, failures = [], [], []
    total, done = sum(document.size + 1 for document in documents), 0
    for document in documents:
        item = Item(document, part(progress, done / total, (done + document.size + 1) / total))
        done += document.size + 1
        try:
            with document.lines(part(progress, 0, 0)) as lines:
                declared = formats.special_reader(lines) is not None
                if not declared and len(documents) > 1:
                    item.head = _head(document, lines, hints)
        except InputError as error:
            if not document.packed:
                raise
            skipped.append(document.name)
            failures.append(error)
            continue
        if declared:
            item.contents = formats.read_document(document, hints, item.progress)
        items.append(item)
    if not items or (failures and not any(item.share or item.contents for item in items)):
        raise failures[0]
    return items, skipped


def _head(document: Document, lines: Lines, hints: Hints) -> Head:
    try:
        return formats.plain_head(document, lines)
    except InputError:
        if not hints.layout.header_row:
            raise
    with document.lines() as again:
        return formats.plain_head(document, again, hints)


def _declared_matrices(items: list[Item], hints: Hints) -> list[Item]:
    found = [(item, item.contents) for item in items if item.contents and item.contents.values.size]
    platforms: Counter[str] = Counter()
    for _, contents in found:
        platforms[contents.reading.layout.platform or ""] += len(contents.samples)
    if len(platforms) > 1 and all(platforms):
        platform = choose_platform(found[0][1].name, platforms, hints.layout.platform)
        for item, contents in found:
            contents.reading = replace(contents.reading, platforms=tuple(platforms))
            contents.notes += platform_notes(platforms, platform)
            item.role = "" if contents.reading.layout.platform == platform else "unused"
        found = [pair for pair in found if not pair[0].role]
    for _, contents in found[1:]:
        if not joining.share_genes(found[0][1], contents):
            raise _different_genes(found[0][1], contents)
    return [item for item, _ in found]


def _plain_matrices(items: list[Item], hints: Hints) -> list[Item]:
    plain = [item for item in items if item.contents is None]
    if not plain:
        return []
    plain.sort(key=lambda item: (-item.likeness, -item.document.size))
    sheets = {item.document.sheet: item for item in reversed(plain) if item.document.sheet}
    best = plain[0]
    if hints.layout.sheet and sheets:
        sheet = find_name(hints.layout.sheet, sheets)
        if sheet is None:
            raise InputError(
                f"{best.document.path.name} has no sheet “{hints.layout.sheet}”. "
                f"Choose one of {listed(sorted(sheets))}."
            )
        best = sheets[sheet]
    others = [item for item in plain if item is not best]
    hints = replace(hints, known_samples=_listed_samples([item for item in items if item is not best]))
    first = formats.read_document(best.document, hints, best.progress)
    if not _is_matrix(first, hints):
        return []
    best.contents = first
    layout = replace(hints.layout, orientation=first.reading.layout.orientation)
    for item in others:
        same_book = item.document.sheet and item.document.path == best.document.path
        if item.head and best.head and item.share >= min(0.9 * best.share, 0.7) > 0 and not same_book:
            if _describes(item.head, first):
                continue
            other = formats.read_document(item.document, replace(hints, layout=layout), item.progress)
            if other.genes == first.genes:
                item.contents = replace(other, genes=first.genes)  # One list of names for a thousand files.
            elif joining.share_genes(first, other):
                item.contents = other
            elif item.share > 0.9 and not item.document.packed:
                raise _different_genes(first, other)
    return [item for item in items if item in plain and item.contents]


def _describes(head: Head, matrix: Contents) -> bool:
    """Whether a table of numbers is a sample sheet all the same, lying either way."""
    down, across = head.column(0), head.names[1:]
    genes = set(matrix.genes)
    if len(genes.intersection(down)) > len(down) / 2 or len(genes.intersection(across)) > len(across) / 2:
        return len(across) == 1 < len(matrix.samples)
    samples = matrix.samples
    few_rows = head.lines.expected < 100
    return bool(joining.match_ids(samples, down) or (few_rows and joining.match_ids(samples, across)))


def _different_genes(first: Contents, second: Contents) -> InputError:
    return InputError(
        f"{first.name} and {second.name} both hold values, but for different genes (such as "
        f"{listed(first.genes[:1])} and {listed(second.genes[:1])}). Open one of them at a time."
    )


def _listed_samples(items: list[Item]) -> set[str]:
    """Names that a sample sheet mentions, which show which way round the matrix lies."""
    names: set[str] = set()
    for item in items:
        if item.contents:
            names.update(item.contents.samples, item.contents.sample_fields.get("title", ()))
        elif item.head and item.share < _MATRIX_SHARE and not _is_annotation(item.head.names):
            names.update(item.head.column(0), item.head.names[1:])
    return names - {""}


def _is_annotation(names: list[str]) -> bool:
    about_genes = annotation_columns(names)[0] or any(name in GENE_FIELDS for name in names[:1])
    return bool(about_genes) or (not any(name in SAMPLE_FIELDS for name in names) and any(annotation_columns(names)))


def _is_matrix(contents: Contents, hints: Hints) -> bool:
    """A clinical table with a few numeric columns is a sheet, unless the user says otherwise."""
    if not contents.values.size:
        return False
    if hints.layout.orientation or any(gene in hints.known_genes for gene in contents.genes):
        return True
    like_genes = sum(gene.isupper() or any(map(str.isdigit, gene)) for gene in contents.genes[:100])
    return like_genes > len(contents.genes[:100]) / 2 or len(contents.sample_fields) < max(4, 2 * len(contents.genes))


def _without_matrix(items: list[Item]) -> tuple[list[Item], Contents]:
    """The first table that describes samples, or else genes, as the thing that others join."""
    found = [(item, item.contents or _lone_table(item)) for item in items]
    item, contents = min(found, key=lambda pair: (not pair[1].samples, not pair[1].samples_named))
    item.role = "sample sheet" if contents.samples else "annotation"
    return [item], contents


def _lone_table(item: Item) -> Contents:
    name = item.document.name
    format, rows = formats.read_text_rows(item.document, item.progress)
    if len(rows) < 2 or len(rows[0]) < 2:
        what = "a header but no rows" if len(rows) < 2 else "only one column"
        raise InputError(
            f"{name} has {what}. A matrix needs sample names, gene IDs and values, separated by commas, "
            "semicolons or tabs."
        )
    columns = [list(column) for column in zip(*rows, strict=True)]
    if len(rows) < len(columns) and all(len(set(row)) <= len(row) / 2 + 1 for row in rows[1:]):
        columns = rows  # It lies sideways.
    names = [column[0] or f"column {k + 1}" for k, column in enumerate(columns)]
    annotation = _is_annotation(names)
    key = next((k for k, text in enumerate(names) if not annotation and re.match("(?i)sample.?(id|name)?$", text)), 0)
    fields = as_fields((names[k], column[1:]) for k, column in enumerate(columns) if k != key)
    if annotation:
        return Contents(name=name, format=format, genes=columns[key][1:], gene_fields=fields)
    return Contents(name=name, format=format, samples=columns[key][1:], sample_fields=fields)


def _join(whole: Contents, item: Item) -> bool:
    """False for a table that matches nothing and can be done without."""
    name, contents = item.document.name, item.contents
    if contents and contents.samples and not contents.samples_named:
        joining.join_classes(whole, contents)
        item.role, item.format = "classes", contents.format
        return True
    if item.document.sheet and item.document.packed and item.share > 0.9:
        return True  # Another matrix in the workbook, which the user may choose instead.
    try:
        item.format, rows = (
            (contents.format, joining.rows_of(contents))
            if contents
            else formats.read_text_rows(item.document, item.progress)
        )
    except InputError:
        if item.document.packed:
            return False
        raise
    item.role = joining.join_table(whole, name, rows) or ""
    whole.title = whole.title or (contents.title if contents and item.role else "")
    about_genes = not contents.samples if contents else bool(rows) and _is_annotation(rows[0])
    if item.role or item.document.packed or about_genes or not whole.values.size:
        return bool(item.role)
    theirs = listed([row[0] for row in rows[1:4]]) or "empty"
    ours = f"has {listed(whole.samples[:3])}" if whole.samples_named else "has no sample names"
    raise InputError(
        f"No sample in {name} matches {whole.name}. Its first column is {theirs}, and the matrix {ours}. "
        "Give the samples the same names in both, or check the matrix's orientation."
    )
