"""The tables of the report."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from genegui.analysis.presets import METRICS
from genegui.analysis.result import Application, Estimate, Result
from genegui.data.dataset import Dataset
from genegui.data.study import Source
from genegui.export.blocks import Block, Column, Table, Text
from genegui.export.tables import PANEL_COLUMNS, panel_table
from genegui.figures.naming import gene_labels, percent

_AT_A_GLANCE = 20
_MOST_ROWS = 500


def _capped(columns: Sequence[Column], rows: Sequence[Sequence[str]], rest: str) -> Iterator[Block]:
    yield Table(columns, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        yield Text(f"The first {_MOST_ROWS} of {len(rows):,} are listed; {rest} has them all.", "small")


def panel_at_a_glance(dataset: Dataset, result: Result) -> Iterator[Block]:
    """The leading genes in ranked columns, with the share of folds that picked each."""
    names = gene_labels(dataset, [gene.index for gene in result.panel])[:_AT_A_GLANCE]
    abreast = 4 if max(map(len, names)) <= 16 else 3 if max(map(len, names)) <= 26 else 2
    entries = [
        (f"{rank}.", name, percent(gene.picked))
        for rank, (name, gene) in enumerate(zip(names, result.panel, strict=False), 1)
    ]
    depth = -(-len(entries) // abreast)
    entries += [("", "", "")] * (depth * abreast - len(entries))
    rows = [[cell for entry in entries[row::depth] for cell in entry] for row in range(depth)]
    columns = [Column("", 30, True), Column("", 674 / abreast - 68), Column("", 38, True)] * abreast
    yield Table(columns, rows, most_lines=1)
    more = f" {len(result.panel) - len(names):,} more follow in the gene table." * (len(result.panel) > len(names))
    yield Text(f"In rank order, with the share of folds that picked each gene.{more}", "small")


def _interval(estimate: Estimate) -> tuple[str, str]:
    return percent(estimate.value), f"{percent(estimate.low)} to {percent(estimate.high)}"


def metrics(estimates: Mapping[str, Estimate]) -> Table:
    def numbers(key: str) -> tuple[str, str]:
        value, low, high = (f"{share:.3f}" for share in vars(estimates[key]).values())
        return (value, f"{low} to {high}") if key == "auc" else _interval(estimates[key])

    columns = [Column("Measure", 17), Column("Estimate", 9, True), Column("95% interval", 15, True), Column("", 1)]
    rows = [(label, *numbers(key), "", meaning) for key, (label, meaning) in METRICS.items() if key in estimates]
    return Table([*columns, Column("Meaning", 58)], rows)


def groups(dataset: Dataset, result: Result) -> Table:
    tested = np.bincount(dataset.y[np.unique(result.predictions.sample)], minlength=len(dataset.classes))
    recall = "Recall (uncorrected)" if result.comparison else "Recall"
    columns = [Column("Group", 46), *(Column(name, 10, True) for name in ("Samples", "Tested"))]
    rows = [
        (name, f"{count:,}", f"{held_out:,}", *(_interval(estimate) if held_out else ("not tested", "")))
        for (name, count), held_out, estimate in zip(
            dataset.class_counts.items(), tested, result.class_recall, strict=True
        )
    ]
    return Table([*columns, Column(recall, 19, True), Column("95% interval", 15, True)], rows)


def genes(dataset: Dataset, result: Result) -> Iterator[Block]:
    table = panel_table(dataset, result).to_dict("records")
    rows = [
        (
            str(gene["rank"]),
            gene["symbol"] + f" ({gene['gene']})" * (gene["symbol"] != gene["gene"]),
            percent(gene["picked"]),
            f"{gene['direction'] or 'level'} in {gene['marks']}",
            f"{gene['log2_fold_change']:+.2f}".replace("-", "−"),
            f"{gene['auc']:.2f}",
            f"{gene['q_value']:.2g}",
            ", ".join(gene_labels(dataset, [other.index for other in evidence.stand_ins[:3]])),
        )
        for gene, evidence in zip(table, result.panel, strict=True)
    ]
    columns = [
        Column("#", 4.5, True),
        Column("Gene", 26),
        Column("Picked", 7, True),
        Column("Direction", 20),
        Column("log2 fold change" if dataset.scale != "log" else "Log fold change", 9, True),
        Column("AUC", 6, True),
        Column("q-value", 8.5, True),
        Column("Could stand in", 19),
    ]
    yield from _capped(columns, rows, "the gene list")
    yield Text(
        f"Picked: {PANEL_COLUMNS['picked'].lower()} Direction, fold change and AUC compare one group with the rest"
        + "; fold changes are in the log units of the file" * (dataset.scale == "log")
        + ". Stand-ins follow the gene closely, but a panel with one swapped in is not validated.",
        "small",
    )


def suspects(dataset: Dataset, result: Result) -> Iterator[Block]:
    columns = [
        Column("Sample", 30),
        Column("Labelled", 28),
        Column("Mostly called", 28),
        Column("Called wrongly", 14, True),
    ]
    rows = [
        (dataset.samples[s.sample], dataset.classes[dataset.y[s.sample]], dataset.classes[s.called], percent(s.wrong))
        for s in result.suspects
    ]
    yield from _capped(columns, rows, "the project")


def calls(dataset: Dataset, application: Application) -> Iterator[Block]:
    names = [*dataset.classes, ""]
    columns = [
        Column("Sample", 22),
        Column("Given group", 18),
        Column("Called", 18),
        Column("Score", 8, True),
        Column("Flag", 34),
    ]
    rows = [
        (sample, names[given], names[scores.argmax()], f"{scores.max():.3f}", flag)
        for sample, given, scores, flag in zip(
            application.samples, application.y, application.probabilities, application.flags, strict=True
        )
    ]
    yield from _capped(columns, rows, "the table of predictions")


def sources(files: Sequence[Source]) -> Table:
    rows = [(file.name, f"{file.role}, {file.format}", file.sha256) for file in files]
    return Table([Column("Input file", 21), Column("Read as", 14), Column("SHA-256", 65)], rows)
