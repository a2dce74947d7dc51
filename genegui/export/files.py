"""The one way to write a file: whole, or not at all."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from genegui.errors import InputError

_FULL = "the disk is full. Free some space, or choose another drive"
_LOCKED = "it is open in another program, or the place is read-only. Close it there, or choose another name or folder"
_NO_FOLDER = "its folder does not exist. Choose another folder"
_REASONS = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _LOCKED,
    errno.EPERM: _LOCKED,
    errno.EBUSY: _LOCKED,
    errno.EROFS: _LOCKED,
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only once it is complete and on the disk."""
    target = Path(os.path.realpath(path))  # A link keeps pointing at the file.
    draft = target.parent / f".genegui-{secrets.token_hex(6)}.part"
    try:
        earlier = _mode_of_earlier(target)
        with draft.open("xb") as stream:
            if earlier is not None:
                with suppress(OSError):  # Some drives have no permissions to keep.
                    draft.chmod(earlier)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        reason = _REASONS.get(error.errno or 0, f"{error.strerror or error}. Choose another name or folder")
        raise InputError(f"“{path}” could not be written: {reason}. Any earlier file is unchanged.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _mode_of_earlier(target: Path) -> int | None:
    """Renaming would replace even a protected file, so that is refused here."""
    if not target.exists():
        return None
    mode = target.stat().st_mode
    if not stat.S_ISREG(mode):
        raise OSError("it is a folder or a device, not a file")
    if not (mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "read-only")
    return stat.S_IMODE(mode)


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def suffix_among(path: Path, *suffixes: str) -> str:
    """The file's ending, which picks the format."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"“{Path(path).name}” names no format on offer. End it in one of: {', '.join(suffixes)}.")
    return suffix
