import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QTextDocumentFragment
from PySide6.QtWidgets import QToolTip

from genegui.analysis.overview import overview
from genegui.figures import catalogue
from genegui.figures.lettering import lettering
from genegui.figures.palette import DARK, LIGHT, class_colour
from genegui.figures.view import FigureView
from tests.figures import runs
from tests.figures.lettered import faults, record_text
from tests.studies import dataset_of


@pytest.fixture
def view(qtbot):
    view = FigureView()
    qtbot.addWidget(view)
    view.resize(420, 280)
    view.show()
    return view


def study_figures(dataset):
    seen = overview(dataset)
    return [
        catalogue.balance_figure(dataset.class_counts),
        catalogue.pca_figure(dataset, seen),
        catalogue.distributions_figure(dataset, seen),
        catalogue.gene_figure(dataset, 0),
    ]


def place_of(view, x, y):
    canvas = view.findChild(pg.GraphicsView)
    box = next(item for item in canvas.scene().items() if isinstance(item, pg.ViewBox))
    return canvas.mapFromScene(box.mapViewToScene(QPointF(x, y)))


def shown(view, figure, theme=LIGHT):
    view.show_figure(figure, theme)
    view.grab()  # The first paint settles the layout.


@pytest.mark.parametrize("make", runs.EVERY_KIND)
@pytest.mark.parametrize("size", [(420, 280), (900, 600)])
def test_no_text_is_clipped_or_overlaps(view, monkeypatch, make, size):
    run, drawn = make(), record_text(monkeypatch)
    view.resize(*size)
    for figure in [*study_figures(run.dataset), *catalogue.result_figures(run.dataset, run.result)]:
        shown(view, figure)
        drawn.clear()
        view.grab()
        assert len(drawn) > 4
        assert not faults(drawn, *size), figure.key


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_class_keeps_its_colour_in_both_themes(view, theme):
    shown(view, catalogue.balance_figure({"a": 30, "b": 10}), theme)
    image = view.grab().toImage()
    assert image.pixelColor(QPoint(0, 0)) == QColor(theme.background)
    assert [image.pixelColor(place_of(view, 3, row)).name() for row in (0, 1)] == [class_colour(0), class_colour(1)]


def test_hovering_names_the_sample_as_plain_text(view, qtbot):
    figure = study_figures(runs.study())[1]
    shown(view, figure)
    row = figure.table.iloc[2]
    at = place_of(view, row["pc1"], row["pc2"])
    qtbot.mouseMove(view.findChild(pg.GraphicsView).viewport(), at)
    qtbot.waitUntil(lambda: bool(QToolTip.text()))
    assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText() == "S002 (<b>x</b>)"
    assert view.tip_at(QPoint(1, 279)) == ""


def test_hovering_names_cells_bars_and_curves(view):
    run = runs.plain()
    figures = {figure.key: figure for figure in catalogue.result_figures(run.dataset, run.result)}
    for key, at, expected in [
        ("confusion-matrix", (1, 0), "<b>x</b> called =1+1"),
        ("heat-map", (4, 2), " in S004 "),
        ("pick-frequency", (0.01, 1), run.dataset.symbol(run.result.panel[1].index)),
        ("roc", (0.5, 0.5), "Guessing"),
    ]:
        shown(view, figures[key])
        assert expected in view.tip_at(place_of(view, *at))


@pytest.mark.parametrize("fill", [0.0, 7.0, 1e12, np.nan])
def test_a_gene_that_never_varies_is_still_drawn(view, monkeypatch, fill):
    values = np.random.default_rng(0).normal(size=(6, 3))
    values[:, 0] = fill
    drawn = record_text(monkeypatch)
    shown(view, catalogue.gene_figure(dataset_of(values, [0, 0, 0, 1, 1, 1]), 0))
    assert "class B" in [text for text, _ in drawn]


@pytest.mark.parametrize(
    "figure",
    [
        catalogue.balance_figure({}),
        catalogue.balance_figure({f"S{number}": 1 for number in range(300)}),
        catalogue.convergence_figure(()),
        catalogue.convergence_figure((0.0,)),
    ],
)
def test_degenerate_figures_stay_tidy(view, monkeypatch, figure):
    shown(view, figure)
    drawn = record_text(monkeypatch)
    view.grab()
    assert drawn
    assert not faults(drawn, 420, 280)


def test_a_replaced_figure_leaves_nothing_behind(view):
    scene = view.findChild(pg.GraphicsView).scene()
    empty = len(scene.items())
    for figure in study_figures(runs.study()):
        shown(view, figure)
    view.show_figure(None, LIGHT)
    assert len(scene.items()) == empty


def test_wrapping_loses_no_letter(qapp):
    text = "𠮷野家 🧬 Ωμέγα " * 5 + "x" * 80
    lines = lettering(11).wrap(text, 90)
    assert "".join(lines) == text
    assert max(lettering(11).width(line.rstrip()) for line in lines) <= 90
