"""Every way of getting a result out of the window."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu

from genegui.progress import Progress, part
from genegui.ui.recipes import RECIPE_SUFFIX
from genegui.ui.run_state import Entry
from genegui.ui.session import Session

if TYPE_CHECKING:
    from genegui.figures.figure import Figure

_TABLES = {".xlsx": "Excel workbook", ".csv": "CSV table"}
_PICTURES = {".pdf": "Vector PDF", ".svg": "Vector SVG", ".png": "PNG at 300 dpi"}


def fill_menu(menu: QMenu, session: Session) -> list[QAction]:
    """Returns the exports, the report and the gene list first."""
    actions = []
    for words, export in (
        ("PDF &report…", export_report),
        ("&Gene list…", export_genes),
        ("&Copy the gene list", copy_gene_list),
        ("&Held-out predictions…", export_predictions),
        ("Recipe &file, to repeat this run…", export_recipe),
    ):
        actions.append(menu.addAction(words))
        actions[-1].triggered.connect(lambda _=False, export=export: export(session))
    menu.addSeparator()
    group = QActionGroup(menu)
    pages = {page: group.addAction(menu.addAction(f"Report on {page} paper")) for page in ("A4", "Letter")}
    for page, action in pages.items():
        action.setCheckable(True)
        action.triggered.connect(lambda _=False, page=page: setattr(session.preferences, "page", page))
    menu.aboutToShow.connect(lambda: pages[session.preferences.page].setChecked(True))
    return actions


def _export(session: Session, what: str, kinds: Mapping[str, str], write: Callable[[Entry, Path], object]) -> None:
    """Ask where, wait until the result is final, then `write`."""
    entry = session.runs.shown
    if entry and (path := session.prompts.file_to_save(f"Save the {what}", f"{session.name} {what}", kinds)):
        session.runs.when_settled(lambda: write(entry, path))


def export_report(session: Session) -> None:
    from genegui.export.files import write_file
    from genegui.export.report import report_steps
    from genegui.export.report_content import prepare_report

    def write(entry: Entry, path: Path) -> None:
        run, application, page = entry.run, entry.run.application, session.preferences.page
        tried = session.project().recipes_tried

        def work(progress: Progress) -> None:
            preparing = part(progress, 0, 0.3)
            content = prepare_report(run, recipes_tried=tried, application=application, progress=preparing)
            steps = report_steps(content, page)
            try:
                while not isinstance(done := session.tasks.on_window_thread(partial(_step, steps)), bytes):
                    progress(0.3 + 0.7 * done, "Drawing the report")
            finally:
                session.tasks.on_window_thread(steps.close)  # Its painter belongs to that thread.
            write_file(path, done)

        session.write(path, work)

    _export(session, "report", {".pdf": "PDF report"}, write)


def _step(steps: Generator[float, None, bytes]) -> float | bytes:
    try:
        return next(steps)
    except StopIteration as finished:
        return finished.value


def export_genes(session: Session) -> None:
    from genegui.export.sheets import FOR_EXCEL
    from genegui.export.tables import export_gene_list

    def write(entry: Entry, path: Path) -> None:
        run = entry.run
        session.write(path, lambda _: export_gene_list(run.dataset, run.result, path, FOR_EXCEL))

    _export(session, "gene list", _TABLES | {".gmt": "Gene set for GSEA"}, write)


def copy_gene_list(session: Session) -> None:
    from genegui.export.tables import gene_list_text

    if entry := session.runs.shown:
        QGuiApplication.clipboard().setText(gene_list_text(entry.run.dataset, entry.run.result))
        session.announced.emit("Copied the gene list.", "good", None)


def export_predictions(session: Session) -> None:
    from genegui.export.sheets import FOR_EXCEL
    from genegui.export.tables import write_predictions

    def write(entry: Entry, path: Path) -> None:
        run = entry.run
        session.write(path, lambda _: write_predictions(run.dataset, run.result, path, FOR_EXCEL))

    _export(session, "predictions", _TABLES, write)


def export_calls(session: Session) -> None:
    from genegui.export.sheets import FOR_EXCEL
    from genegui.export.tables import write_application

    def write(entry: Entry, path: Path) -> None:
        run, application = entry.run, entry.run.application
        if application:
            session.write(path, lambda _: write_application(run.dataset, run.result, application, path, FOR_EXCEL))
        else:
            session.complain(f"The model has changed, so {path.name} was not saved. Classify the samples again.")

    _export(session, "calls", _TABLES, write)


def export_recipe(session: Session) -> None:
    from genegui.export.recipe_file import save_recipe

    def write(entry: Entry, path: Path) -> None:
        run = entry.run
        session.write(path, lambda _: save_recipe(path, run.spec, run.result.recipe))

    _export(session, "recipe", {RECIPE_SUFFIX: "GeneGUI recipe"}, write)


def export_one_figure(session: Session, figure: Figure) -> None:
    from genegui.export.files import write_file
    from genegui.export.images import export_figure, render_figure

    kinds = _PICTURES | {suffix: f"Its numbers: {words}" for suffix, words in _TABLES.items()}
    path = session.prompts.file_to_save("Save the figure", f"{session.name} {figure.key}", kinds)
    if path is None:
        return
    suffix = path.suffix.lower()
    if suffix in _PICTURES:
        render = partial(render_figure, figure, suffix)
        session.write(path, lambda _: write_file(path, session.tasks.on_window_thread(render)))
    else:
        session.write(path, lambda _: export_figure(figure, path))
