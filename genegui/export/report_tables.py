"""The tables of the report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import compress, zip_longest
from textwrap import shorten

import numpy as np

from genegui.analysis.presets import METRICS
from genegui.analysis.result import Application, Estimate, GeneEvidence, Result
from genegui.analysis.rounding import decimal, percent
from genegui.data.dataset import Dataset
from genegui.data.study import Source
from genegui.export.blocks import Block, Column, Table, Text
from genegui.figures.caveats import uses_all_genes
from genegui.figures.naming import direction, gene_labels

_AT_A_GLANCE = 20
_MOST_ROWS = 500
_LONGEST_DESCRIPTION = 100
_STAND_INS = " Stand-ins follow the gene closely, but a panel with one swapped in is not validated."
_PICKED = "“Picked” is the share of folds that chose the gene."


def _capped(columns: Sequence[Column], rows: Sequence[Sequence[str]], rest: str) -> Iterator[Block]:
    """A column with nothing in it gives its room to the others."""
    used = [any(row[number] for row in rows[:_MOST_ROWS]) for number in range(len(columns))]
    yield Table(list(compress(columns, used)), [list(compress(row, used)) for row in rows[:_MOST_ROWS]])
    if len(rows) > _MOST_ROWS:
        yield Text(f"The first {_MOST_ROWS} of {len(rows):,} are listed; {rest} has them all.", "small")


def _direction(dataset: Dataset, gene: GeneEvidence) -> str:
    return f"{direction(gene) or 'level'} in {dataset.classes[gene.marks]}"


def _picked(result: Result, gene: GeneEvidence) -> str:
    """A model of all genes picks none, and 100% would read as praise."""
    return "–" if uses_all_genes(result) else percent(gene.picked)


def panel_at_a_glance(dataset: Dataset, result: Result) -> Iterator[Block]:
    """The leading genes, in two halves side by side."""
    shown = result.panel[: _AT_A_GLANCE if len(dataset.classes) <= 6 else _AT_A_GLANCE // 2]
    names = gene_labels(dataset, [gene.index for gene in result.panel])
    entries = [
        (f"{row + 1}", names[row], _direction(dataset, gene), _picked(result, gene)) for row, gene in enumerate(shown)
    ]
    half = [
        Column("#", 6, True),
        Column("Gene", 26, most_lines=1),
        Column("Direction", 30, most_lines=1),
        Column("Picked", 11, True),
    ]
    if len(entries) <= _AT_A_GLANCE // 4:
        yield Table(half, entries)
    else:
        depth = -(-len(entries) // 2)
        pairs = zip_longest(entries[:depth], entries[depth:], fillvalue=("",) * len(half))
        yield Table([*half, Column("", 5), *half], [(*left, "", *right) for left, right in pairs])
    more = f" {len(result.panel) - len(shown):,} more follow in the gene table." * (len(result.panel) > len(shown))
    yield Text(f"{_PICKED}{more}", "small")


def _interval(estimate: Estimate) -> tuple[str, str]:
    return percent(estimate.value), f"{percent(estimate.low)} to {percent(estimate.high)}"


def metrics(estimates: Mapping[str, Estimate]) -> Table:
    def numbers(key: str) -> tuple[str, str]:
        value, low, high = map(decimal, astuple(estimates[key]))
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
    rows = []
    for rank, gene in enumerate(result.panel, 1):
        symbol, identifier = dataset.symbol(gene.index), dataset.genes[gene.index]
        description = shorten(dataset.description(gene.index), _LONGEST_DESCRIPTION, placeholder="…")
        rows.append(
            (
                str(rank),
                symbol + f" ({identifier})" * (symbol != identifier) + f": {description}" * bool(description),
                _picked(result, gene),
                _direction(dataset, gene),
                f"{gene.log2_fold_change:+.2f}".replace("-", "−"),
                decimal(gene.auc),
                f"{gene.q_value:.2g}" if gene.q_value >= 1e-99 else "< 1e-99",
                ", ".join(gene_labels(dataset, [other.index for other in gene.stand_ins[:2]])),
            )
        )
    columns = [
        Column("#", 5, True),
        Column("Gene", 30),
        Column("Picked", 7, True),
        Column("Direction", 16, most_lines=2),
        Column("log2 fold change" if dataset.scale != "log" else "Log fold change", 9, True),
        Column("AUC", 5.5, True),
        Column("q-value", 8.5, True),
        Column("Could stand in", 19),
    ]
    yield from _capped(columns, rows, "the gene list")
    yield Text(
        f"{_PICKED} Direction, fold change and AUC compare one group with the rest"
        + "; fold changes are in the log units of the file" * (dataset.scale == "log")
        + "."
        + _STAND_INS * any(gene.stand_ins for gene in result.panel),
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
        Column("Given group", 18, most_lines=2),
        Column("Called", 18, most_lines=2),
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
