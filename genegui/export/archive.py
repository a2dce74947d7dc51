"""A zip of JSON and .npy members: the container of a project. Nothing in it is ever unpickled."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
import numpy as np
from numpy.lib import format as npy

from genegui.errors import InputError
from genegui.progress import Progress, silent

_Record = TypeVar("_Record")
_CHUNK = 1 << 20  # Copying one holds up the window.
_DTYPES = ("<f8", "<i8", "|b1")
# Members are written uncompressed, so only a repacked or hostile file unpacks to more than its own size.
_MOST_SWELLING, _SWELLING_ALLOWANCE = 10, 8 << 20
_LARGEST_JSON = 256 << 20
_DAMAGE = (
    BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, SyntaxError, TokenError,
    NotImplementedError, OverflowError, RecursionError, OSError,
)  # fmt: skip


def _bytes_of(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1).view(np.uint8)


class Packer:
    """Turns records into JSON, with each array replaced by the name of its member."""

    def __init__(self) -> None:
        self._arrays: list[np.ndarray] = []
        self._documents: dict[str, bytes] = {}

    def plain(self, record: object) -> Any:
        return msgspec.to_builtins(record, enc_hook=self._encode)

    def _encode(self, value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise NotImplementedError(f"A project cannot hold {type(value)}")
        array = np.ascontiguousarray(value, dtype={"f": "<f8", "b": "|b1"}.get(value.dtype.kind, "<i8"))
        number = next((n for n, earlier in enumerate(self._arrays) if _same(earlier, array)), len(self._arrays))
        if number == len(self._arrays):
            self._arrays.append(array)
        return f"arrays/{number}.npy"

    def add(self, name: str, document: object) -> None:
        self._documents[name] = msgspec.json.encode(document)

    def write(self, stream: BinaryIO, progress: Progress) -> None:
        total, done = sum(array.nbytes for array in self._arrays), 0
        with ZipFile(stream, "w") as archive:
            for name, document in self._documents.items():
                archive.writestr(ZipInfo(name), document)
            for number, array in enumerate(self._arrays):
                with archive.open(ZipInfo(f"arrays/{number}.npy"), "w", force_zip64=array.nbytes > 1 << 30) as member:
                    npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(array))
                    for start in range(0, array.nbytes, _CHUNK):
                        progress(done / total, "Saving the project")
                        done += member.write(_bytes_of(array)[start : start + _CHUNK].data)


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    if first is second:
        return True
    if (first.shape, first.dtype) != (second.shape, second.dtype):
        return False
    one, other = _bytes_of(first), _bytes_of(second)
    return all(np.array_equal(one[i : i + _CHUNK], other[i : i + _CHUNK]) for i in range(0, len(one), _CHUNK))


class Unpacker:
    """Reads what `Packer` wrote. Damage shows as one of the exceptions that `unpacking` explains."""

    def __init__(self, archive: ZipFile, size: int, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
        self._arrays: dict[str, np.ndarray] = {}
        self._done, self._total = 0, sum(member.file_size for member in archive.infolist())
        if self._total > _MOST_SWELLING * size + _SWELLING_ALLOWANCE:
            raise ValueError(f"it would unpack to {self._total >> 20:,} MB, far more than its own size")
        if any(m.flag_bits & 1 or m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in archive.infolist()):
            raise ValueError("it is encrypted or packed in an unknown way")

    def document(self, name: str, kind: type[_Record]) -> _Record:
        size = self._archive.getinfo(name).file_size
        if size > _LARGEST_JSON:
            raise ValueError(f"{name} is larger than {_LARGEST_JSON >> 20} MB")
        with self._archive.open(name) as member:
            # Reading no more than it declares keeps a member that lies about its size from swelling.
            return msgspec.json.decode(member.read(size + 1), type=kind, strict=False, dec_hook=self._decode)

    def record(self, plain: object, kind: type[_Record]) -> _Record:
        return msgspec.convert(plain, kind, strict=False, dec_hook=self._decode)

    def _decode(self, kind: type, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._arrays[name] = self._read_array(name)
        return self._arrays[name]

    def _read_array(self, name: str) -> np.ndarray:
        with self._archive.open(name) as member:
            if npy.read_magic(member) != (1, 0):
                raise ValueError(f"{name} is not a version 1.0 array")
            shape, fortran_order, dtype = npy.read_array_header_1_0(member)
            size = self._archive.getinfo(name).file_size - member.tell()
            if fortran_order or dtype.str not in _DTYPES or math.prod(shape) * dtype.itemsize != size:
                raise ValueError(f"{name} is not a plain array of numbers of the size that it claims")
            array = np.empty(shape, dtype)
            for start in range(0, size, _CHUNK):
                self._progress(self._done / self._total, "Opening the project")
                chunk = _bytes_of(array)[start : start + _CHUNK]
                if member.readinto(chunk.data) != len(chunk):  # type: ignore[attr-defined]
                    raise ValueError(f"{name} is cut short")
                self._done += len(chunk)
        return array


@contextmanager
def unpacking(path: Path, progress: Progress = silent) -> Iterator[Unpacker]:
    """Open a project. Whatever is wrong with it, inside this block too, becomes an `InputError`."""
    path = Path(path)
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"“{path}” could not be opened: {error.strerror}. Check its name and place.") from error
    try:
        with stream, ZipFile(stream) as archive:
            yield Unpacker(archive, path.stat().st_size, progress)
    except MemoryError as error:
        raise InputError(f"There is not enough memory to open “{path.name}”. Close other programs first.") from error
    except (*_DAMAGE, msgspec.MsgspecError) as error:
        detail = str(error).strip("\"'")[:200] or "it ends too soon"
        raise InputError(
            f"“{path.name}” is damaged, or is not a GeneGUI project ({detail}). Open another copy of it, or load the "
            "original files again."
        ) from error
