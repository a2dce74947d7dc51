"""The few questions that need a dialog. The self-test answers them from a script instead."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from genegui.ui.preferences import Preferences

Answer = Literal["save", "discard", "cancel"]


class Prompts:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def files_to_open(self, title: str) -> list[Path]:
        folder = str(self._preferences.folder)
        names, _ = QFileDialog.getOpenFileNames(QApplication.activeWindow(), title, folder)
        if names:
            self._preferences.folder = Path(names[0]).parent
        return [Path(name) for name in names]

    def file_to_save(self, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
        """`kinds` maps each suffix to its name; the first is the default."""
        suffixes = {f"{words} (*{suffix})": suffix for suffix, words in kinds.items()}
        dialog = QFileDialog(QApplication.activeWindow(), title, str(self._preferences.folder))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(suffixes))
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
        dialog.selectFile(name + next(iter(kinds)))
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        self._preferences.folder = path.parent
        if path.suffix.lower() in kinds:
            return path
        # A name such as "run 1.2" gains its suffix only now, after the dialog has checked for a clash.
        path = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])
        return self.file_to_save(title, path.stem, kinds) if path.exists() else path

    def unsaved_work(self, consequence: str) -> Answer:
        buttons = QMessageBox.StandardButton
        box = QMessageBox(QApplication.activeWindow())
        box.setWindowTitle(QCoreApplication.applicationName())
        box.setIcon(QMessageBox.Icon.Warning)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText("Save this project first?")
        box.setInformativeText(consequence)
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        box.setDefaultButton(buttons.Save)
        pressed = box.exec()
        box.deleteLater()
        return "save" if pressed == buttons.Save else "discard" if pressed == buttons.Discard else "cancel"
