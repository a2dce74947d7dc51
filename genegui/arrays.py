"""Array types, and the base of frozen records that hold arrays."""

import hashlib
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


class ArrayRecord:
    """Base of a `dataclass(frozen=True, eq=False)`: arrays become read-only, and content decides equality."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        _feed_fields(digest, self)
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, type(self)) and self.fingerprint == other.fingerprint)

    def __hash__(self) -> int:
        return hash(self.fingerprint)


def _feed_fields(digest: "hashlib._Hash", record: Any) -> None:
    for field in fields(record):
        if field.compare:
            _feed(digest, getattr(record, field.name))


def _feed(digest: "hashlib._Hash", value: Any) -> None:
    if isinstance(value, ArrayRecord):
        digest.update(value.fingerprint.encode())
    elif isinstance(value, np.ndarray):
        digest.update(repr(value.shape).encode())
        digest.update(np.ascontiguousarray(value).data)
    elif is_dataclass(value):
        _feed_fields(digest, value)
    elif isinstance(value, dict):
        _feed(digest, tuple(value))
        _feed(digest, tuple(value.values()))
    elif isinstance(value, tuple) and value and not isinstance(value[0], str):
        for item in value:
            _feed(digest, item)
    else:
        digest.update(repr(value.item() if isinstance(value, np.generic) else value).encode())
