"""What the window remembers between sessions, and where."""

from pathlib import Path
from typing import Literal

import platformdirs
from PySide6.QtCore import QByteArray, QLocale, QSettings

_RECENT_PROJECTS = 5


class Preferences:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or platformdirs.user_config_path("GeneGUI", appauthor=False)
        self._store = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)

    @property
    def recent_projects(self) -> list[Path]:
        saved = (self._store.value(f"recent/{number}") for number in range(_RECENT_PROJECTS))
        return [Path(str(path)) for path in saved if path]

    def remember_project(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent_projects]))
        for number, recent in enumerate(paths[:_RECENT_PROJECTS]):
            self._set(f"recent/{number}", str(recent))

    @property
    def folder(self) -> Path:
        """Where the user last opened or saved a file."""
        folder = Path(str(self._store.value("folder") or platformdirs.user_documents_dir()))
        return folder if folder.is_dir() else Path.home()

    @folder.setter
    def folder(self, folder: Path) -> None:
        self._set("folder", str(folder))

    @property
    def page(self) -> Literal["A4", "Letter"]:
        """The report's paper size."""
        american = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        saved = self._store.value("page")
        return "Letter" if saved == "Letter" or (american and saved != "A4") else "A4"

    @page.setter
    def page(self, page: Literal["A4", "Letter"]) -> None:
        self._set("page", page)

    @property
    def geometry(self) -> QByteArray:
        saved = self._store.value("geometry")
        return saved if isinstance(saved, QByteArray) else QByteArray()

    @geometry.setter
    def geometry(self, geometry: QByteArray) -> None:
        self._set("geometry", geometry)

    def _set(self, key: str, value: object) -> None:
        self._store.setValue(key, value)
        self._store.sync()
