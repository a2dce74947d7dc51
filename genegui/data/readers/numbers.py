"""Many lines of plainly written numbers to an array, at speed.

A JSON decoder is the quickest correctly rounding parser at hand, however long the line, so the lines are
rewritten as one JSON list.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

import msgspec
import numpy as np

from genegui.arrays import Floats

_DECODER = msgspec.json.Decoder(list[float])
_MISSING, _ROW_END = "-700000000000001", "700000000000001"  # Stand-ins, since JSON has no NaN.
_PACKED_FLOAT = np.dtype([("tag", "u1"), ("value", ">f8")])


def parse_rows(
    rows: Sequence[str], width: int, delimiter: str, decimal: str, missing: Collection[str]
) -> Floats | None:
    """(rows, width), or None if any cell needs a closer look. `decimal` is "" if no mark is expected."""
    text = delimiter + f"{delimiter}{_ROW_END}{delimiter}".join([*rows, ""])
    if '"' in text:
        text = re.sub(f'"([^"{re.escape(delimiter)}]*)"', r"\1", text)
    if not text.isascii() or any(mark in text for mark in ".," if mark not in (decimal, delimiter)):
        return None
    if decimal == ",":
        if delimiter == ",":
            return None
        text = text.replace(",", ".")
    text = text.replace(delimiter, ",")
    for spelling in missing:
        text = _fill(text, spelling)
    values = _floats(text[1:-1])
    if values is None or len(values) != len(rows) * (width + 1):
        return None
    values = values.reshape(len(rows), width + 1)
    if (values[:, -1] != float(_ROW_END)).any():
        return None
    values = values[:, :-1]
    return np.where(values == float(_MISSING), np.nan, values) if missing else values


def _fill(text: str, spelling: str) -> str:
    if spelling:
        cell, filled = f",{spelling},", f",{_MISSING},"
        return text.replace(cell, filled).replace(cell, filled)  # Neighbours share a comma.
    commas = np.frombuffer(text.encode(), np.uint8) == ord(",")  # Several times quicker than `replace`.
    gaps = (np.flatnonzero(commas[1:] & commas[:-1]) + 1).tolist()
    return _MISSING.join([text[start:end] for start, end in zip([0, *gaps], [*gaps, None], strict=True)])


def _floats(text: str) -> Floats | None:
    if "." not in text and not text.encode().translate(None, b"0123456789,"):  # Read counts.
        with suppress(ValueError):
            counts = np.fromstring(text, dtype=np.int64, sep=",")
            if counts.max() <= int(_ROW_END):
                return counts.astype(np.float64)
    try:
        numbers = _DECODER.decode(f"[{text}]")
    except msgspec.MsgspecError:
        try:  # JSON has no .5 or +1.
            return None if "_" in text else np.array(text.split(","), dtype=np.float64)
        except ValueError:
            return None
    packed = msgspec.msgpack.encode(numbers)  # A fifth of the time that numpy takes to unbox a list.
    start = len(packed) - len(numbers) * _PACKED_FLOAT.itemsize
    return np.frombuffer(packed, _PACKED_FLOAT, offset=start)["value"]
