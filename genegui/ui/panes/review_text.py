"""The words and the formula to put in a paper."""

import re
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from genegui.export.formula_text import formula_text
from genegui.export.methods_text import methods_text
from genegui.ui.panes.review_tab import ResultTab
from genegui.ui.session import Session
from genegui.ui.widgets import Text, button, column, holder, row

_NO_FORMULA = "This model is not a weighted sum of genes, so it has no formula. Logistic regression has one."


class MethodsTab(ResultTab):
    name = "Methods text"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._written: object = None
        self.paragraph, self.copy, left = self._box("Methods paragraph")
        self.formula, self.copy_formula, right = self._box("Formula")
        layout = row(spacing=14)
        layout.addWidget(left, 3)
        layout.addWidget(right, 2)
        self.setLayout(layout)

    def show_state(self) -> None:
        run, runs = self.run, self.session.runs
        assert run and runs.shown
        key = (run, len(runs.entries), pending := runs.shuffling(runs.shown))
        if key == self._written:
            return
        self._written = key
        tried = self.session.project().recipes_tried
        self._show(("", ""), "Writing…")

        def write(_: object) -> tuple[str, str]:
            paragraph = "" if pending else methods_text(run.dataset, run.result, tried)
            formula = formula_text(run.dataset, run.result).replace("\n", "\n\n")
            return paragraph, re.sub(r" (?=[+−] \S+ × )", "\n    ", formula)  # A line for each gene.

        self.session.tasks.start("methods text", write, self._show, partial(self._show, ("", "")))

    def _show(self, texts: tuple[str, str], excuse: str = "") -> None:
        waiting = "The paragraph appears when the test against chance has finished."
        for box, copy, text, reason in (
            (self.paragraph, self.copy, texts[0], waiting),
            (self.formula, self.copy_formula, texts[1], _NO_FORMULA),
        ):
            box.setPlaceholderText(excuse or reason)
            box.setPlainText(text)
            copy.setEnabled(bool(text))

    def _box(self, name: str) -> tuple[QPlainTextEdit, QPushButton, QWidget]:
        box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        box.setAccessibleName(name)
        box.document().setDocumentMargin(10)

        def copy_text() -> None:
            QGuiApplication.clipboard().setText(box.toPlainText())
            self.session.announced.emit(f"Copied the {name.lower()}.", "good", None)

        copy = button("Copy", copy_text)
        copy.setAccessibleName(f"Copy the {name.lower()}")
        return box, copy, holder(column(row(Text(name, "heading", wrap=False), None, copy), box))
