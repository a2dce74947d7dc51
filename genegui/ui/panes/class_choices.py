"""The columns that give the classes, patients, batches and split, and the list of classes."""

from collections import Counter
from collections.abc import Callable, Iterable

from genegui.data.design import Design
from genegui.data.spec import NO_COLUMN
from genegui.data.study import Study
from genegui.data.vocabulary import counted
from genegui.figures.palette import class_colour
from genegui.ui.panes.pane import View
from genegui.ui.session import Session
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Chooser, Text, button, card, column, form, holder, row


def _described(study: Study, names: Iterable[str]) -> list[tuple[str, str]]:
    """Each column with a taste of what it holds."""
    options = []
    for name in names:
        values = list(dict.fromkeys(filter(None, study.columns[name])))
        taste = ", ".join(value[:24] for value in values) if len(values) <= 3 else counted(len(values), "value")
        options.append((name, f"{name}  ·  {taste or 'empty'}"))
    return options


class ClassChoices(View):
    def __init__(self, session: Session, show_patients: Callable[[], object]) -> None:
        super().__init__(session)
        state = session.study
        self._names: list[str] = []
        self.class_column = Chooser("Class column", state.choose_class_column, "The likeliest come first.")
        self.positive = Chooser(
            "Positive class",
            lambda name: state.edit(positive_class=name),
            "The class that you are looking for. Fold changes and curves are given for it.",
        )
        self.patient = Chooser(
            "Patient", lambda name: state.edit(patient_column=name), "Samples that share it are held out together."
        )
        self.batch = Chooser(
            "Batch", lambda name: state.edit(batch_column=name), "Checked against the classes for confounding."
        )
        self.split = Chooser("Train/test split", self._choose_split, "A column that marks the study's own test set.")
        self.table = Table("Classes", stretch=0, many=True)
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)
        self.rename = button("Rename", self._rename, help="Or double-click a name.")
        self.merge = button("Merge", self._merge, help="Select two or more classes first. The largest gives its name.")
        self.undo, self.redo = button("Undo", state.undo), button("Redo", state.redo)
        self.aside, self.grouping = Text(role="muted"), Text(role="muted")
        self.see_groups = button("See the patients", show_patients, "link")
        self.ungroup = button("Do not group them", lambda: state.edit(patient_column=NO_COLUMN), "link")
        self._group_links = holder(row(self.see_groups, self.ungroup, None))
        self._class_form, self._positive_form = form(self.class_column), form(self.positive)
        self._design_form = form(self.patient, self.batch, self.split)
        classes = card(
            self._class_form,
            self.table,
            self.aside,
            row(self.rename, self.merge, None, self.undo, self.redo, spacing=6),
            self._positive_form,
        )
        design = card(self._design_form, self.grouping, self._group_links)
        self.setLayout(column(classes, design, None, spacing=10))

    def refresh(self) -> None:
        state = self.session.study
        assert state.resolved
        study, design = state.resolved.study, state.resolved.design
        ranked = dict.fromkeys([*design.class_columns, *study.columns])
        self.class_column.offer(_described(study, ranked), design.class_column)
        self.class_column.setPlaceholderText("Choose a column" if ranked else "The files have none")
        self.positive.offer([(name, name) for name in design.classes], design.positive_class)
        self._positive_form.setRowVisible(self.positive, len(design.classes) == 2)
        others = _described(study, (name for name in study.columns if name != design.class_column))
        none = (NO_COLUMN, "None")
        self.patient.offer([none, *others], design.patient_column or NO_COLUMN)
        self.batch.offer([none, *others], design.batch_column or NO_COLUMN)
        self.split.offer([none, *_described(study, design.split_columns)], design.split_column or NO_COLUMN)
        self._design_form.setRowVisible(self.split, bool(design.split_columns))
        self.undo.setEnabled(bool(state.past))
        self.redo.setEnabled(bool(state.future))
        self._list_classes(design)
        self._show_grouping(design)

    def _list_classes(self, design: Design) -> None:
        state = self.session.study
        names = self._names = list(design.class_counts)
        used = Counter(label for label, out in zip(design.labels, design.left_out, strict=True) if not out)
        colours = {name: class_colour(number) for number, name in enumerate(design.classes)}

        def size(row: int) -> str:
            count, kept = design.class_counts[names[row]], used[names[row]]
            return str(count) if kept == count else f"{kept} of {count}"

        name = Column(
            "Class",
            names.__getitem__,
            "Untick a class to leave it out. Double-click to rename it.",
            colour=lambda row: colours.get(names[row], "transparent"),
            edit=lambda row, new: state.rename_classes({names[row]: new or names[row]}),
            ticked=lambda row: names[row] not in state.spec.left_out_classes,
            tick=lambda row, wanted: state.use_classes([names[row]], wanted),
        )
        self.table.show_rows(len(names), [name, Column("Samples used", size, numeric=True)])
        self.table.fit_height(6)
        small = [name for name in names if not used[name] and name not in state.spec.left_out_classes]
        self.aside.say(
            f"{counted(len(small), 'class')} set aside: a class needs three samples, from two or more patients. "
            "You can merge small classes, or carry on without them."
            if small
            else ""
        )
        self._enable_buttons()

    def _show_grouping(self, design: Design) -> None:
        sizes = Counter(patient for patient, out in zip(design.patients, design.left_out, strict=True) if not out)
        shared = sum(size > 1 for size in sizes.values())
        self.grouping.setText(
            f"{counted(len(sizes), 'patient')}, {shared:,} with more than one sample. A patient's samples are "
            "always held out together."
            if shared
            else "Each sample counts as a separate patient. If some share one, choose the column that says so."
        )
        self._group_links.setVisible(bool(shared))

    def _enable_buttons(self) -> None:
        self.rename.setEnabled(len(self.table.selected) == 1)
        self.merge.setEnabled(len(self.table.selected) > 1)

    def _rename(self) -> None:
        index = self.table.rows.index(self.table.selected[0], 0)
        self.table.setCurrentIndex(index)
        if not self.table.indexWidget(index):
            self.table.edit(index)

    def _merge(self) -> None:
        state = self.session.study
        assert state.resolved
        chosen = [self._names[row] for row in self.table.selected]
        largest = max(chosen, key=state.resolved.design.class_counts.__getitem__)
        state.rename_classes({name: largest for name in chosen if name != largest})

    def _choose_split(self, name: str) -> None:
        self.session.study.edit(split_column=name or None)
        if name:
            self.session.runs.choose_scheme("study-split")
