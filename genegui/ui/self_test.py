"""Proof that an installed copy is whole: it reaches every reader, method and export, with no display."""

import sys
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from genegui.analysis.presets import PRESETS
from genegui.analysis.recipe import Validation
from genegui.bundled import manual_page, resource
from genegui.data.specimens import write_specimens
from genegui.figures.application import ensure_application
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS
from genegui.ui import exports
from genegui.ui.driver import Driver, Stuck
from genegui.ui.panes.load import LoadPane
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane
from genegui.ui.steps import Step
from genegui.ui.widgets import icon


def run_self_test() -> int:
    """Returns the exit status."""
    ensure_application()
    with tempfile.TemporaryDirectory(prefix="genegui-") as name:
        folder = Path(name)
        driver = Driver(folder)
        hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: driver.errors.append(error)
        try:
            for check in (_example, _exports, _project, _formats, _methods, _bundled_files):
                check(driver, folder)
                print(f"ok: {check.__doc__}")
        except Exception:
            traceback.print_exc()
            print("The self-test failed.", file=sys.stderr)
            return 1
        finally:
            sys.excepthook = hook
            driver.errors.clear()
            driver.close()
    print("The self-test passed.")
    return 0


def _expect(driver: Driver, holds: object, what: str) -> None:
    if not holds:
        raise Stuck(f"Expected {what}. {driver.messages()}")


def _saves(driver: Driver, path: Path, action: Callable[[], object], start: bytes = b"") -> None:
    driver.prompts.files = [path]
    action()
    driver.wait()
    content = path.read_bytes() if path.exists() else b""
    _expect(driver, content and content.startswith(start), f"{path.name} to be written")


def _example(driver: Driver, folder: Path) -> None:
    """The example, from the first screen to a PDF"""
    driver.press(driver.pane(LoadPane).start.example)
    driver.next(3)
    entry = driver.session.runs.shown
    _expect(driver, entry and entry.run.result.verdict.level == "reliable", "a reliable panel")
    _saves(driver, folder / "report.pdf", driver.window.next.click, b"%PDF")


def _exports(driver: Driver, folder: Path) -> None:
    """Every tab of Review, and every export"""
    review, session = driver.pane(ReviewPane), driver.session
    for tab in (review.accuracy, review.cautions, review.methods, review.runs, review.figures):
        driver.turn_to(tab)
    _expect(driver, review.methods.paragraph.toPlainText(), "a methods paragraph")
    for suffix in (".pdf", ".svg", ".png", ".csv", ".xlsx"):
        _saves(driver, folder / f"figure{suffix}", review.figures.plot.save.click)
    for suffix in (".xlsx", ".csv", ".gmt"):
        _saves(driver, folder / f"genes{suffix}", lambda: exports.export_genes(session))
    _saves(driver, folder / "predictions.csv", lambda: exports.export_predictions(session))
    _saves(driver, folder / "recipe.json", lambda: exports.export_recipe(session), b"{")


def _project(driver: Driver, folder: Path) -> None:
    """A project saved, reopened and applied to samples"""
    path, before, files = folder / "example.genegui", driver.session.runs.shown, driver.session.loader.loaded.paths
    _saves(driver, path, driver.session.save, b"PK")
    driver.open(path)
    after = driver.session.runs.shown
    _expect(driver, before and after and after is not before and after.run == before.run, "the same result")
    tab = driver.pane(ReviewPane).new_samples
    driver.turn_to(tab)
    driver.press(tab.choose, *files)
    _saves(driver, folder / "calls.xlsx", tab.save.click, b"PK")


def _formats(driver: Driver, folder: Path) -> None:
    """Every file format"""
    (folder / "specimens").mkdir()
    for files in write_specimens(folder / "specimens"):
        driver.open(*files)
        loaded = driver.session.loader.loaded
        _expect(driver, loaded.paths == tuple(files) and loaded.resolved, f"{files[0].name} to open")


def _methods(driver: Driver, folder: Path) -> None:
    """Every selector, oversampler and classifier"""
    classes = np.repeat(["a", "b"], (8, 16))
    table = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (len(classes), 12))).add_prefix("gene")
    table.iloc[classes == "a", :3] += 2
    table.insert(0, "class", classes)
    table.rename(index="sample{}".format).to_csv(folder / "tiny.csv", index_label="sample")
    driver.open(folder / "tiny.csv")
    driver.next(2)
    runs = driver.session.runs
    runs.choose(replace(PRESETS["recommended"].recipe, validation=Validation(folds=3, repeats=1), permutations=0))
    for keys in zip_longest(SELECTORS, OVERSAMPLERS, CLASSIFIERS):
        driver.window.go(Step.METHOD)
        for field, key in zip(driver.pane(MethodPane).form.stages.values(), keys, strict=True):
            driver.pick(field.chooser, key or field.chooser.options[0][0])
        driver.next()
        _expect(driver, runs.shown, f"a result from {keys}")


def _bundled_files(driver: Driver, folder: Path) -> None:
    """The manual, the icons and the licences"""
    for name in ("tutorial.md", "images/review.png"):
        _expect(driver, manual_page(name).is_file(), f"the manual's {name}")
    _expect(driver, not icon("tick").pixmap(16).isNull(), "icons to be drawn")
    _expect(driver, any(resource("licences").iterdir()), "licences")
