"""The icon, in the forms that Windows, its installer and macOS need."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from genegui.bundled import resource


def write_icons(folder: Path) -> None:
    reader = QImageReader(str(resource("icon.svg")))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(folder / "icon.png"))
    with Image.open(folder / "icon.png") as icon:
        icon.save(folder / "icon.ico")
        icon.save(folder / "icon.icns")
        small = icon.resize((240, 240), Image.Resampling.LANCZOS)
    banner = Image.new("RGB", (328, 628), "#e6f1fa")  # Twice the installer's size, for sharp screens.
    banner.paste(small, (44, 80), small)
    banner.save(folder / "banner.bmp")
