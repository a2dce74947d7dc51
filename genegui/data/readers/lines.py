"""Text as numbered lines, a block at a time, so that no file is ever in memory whole."""

import codecs
import io
import locale
import re
from collections.abc import Callable, Iterable, Iterator

from genegui.data.readers import limits
from genegui.errors import InputError

Block = tuple[list[str], float]
"""Lines, and the fraction of the source that has been read once they have."""

_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NON_ASCII_WORD = re.compile(rb"[A-Za-z ]{0,20}[\x80-\xff]+[A-Za-z \x80-\xff]*")
_BINARY = re.compile(r"[\x00-\x08]")
_OPENS_QUOTE = re.compile(r'(?:^|[\t,;]) *"(?:[^"]|"")*+$')
_CLOSES_QUOTE = re.compile(r'(?:[^"]|"")*+" *(?:$|[\t,;])')
_MAX_LINES_IN_CELL = 30


def is_blank(line: str) -> bool:
    return not line.lstrip(" \t,;")


def cut_short(name: str, place: str) -> InputError:
    return InputError(f"{name} is cut short: {place}. Download or copy the file again.")


def decode(name: str, chunks: Iterable[tuple[bytes, float]]) -> Iterator[Block]:
    """Lines from bytes. The last is what follows the final line end, so it is empty in a whole file."""
    decoder = None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for chunk, fraction in chunks:
        if decoder is None and (not chunk.isascii() or _is_wide(chunk)):
            decoder = codecs.getincrementaldecoder(_encoding(name, chunk))(errors="replace")
        try:
            text = decoder.decode(chunk).replace("\ufeff", "") if decoder else chunk.decode("ascii")
        except UnicodeError:
            raise _not_text(name) from None
        if "\0" in text or _BINARY.search(text, 0, 2000):
            raise _not_text(name)
        lines = newlines.decode(text).split("\n")
        lines[0] = rest + lines[0]
        if len(lines[0]) > limits.MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name} has a line longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters. "
                "Check that it is a table, with a line for each gene or sample."
            )
        rest = lines.pop()
        if lines:
            yield lines, fraction
    yield (rest + newlines.decode("", final=True)).removesuffix("\x1a").split("\n"), 1.0


def _is_wide(chunk: bytes) -> bool:
    return chunk[:1000].count(0) > len(chunk[:1000]) / 10


def _encoding(name: str, chunk: bytes) -> str:
    from charset_normalizer import from_bytes  # Slow to import, and most files are ASCII.

    # Likeliest first. Excel saves in the computer's own code page, and a few labels are too little to tell others by.
    narrow = ["utf_8", locale.getencoding().lower().replace("-", "_"), "cp1252", "latin_1"]
    wide = _is_wide(chunk)
    sample = chunk[: min(len(chunk) & ~3, 4096)] if wide else b" ".join(_NON_ASCII_WORD.findall(chunk)[:500])
    matches = from_bytes(sample, cp_isolation=_WIDE_ENCODINGS if wide else narrow, threshold=10)
    if not matches:
        raise _not_text(name)
    fitting = {encoding for match in matches for encoding in match.could_be_from_charset}
    return next((encoding for encoding in narrow if encoding in fitting), matches[0].encoding)


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is neither a text table nor an Excel workbook. Export the expression values as CSV (UTF-8), "
        "tab-separated text or .xlsx."
    )


class Lines:
    """A cursor over lines. `number` is that of the last line taken, counted from 1."""

    def __init__(self, name: str, blocks: Iterator[Block], number: int = 0) -> None:
        self.name = name
        self.number = number
        self._blocks = blocks
        self._buffer: list[str] = []
        self._position = 0
        self._seen = 0
        self._fraction = 0.0

    @property
    def expected(self) -> int:
        """About how many lines there are in all, not counting padding."""
        return round(self._seen / self._fraction) if self._fraction else self._seen

    def _fill(self) -> bool:
        block = next(self._blocks, None)
        if block is not None:
            self._buffer = self._buffer[self._position :] + block[0]
            self._position, self._fraction = 0, block[1]
            padded = any(map(is_blank, block[0][-2:]))  # Excel may save a million empty rows below a table.
            self._seen += len(block[0]) - (sum(map(is_blank, block[0])) if padded else 0)
        return block is not None

    def peek(self, count: int, characters: int = 4_000_000, at_least: int = 6) -> list[str]:
        """The next lines, without taking them. Long lines cut the count, down to `at_least`."""
        ahead: list[str] = []
        while len(ahead) < count and (characters > 0 or len(ahead) < at_least):
            if self._position + len(ahead) < len(self._buffer):
                ahead.append(self._buffer[self._position + len(ahead)])
                characters -= len(ahead[-1])
            elif not self._fill():
                break
        return ahead

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        while self._position == len(self._buffer):
            if not self._fill():
                raise StopIteration
        self._position += 1
        self.number += 1
        return self._buffer[self._position - 1]

    def skip(self, count: int) -> None:
        for _ in zip(range(count), self, strict=False):
            pass

    def blocks(self) -> Iterator[Block]:
        """Take all that is left."""
        while self._position < len(self._buffer) or self._fill():
            lines, self._buffer, self._position = self._buffer[self._position :], [], 0
            self.number += len(lines)
            yield lines, self._fraction

    def mapped(self, convert: Callable[[str], str]) -> "Lines":
        blocks = (([convert(line) for line in lines], fraction) for lines, fraction in self.blocks())
        return Lines(self.name, blocks, self.number)

    def until(self, marker: str) -> "Lines":
        """The lines before the one that holds `marker`, which must come. This cursor resumes there."""

        def blocks() -> Iterator[Block]:
            for lines, fraction in self.blocks():
                marked = [k for k, line in enumerate(lines) if "!" in line and marker in line.lower()]
                if marked:
                    self._buffer = lines[marked[0] :]
                    self.number -= len(self._buffer)
                    yield [*lines[: marked[0]], ""], 1.0
                    return
                yield lines, fraction
            raise cut_short(self.name, f"it ends at line {self.number:,} without “{marker}”")

        return Lines(self.name, blocks(), self.number)

    def with_whole_cells(self) -> "Lines":
        """Joins a quoted cell that spans lines. Blank lines take their places, to keep the numbering."""

        def blocks() -> Iterator[Block]:
            held: list[str] = []
            for block, fraction in self.blocks():
                lines, held = held + block, []
                for k in [k for k, line in enumerate(lines) if '"' in line]:
                    if not _join_cell(lines, k):
                        lines, held = lines[:k], lines[k:]
                        break
                yield lines, fraction
            yield held, 1.0

        return Lines(self.name, blocks(), self.number)


def _join_cell(lines: list[str], start: int) -> bool:
    """False if the closing quote may be in the next block."""
    while lines[start].count('"') % 2 and _OPENS_QUOTE.search(lines[start][-5000:]):
        following = range(start + 1, min(start + _MAX_LINES_IN_CELL, len(lines)))
        end = next((k for k in following if '"' in lines[k].replace('""', "")), None)
        if end is None or not _CLOSES_QUOTE.match(lines[end]):
            return end is not None or start + _MAX_LINES_IN_CELL <= len(lines)
        joined = " ".join(filter(None, lines[start : end + 1]))
        lines[start : end + 1] = [joined, *[""] * (end - start)]
    return True
