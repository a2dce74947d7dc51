"""The gene list, the predictions and the summaries."""

import io
from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from genegui import __version__
from genegui.analysis.result import Application, Result
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.export.files import suffix_among, write_file
from genegui.export.formula_text import formula_rule, formula_table
from genegui.export.sheets import inert, write_delimited, write_table, write_workbook
from genegui.figures import caveats
from genegui.figures.naming import direction, gene_labels, leaderboard_table, with_interval

__all__ = [
    "export_gene_list",
    "gene_list_text",
    "panel_table",
    "write_application",
    "write_application_summary",
    "write_predictions",
    "write_summary",
    "write_table",
]

_PANEL_COLUMNS = {
    "picked": "The share of validation folds whose panel held the gene.",
    "marks": "The group that the gene sets apart best. The next three columns compare it with the rest.",
    "direction": "Whether the gene is up or down in that group.",
    "log2_fold_change": "The difference in mean log expression; in the file's own units if it came logged.",
    "auc": "How well the gene alone separates that group, from 0.5 to 1.",
    "q_value": "The false discovery rate, over all genes, at which the gene differs between groups.",
    "stand_ins": "Genes outside the panel that follow this one closely, with their correlation.",
}


def panel_table(dataset: Dataset, result: Result) -> pd.DataFrame:
    rows = []
    for rank, gene in enumerate(result.panel, 1):
        stand_ins = zip(gene_labels(dataset, [other.index for other in gene.stand_ins]), gene.stand_ins, strict=True)
        rows.append(
            {
                "rank": rank,
                "gene": dataset.genes[gene.index],
                "symbol": dataset.symbol(gene.index),
                "picked": gene.picked,
                "marks": dataset.classes[gene.marks],
                "direction": direction(gene),
                "log2_fold_change": gene.log2_fold_change,
                "auc": gene.auc,
                "q_value": gene.q_value,
                "stand_ins": "; ".join(f"{name} (r = {other.correlation:.2f})" for name, other in stand_ins),
                "description": dataset.description(gene.index),
            }
        )
    return _with_note(pd.DataFrame(rows), " ".join(caveats.panel_caveats(result)))


def _with_note(table: pd.DataFrame, note: str) -> pd.DataFrame:
    """A caveat rides on every row, where sorting and copying cannot lose it."""
    return table.assign(note=note) if note else table


def export_gene_list(dataset: Dataset, result: Result, path: Path, encoding: str = "utf-8") -> None:
    """Write a workbook, CSV or GMT file, as the name ends. `encoding` is that of a CSV."""
    suffix = suffix_among(path, ".xlsx", ".csv", ".gmt")
    if suffix == ".gmt":
        write_file(path, _gene_sets(dataset, result).encode())
    elif suffix == ".csv":
        write_table(panel_table(dataset, result), path, encoding)
    else:
        about = [*_PANEL_COLUMNS.items(), ("evidence", caveats.DESCRIPTIVE)]
        sheets = {"Gene panel": panel_table(dataset, result)}
        if formula := result.model.formula:
            sheets["Formula"] = _with_note(
                formula_table(dataset, result, formula), caveats.EDITED_SHORT * result.edited
            )
            about.append(("formula", formula_rule(dataset, result, formula)))
        write_workbook({**sheets, "About": _about(result, about)}, path)


def _about(result: Result, entries: list[tuple[str, str]]) -> pd.DataFrame:
    estimate = f"{with_interval(result.metrics['balanced_accuracy'])}, by {result.validation_text}"
    rows = [("verdict", result.verdict.headline), ("balanced accuracy", estimate), *entries]
    rows += [("note", note) for note in [*_notes(result), caveats.RESEARCH_USE]]
    return pd.DataFrame(rows, columns=["item", "meaning"])


def _symbols(dataset: Dataset, genes: list[int]) -> list[str]:
    """Each once, on one line."""
    return list(dict.fromkeys(" ".join(dataset.symbol(gene).split()) for gene in genes))


def _gene_sets(dataset: Dataset, result: Result) -> str:
    """The whole panel as one GMT set. A probe of several genes gives each of them."""
    symbols = _symbols(dataset, [gene.index for gene in result.panel])
    members = dict.fromkeys(inert(part.strip()) for symbol in symbols for part in symbol.split("///"))
    about = " ".join(
        [f"Genes for {dataset.class_column}: {', '.join(dataset.classes)}.", *caveats.panel_caveats(result)]
    )
    name = "GENEGUI_PANEL" + "_NOT_VALIDATED" * result.edited
    return "\t".join([name, " ".join(about.split()), *members]) + "\n"


def gene_list_text(dataset: Dataset, result: Result) -> str:
    """The panel table for the clipboard: tab-separated, so that it pastes into a spreadsheet's cells."""
    text = io.StringIO(newline=None)
    write_delimited(panel_table(dataset, result), text, "\t")
    return text.getvalue()


def _call_columns(dataset: Dataset, y: Ints, probabilities: Floats) -> dict[str, object]:
    names = np.array([*dataset.classes, ""], dtype=object)  # A class of -1 is blank.
    by_class = {f"p_{name}": column for name, column in zip(dataset.classes, probabilities.T, strict=True)}
    return {"class": names[y], "predicted": names[probabilities.argmax(axis=1)], **by_class}


def write_predictions(dataset: Dataset, result: Result, path: Path, encoding: str = "utf-8") -> None:
    held_out = result.predictions
    table = pd.DataFrame(
        {
            "sample": np.array(dataset.samples, dtype=object)[held_out.sample],
            "repeat": held_out.repeat + 1,
            "fold": held_out.fold + 1,
            **_call_columns(dataset, dataset.y[held_out.sample], held_out.probabilities),
        }
    )
    write_table(_with_note(table, caveats.EDITED * result.edited), path, encoding)


def write_application(
    dataset: Dataset, result: Result, application: Application, path: Path, encoding: str = "utf-8"
) -> None:
    """The calls for new samples, as CSV or, with the gene matches and notes, as a workbook."""
    calls = _call_columns(dataset, application.y, application.probabilities)
    table = pd.DataFrame({"sample": application.samples, **calls, "flag": application.flags})
    table = _with_note(table, caveats.EDITED_SHORT * result.edited)
    if suffix_among(path, ".csv", ".xlsx") == ".csv":
        write_table(table, path, encoding)
        return
    notes = pd.DataFrame({"note": [*_application_notes(result, application), caveats.RESEARCH_USE]})
    write_workbook(
        {"Predictions": table, "Gene matches": pd.DataFrame(_matches(dataset, application)), "About": notes},
        path,
    )


def _matches(dataset: Dataset, application: Application) -> list[dict[str, str]]:
    return [
        {
            "gene": dataset.genes[m.index],
            "symbol": dataset.symbol(m.index),
            "found_as": m.found_as,
            "by": m.by,
        }
        for m in application.matches
    ]


def _notes(result: Result) -> list[str]:
    return [*[caveats.EDITED] * result.edited, *(caution.text for caution in result.cautions), *result.notes]


def _application_notes(result: Result, application: Application) -> list[str]:
    return [*caveats.panel_caveats(result), *application.notes, caveats.probability_caveat(result)]


def write_summary(dataset: Dataset, result: Result, path: Path) -> None:
    summary: dict[str, object] = {
        "classes": dataset.class_counts,
        "metrics": result.metrics,
        "p_value": result.permutation.p_value if result.permutation else None,
        "shuffles": len(result.permutation.shuffled) if result.permutation else 0,
        "verdict": result.verdict.level,
        "verdict_text": f"{result.verdict.headline}. {result.verdict.explanation} {result.verdict.advice}",
        "validation": result.validation_text,
        "uncorrected_class_recall" if result.comparison else "class_recall": dict(
            zip(dataset.classes, result.class_recall, strict=True)
        ),
        "stability": result.stability,
        "possible_label_errors": [dataset.samples[suspect.sample] for suspect in result.suspects],
        "notes": _notes(result),
    }
    if result.comparison:
        summary["leaderboard"] = leaderboard_table(result, result.comparison).to_dict("records")
    _write_json(dataset, result, summary, path)


def write_application_summary(dataset: Dataset, result: Result, application: Application, path: Path) -> None:
    """The external validation. No shuffle test is run on new samples, so it has no verdict."""
    counts = np.bincount(application.y[application.y >= 0], minlength=len(dataset.classes))
    summary = {
        "classes": dict(zip(dataset.classes, counts.tolist(), strict=True)),
        "metrics": application.metrics,
        "p_value": None,
        "verdict": "unknown",
        "validation": "external validation",
        "samples": len(application.samples),
        "flagged": {name: flag for name, flag in zip(application.samples, application.flags, strict=True) if flag},
        "matches": _matches(dataset, application),
        "notes": _application_notes(result, application),
    }
    _write_json(dataset, result, summary, path)


def _write_json(dataset: Dataset, result: Result, summary: Mapping[str, object], path: Path) -> None:
    whole = {
        **summary,
        "positive_class": dataset.classes[dataset.positive],
        "panel": [dataset.genes[gene.index] for gene in result.panel],
        "panel_edited": result.edited,
        "model_genes": len(result.model.genes),
        "probabilities": caveats.probability_caveat(result),
        "recipe": result.recipe,
        "version": __version__,
    }
    write_file(path, msgspec.json.format(msgspec.json.encode(whole, enc_hook=np.generic.item)) + b"\n")
