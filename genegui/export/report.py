"""The PDF report, with real text and vector figures.

The window calls `prepare_report` in a worker, takes one of `report_steps` for each turn of its event loop,
and has a worker write the bytes.
"""

from collections.abc import Generator
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QBuffer, QSizeF
from PySide6.QtGui import QPageSize, QPainter

from genegui import __version__
from genegui.analysis.result import Application
from genegui.export.blocks import Document
from genegui.export.files import write_file
from genegui.export.images import UNITS_PER_INCH, painting, pdf_writer, with_true_text
from genegui.export.pages import MARGIN, Typesetter
from genegui.export.project import Run
from genegui.export.report_content import prepare_report
from genegui.figures.application import ensure_application
from genegui.figures.caveats import RESEARCH_USE
from genegui.figures.lettering import lettering
from genegui.figures.palette import LIGHT

Paper = Literal["A4", "Letter"]
_LAYOUT_SHARE = 0.2


def write_report(
    run: Run, path: Path, *, recipes_tried: int = 1, page: Paper = "A4", application: Application | None = None
) -> None:
    steps = report_steps(prepare_report(run, recipes_tried=recipes_tried, application=application), page)
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        write_file(path, finished.value)


def report_steps(document: Document, page: Paper = "A4") -> Generator[float, None, bytes]:
    """Yields the fraction done after each short step, and returns the PDF. Closing it cancels."""
    ensure_application()
    size = QPageSize(QPageSize.PageSizeId[page])
    paper = size.size(QPageSize.Unit.Inch) * UNITS_PER_INCH
    typesetter = Typesetter(paper)
    for number, block in enumerate(document.blocks):
        for _ in typesetter.add(block):
            yield _LAYOUT_SHARE * number / len(document.blocks)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, pages = pdf_writer(buffer, size, document.title), typesetter.pages
    with painting(writer) as painter:
        for number, sheet in enumerate(pages):
            done = _LAYOUT_SHARE + (1 - _LAYOUT_SHARE) * number / len(pages)
            if number:
                writer.newPage()
            for draw in sheet.ink:
                draw(painter)
            _paint_footer(painter, paper, f"Page {number + 1} of {len(pages)}")
            yield done
            for draw in sheet.figures:
                draw(painter)
                yield done
    return with_true_text(bytes(buffer.data().data()))


def _paint_footer(painter: QPainter, paper: QSizeF, place: str) -> None:
    letters, y = lettering(9), paper.height() - 0.65 * MARGIN
    letters.draw(painter, [f"GeneGUI {__version__}. {RESEARCH_USE}"], MARGIN, y, LIGHT.muted)
    letters.draw(painter, [place], paper.width() - MARGIN, y, LIGHT.muted, 1)
