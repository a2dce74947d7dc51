"""Tables as CSV, tab-separated text and workbooks, in which text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from genegui.errors import InputError
from genegui.export.files import replacing, write_file

FOR_EXCEL = "utf-8-sig"  # Without the byte-order mark, Excel garbles Greek and Chinese in a CSV.

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_CELLS_AT_ONCE = 1_000_000


def inert(text: str) -> str:
    """The text, with a leading apostrophe if a spreadsheet would run it as a formula."""
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if runs and not _NUMBER.fullmatch(text) else text


def _rows(table: pd.DataFrame) -> Iterator[list[object]]:
    """The header and then each row, with `None` where a value is missing."""
    yield [str(name) for name in table.columns]
    step = max(_CELLS_AT_ONCE // max(table.shape[1], 1), 1)
    for start in range(0, len(table), step):
        yield from table.iloc[start : start + step].to_numpy(dtype=object, na_value=None).tolist()  # type: ignore[arg-type]


def write_delimited(table: pd.DataFrame, stream: TextIO, delimiter: str = ",") -> None:
    rows = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in _rows(table))
    csv.writer(stream, delimiter=delimiter).writerows(rows)


def write_table(table: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    """Write a workbook if the name ends in .xlsx, and otherwise CSV. The index is left out."""
    if Path(path).suffix.lower() == ".xlsx":
        write_workbook({"Table": table}, path)
        return
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding=encoding, newline="")
        write_delimited(table, text)
        text.detach()


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    import xlsxwriter

    if any(len(table) >= _EXCEL_ROWS or table.shape[1] > _EXCEL_COLUMNS for table in sheets.values()):
        raise InputError(f"The table is too large for a workbook such as “{Path(path).name}”. Save it as .csv.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        text = book.add_format({"num_format": "@"})  # SEPT2 stays SEPT2 even when the cell is edited.
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(_rows(table)):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        _write_text(sheet, row, column, cell, text if row else heading)
                    elif cell is not None and math.isfinite(cell):  # type: ignore[arg-type]
                        sheet.write(row, column, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit(1000 if table.shape[1] <= 2 else 350)
    write_file(path, content.getvalue())


def _write_text(sheet: Any, row: int, column: int, text: str, style: object) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
