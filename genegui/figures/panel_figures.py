"""Figures of the genes in a panel."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from genegui.analysis.result import Result
from genegui.analysis.rounding import decimal
from genegui.analysis.values import expression, expression_unit
from genegui.data.dataset import Dataset
from genegui.figures import caveats
from genegui.figures.chart import (
    Axis,
    Bars,
    Cells,
    Chart,
    Key,
    Labels,
    Mark,
    box_with_points,
    names_axis,
    number_axis,
    row_bar,
)
from genegui.figures.figure import Figure
from genegui.figures.naming import gene_labels
from genegui.figures.study_figures import sample_table, sample_tips

MOST_ROWS = 40
_LOADINGS_SHOWN = 20
_Z_LIMIT = 2


def _leading(dataset: Dataset, result: Result, most: int = MOST_ROWS) -> tuple[list[str], str]:
    """The names of the genes that fit in a figure, and a sentence if that is not all."""
    names = gene_labels(dataset, [gene.index for gene in result.panel])
    return names[:most], f" The first {most} of {len(names)} genes are shown." * (len(names) > most)


def _note(result: Result) -> str:
    if caveats.uses_all_genes(result):
        return "Leading genes only: the model needs all genes"
    return caveats.EDITED_SHORT * result.edited


def _gene_columns(dataset: Dataset, genes: Sequence[int]) -> dict[str, list[str]]:
    return {"gene": [dataset.genes[g] for g in genes], "symbol": [dataset.symbol(g) for g in genes]}


def heat_map_figure(dataset: Dataset, result: Result) -> Figure:
    names, cut = _leading(dataset, result)
    genes = [gene.index for gene in result.panel]
    columns = np.argsort(dataset.y, kind="stable")
    values = pd.DataFrame(expression(dataset, np.array(genes))[columns])
    scores = ((values - values.mean()) / values.std().where(lambda sd: sd > 1e-12, 1)).to_numpy().T
    shown = result.panel[: len(names)]
    rows = sorted(range(len(shown)), key=lambda row: (shown[row].marks, shown[row].log2_fold_change < 0))
    tips = sample_tips(dataset)[columns]

    def tip(row: int, column: int) -> str:
        score = scores[rows[row], column]
        return f"{names[rows[row]]} in {tips[column]}: {'missing' if np.isnan(score) else f'{score:+.2f} SD'}"

    marks: list[Mark] = [Cells(scores[rows], Axis("SDs from the gene's mean", -_Z_LIMIT, _Z_LIMIT), "diverging", tip)]
    strip, edges = 0.05 * len(rows), np.cumsum([0, *dataset.class_counts.values()]) - 0.5
    for k, name in enumerate(dataset.classes):
        marks.append(Bars([edges[k]], [edges[k + 1]], [-0.5 - 1.3 * strip], [-0.5 - 0.3 * strip], k, [name]))
    y = names_axis("Gene", [names[row] for row in rows])
    by_sample = pd.DataFrame(scores, columns=[dataset.samples[i] for i in columns])
    return Figure(
        key="heat-map",
        title="Panel heat map",
        caption=" ".join(
            [
                "Expression of each gene in each sample, sorted by group (top strip). The genes were chosen to "
                f"separate these groups, so a pattern would show even in noise.{cut}"
                + " Grey cells are missing."
                * bool(np.isnan(scores[rows]).any()),
                *caveats.panel_caveats(result),
            ]
        ),
        table=pd.concat([pd.DataFrame(_gene_columns(dataset, genes)), by_sample], axis=1),
        chart=Chart(
            x=Axis(f"Samples, by group (n = {len(columns):,})", -0.5, len(columns) - 0.5, "names"),
            y=Axis(y.label, y.low - 1.3 * strip, y.high, "names", y.ticks),
            marks=marks,
            legend=[Key(name, k, "block") for k, name in enumerate(dataset.classes)],
            note=_note(result),
        ),
    )


def gene_figure(dataset: Dataset, gene_index: int) -> Figure:
    values, tips = expression(dataset, np.array([gene_index]))[:, 0], sample_tips(dataset)
    symbol, gene = dataset.symbol(gene_index), dataset.genes[gene_index]
    marks = [
        mark
        for k in range(len(dataset.classes))
        for mark in box_with_points(k, values[dataset.y == k], k, tips[dataset.y == k].tolist())
    ]
    return Figure(
        key="gene",
        title=f"{symbol if symbol == gene else f'{symbol} ({gene})'} by group",
        caption="Each point is a sample. The box holds the middle half of the group, and the line is its median.",
        table=sample_table(dataset, {"gene": gene, "expression": values}),
        chart=Chart(
            x=number_axis(f"{symbol} expression ({expression_unit(dataset)})", values),
            y=names_axis("Group", dataset.classes),
            marks=marks,
        ),
    )


def pick_frequency_figure(dataset: Dataset, result: Result) -> Figure:
    names, cut = _leading(dataset, result)
    shares = [gene.picked for gene in result.panel]
    marks = [
        row_bar(row, shares[row], "accent", f"{name}: picked in {shares[row]:.0%} of folds")
        for row, name in enumerate(names)
    ]
    never = [row for row in range(len(names)) if not shares[row]]
    stability = "" if result.stability is None else f" The panel's stability is {decimal(result.stability)} out of 1."
    return Figure(
        key="pick-frequency",
        title="How often each gene was picked",
        caption=" ".join(
            [
                "Genes are chosen afresh in every fold; one that is seldom picked is easily replaced."
                f"{stability} Folds share most of their samples, so a new study would agree less.{cut}",
                *caveats.panel_caveats(result),
            ]
        ),
        table=pd.DataFrame({**_gene_columns(dataset, [gene.index for gene in result.panel]), "picked": shares}),
        chart=Chart(
            x=Axis("Folds in which it was picked", 0, 1, "percent"),
            y=names_axis("Gene, in rank order", names),
            marks=[*marks, Labels([0] * len(never), never, ["in no fold"] * len(never), "muted")],
            note=_note(result),
        ),
    )


def loadings_figure(dataset: Dataset, result: Result, loadings: np.ndarray) -> Figure:
    names, cut = _leading(dataset, result, _LOADINGS_SHOWN)
    loadings = loadings[:, : len(result.panel)]
    limit = float(np.abs(loadings).max()) or 1.0
    shown = loadings.T[: len(names)]
    components = [f"PC{k + 1}" for k in range(len(loadings))]
    cells = Cells(
        shown,
        Axis("Loading", -float(f"{limit:.2g}"), float(f"{limit:.2g}")),
        "diverging",
        lambda row, column: f"{names[row]} on {components[column]}: {shown[row, column]:+.3f}",
        [[(f"{value:+.3f}".replace("-", "−"),) for value in row] for row in shown],
    )
    columns = {name.lower(): row for name, row in zip(components, loadings, strict=True)}
    return Figure(
        key="loadings",
        title="PCA loadings",
        caption=f"The weight of the leading genes in the first components.{cut} {caveats.WHOLE_ARRAY}",
        table=pd.DataFrame({**_gene_columns(dataset, [gene.index for gene in result.panel]), **columns}),
        chart=Chart(
            x=names_axis("Component", components),
            y=names_axis("Gene", names),
            marks=[cells],
            note=_note(result),
        ),
    )
