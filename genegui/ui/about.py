"""The version, and the licences of everything that ships with the app."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QWidget

from genegui import __version__
from genegui.bundled import resource
from genegui.ui.widgets import Text, button, column, row

_OWN = "GeneGUI.txt"


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About GeneGUI")
        self.resize(1000, 560)
        folder = resource("licences")
        self._files = sorted(
            (path for path in folder.rglob("*") if path.is_file()),
            key=lambda path: (path.name != _OWN, path.parent != folder, str(path).lower()),
        )
        self.names = QListWidget()
        self.names.setAccessibleName("Licences")
        self.names.setFixedWidth(240)
        self.names.addItems([path.relative_to(folder).as_posix().removeprefix("third-party/") for path in self._files])
        self.licence = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.licence.setAccessibleName("Text of the licence")
        self.names.currentRowChanged.connect(self._read)
        self.names.setCurrentRow(0)
        summary = (
            "Finds the few genes that tell your groups apart, and says whether to trust them. For research "
            f"use only. Free software under the MIT licence. It uses Qt {qVersion()} and PySide6 under the "
            "GNU LGPL version 3; you may replace those libraries with your own builds."
        )
        self.setLayout(
            column(
                Text(f"GeneGUI {__version__}", "title"),
                Text(summary),
                Text("Licences", "heading"),
                row(self.names, self.licence),
                row(None, button("Close", self.accept, "primary")),
                margin=20,
                spacing=12,
            )
        )

    def _read(self, number: int) -> None:
        self.licence.setPlainText(self._files[number].read_text(encoding="utf-8", errors="replace"))
