"""The colours of the window and of every figure."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Theme:
    background: str
    text: str
    muted: str
    grid: str
    accent: str
    warning: str
    sequential: tuple[str, ...]  # From none to all.
    diverging: tuple[str, ...]  # From low, through average, to high.


LIGHT = Theme(
    background="#ffffff",
    text="#1c2430",
    muted="#5b6675",
    grid="#e3e7ec",
    accent="#1f5fa8",
    warning="#a3480a",
    sequential=("#f4f8fc", "#9ec5e4", "#3d87c2", "#0b3a70"),
    diverging=("#1b5a9e", "#7fb4d8", "#f7f7f7", "#ee9a78", "#a8162a"),
)
DARK = Theme(
    background="#1e232b",
    text="#e6eaf0",
    muted="#9ba6b5",
    grid="#343c48",
    accent="#6fb1f5",
    warning="#f2b066",
    sequential=("#252d39", "#24578a", "#4f9bd8", "#c4e2fa"),
    diverging=("#7cc0f5", "#2f6ba3", "#2a2f38", "#b04d3a", "#ffa585"),
)

# Okabe and Ito's colour-blind-safe hues come first. No twelve colours suit every eye, so shapes differ too.
_CLASS_COLOURS = (
    "#1f7fc4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#7f62d0", "#999933", "#8c8c8c", "#b5367a", "#5fcfbd", "#96603a",
)  # fmt: skip
_CLASS_SHAPES = ("o", "t1", "s", "d", "t", "p", "star")


def class_colour(index: int) -> str:
    """The colour of a class, the same in both themes."""
    return _CLASS_COLOURS[index % len(_CLASS_COLOURS)]


def class_shape(index: int) -> str:
    """The pyqtgraph symbol of a class. With the colour, it is unique among 84 classes."""
    return _CLASS_SHAPES[index % len(_CLASS_SHAPES)]
