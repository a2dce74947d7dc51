"""The gene panel, the evidence for each gene, and its stand-ins."""

from functools import partial

from genegui.analysis.result import GeneEvidence
from genegui.analysis.rounding import decimal, percent
from genegui.data.vocabulary import counted
from genegui.export.project import Run
from genegui.figures import caveats
from genegui.figures.catalogue import gene_figure
from genegui.figures.palette import class_colour
from genegui.ui import exports
from genegui.ui.panes.review_tab import ResultTab
from genegui.ui.plot import Plot
from genegui.ui.session import Session
from genegui.ui.table import Column, Table
from genegui.ui.widgets import Chooser, Text, button, column, holder, row


def _summary(run: Run) -> str:
    result = run.result
    genes = counted(len(result.model.genes), "gene")
    if caveats.uses_all_genes(result):
        return caveats.WHOLE_ARRAY
    if result.edited:
        return f"{genes}, edited by hand."
    if result.stability is None:
        return f"{genes}."
    return f"{genes}. Stability {decimal(result.stability)}, where 1 means that every fold picked the same genes."


def _columns(run: Run) -> list[Column]:
    dataset, panel = run.dataset, run.result.panel
    genes = [gene.index for gene in panel]

    def direction(row: int) -> str:
        return f"{'Up' if panel[row].log2_fold_change >= 0 else 'Down'} in {dataset.classes[panel[row].marks]}"

    def dot(row: int) -> str:
        """A class's colour on a gene that is down in it would read as a marker of that class."""
        return class_colour(panel[row].marks) if panel[row].log2_fold_change >= 0 else "transparent"

    columns = [
        Column("#", lambda row: str(row + 1), "The rank.", numeric=True),
        Column("Gene", lambda row: dataset.symbol(genes[row])),
        Column("ID", lambda row: dataset.genes[genes[row]]),
        Column("Direction", direction, colour=dot),
        Column("Picked", lambda row: percent(panel[row].picked), "How many of the folds picked this gene.", True),
        Column(
            "log2 FC",
            lambda row: f"{panel[row].log2_fold_change:+.2f}",
            "The log2 fold change of that class against the rest; 1 is twofold.",
            True,
        ),
        Column(
            "q-value",
            lambda row: f"{panel[row].q_value:.2g}",
            f"The false discovery rate. {caveats.DESCRIPTIVE}",
            True,
        ),
        Column("AUC", lambda row: decimal(panel[row].auc), "How well this gene alone sets its class apart.", True),
    ]
    if all(dataset.symbol(gene) == dataset.genes[gene] for gene in genes):
        del columns[2]
    if any(map(dataset.description, genes)):
        columns.append(Column("Name", lambda row: dataset.description(genes[row]), optional=True))
    return columns


class GenesTab(ResultTab):
    name = "Gene panel"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.summary, self.description = Text(role="muted"), Text(role="muted")
        self.table = Table("Gene panel")
        self.table.moved.connect(self._show_gene)
        self.plot = Plot(session, "gene expression", captioned=False)
        self.stand_in = Chooser("Stand-in", lambda _: None, "Genes that follow this one closely.")
        self.stand_in.setPlaceholderText("None is close enough")
        self.swap = button("Swap in", self._swap, help="The edited panel becomes a new run, marked as not validated.")
        self._swapping = holder(
            column(
                Text("Hard to assay? Genes that could stand in for it:", "muted"),
                row(self.stand_in, self.swap, grow=self.stand_in),
                spacing=4,
            )
        )
        self.copy = button("Copy", partial(exports.copy_gene_list, session), "link")
        self.copy.setAccessibleName("Copy the gene list")
        self.export = button("Save gene list…", partial(exports.export_genes, session), "link")
        side = holder(column(self.plot, self.description, self._swapping, grow=self.plot, spacing=6))
        side.setFixedWidth(320)
        left = column(self.table, row(self.summary, self.copy, self.export, grow=self.summary), spacing=4)
        self.setLayout(row(left, side, spacing=12, grow=left))

    def show_run(self, run: Run) -> None:
        chosen = min(max(self.table.current, 0), len(run.result.panel) - 1)
        self.summary.setText(_summary(run))
        self.table.show_rows(len(run.result.panel), _columns(run))
        self.table.selectRow(chosen)
        self._show_gene(chosen)

    @property
    def _gene(self) -> GeneEvidence:
        assert self.run
        return self.run.result.panel[self.table.current]

    def _show_gene(self, _: int) -> None:
        assert self.run
        dataset, gene = self.run.dataset, self._gene
        self.plot.build((dataset, gene.index), lambda _: gene_figure(dataset, gene.index))
        self.description.say(dataset.description(gene.index)[:120])

        def words(index: int, correlation: float) -> str:
            name = " · ".join(dict.fromkeys([dataset.symbol(index), dataset.genes[index]]))
            return f"{name}  (r = {correlation:.2f})"

        options = [(other.index, words(other.index, other.correlation)) for other in gene.stand_ins]
        if options != self.stand_in.options:
            self.stand_in.offer(options, options[0][0] if options else None)
        self._swapping.setVisible(not caveats.uses_all_genes(self.run.result))
        self._swapping.setEnabled(bool(options))

    def _swap(self) -> None:
        if entry := self.session.runs.shown:
            self.session.runs.swap_gene(entry, self._gene.index, self.stand_in.value)
