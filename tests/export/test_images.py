import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from genegui.export.images import export_figure
from genegui.figures.catalogue import result_figures
from tests.figures import runs

pytestmark = pytest.mark.usefixtures("qapp")


def figure_of(run, key):
    return next(figure for figure in result_figures(run.dataset, run.result) if figure.key == key)


def pixels(path):
    image = QImage(str(path)).smoothScaled(80, 60).convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def test_pdf_and_svg_are_vectors_with_the_names_as_text(tmp_path):
    figure = figure_of(runs.plain(), "heat-map")
    export_figure(figure, tmp_path / "f.pdf")
    export_figure(figure, tmp_path / "f.svg")
    (page,) = PdfReader(tmp_path / "f.pdf").pages
    assert not page.images
    assert all(name in page.extract_text() for name in runs.AWKWARD)
    svg = ElementTree.parse(tmp_path / "f.svg")
    assert set(runs.AWKWARD) <= {element.text for element in svg.iterfind(".//{*}text")}
    assert svg.find(".//{*}image") is None


def test_png_is_300_dpi_on_white(tmp_path):
    figure = figure_of(runs.plain(), "roc")
    export_figure(figure, tmp_path / "f.png")
    image = QImage(str(tmp_path / "f.png"))
    assert round(image.dotsPerMeterX() * 0.0254) == 300
    assert (image.width(), image.pixelColor(0, 0).name()) == (2000, "#ffffff")


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs rsvg-convert as a second renderer")
@pytest.mark.parametrize("key", ["roc", "heat-map", "panel-size", "shuffles"])
def test_another_renderer_draws_the_svg_as_qt_draws_the_png(tmp_path, key):
    for name in ("f.svg", "qt.png"):
        export_figure(figure_of(runs.plain(), key), tmp_path / name)
    subprocess.run(["rsvg-convert", tmp_path / "f.svg", "-o", tmp_path / "other.png"], check=True)
    assert np.abs(pixels(tmp_path / "other.png") - pixels(tmp_path / "qt.png")).mean() < 2


def test_a_large_heat_map_has_the_colours_of_a_small_one(tmp_path, monkeypatch):
    figure = figure_of(runs.plain(), "heat-map")
    export_figure(figure, tmp_path / "tiles.png")
    monkeypatch.setattr("genegui.figures.items._MOST_VECTOR_CELLS", 1)
    export_figure(figure, tmp_path / "image.png")
    assert np.abs(pixels(tmp_path / "image.png") - pixels(tmp_path / "tiles.png")).mean() < 2


def test_the_numbers_keep_the_figures_caveat(tmp_path):
    figure = figure_of(runs.compared(), "confusion-matrix")
    export_figure(figure, tmp_path / "f.csv")
    table = pd.read_csv(tmp_path / "f.csv")
    assert table["samples"].sum() == 22
    assert table["note"].str.startswith("Not corrected").all()
