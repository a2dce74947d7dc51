"""The top of a delimited table: its delimiter, its header, and a few rows to judge the columns by."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from genegui.data.readers import limits
from genegui.data.readers.cells import is_word, looks_numeric, quoted, split, tidy
from genegui.data.readers.lines import Lines, is_blank
from genegui.data.vocabulary import SAMPLE_FIELDS, is_field, names_ids
from genegui.errors import InputError

_DELIMITERS = "\t;,|"
_LINES_EXAMINED, _MIN_LINES_EXAMINED = 300, 12
_CHARACTERS_EXAMINED = 40_000
_MAX_PREAMBLE = 100_000
_QUOTED = re.compile(r'"[^"]*"')


@dataclass(frozen=True)
class Head:
    lines: Lines  # At the first line after the header.
    delimiter: str
    names: list[str]  # "" where the header is blank, or there is none.
    header_row: int | None
    rows: dict[int, list[str]]  # By line number, padded to the length of `names`.
    notes: tuple[str, ...] = ()
    decimal_points: bool = False  # Certain, as for numbers that come from a workbook.

    @property
    def name(self) -> str:
        return self.lines.name

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows.values()]

    @cached_property
    def data_rows(self) -> dict[int, list[str]]:
        """The rows that hold numbers, rather than labels."""
        step = max(1, len(self.names) // 20) | 1  # Odd, as values may alternate with calls.
        start = len(self.names) > 1
        counts = {line: sum(map(looks_numeric, row[start::step])) for line, row in self.rows.items()}
        most = max(counts.values(), default=0)
        return {line: self.rows[line] for line, count in counts.items() if count and count >= most / 3}

    @cached_property
    def word_columns(self) -> list[int]:
        """The columns with words and no numbers."""
        rows = list((self.data_rows or self.rows).values())
        doubtful = list(range(len(self.names)))
        for row in rows:
            doubtful = [k for k in doubtful if not (row[k][-1:].isdigit() and looks_numeric(row[k]))]
        return [k for k in doubtful if any(row[k] and is_word(row[k]) for row in rows)]

    @cached_property
    def value_share(self) -> float:
        """How much of the table, apart from its first column, could be expression values."""
        used = [k for k, name in enumerate(self.names[:200]) if name or any(self.column(k))][1:]
        columns = [k for k in used if k not in self.word_columns[:200] and not is_field(self.names[k])]
        rows = [row for row in self.data_rows.values() if row[0] not in SAMPLE_FIELDS]
        if not used or not rows:
            return 0.0
        labels = sum(any(map(is_word, row[1:20])) for n, row in self.rows.items() if n not in self.data_rows)
        return len(columns) / len(used) * len(rows) / (len(self.data_rows) + labels)


def read_head(
    lines: Lines, header_row: int | None = None, delimiter: str | None = None, known_genes: Collection[str] = ()
) -> Head:
    """Finds the header below any title rows, unless `header_row` says where it is."""
    lines = lines.with_whole_cells()
    if header_row:
        lines.skip(header_row - 1 - lines.number)
    else:
        _skip_long_preamble(lines)
    lines, delimiter = with_delimiter(lines, delimiter)
    rows = _peek_rows(lines, delimiter)
    if not rows:
        if header_row:
            raise InputError(f"{lines.name} has nothing from row {header_row:,} on. Check the file and its header row.")
        raise InputError(f"{lines.name} is empty. Save or download it again.")
    first = min(rows) if header_row else _find_header(rows)
    header, below = rows[first], [row for line, row in rows.items() if line > first]
    notes: tuple[str, ...] = ()
    names_genes = all(name in known_genes for name in header[:20]) and not any(row[0] in known_genes for row in below)
    if not header_row and not names_genes and _is_data(header, below):
        lines.skip(first - 1 - lines.number)
        notes = (f"{lines.name} seems to have no header. If it has one, choose the header row.",)
        return named_head(lines, delimiter, [""] * len(header), None, notes if _used_width(header) > 2 else ())
    lines.skip(first - lines.number)
    header = [header[0].lstrip("#").strip(), *header[1:]]
    width = Counter(map(len, below)).most_common(1)[0][0] if below else len(header)
    used = max((_used_width(row) for row in below if len(row) == width), default=0)
    if _used_width(header) == used - 1 and (len(header) == used - 1 or _lacks_corner(header, below)):
        header = ["", *header[: max(width - 1, used - 1)]]  # R writes no name above the row names.
        notes = ("The header is one cell short, as R writes it, so its names were moved one column right.",)
    if len(header) < used:
        raise InputError(
            f"{lines.name}, line {first:,}: the header has {len(header):,} cells but the rows below have "
            f"{used:,}. Choose the header row, or put quotes round cells that hold the separator."
        )
    return named_head(lines, delimiter, header + [""] * (width - len(header)), first, notes)


def named_head(
    lines: Lines, delimiter: str, names: list[str], header_row: int | None, notes: tuple[str, ...] = ()
) -> Head:
    """The head of a table whose column names are known."""
    rows = {
        line: (row + [""] * (len(names) - len(row)))[: len(names)]
        for line, row in _peek_rows(lines, delimiter, len(names)).items()
    }
    return Head(lines, delimiter, names, header_row, rows, notes)


def with_delimiter(lines: Lines, delimiter: str | None = None) -> tuple[Lines, str]:
    """The mark that splits most lines into the same number of cells. Runs of spaces become tabs."""
    if delimiter:
        return lines, delimiter
    ahead = [_QUOTED.sub("_", line) for line in lines.peek(_LINES_EXAMINED, _CHARACTERS_EXAMINED, _MIN_LINES_EXAMINED)]
    ahead = [line for line in ahead if line.strip() and not line.startswith("#")] or ahead

    def agreement(counts: list[int]) -> float:
        tally = Counter(filter(None, counts))
        return max((size + 0.9 * (count - 1 in tally) for count, size in tally.items()), default=0)

    def merit(mark: str) -> float:
        counts = [line.count(mark) for line in ahead]
        # Decimal commas and lists inside cells can be as regular as the true delimiter.
        nearly_all = mark == "\t" and sum(map(bool, counts)) >= 0.8 * len(ahead)
        return agreement(counts) * (0.9 if mark in ",|" else 1) + nearly_all * len(ahead)

    best = max(_DELIMITERS, key=merit)
    if merit(best) < agreement([len(line.split()) - 1 for line in ahead]) / 3:
        return lines.mapped(_spaces_to_tabs), "\t"
    return lines, best


def _spaces_to_tabs(line: str) -> str:
    return "\t".join(re.findall(r'"[^"]*"|\S+', line) if '"' in line else map(quoted, line.split()))


def _skip_long_preamble(lines: Lines) -> None:
    """Passes over blank and comment lines, but for the last few, one of which may be the header."""
    while lines.number < _MAX_PREAMBLE:
        ahead = lines.peek(5)
        if len(ahead) < 5 or not all(line.startswith("#") or is_blank(line) for line in ahead):
            return
        lines.skip(1)


def _peek_rows(lines: Lines, delimiter: str, width: int = 0) -> dict[int, list[str]]:
    rows = {}
    characters = wide = 0

    for number, line in enumerate(
        lines.peek(_LINES_EXAMINED, 10 * _CHARACTERS_EXAMINED, _MIN_LINES_EXAMINED), lines.number + 1
    ):
        limits.check_size(lines.name, 1, line.count(delimiter) - 1000)
        if line.strip(delimiter + " ") and any(row := tidy(split(line, delimiter))):
            rows[number] = row
            characters += len(line)
            wide += wide > 6 or not width or sum(map(looks_numeric, row[-100:])) > 10
            if characters > _CHARACTERS_EXAMINED and wide >= (3 if width else 6):
                break
    return rows


def _used_width(row: list[str]) -> int:
    return next((k for k in range(len(row), 0, -1) if row[k - 1]), 0)


def _find_header(rows: dict[int, list[str]]) -> int:
    filled = {line: len(row) - row.count("") for line, row in rows.items()}
    plain = [line for line, row in rows.items() if not row[0].startswith("#")] or list(rows)
    usual = sorted(filled[line] for line in plain)[len(plain) * 3 // 4]
    width = sorted(_used_width(rows[line]) for line in plain)[len(plain) * 3 // 4]
    for k, line in enumerate(plain):
        row, below = rows[line], [rows[later] for later in plain[k + 1 : k + 9]]
        nearly_full = filled[line] >= max(2, 0.7 * usual) or filled[line] >= usual
        lacks_corner = filled[line] == usual - 1 and bool(below)
        if lacks_corner and not nearly_full:  # As opposed to a title above the header.
            names_values = row[0] in SAMPLE_FIELDS or looks_numeric(below[0][_used_width(below[0]) - 1])
            nearly_full = names_values or (_used_width(row) == width and not row[0])
        if nearly_full:
            above = max((earlier for earlier in rows if earlier < line), default=line)
            commented = above not in plain and filled[above] >= filled[line] - 1 > 0
            commented = commented and len(rows[above]) == len(row) and any(map(looks_numeric, row[1:]))
            return above if commented and _is_data(row, below) else line
    return plain[0]


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether the first row holds values, as in an HTSeq file, rather than names that are numbers."""
    numeric = [k for k in range(1, min(len(row), 200)) if any(k < len(r) and looks_numeric(r[k]) for r in below[:20])]
    cells = [row[k] for k in numeric if row[k]]
    if not numeric or any(map(is_word, cells)) or not row[0] or is_field(row[0]) or names_ids(row[0]):
        return False
    if any(len(other) > len(row) for other in below[:1]) or any(map(is_field, row[1:50] + row[-50:])):
        return False
    if _used_width(row) <= 2:
        return True
    if _style(row[0]) not in {_style(other[0]) for other in below}:
        return False
    if len(set(cells)) < 0.8 * len(cells) or not all(map(str.isdecimal, cells)):
        return True
    counts = all(other[k].isdecimal() for other in below[:3] for k in numeric if k < len(other) and other[k])
    return counts and cells != sorted(cells, key=lambda cell: (len(cell), cell))


def _style(name: str) -> tuple[bool, ...]:
    return tuple(any(map(test, name)) for test in (str.isdigit, str.islower, str.isupper))


def _lacks_corner(header: list[str], below: list[list[str]]) -> bool:
    """Whether a header that ends in a blank began as R's, before a spreadsheet padded it."""
    first = header[0]
    if not first or names_ids(first):
        return False
    return not is_field(first) or len({row[0] for row in below}) == len(below)
