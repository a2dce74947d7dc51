"""Remake the manual's screenshots from the example: python packaging/make_screenshots.py"""

import os
import tempfile
from pathlib import Path

from genegui.figures.application import ensure_application
from genegui.figures.palette import DARK, LIGHT
from genegui.ui.driver import Driver
from genegui.ui.panes.load import LoadPane
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def take(driver: Driver, name: str) -> None:
    for _ in range(3):  # Figures are drawn, and then laid out, on later turns of the loop.
        driver.wait()
    if not driver.window.grab().save(str(IMAGES / f"{name}.png")):
        raise OSError(f"Could not write {name}.png in {IMAGES}")


def main() -> None:
    os.environ["QT_SCALE_FACTOR"] = "1.5"
    ensure_application()
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder))
        driver.window.resize(1280, 720)
        driver.window.appearance.choose(LIGHT)
        driver.press(driver.pane(LoadPane).start.example)
        take(driver, "load")
        driver.next()
        take(driver, "classes")
        driver.next()
        driver.wait(lambda: driver.pane(MethodPane).estimate.text().startswith("Results"))
        take(driver, "method")
        driver.next()
        review = driver.pane(ReviewPane)
        review.genes.table.selectRow(1)
        take(driver, "review")
        driver.window.appearance.choose(DARK)
        driver.turn_to(review.figures)
        review.figures.titles.setCurrentRow(["heat" in figure.key for figure in review.figures.figures].index(True))
        take(driver, "figures")
        driver.close()


if __name__ == "__main__":
    main()
