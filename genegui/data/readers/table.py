"""The body of a delimited table: one pass that keeps text as text and packs numbers into one array."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from genegui.arrays import Floats
from genegui.data.readers.cells import NumberStyle, is_word, looks_numeric, number_style, split, tidy
from genegui.data.readers.head import Head
from genegui.data.readers.lines import cut_short, is_blank
from genegui.data.readers.numbers import parse_rows
from genegui.data.vocabulary import counted
from genegui.errors import InputError

_MAX_EDGE_COLUMNS = 100
_MAX_SPELLINGS = 6
_VALUES_AT_ONCE = 50_000  # A few milliseconds, so that the window's thread gets its turns.
_PROJECTION_MARGIN = 1.5
_SPARE_ROOM = 1.4


@dataclass
class Table:
    """`values` and `texts` have an entry for each row that is not one of the `label_rows`."""

    values: Floats
    value_columns: list[int]
    texts: dict[int, list[str]]
    label_rows: list[tuple[str, list[str]]] = field(default_factory=list)  # Name, and a cell per value column.
    notes: list[str] = field(default_factory=list)


class MoreTextColumns(Exception):
    """Columns that began blank turned out to hold words, so the table has to be read again."""

    def __init__(self, columns: list[int]) -> None:
        self.columns = columns


def read_table(
    head: Head,
    text_columns: Collection[int],
    *,
    is_label_row: Callable[[str], bool],
    check_size: Callable[[float, float], None],
    leading_label_rows: int = 0,
    ragged: bool = False,
) -> Table:
    """`is_label_row` takes a row's name. `ragged` lets rows omit trailing blanks, as GEO's do."""
    reader = _Reader(head, sorted(text_columns), is_label_row, leading_label_rows)
    for block, _ in head.lines.blocks():
        check_size(head.lines.expected / _PROJECTION_MARGIN, len(reader.value_columns))
        reader.add_block(block, head.lines.number - len(block) + 1)
        check_size(reader.count, len(reader.value_columns))
    return reader.finish(ragged)


class _Reader:
    def __init__(self, head: Head, text_columns: list[int], is_label_row: Callable[[str], bool], leading: int) -> None:
        self.head, self.delimiter, self.width = head, head.delimiter, len(head.names)
        self.is_label_row, self.leading = is_label_row, leading
        self.texts: dict[int, list[str]] = {k: [] for k in text_columns}
        self.value_columns = [k for k in range(self.width) if k not in self.texts]
        cells = ((n, row[k]) for n, row in list(head.data_rows.items())[leading:] for k in self.value_columns)
        self.style: NumberStyle = number_style(head.name, cells, self.delimiter, head.decimal_points)
        self.pattern = self._line_pattern()
        self.values = np.empty((0, len(self.value_columns)))
        self.count = 0
        self.label_rows: list[tuple[str, list[str]]] = []
        self.spellings: set[str] = set()  # Of missing values, as met so far.
        self.strays: dict[int, tuple[int, str]] = {}  # The first unreadable cell of each column.
        self.stray_counts: Counter[int] = Counter()
        self.short_rows: list[tuple[int, int]] = []
        self.footnotes: list[tuple[int, str]] = []
        self.last_row = self.last_line = 0
        self.block: tuple[int, list[str]] = 0, []

    def _line_pattern(self) -> re.Pattern[str] | None:
        """Peels text columns off both ends of a line, if the values lie together between them."""
        columns = self.value_columns
        if not columns or columns[-1] - columns[0] >= len(columns) or len(self.texts) > _MAX_EDGE_COLUMNS:
            return None
        mark = re.escape(self.delimiter)
        cell = f'([^{mark}"]*+| *+"(?:[^"]++|"")*+" *+)'
        return re.compile(mark.join([*[cell] * columns[0], "(.*)", *[cell] * (self.width - 1 - columns[-1])]), re.S)

    def add_block(self, lines: list[str], number: int) -> None:
        self.block = number, lines
        step = max(1, _VALUES_AT_ONCE // self.width)
        for start in range(0, len(lines), step):
            self.add(lines[start : start + step], number + start)

    def _settle_style(self, number: int) -> None:
        """The top of the table had only whole numbers, so judge by the lines from `number` on."""
        first, lines = self.block
        rows = enumerate((tidy(split(line, self.delimiter)) for line in lines[number - first :]), number)
        cells = ((line, row[k]) for line, row in rows if len(row) == self.width for k in self.value_columns)
        wholes = [(number, f"{value:.0f}") for value in np.unique(self.values[: self.count][-100:, :100])[:100]]
        style = number_style(self.head.name, chain(wholes, cells), self.delimiter, self.head.decimal_points)
        self.style = replace(style, settled=True)

    def add(self, lines: list[str], number: int) -> None:
        """Plain stretches go at speed. Halving finds the few lines that need a closer look."""
        self.last_line = number + len(lines) - 1
        if all(map(is_blank, lines)):
            return
        if len(self.label_rows) >= self.leading and self._add_plain(lines):
            self.last_row = self.last_line
        elif len(lines) == 1:
            self._add_line(lines[0], number)
        elif not lines[-1] and lines[-2]:
            self.add(lines[:-1], number)
            self.last_line += 1
        else:
            step = 1 if len(lines) <= 16 else len(lines) // 8
            for start in range(0, len(lines), step):
                self.add(lines[start : start + step], number + start)

    def _add_plain(self, lines: list[str]) -> bool:
        found = self._separate(lines)
        if found is None:
            return False
        texts, numbers = found
        if texts and (not all(texts[0]) or any(map(self.is_label_row, texts[0]))):
            return False
        decimal = self.style.decimal if self.style.settled or self.delimiter != ";" else ""
        values = parse_rows(numbers, len(self.value_columns), self.delimiter, decimal, self.spellings)
        if values is None or (not texts and np.isnan(values).all(axis=1).any()):
            return False
        self._store(values, texts)
        return True

    def _separate(self, lines: list[str]) -> tuple[list[list[str]], Sequence[str]] | None:
        """The text columns, and for each line its values still joined by the delimiter."""
        if not (lines[0] and lines[-1] and self.value_columns):
            return None
        if self.pattern is None:
            rows = [split(line, self.delimiter) for line in lines]
            if set(map(len, rows)) != {self.width}:
                return None
            joined = [self.delimiter.join([row[k] for k in self.value_columns]) for row in rows]
            return [tidy([row[k] for row in rows]) for k in self.texts], joined
        groups = [match.groups() for match in map(self.pattern.fullmatch, lines) if match]
        if len(groups) < len(lines):
            return None
        columns = list(zip(*groups, strict=True))
        numbers = columns.pop(self.value_columns[0])
        return [tidy(_unquoted(column)) for column in columns], numbers

    def _add_line(self, line: str, number: int) -> None:
        written = split(line, self.delimiter)
        cells = tidy(written)
        if not any(cells) or cells == self.head.names:
            return
        if any(cells[self.width :]):
            raise self._wrong_length(number, len(cells))
        self.last_row = number
        if len(cells) == 1 < self.width or (len(cells) < self.width and cells[0].startswith("#")):
            self.footnotes.append((number, cells[0]))
            return
        if len(cells) < self.width:
            self.short_rows.append((number, len(cells)))
            cells += [""] * (self.width - len(cells))
        name = next((cells[k] for k in self.texts if cells[k]), "")
        own = [cells[k] for k in self.value_columns]
        if not self.style.settled and any(looks_numeric(cell) for cell in own if "," in cell or "." in cell):
            self._settle_style(number)
        parsed = {cell: self.style.parse(cell) for cell in set(own)}
        words = sum(parsed[cell] is None and is_word(cell) for cell in own)
        numbers = sum((value := parsed[cell]) is not None and value == value for cell in own)
        mostly_words = words > max(numbers, 1) or (words > numbers and len(own) > 2)
        if len(self.label_rows) < self.leading or mostly_words or self.is_label_row(name):
            self.label_rows.append((name or f"row {number}", own))
            if len(self.label_rows) > _MAX_EDGE_COLUMNS * 10:
                raise self._unreadable(self.value_columns[0], number, own[0])
            return
        for k in self.value_columns:
            value = parsed[cells[k]]
            if value is None:
                self.strays.setdefault(k, (number, cells[k]))
                self.stray_counts[k] += 1
            elif value != value and k < len(written) and len(self.spellings) < _MAX_SPELLINGS:
                self.spellings.add(written[k])
        self._store(np.array([[parsed[cell] for cell in own]], np.float64), [[cells[k]] for k in self.texts])

    def _store(self, values: Floats, texts: Sequence[Sequence[str]]) -> None:
        end = self.count + len(values)
        if end > len(self.values):  # Spare rows cost nothing until they are written to.
            larger = np.empty((int(_SPARE_ROOM * max(end, self.head.lines.expected)), values.shape[1]))
            larger[: self.count] = self.values[: self.count]
            self.values = larger
        self.values[self.count : end] = values
        self.count = end
        for column, cells in zip(self.texts.values(), texts, strict=True):
            column += cells

    def finish(self, ragged: bool) -> Table:
        self.values.resize((self.count, len(self.value_columns)), refcheck=False)
        self._check_strays()
        notes = [*self.head.notes, *filter(None, [self.style.note])]
        for number, text in self.footnotes:
            if number == self.last_line and not re.search(r"[\s:#]", text):
                raise cut_short(self.head.name, f"line {number:,} stops after its first cell")
        if self.footnotes:
            number, text = self.footnotes[0]
            lines = counted(len(self.footnotes), "line")
            notes.append(f"Passed over {lines} with text but no values, first line {number:,}: “{text[:60]}”.")
        if self.short_rows:
            number, length = self.short_rows[-1]
            if number == self.last_row and not ragged and (number == self.last_line or len(self.short_rows) == 1):
                raise cut_short(self.head.name, f"line {number:,} has {length:,} of {self.width:,} cells")
            if not (ragged or "" in self.spellings or self._only_text_is_missing()):
                raise self._wrong_length(*self.short_rows[0])
            notes.append(
                f"{counted(len(self.short_rows), 'line')} stopped early, first line {self.short_rows[0][0]:,}. "
                "The cells after the end are taken as missing."
            )
        return Table(self.values, self.value_columns, self.texts, self.label_rows, notes)

    def _only_text_is_missing(self) -> bool:
        return min(length for _, length in self.short_rows) > max(self.value_columns, default=0)

    def _check_strays(self) -> None:
        columns = dict(zip(self.value_columns, range(self.width), strict=False)) if self.strays else {}
        for k, (number, cell) in self.strays.items():
            numbers = np.count_nonzero(~np.isnan(self.values[:, columns[k]]))
            if not is_word(cell) or self.stray_counts[k] <= numbers:
                raise self._unreadable(k, number, cell)
        if self.strays:
            raise MoreTextColumns(list(self.strays))

    def _unreadable(self, column: int, number: int, cell: str) -> InputError:
        return not_a_number(self.head, column, f"line {number:,}", cell)

    def _wrong_length(self, number: int, length: int) -> InputError:
        return InputError(
            f"{self.head.name}, line {number:,}: this line has {length:,} cells but the header has "
            f"{self.width:,}. Mend the line, or check the header row. A cell that holds the separator needs "
            "quotes round it."
        )


def not_a_number(head: Head, column: int, row: str, cell: str) -> InputError:
    name = f" (“{head.names[column][:60]}”)" if head.names[column] else ""
    like = "" if is_word(cell) else " written like the others in this table"
    return InputError(
        f"{head.name}, {row}, column {column + 1:,}{name}: “{cell[:60]}” is not a number{like}. "
        "Correct it, or leave the cell empty if the value is missing."
    )


def _unquoted(cells: Sequence[str]) -> Sequence[str]:
    if '"' not in "".join(cells):
        return cells
    return [cell.strip()[1:-1].replace('""', '"') if '"' in cell else cell for cell in cells]
