"""Excel worksheets as tab-separated lines, for the one table reader."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from genegui.data.readers import limits
from genegui.data.readers.cells import quoted
from genegui.data.readers.lines import Block
from genegui.errors import Cancelled, InputError
from genegui.progress import Progress

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["'](?<!row r=)[^>/]*>""")
_SHARED_STRINGS = re.compile(rb"""uniqueCount=["'](\d{1,18})""")
_BYTES_PER_CELL = 100
_CELLS_PER_BLOCK = 50_000


class Workbook:
    """`sheets` has the number of cells in each visible worksheet that is not empty."""

    def __init__(self, name: str, stream: IO[bytes], archive: zipfile.ZipFile | None, progress: Progress) -> None:
        if archive is not None:
            _check_size(name, archive, progress)
        stream.seek(0)
        self._sheets = {}
        with _explained(name), CalamineWorkbook.from_filelike(stream) as book:
            for about in book.sheets_metadata:
                progress(0, f"Opening {name}")
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                    self._sheets[about.name] = book.get_sheet_by_name(about.name, load_merged_cells=False)
        self.sheets = {key: sheet.height * sheet.width for key, sheet in self._sheets.items() if sheet.height}
        self._name = name
        if not self.sheets:
            raise InputError(f"{name} has no worksheet with anything in it. Check that it was saved.")

    def blocks(self, name: str, _: object) -> Iterator[Block]:
        sheet = self._sheets[name]
        done = 0
        with _explained(self._name):
            rows = sheet.iter_rows()
            while block := list(islice(rows, max(1, _CELLS_PER_BLOCK // sheet.width))):
                done += len(block)
                lines = ["\t".join([_text(cell) for cell in row]) for row in block]
                yield lines, min(done / (sheet.total_height + 1), 1.0)
        yield [""], 1.0


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date):
        return cell.isoformat().removesuffix("T00:00:00")
    return quoted(" ".join(str(cell).splitlines()))


def _check_size(name: str, archive: zipfile.ZipFile, progress: Progress) -> None:
    """The library fills the rectangle round a sheet's cells, and ends the process if memory runs out."""
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > limits.MAX_WORKBOOK_BYTES:
        raise InputError(f"{name} is past the limit for a workbook, 1 GB unpacked. Save the matrix as CSV.")
    cells = 0
    for member in archive.infolist():
        if not member.filename.lower().endswith(".xml"):
            continue
        height, width, tail = 0, 0, b""
        with archive.open(member) as xml:
            while chunk := xml.read(1 << 19):
                progress(0, f"Opening {name}")
                if not tail and (strings := _SHARED_STRINGS.search(chunk, 0, 2000)):
                    limits.check_text_cells(name, int(strings[1]))
                if found := _FILLED_CELL.findall(tail + chunk):
                    columns, rows = zip(*found, strict=True)
                    height = max(height, *map(int, set(rows)))
                    width = max(width, *map(_column_number, set(columns)))
                    limits.check_text_cells(name, cells + height * width)
                tail = chunk[-200:]
        cells += height * width
    np.empty(cells * _BYTES_PER_CELL + unpacked // 2, dtype=np.uint8)  # Raises MemoryError in its place.


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (Cancelled, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # A Rust panic is not an `Exception`.
        raise InputError(
            f"{name} could not be opened as a workbook ({error}). Open it in Excel, remove any password, "
            "and save it as .xlsx or CSV."
        ) from None
