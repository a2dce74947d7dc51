"""How well the recipe did, and the reasons to doubt it."""

from genegui.analysis.curves import confusion
from genegui.analysis.rounding import percent
from genegui.export.project import Run
from genegui.figures import caveats
from genegui.figures.palette import class_colour
from genegui.ui.panes.classes import ALL_CLEAR
from genegui.ui.panes.review_tab import ResultTab, interval, show_metrics
from genegui.ui.session import Session
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Notes, Text, column, holder, row, scrolling


class AccuracyTab(ResultTab):
    name = "Accuracy"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.how = Text()
        self.metrics, self.classes = Table("Measures of accuracy", stretch=3), Table("Accuracy by class", stretch=4)
        self.setLayout(column(scrolling(column(self.how, self.metrics, self.classes, None, spacing=10))))

    def show_run(self, run: Run) -> None:
        dataset, result = run.dataset, run.result
        names, sizes = dataset.classes, list(dataset.class_counts.values())
        how = f"Measured on held-out samples: {result.validation_text}."
        if result.comparison:
            how += " The measures allow for picking a winner; the figures for each class do not."
        if result.permutation:
            test = result.permutation
            how += f" Against {len(test.shuffled)} shuffles of the labels, p = {test.p_value:.2g}."
        if result.edited:
            how = f"{caveats.EDITED} {how}"
        self.how.setText(how)
        show_metrics(self.metrics, result.metrics)
        calls = confusion(dataset.y[result.predictions.sample], result.predictions.predicted, len(names))

        def mistaken(true: int) -> str:
            wrong = [called for called in (-calls[true]).argsort() if called != true and calls[true, called]]
            shares = (
                f"{names[called]} ({max(calls[true, called] / calls[true].sum(), 0.01):.0%})" for called in wrong[:3]
            )
            return ", ".join(shares) or "–"

        self.classes.show_rows(
            len(names),
            [
                Column("Class", names.__getitem__, colour=class_colour),
                Column("Samples", lambda row: str(sizes[row]), numeric=True),
                Column("Called correctly", lambda row: percent(result.class_recall[row].value), numeric=True),
                Column("95% interval", lambda row: interval(result.class_recall[row]), numeric=True),
                Column("Mistaken for", mistaken),
            ],
        )
        self.classes.fit_height(len(names))


class CautionsTab(ResultTab):
    name = "Cautions"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notes = Notes()
        self.suspects = Table("Samples whose label may be wrong", stretch=0)
        advice = (
            "These are called wrongly nearly every time. Check them against your records. Dropping them for "
            "this reason alone would flatter the result."
        )
        self._side = holder(column(Text("Labels to check", "heading"), Text(advice, "muted"), self.suspects))
        self._side.setFixedWidth(430)
        self.setLayout(row(self.notes, self._side, spacing=14))

    def show_run(self, run: Run) -> None:
        dataset, result, suspects = run.dataset, run.result, run.result.suspects
        self.notes.show_notes([caution.text for caution in result.cautions], result.notes, ALL_CLEAR)
        self._side.setVisible(bool(suspects))
        self.suspects.show_rows(
            len(suspects),
            [
                Column("Sample", lambda row: dataset.samples[suspects[row].sample]),
                Column("Labelled", lambda row: dataset.classes[dataset.y[suspects[row].sample]]),
                Column("Called", lambda row: dataset.classes[suspects[row].called]),
                Column("Wrong", lambda row: f"{suspects[row].wrong:.0%}", "The share of repeats.", numeric=True),
            ],
        )
