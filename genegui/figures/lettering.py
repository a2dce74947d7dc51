"""Measuring, wrapping and drawing plain text. Nothing here reads markup, so users' names stay text."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from genegui.figures.application import install_font

LINE_SPACING = 1.25


class Lettering:
    """The bundled font at one size in pixels, which measures the same on screen and on paper."""

    def __init__(self, size: int, bold: bool) -> None:
        self.font = QFont(install_font())
        self.font.setPixelSize(size)
        self.font.setBold(bold)
        self.font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Inter would turn "2x3" into "2×3" and "->" into an arrow, and copied text would be garbled.
        self.font.setFeature(QFont.Tag("calt"), 0)
        self.size = size
        self.height = size * LINE_SPACING
        self._metrics = QFontMetricsF(self.font)

    def width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`, broken between words where possible."""
        text = text.translate(_CONTROLS_TO_SPACES)
        if self.width(text) <= width:
            return [text]
        layout = QTextLayout(text, self.font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        units, lines = text.encode("utf-16-le"), []  # Qt counts in UTF-16.
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start, end = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
            lines.append(units[start:end].decode("utf-16-le"))
        layout.endLayout()
        return lines

    def fit(self, text: str, width: float, most_lines: int = 1) -> list[str]:
        """As `wrap`, shortened if need be. The end is kept, as names often differ only there."""
        lines = self.wrap(text, width)
        if len(lines) > (kept := max(most_lines, 1)):
            rest = "".join(lines[kept - 1 :])
            lines[kept - 1 :] = [self._metrics.elidedText(rest, Qt.TextElideMode.ElideMiddle, width)]
        return [line.rstrip() for line in lines]

    def draw(self, painter: QPainter, lines: list[str], x: float, y: float, colour: str, align: float = 0) -> None:
        """Draw lines centred on `y`. An `align` of 0 starts them at `x`, 0.5 centres and 1 ends them."""
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        baseline = y - self.height * (len(lines) - 1) / 2 + 0.36 * self.size
        for number, line in enumerate(lines):
            start = x - align * self.width(line) if align else x
            painter.drawText(QPointF(start, baseline + number * self.height), line)


_CONTROLS_TO_SPACES = dict.fromkeys([*range(32), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " ")


@cache
def lettering(size: int, *, bold: bool = False) -> Lettering:
    return Lettering(size, bold)
