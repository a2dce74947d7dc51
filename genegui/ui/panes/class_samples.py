"""Every sample, with its class and patient: relabel it, or leave it out."""

from collections.abc import Collection, Sequence

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from genegui.errors import InputError
from genegui.figures.palette import class_colour
from genegui.ui.panes.pane import View
from genegui.ui.pasting import pasted_labels
from genegui.ui.session import Session
from genegui.ui.study_state import Resolved
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Banner, Chooser, button, column, row

_ORDERS = (("file", "In file order"), ("class", "By class"), ("patient", "By patient"))


class SampleList(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rows: list[int] = []  # The study's rows, as listed.
        self._outliers: Collection[str] = ()
        self.search = QLineEdit(placeholderText="Find a sample, class or patient", clearButtonEnabled=True)
        self.search.setAccessibleName("Find samples")
        self.search.textChanged.connect(lambda: self.refresh())
        self.order = Chooser("Order of the samples", lambda _: self.refresh())
        self.order.setMinimumContentsLength(11)
        self.order.offer(_ORDERS, "file")
        self.problem = Banner(closable=True)
        self.table = Table("Samples", many=True)
        self.table.pasted.connect(self._paste)
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)
        self.leave_out = button("Leave out", lambda: self._use(self.table.selected, False))
        self.leave_out_patients = button(
            "Leave out patient", self._leave_out_patients, help="Every sample of the selected patients."
        )
        self.put_back = button("Put back", lambda: self._use(self.table.selected, True))
        self.label = QLineEdit(placeholderText="Set their class…")
        self.label.setAccessibleName("Class for the selected samples")
        self.label.setToolTip("Type a class for the selected samples, then press Enter.")
        self.label.returnPressed.connect(self._label_selected)
        self.paste = button(
            "Paste classes",
            lambda: self._paste(QGuiApplication.clipboard().text()),
            help="From a spreadsheet: sample names and classes, or one class for each row.",
        )
        self.setLayout(
            column(
                row(self.search, self.order, self.paste, grow=self.search),
                self.problem,
                self.table,
                row(self.leave_out, self.leave_out_patients, self.put_back, self.label, spacing=6),
            )
        )

    @property
    def _resolved(self) -> Resolved:
        assert self.session.study.resolved
        return self.session.study.resolved

    def flag(self, outliers: Collection[str]) -> None:
        self._outliers = outliers
        self.table.viewport().update()

    def order_by(self, order: str) -> None:
        self.order.offer(_ORDERS, order)
        self.refresh()

    def refresh(self) -> None:
        study, design = self._resolved.study, self._resolved.design
        wanted = self.search.text().strip().casefold()
        searched = (study.samples, design.labels, design.patients, *study.columns.values())
        rows = [n for n in range(len(study.samples)) if any(wanted in texts[n].casefold() for texts in searched)]
        if self.order.value != "file":
            rows.sort(key=(design.labels if self.order.value == "class" else design.patients).__getitem__)
        if rows != self._rows:
            self.table.clearSelection()
        self._rows = rows
        self.table.show_rows(len(rows), self._columns(rows))
        self.leave_out_patients.setVisible(design.patient_column is not None)
        self._enable_buttons()

    def _columns(self, rows: list[int]) -> list[Column]:
        state, study, design = self.session.study, self._resolved.study, self._resolved.design
        colours = {name: class_colour(number) for number, name in enumerate(design.classes)}

        def plain(title: str, texts: Sequence[str]) -> Column:
            return Column(title, lambda row: texts[rows[row]])

        def status(row: int) -> str:
            if reason := design.left_out[rows[row]]:
                return f"Left out: {reason}"
            return "Used; unlike the others" if study.samples[rows[row]] in self._outliers else "Used"

        columns = [
            Column(
                "Sample",
                lambda row: study.samples[rows[row]],
                "Untick a sample to leave it out.",
                ticked=lambda row: study.samples[rows[row]] not in state.spec.left_out_samples,
                tick=lambda row, wanted: self._use([row], wanted),
            ),
            Column(
                "Class",
                lambda row: design.labels[rows[row]],
                "Double-click to change a sample's class.",
                colour=lambda row: colours.get(design.labels[rows[row]], "transparent"),
                edit=lambda row, label: state.label_samples({study.samples[rows[row]]: label}),
            ),
        ]
        if design.patient_column:
            columns.append(plain("Patient", design.patients))
        shown = (design.class_column, design.patient_column)
        others = [plain(name, texts) for name, texts in study.columns.items() if name not in shown]
        return [*columns, Column("Status", status), *others]

    def _names(self, rows: Sequence[int]) -> list[str]:
        return [self._resolved.study.samples[self._rows[row]] for row in rows]

    def _enable_buttons(self) -> None:
        for control in (self.leave_out, self.leave_out_patients, self.put_back, self.label):
            control.setEnabled(bool(self.table.selected))

    def _use(self, rows: Sequence[int], wanted: bool) -> None:
        self.session.study.use_samples(self._names(rows), wanted)

    def _leave_out_patients(self) -> None:
        samples, patients = self._resolved.study.samples, self._resolved.design.patients
        chosen = {patients[self._rows[row]] for row in self.table.selected}
        names = [sample for sample, patient in zip(samples, patients, strict=True) if patient in chosen]
        self.session.study.use_samples(names, False)

    def _label_selected(self) -> None:
        if label := self.label.text().strip():
            self.session.study.label_samples(dict.fromkeys(self._names(self.table.selected), label))
            self.label.clear()

    def _paste(self, text: str) -> None:
        selected = self.table.selected
        one_cell = len(text.strip().splitlines()) == 1
        targets = self._names(selected if len(selected) > 1 or one_cell else range(len(self._rows)))
        try:
            labels = pasted_labels(text, self._resolved.study.samples, targets)
        except InputError as error:
            self.problem.say(str(error))
        else:
            self.problem.say("")
            self.session.study.label_samples(labels)
