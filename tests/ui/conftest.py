import multiprocessing
import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from genegui.analysis.recipe import Validation
from genegui.data import geo
from genegui.ui.driver import Driver
from genegui.ui.panes.review import ReviewPane
from tests.data.geo_server import GeoServer
from tests.studies import simulate, write_csv


@pytest.fixture(autouse=True)
def geo_server(monkeypatch, tmp_path):
    """In every test of the window, GEO is this server on loopback."""
    with GeoServer() as server:
        monkeypatch.setattr(geo, "NCBI", server.servers)
        monkeypatch.setattr(geo, "cache_folder", lambda: tmp_path / "geo")
        yield server


@pytest.fixture(autouse=True)
def opened_outside(monkeypatch):
    """What would have been handed to another program."""
    addresses = []
    monkeypatch.setattr(QDesktopServices, "openUrl", addresses.append)
    return addresses


@pytest.fixture
def launch(qtbot, tmp_path, geo_server):
    """Opens windows. The test fails if one leaves a thread, a process or a stray window behind."""
    drivers, threads = [], set(threading.enumerate())

    def start(kind=Driver):
        drivers.append(kind(tmp_path / "settings"))
        drivers[-1].window.resize(1280, 720)
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
    leaked = [thread for thread in set(threading.enumerate()) - threads if "process_request" not in thread.name]
    assert not [thread for thread in leaked if not isinstance(thread, threading._DummyThread)]
    assert not multiprocessing.active_children()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def study_file(tmp_path):
    return write_csv(simulate((10, 14), genes=60), tmp_path / "study.csv")


@pytest.fixture
def at_method(app, study_file):
    """On the Method pane, with a validation short enough for a test."""
    app.open(study_file)
    app.next(2)
    runs = app.session.runs
    runs.choose(replace(runs.recipe, validation=Validation(folds=3, repeats=2), permutations=19))
    return app


@pytest.fixture
def review(at_method):
    at_method.next()
    return at_method.pane(ReviewPane)
