"""Opens files, and whatever is packed inside them, as documents made of lines."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from genegui.data.readers import limits
from genegui.data.readers.lines import Block, Lines, cut_short, decode
from genegui.data.readers.workbook import Workbook
from genegui.errors import InputError
from genegui.progress import Progress, silent

_CHUNK_BYTES = 1 << 19
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ASCII = bytes(range(128))

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Document:
    """A text file, a member of a zip, or a worksheet."""

    path: Path
    name: str
    size: int  # Roughly, in characters.
    blocks: Callable[[ExitStack], Iterator[Block]]
    sheet: str | None = None
    packed: bool = False  # One of several in its file, which the user did not pick one by one.

    @contextmanager
    def lines(self, progress: Progress = silent) -> Iterator[Lines]:
        def reported(stack: ExitStack) -> Iterator[Block]:
            with _explained(self.name):
                for block in self.blocks(stack):
                    progress(block[1], f"Reading {self.name}")
                    yield block

        with ExitStack() as stack:
            yield Lines(self.name, reported(stack))


def open_documents(path: Path, stack: ExitStack, progress: Progress = silent) -> list[Document]:
    """What `path` holds, told by content. The documents can be read until `stack` closes."""
    with _explained(path.name):
        if path.is_dir():
            raise InputError(f"{path.name} is a folder. Open it and choose the files inside.")
        size = path.stat().st_size
        return _documents(path, path.name, size, lambda: path.open("rb"), stack, progress, depth=0)


def _documents(
    path: Path, name: str, size: int, opener: Opener, stack: ExitStack, progress: Progress, depth: int
) -> list[Document]:
    progress(0, f"Opening {name}")
    with opener() as stream:
        magic = stream.read(4)
    if magic not in (_ZIP, _OLD_EXCEL):
        gzipped = magic.startswith(_GZIP)
        blocks = partial(_text_blocks, name, size, opener, gzipped)
        return [Document(path, name, size * (3 if gzipped else 1), blocks)]
    stream = stack.enter_context(opener())
    archive = stack.enter_context(zipfile.ZipFile(stream)) if magic == _ZIP else None
    if archive is not None:
        members = archive.infolist()
        limits.check_swelling(name, size, sum(member.file_size for member in members))
        if {"mimetype", "xl/workbook.bin", "word/document.xml"} & set(archive.namelist()):
            raise InputError(f"{name} is in a format that GeneGUI does not read. Save it as .xlsx or CSV.")
    if archive is None or "[Content_Types].xml" in archive.namelist():
        book = Workbook(name, stream, archive, progress)
        several = len(book.sheets) > 1
        return [
            Document(
                path,
                f"{name}, sheet “{sheet}”" if several else name,
                8 * cells,
                partial(book.blocks, sheet),
                sheet,
                several,
            )
            for sheet, cells in book.sheets.items()
        ]
    members = [member for member in members if member.file_size and not _is_hidden(member.filename)]
    if depth or not 0 < len(members) <= limits.MAX_ARCHIVE_FILES:
        raise InputError(
            f"{name} is empty, lies inside another zip, or is past the limit of "
            f"{limits.MAX_ARCHIVE_FILES:,} files. Unzip it and choose the tables."
        )
    names = [PurePosixPath(member.filename).name for member in members]
    if len(set(names)) < len(names):
        names = [member.filename.replace("/", "_") for member in members]
    return [
        Document(path, found.name, found.size, found.blocks, found.sheet, found.packed or len(members) > 1)
        for member, inner in zip(members, names, strict=True)
        for found in _documents(path, inner, member.file_size, partial(archive.open, member), stack, progress, depth=1)
    ]


def _is_hidden(member: str) -> bool:
    return member.startswith("__MACOSX") or PurePosixPath(member).name.startswith((".", "~$"))


def _text_blocks(name: str, size: int, opener: Opener, gzipped: bool, stack: ExitStack) -> Iterator[Block]:
    raw = stack.enter_context(opener())
    stream = stack.enter_context(gzip.GzipFile(fileobj=raw)) if gzipped else raw

    def chunks() -> Iterator[tuple[bytes, float]]:
        unpacked = 0
        while chunk := stream.read(_CHUNK_BYTES):
            for _ in range(64):  # End on a whole character, so that the encoding can be told.
                if chunk[-1] in _ASCII or not (more := stream.read(1)):
                    break
                chunk += more
            unpacked += len(chunk)
            limits.check_swelling(name, raw.tell(), unpacked)
            yield chunk, min(raw.tell() / max(size, 1), 1.0)

    return decode(name, chunks())


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise cut_short(name, "the compressed data ends early") from None
    except (zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, UnicodeError):
        raise InputError(f"{name} is damaged or cut short. Download or copy the file again.") from None
    except FileNotFoundError:
        raise InputError(f"{name} was not found. Check its name and folder.") from None
    except OSError as error:
        raise InputError(
            f"{name} could not be read ({error.strerror or error}). Close it in other programs, or copy it "
            "to your own folder."
        ) from None
    except RuntimeError as error:  # How zipfile reports a password or an unknown compression.
        if not any(word in str(error) for word in ("encrypt", "compress", "zip file version")):
            raise
        raise InputError(f"{name} has a password or an unusual compression. Unzip it first.") from None
