"""How much input GeneGUI takes. docs/formats.md states the same figures."""

from genegui.errors import InputError

MAX_SAMPLES = 20_000
MAX_GENES = 1_000_000
MAX_VALUES = 400_000_000
MAX_LINE_CHARACTERS = 32_000_000
MAX_TEXT_CELLS = 20_000_000  # Sample sheets, annotations and worksheets.
MAX_WORKBOOK_BYTES = 1_000_000_000  # Unpacked.
MAX_ARCHIVE_FILES = MAX_SAMPLES
MAX_SWELLING = 200  # Expression tables compress about 2 to 20 times.
_HARMLESS_BYTES = 16_000_000


def check_size(name: str, samples: float, genes: float) -> None:
    if samples > MAX_SAMPLES or genes > MAX_GENES or samples * genes > MAX_VALUES:
        raise InputError(
            f"{name} is too large. The limits are {MAX_SAMPLES:,} samples, {MAX_GENES:,} genes and "
            f"{MAX_VALUES:,} values. Save a part of it, or, if samples and genes are the wrong way round, "
            "set the orientation."
        )


def check_text_cells(name: str, cells: int) -> None:
    if cells > MAX_TEXT_CELLS:
        raise InputError(
            f"{name} is too large: a worksheet, sample sheet or annotation may span {MAX_TEXT_CELLS:,} "
            "cells. Delete stray cells and unused columns, or save a matrix as CSV."
        )


def check_swelling(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_HARMLESS_BYTES, MAX_SWELLING * packed):
        raise InputError(
            f"{name} swells to over {MAX_SWELLING} times its size when unpacked, which is past the limit "
            "and unlike any expression table. Check where it came from."
        )
