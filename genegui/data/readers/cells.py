"""Single cells: splitting a line, tidying text, and the many spellings of a number."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from genegui.data.readers import limits
from genegui.errors import InputError

csv.field_size_limit(2 * limits.MAX_LINE_CHARACTERS)

_MISSING = re.compile(
    r"|[-–—.?*_]+|[-+]?nan|[<(\[]?(?:n[./ ]?[ad]\.?|null|none|nil|missing|empty|blank)[>)\]]?|\\n|n\.?v\.?"
    r"|k\.a\.|#[a-z/0_ .]+[!?]?|na_real_|undet(?:ermined|ected)?|undefined|unknown|filtered|no (?:data|value|ct)"
    r"|not (?:available|applicable|detected|determined|measured)|-?1\.#(?:qnan|ind)",
    re.IGNORECASE,
)
_NUMBER_LIKE = re.compile(r"[-+−<>(]? ?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?[%)]?|[-+]?[iI]nf(?:inity)?")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{decimal}]\d+)?")
    for mark, decimal in ((",", "."), (".", ","), (r"\s'’", ".,"))
}
_NEEDS_TIDYING = re.compile("[\"'\u200b]")
_CELLS_EXAMINED = 2000
_ENOUGH_TO_TELL = 30


def split(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def quoted(cell: str) -> str:
    """As a cell of a tab-separated line."""
    return '"' + cell.replace('"', '""') + '"' if '"' in cell or "\t" in cell else cell


def tidy(cells: Sequence[str]) -> list[str]:
    """Without stray spaces, or the marks that keep a spreadsheet from reinterpreting text."""
    joined = "".join(cells)
    if not joined.isascii():
        cells = [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]
    if _NEEDS_TIDYING.search(joined):
        cells = [re.sub(r"""^="(.*)"$|^'(?=[-=+@])|\u200b""", r"\1", cell.strip()) for cell in cells]
    return list(map(str.strip, cells))


def is_missing(cell: str) -> bool:
    """Whether the text is a spelling of a missing expression value. Labels have a stricter rule."""
    return bool(_MISSING.fullmatch(cell))


def looks_numeric(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not (looks_numeric(cell) or is_missing(cell))


@dataclass(frozen=True)
class NumberStyle:
    """How one table writes its numbers."""

    decimal: str = "."
    settled: bool = True  # False while only whole numbers have been seen.
    grouped: bool = False  # The other mark separates thousands.

    @property
    def note(self) -> str | None:
        mark, other = ("Commas", "Points") if self.decimal == "," else ("Points", "Commas")
        if self.grouped:
            return f"{other} in numbers were read as separating thousands."
        return f"{mark} in numbers were read as decimal marks." if self.decimal == "," else None

    def parse(self, cell: str) -> float | None:
        """NaN for a missing value, and None for anything that is not a number in this style."""
        text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
        other = "." if self.decimal == "," else ","
        if other in text and self.grouped and _GROUPED[other].fullmatch(text):
            text = text.replace(other, "")
        elif _GROUPED[r"\s'’"].fullmatch(text):
            text = re.sub(r"[\s'’]", "", text)
        if other not in text and "_" not in text:
            try:
                return float(text.replace(",", "."))
            except ValueError:
                pass
        return math.nan if is_missing(text) else None


def number_style(name: str, cells: Iterable[tuple[int, str]], delimiter: str, decimal_points: bool) -> NumberStyle:
    """The style of (line, cell) pairs. Refuses to guess at 1,234 when nothing else settles it."""
    numbers: dict[str, int] = {}
    for _, (line, cell) in zip(range(_CELLS_EXAMINED), cells, strict=False):
        if looks_numeric(cell):
            numbers.setdefault(cell.replace("−", "-"), line)
    marked = {mark: [cell for cell in numbers if mark in cell] for mark in ".,"}
    whole = [cell.lstrip("-+") for cell in numbers if cell.lstrip("-+").isdigit() and cell.strip("-+0")]

    def proof(mark: str, other: str) -> int:
        """Cells in which `mark` can only be the decimal mark."""
        decimals = [cell for cell in marked[mark] if not _GROUPED[mark].fullmatch(cell)]
        return len(decimals) + sum(cell.count(other) > 1 for cell in marked[other])

    points, commas = proof(".", ","), proof(",", ".")
    if points or commas:
        decimal, other = ".," if points >= commas else ",."
        only_groups = all(_GROUPED[other].fullmatch(cell) for cell in marked[other])
        return NumberStyle(decimal, grouped=bool(marked[other]) and only_groups)
    mark, other = ",." if len(marked[","]) > len(marked["."]) else ".,"
    if not marked[mark] or (mark == "." and (decimal_points or delimiter == ",")):
        return NumberStyle(settled=bool(marked[mark]))
    # Every mark has three digits after it. Whole numbers beside them, all under 1,000, point to thousands.
    small_wholes = bool(whole) and all(len(cell) <= 3 for cell in whole)
    many_wholes = small_wholes and len(whole) >= _ENOUGH_TO_TELL / 3
    usual = (mark == ",") == (delimiter == ";")  # As the decimal mark.
    if (many_wholes and (len(marked[mark]) >= _ENOUGH_TO_TELL or not usual)) or (small_wholes and delimiter == ","):
        return NumberStyle(other, grouped=True)
    if (usual and not many_wholes) or (
        not small_wholes and (whole or mark == "." or len(marked[mark]) >= _ENOUGH_TO_TELL)
    ):
        return NumberStyle(mark)
    example = marked[mark][0]
    raise InputError(
        f"{name}, line {numbers[example]:,}: “{example}” could be {example.replace(mark, '')} or a decimal "
        "fraction. Save the numbers without thousands separators, or as an Excel workbook."
    )
