"""How soon the window appears, and the longest that it ever fails to answer."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.common import show
from benchmarks.speed import large_study
from genegui.figures.application import ensure_application
from genegui.ui.driver import Driver
from genegui.ui.panes.classes import ClassesPane
from genegui.ui.panes.load import LoadPane
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane

# Each program leaves as soon as its first paint has been put on the screen.
_LEAVE = """
import os
from PySide6.QtCore import QTimer
def leave(*_):
    QTimer.singleShot(0, lambda: os._exit(0))
"""
_EMPTY = """
import pyqtgraph
from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication([])
QMainWindow.paintEvent = leave
window = QMainWindow()
window.resize(1280, 800)
window.show()
application.exec()
"""
_OURS = """
import pathlib, platformdirs
platformdirs.user_log_path = platformdirs.user_config_path = lambda *_, **__: pathlib.Path.cwd()
from genegui import cli
from genegui.ui.window import Window
Window.paintEvent = leave
cli.main([])
"""


def first_paint(repeats=9):
    """From starting the process to its first paint: the median of interleaved runs."""
    seconds = {_OURS: [], _EMPTY: []}
    with tempfile.TemporaryDirectory() as folder:
        for program in [*seconds] * repeats:
            start = time.perf_counter()
            # No timeout: with one, the wait polls in steps of 50 ms.
            subprocess.run([sys.executable, "-c", _LEAVE + program], cwd=folder, check=True)
            seconds[program].append(time.perf_counter() - start)
    ours, peer = map(statistics.median, seconds.values())
    return [
        {
            "Work": "Start to first paint",
            "GeneGUI": f"{ours:.2f} s",
            "Empty PySide6 window with pyqtgraph": f"{peer:.2f} s",
            "Ratio": f"{ours / peer:.2f}× its time",
        }
    ]


class Pulse:
    """A timer that should fire every 5 ms. The longest gap between beats is the longest stall."""

    def __init__(self):
        self.rows, self.longest, self.last = [], 0.0, time.perf_counter()
        self.timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.beat)
        self.timer.start()

    def beat(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    @contextmanager
    def during(self, driver, work):
        self.longest, self.last = 0.0, (start := time.perf_counter())
        yield
        for _ in range(3):  # Figures are drawn and painted on later turns of the loop.
            driver.wait()
        self.beat()
        if driver.messages():
            raise RuntimeError(driver.messages())
        took = time.perf_counter() - start
        self.rows.append({"Work": work, "Takes": f"{took:.1f} s", "Longest stall": f"{1000 * self.longest:.0f} ms"})


def _scroll(driver, table):
    for bar in (table.verticalScrollBar(), table.horizontalScrollBar()):
        for step in range(21):
            bar.setValue(bar.maximum() * step // 20)
            driver.wait()


def stalls(samples=1000, genes=60_000):
    """One pass through the window on a large study."""
    ensure_application()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        large_study(folder / "large.csv", samples, genes)
        driver, pulse = Driver(folder), Pulse()
        driver.window.resize(1280, 800)
        driver.session.warm_up()
        driver.wait()
        with pulse.during(driver, "Loading"):
            driver.open(folder / "large.csv")
        with pulse.during(driver, "Scrolling the matrix"):
            _scroll(driver, driver.pane(LoadPane).reading.values)
        with pulse.during(driver, "Classes: drawing and scrolling"):
            driver.next()
            classes = driver.pane(ClassesPane)
            driver.turn_to(classes.distributions)
            driver.turn_to(classes.samples)
            _scroll(driver, classes.samples.table)
        with pulse.during(driver, "Method: estimating the time"):
            driver.next()
            driver.wait(lambda: not driver.pane(MethodPane).estimate.text().startswith("Estimating"))
        with pulse.during(driver, "Training and shuffling"):
            driver.next()
        review = driver.pane(ReviewPane)
        with pulse.during(driver, "Drawing every figure"):
            driver.turn_to(review.figures)
            for number in range(review.figures.titles.count()):
                review.figures.titles.setCurrentRow(number)
                driver.wait()
                driver.wait()
        with pulse.during(driver, "Exporting a figure, the gene list and the report"):
            driver.press(review.figures.plot.save, folder / "figure.png")
            driver.turn_to(review.genes)
            driver.press(review.genes.export, folder / "genes.xlsx")
            driver.press(driver.window.next, folder / "report.pdf")
        with pulse.during(driver, "Saving and reopening the project"):
            driver.press(review.save, folder / "large.genegui")
            driver.open(folder / "large.genegui")
        pulse.timer.stop()
        driver.close()
    return pulse.rows


def main():
    """Needs a display; QT_QPA_PLATFORM=offscreen will do."""
    application = QApplication.instance() or QApplication([])
    show(first_paint(), f"First paint ({application.platformName()})")
    show(stalls(), "The event loop, on 1,000 samples × 60,000 genes")


if __name__ == "__main__":
    main()
