import pandas as pd
import pytest

from genegui.ui.panes.classes import ClassesPane
from genegui.ui.panes.load import LoadPane
from genegui.ui.steps import Step
from tests.ui.acting import cells, drop, type_in


@pytest.fixture
def load(app):
    return app.pane(LoadPane)


@pytest.fixture
def apart(study_file, tmp_path):
    """The matrix, with samples in columns, and its sample sheet."""
    table = pd.read_csv(study_file, index_col=0)
    table.drop(columns="class").T.to_csv(tmp_path / "matrix.csv", index_label="gene")
    table[["class"]][::-1].to_csv(tmp_path / "sheet.csv")
    return tmp_path / "matrix.csv", tmp_path / "sheet.csv"


def test_a_dropped_file_is_described_and_previewed(app, load, study_file):
    assert not app.window.next.isEnabled()
    drop(app, study_file)
    assert load.reading.summary.text().startswith("24 samples × 60 genes")
    written = pd.read_csv(study_file, index_col=0)
    assert float(load.reading.values.text(7, "S003")) == pytest.approx(written.loc["S003", "g0007"], rel=1e-5)
    assert load.reading.top_rows.text(0, "2") == "class"
    assert app.window.next.isEnabled()


def test_orientation_and_scale_can_be_corrected(app, load, apart):
    app.open(apart[0])
    app.pick(load.reading.orientation, "samples-in-rows")
    app.pick(load.reading.scale, "raw")
    assert load.reading.summary.text() == "60 samples × 24 genes, raw intensities; log2 will be applied"


@pytest.mark.parametrize("order", [1, -1])
def test_files_join_in_either_order_when_dropped_one_by_one(app, apart, order):
    for path in apart[::order]:
        drop(app, path)
    assert app.session.study.dataset.class_counts == {"class A": 10, "class B": 14}


def test_a_sheet_can_be_added_from_the_classes_pane(app, apart):
    app.open(apart[0])
    app.next()
    assert not app.window.next.isEnabled()
    app.press(app.pane(ClassesPane).problem.buttons["Add a sample sheet…"], apart[1])
    assert cells(app.pane(ClassesPane).choices.table, "Samples used") == ["10", "14"]


def test_a_failed_read_keeps_the_study_and_its_results(app, review, tmp_path):
    entry = app.session.runs.shown
    (tmp_path / "broken.csv").write_bytes(b"")
    app.open(tmp_path / "broken.csv")
    load = app.pane(LoadPane)
    assert "broken.csv" in load.problem.label.text()
    assert not app.window.next.isEnabled()
    app.press(load.problem.buttons["Back to the loaded study"])
    assert load.reading.summary.text().startswith("24 samples")
    assert app.session.runs.shown is entry and not app.prompts.questions


def test_a_wrong_correction_can_itself_be_corrected(app, load, apart):
    app.open(*apart)
    app.session.loader.correct(header_row=500)
    app.wait()
    assert load.problem.isVisible()
    app.pick(load.reading.header_row, 1)
    assert not load.problem.isVisible()
    assert len(app.session.study.dataset.y) == 24


def test_adding_annotation_keeps_the_class_edits(app, load, apart, tmp_path):
    app.open(*apart)
    app.session.study.rename_classes({"class A": "normal"})
    pd.DataFrame({"ID": [f"g{n:04}" for n in range(60)], "Gene Symbol": [f"SYM{n}" for n in range(60)]}).to_csv(
        tmp_path / "genes.csv", index=False
    )
    app.press(load.reading.add, tmp_path / "genes.csv")
    assert load.reading.values.text(3, "Symbol") == "SYM3"
    assert app.session.study.dataset.classes == ("class B", "normal")


def test_geo_offers_its_platforms(app, load, geo_server):
    geo_server.add_series("GSE7", ("GPL1", "GPL2"))
    type_in(app, load.start.accession, "gse7")
    app.pick(load.start.platform, "GPL2")
    app.press(load.start.use_platform)
    assert app.session.study.resolved.study.reading.layout.platform == "GPL2"


def test_geo_explains_a_missing_study(app, load):
    type_in(app, load.start.accession, "GSE404")
    assert "GSE404" in load.problem.label.text() and load.start.isVisible()


def test_a_stalled_download_can_be_cancelled(app, load, geo_server):
    path = geo_server.add_series("GSE7")
    geo_server.faults[path] = ["stall"]
    load.start.accession.setText("GSE7")
    app.press(load.start.download, wait=False)
    app.wait(lambda: path in geo_server.requests)
    app.press(app.window.activity.stop, wait=False)
    assert not app.window.activity.meter.isVisible()
    geo_server._closing.set()
    app.wait()
    assert app.session.study.resolved is None and app.window.step == Step.LOAD
