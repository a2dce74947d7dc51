"""A figure as a PDF, SVG or PNG on white, or as the numbers behind it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from genegui import __version__
from genegui.export.files import suffix_among, write_file
from genegui.export.sheets import FOR_EXCEL, write_table
from genegui.figures.application import FONT_FAMILY, ensure_application
from genegui.figures.figure import Figure
from genegui.figures.palette import LIGHT
from genegui.figures.view import paint_figure

UNITS_PER_INCH = 96
_PNG_DPI = 300
_PNG_QUALITY = 80  # Still lossless; it only spends less time compressing.
_MARGIN = 6
_GLYPH_NAMES = re.compile(rb"> \[(?:<[0-9A-F]{4}> )+\]\n")
_MISNAMED = re.compile(rb"<(0009|2F[0-9A-D][0-9A-F])>")


def export_figure(figure: Figure, path: Path) -> None:
    """Write the format that the name ends in. Pictures must be drawn on the GUI thread."""
    suffix = suffix_among(path, ".pdf", ".svg", ".png", ".csv", ".xlsx")
    if suffix in (".csv", ".xlsx"):
        note = figure.chart.note
        write_table(figure.table.assign(note=note) if note else figure.table, path, FOR_EXCEL)
    else:
        write_file(path, render_figure(figure, suffix))


def render_figure(figure: Figure, suffix: str) -> bytes:
    """The content of a .pdf, .svg or .png file, for a worker to write."""
    ensure_application()
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    {".pdf": _pdf, ".svg": _svg, ".png": _png}[suffix](figure, buffer)
    content = bytes(buffer.data().data())
    if suffix == ".pdf":
        return with_true_text(content)
    if suffix == ".svg":  # The reader may lack the font; these are a little narrower, so nothing collides.
        named = f'font-family="{FONT_FAMILY}'.encode()
        return content.replace(named + b'"', named + b', Helvetica, Arial, sans-serif"')
    return content


def with_true_text(pdf: bytes) -> bytes:
    """Mend what copying and searching find. Every offset in the file stays as it was.

    Qt names each glyph after the lowest character that shares it, so spaces would copy as tabs, and some
    Chinese characters as their radicals.
    """

    def usual(code: re.Match[bytes]) -> bytes:
        letter = chr(int(code[1], 16))
        return b"<%04X>" % ord(" " if letter == "\t" else unicodedata.normalize("NFKC", letter))

    return _GLYPH_NAMES.sub(lambda names: _MISNAMED.sub(usual, names[0]), pdf)


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(UNITS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator(f"GeneGUI {__version__}")
    return writer


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    painter = QPainter(device)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
    try:
        yield painter
    finally:
        painter.end()


def _paint(figure: Figure, device: QPaintDevice, scale: float = 1.0) -> None:
    whole = QRectF(0, 0, *figure.size)
    with painting(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(whole, QColor(LIGHT.background))
        paint_figure(figure, painter, whole.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))


def _pdf(figure: Figure, buffer: QBuffer) -> None:
    inches = QSizeF(*figure.size) / UNITS_PER_INCH
    page = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    _paint(figure, pdf_writer(buffer, page, figure.title))


def _svg(figure: Figure, buffer: QBuffer) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(UNITS_PER_INCH)
    generator.setSize(QSize(*figure.size))
    generator.setViewBox(QRectF(0, 0, *figure.size))
    generator.setTitle(figure.title)
    generator.setDescription(figure.caption)
    _paint(figure, generator)


def _png(figure: Figure, buffer: QBuffer) -> None:
    scale = _PNG_DPI / UNITS_PER_INCH
    image = QImage(QSize(*figure.size) * scale, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.background))
    _paint(figure, image, scale)
    image.setDotsPerMeterX(round(_PNG_DPI / 0.0254))
    image.setDotsPerMeterY(round(_PNG_DPI / 0.0254))
    kind: Any = "PNG"  # PySide's annotation asks for bytes, which it then refuses.
    image.save(buffer, kind, _PNG_QUALITY)
