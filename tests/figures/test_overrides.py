import inspect
import sys

import pytest

from genegui.export.images import export_figure
from genegui.figures import axes, catalogue, items, plot, view
from genegui.figures.palette import LIGHT
from tests.figures import runs


@pytest.fixture
def failing_figure(qapp, monkeypatch):
    monkeypatch.setattr(items, "paint_symbols", lambda *_: [][0])
    return catalogue.gene_figure(runs.study(), 0)


def test_every_method_that_qt_calls_is_contained():
    overrides = [
        method
        for module in (axes, items, plot, view)
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if kind.__module__ == module.__name__
        for name, method in vars(kind).items()
        if inspect.isfunction(method) and not name.startswith("_")
        if any(name in vars(base) for base in kind.__mro__ if base.__module__.startswith("PySide6"))
    ]
    assert overrides and not [method for method in overrides if not hasattr(method, "__wrapped__")]


def test_an_error_while_painting_is_reported_and_survived(qtbot, failing_figure, monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: reported.append(kind))
    shown = view.FigureView()
    qtbot.addWidget(shown)
    shown.show_figure(failing_figure, LIGHT)
    assert not shown.grab().isNull() and set(reported) == {IndexError}


@pytest.mark.parametrize("suffix", [".pdf", ".svg", ".png"])
def test_a_half_drawn_figure_is_not_saved(failing_figure, tmp_path, suffix):
    with pytest.raises(IndexError):
        export_figure(failing_figure, tmp_path / f"figure{suffix}")
    assert not list(tmp_path.iterdir())
