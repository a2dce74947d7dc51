"""The one way to find files that ship with the app."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    """A file or folder of `resources/`."""
    return Path(str(files("genegui.resources") / name))


def manual_page(name: str) -> Path:
    """A file of `docs/`."""
    return Path(str(files("genegui.manual") / name))
