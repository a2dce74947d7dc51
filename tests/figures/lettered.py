"""Records where text lands, to find any that is clipped or overlaps."""

from itertools import combinations

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPolygonF


def record_text(monkeypatch):
    """A list that gains (text, outline on the device) for everything that is drawn."""
    drawn, draw = [], QPainter.drawText

    def recording(painter, at, text):
        size, width = painter.font().pixelSize(), QFontMetricsF(painter.font()).horizontalAdvance(text)
        if text:
            box = QRectF(at.x(), at.y() - 0.74 * size, width, 0.92 * size)
            drawn.append((text, painter.transform().map(QPolygonF(box))))
        draw(painter, at, text)

    monkeypatch.setattr(QPainter, "drawText", recording)
    return drawn


def faults(drawn, width, height):
    whole = QRectF(0, 0, width, height)
    boxed = [(text, outline, outline.boundingRect()) for text, outline in drawn]
    clipped = [text for text, _, box in boxed if not whole.contains(box)]
    return clipped + [
        (a[0], b[0]) for a, b in combinations(boxed, 2) if a[2].intersects(b[2]) and a[1].intersects(b[1])
    ]
