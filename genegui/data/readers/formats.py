"""Tells a document's format by its content, and reads it."""

import re
from collections.abc import Callable
from dataclasses import replace

from genegui.data.readers import geo, limits, toolkits
from genegui.data.readers.cells import split, tidy
from genegui.data.readers.contents import Contents, Hints
from genegui.data.readers.documents import Document
from genegui.data.readers.head import Head, read_head
from genegui.data.readers.lines import Lines
from genegui.data.readers.matrix import read_matrix
from genegui.data.readers.table import MoreTextColumns
from genegui.errors import InputError
from genegui.progress import Progress

Reader = Callable[[Lines, Hints], Contents]
_MARKUP = re.compile(r"\s*(?:<(?:!doctype|html|\?xml|head|table)|%PDF|\{\\rtf)", re.IGNORECASE)


def special_reader(lines: Lines) -> Reader | None:
    """The reader for a format that declares itself, or None for a plain table."""
    top = lines.peek(200, 200_000, 3)
    filled = [line[:1000] for line in top if line.strip()] or [""]
    if _MARKUP.match(filled[0]):
        raise InputError(
            f"{lines.name} is a web page or a document, not a table. If it is a download, fetch it again in "
            "your browser; if Excel opens it, save it as .xlsx or CSV."
        )
    if any(map(geo.SOFT_LINE.match, filled[:5])):
        return geo.read_soft
    if any(map(geo.SERIES_LINE.match, filled)):
        return geo.read_series_matrix
    if toolkits.GCT_LINE.match(filled[0]):
        return toolkits.read_gct
    if toolkits.CLS_LINE.match(filled[0]) and "".join(filled[1:2]).startswith("#"):
        return toolkits.read_cls
    if any(map(toolkits.ARFF_LINE.match, filled)):
        return toolkits.read_arff
    return toolkits.read_orange if toolkits.is_orange(top) else None


def plain_head(document: Document, lines: Lines, hints: Hints | None = None) -> Head:
    hints = hints or Hints()
    head = read_head(lines, hints.layout.header_row, "\t" if document.sheet else None, hints.known_genes)
    return replace(head, decimal_points=bool(document.sheet))


def plain_format(document: Document, head: Head) -> str:
    if document.sheet:
        return "Excel workbook"
    if head.names[:2] == ["Geneid", "Chr"]:
        return "featureCounts table"
    return "CSV" if head.delimiter in ",;" else "delimited text"


def read_document(document: Document, hints: Hints, progress: Progress) -> Contents:
    """A document in a format that declares itself, or a plain table read as a matrix."""
    while True:
        try:
            with document.lines(progress) as lines:
                if reader := special_reader(lines):
                    return reader(lines, hints)
                head = plain_head(document, lines, hints)
                return read_matrix(head, hints, plain_format(document, head))
        except MoreTextColumns as more:
            if hints.text_columns.issuperset(more.columns):
                raise InputError(
                    f"{document.name} has words in a column of values. Correct them, or leave the cells empty."
                ) from None
            hints = replace(hints, text_columns=hints.text_columns.union(more.columns))


def read_text_rows(document: Document, progress: Progress) -> tuple[str, list[list[str]]]:
    """A plain table's format, and its cells as text, header first."""
    with document.lines(progress) as lines:
        head = plain_head(document, lines)
        width = len(head.names)
        rows = [head.names] if head.header_row else []
        for line in head.lines:
            limits.check_text_cells(document.name, (len(rows) + 1) * max(width, 5))
            row = tidy(split(line, head.delimiter))
            if any(row[width:]):
                raise InputError(
                    f"{document.name}, line {head.lines.number:,}: this line has {len(row):,} cells but the "
                    f"header has {width:,}. Put quotes round a cell that holds the separator."
                )
            if any(row):
                rows.append((row + [""] * (width - len(row)))[:width])
        used = [k for k in range(width) if any(row[k] for row in rows)]
        return plain_format(document, head), rows if len(used) == width else [[row[k] for k in used] for row in rows]
