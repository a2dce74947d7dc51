"""What was understood of the files, and the controls that correct it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QTabWidget

from genegui.data.study import Reading, Study
from genegui.data.wording import SCALE_LABELS, describe
from genegui.ui.loader import Attempt
from genegui.ui.panes.pane import View
from genegui.ui.session import Session
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Chooser, Text, button, card, column, form, row, scrolling, tick_box

_ORIENTATIONS = (("samples-in-columns", "Samples in columns"), ("samples-in-rows", "Samples in rows"))
_AUTOMATIC = (None, "Work it out")


def _value(study: Study, sample: int, gene: int) -> str:
    value = study.values[sample, gene]
    return "–" if math.isnan(value) else f"{value:.6g}"


def _cell(rows: Sequence[Sequence[str]], number: int, row: int) -> str:
    return rows[row][number] if number < len(rows[row]) else ""


class ReadingView(View):
    def __init__(self, session: Session, start_over: Callable[[], object]) -> None:
        super().__init__(session)
        self._previewed: Attempt | None = None
        correct, edit = session.loader.correct, session.study.edit
        self.summary, self.files = Text(role="heading"), Text(role="muted")
        self.add = button("Add files…", self.add_files, help="A sample sheet, gene annotation or more samples")
        self.another = button("Open another study", start_over)
        self.orientation = Chooser("Layout", lambda value: correct(orientation=value, id_column=None))
        self.header_row = Chooser("Header row", lambda value: correct(header_row=value, id_column=None))
        self.id_column = Chooser("ID column", lambda value: correct(id_column=value))
        self.sheet = Chooser("Sheet", lambda value: correct(sheet=value, header_row=None, id_column=None))
        self.platform = Chooser("Platform", lambda value: correct(platform=value))
        self.scale = Chooser("Values are", lambda value: edit(scale=value))
        self.take_logs = tick_box(
            "Take logs", lambda on: edit(take_logs=on), "Untick only to analyse the values exactly as read."
        )
        self.controls = tick_box(
            "Keep control probes",
            lambda on: edit(keep_control_probes=on),
            "Probes such as AFFX- measure the assay, not the biology, so they are left out.",
        )
        self._layout_fields = self.sheet, self.platform, self.orientation, self.header_row, self.id_column
        self._form = form(*self._layout_fields, self.scale)
        self._fixed = Text("A project holds its data as it was read. To read it differently, open the files.", "muted")
        self.notes = Text().selectable()
        self._notes_card = card(Text("Worth knowing", "heading"), self.notes)
        corrections = card(Text("How it was read", "heading"), self._form, self.take_logs, self.controls, self._fixed)
        side = scrolling(column(corrections, self._notes_card, None, spacing=12))
        side.setFixedWidth(330)
        self.values, self.top_rows = Table("Values as understood"), Table("Top of the file")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Preview")
        self.tabs.addTab(self.values, "As understood")
        self.tabs.addTab(self.top_rows, "Top of the file")
        words = column(self.summary, self.files, spacing=2)
        body = row(self.tabs, side, spacing=12, grow=self.tabs)
        self.setLayout(column(card(row(words, self.add, self.another, grow=words)), body, spacing=12, grow=body))

    def add_files(self) -> None:
        if paths := self.session.prompts.files_to_open("Add files to this study"):
            self.session.loader.add(paths)

    def refresh(self) -> None:
        attempt, spec = self.session.loader.attempt, self.session.study.spec
        study = attempt.resolved.study if attempt.resolved else None
        if study:
            self.summary.setText(describe(study, spec))
            files = [f"{source.name} ({source.role}, {source.format})" for source in study.sources]
            self.scale.offer(SCALE_LABELS.items(), spec.scale or study.scale)
        else:
            self.summary.setText("Waiting for the matrix" if attempt.needs_matrix else "Not read yet")
            files = [path.name for path in attempt.paths]
        self.files.setText(" · ".join(files[:4]) + (f" · and {len(files) - 4} more" if files[4:] else ""))
        self.notes.setText("\n\n".join(study.notes) if study else "")
        self._notes_card.setVisible(bool(self.notes.text()))
        self._form.setRowVisible(self.scale, study is not None)
        self.take_logs.setVisible(study is not None and (spec.scale or study.scale) != "log")
        self.take_logs.setChecked(spec.take_logs)
        self.controls.setVisible(study is not None)
        self.controls.setChecked(spec.keep_control_probes)
        self.add.setEnabled(bool(attempt.paths))
        self._fixed.setVisible(not attempt.paths)
        self._show_layout(attempt, study.reading if study else self._best_guess(attempt))
        if attempt is not self._previewed:
            self._previewed = attempt
            self._preview(study, attempt.top_rows)

    def _best_guess(self, attempt: Attempt) -> Reading:
        """After a correction has failed, the sheets and platforms found earlier are still on offer."""
        loaded = self.session.loader.loaded
        known = loaded.resolved.study.reading if loaded.resolved and loaded.paths == attempt.paths else Reading()
        return replace(known, layout=attempt.layout, id_columns=())

    def _show_layout(self, attempt: Attempt, reading: Reading) -> None:
        layout, top = reading.layout, attempt.top_rows
        rows = range(1, max(len(top), layout.header_row or 1) + 1)
        header = top[layout.header_row - 1] if layout.header_row and layout.header_row <= len(top) else ()
        ids = reading.id_columns or [name for name in header if name]
        for field, options, chosen, asked in (
            (self.orientation, _ORIENTATIONS, layout.orientation, attempt.layout.orientation),
            (self.header_row, [(n, f"Row {n}") for n in rows], layout.header_row, attempt.layout.header_row),
            (self.id_column, [(n, n or "(no name)") for n in ids], layout.id_column, attempt.layout.id_column),
            (self.sheet, [(n, n) for n in reading.sheets], layout.sheet, attempt.layout.sheet),
            (self.platform, [(n, n) for n in reading.platforms], layout.platform, attempt.layout.platform),
        ):
            automatic = [_AUTOMATIC] if chosen is None or asked is not None else []
            field.offer([*automatic, *options], chosen)
            field.setEnabled(bool(attempt.paths))
            self._form.setRowVisible(field, field.count() > 1 and (chosen is not None or not attempt.resolved))
        if attempt.resolved and layout.header_row is None:  # The format fixes which way round it lies.
            self._form.setRowVisible(self.orientation, False)

    def _preview(self, study: Study | None, top: Sequence[Sequence[str]]) -> None:
        cells = [Column(str(n + 1), partial(_cell, top, n)) for n in range(max(map(len, top), default=0))]
        self.top_rows.show_rows(len(top), [Column("Row", lambda row: str(row + 1), numeric=True), *cells])
        self.tabs.setTabVisible(0, study is not None)
        self.tabs.setTabVisible(1, bool(top) or study is None)
        self.tabs.setCurrentIndex(0 if study else 1)
        if study is None:
            self.values.show_rows(0, [])
            return
        names = [Column("Gene ID", study.genes.__getitem__)]
        if any(study.symbols):
            names.append(Column("Symbol", study.symbols.__getitem__))
        samples = [Column(name, partial(_value, study, n), numeric=True) for n, name in enumerate(study.samples)]
        self.values.show_rows(len(study.genes), names + samples)
