"""What the report says, in order. It needs no Qt, so a worker may prepare it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from genegui.analysis.describe import pipeline_sentence
from genegui.analysis.result import Application
from genegui.data.example import EXAMPLE_CREDIT, example_files
from genegui.data.vocabulary import counted, listed
from genegui.data.wording import SCALE_LABELS
from genegui.export import report_tables
from genegui.export.blocks import Block, Callout, Document, FigureRow, Listing, PageBreak, Text
from genegui.export.formula_text import formula_remarks, formula_terms
from genegui.export.methods_text import methods_text
from genegui.export.project import Run
from genegui.export.recipe_file import recipe_json
from genegui.figures import caveats
from genegui.figures.catalogue import (
    application_figures,
    balance_figure,
    distributions_figure,
    gene_figure,
    pca_figure,
    result_figures,
)
from genegui.figures.figure import Figure
from genegui.figures.naming import with_interval
from genegui.progress import Progress, part, silent

_TITLE = "Gene panel report"
_GENES_DRAWN = 2
_LONGEST_NAME_IN_QUESTION = 50
_MOST_KEYS_AT_HALF_WIDTH = 5
_LONGEST_NAME_AT_HALF_WIDTH = 32
_ALWAYS_WIDE = ("heat-map", "leaderboard", "compare-grid")
_GENE_FIGURES = ("heat-map", "loadings", "pick-frequency")


def prepare_report(
    run: Run, *, recipes_tried: int = 1, application: Application | None = None, progress: Progress = silent
) -> Document:
    from genegui.analysis.overview import overview  # It loads the engine, which the window defers.

    dataset, result = run.dataset, run.result
    seen = overview(dataset, part(progress, 0, 0.8))
    progress(0.8, "Working out the figures")
    figures = result_figures(dataset, result)
    main = _rows(figures[:2])[0].figures
    of_genes = [figure for figure in figures if figure.key in _GENE_FIGURES]
    leading = [gene_figure(dataset, gene.index) for gene in result.panel[:_GENES_DRAWN]]
    of_data = [balance_figure(dataset.class_counts), pca_figure(dataset, seen), distributions_figure(dataset, seen)]
    blocks = [
        *_first_page(run, recipes_tried, application),
        FigureRow(main, shrinks=True),
        PageBreak(),
        *(_new_samples(run, application) if application else ()),
        *_data(run),
        *_rows(of_data),
        *_accuracy(run),
        *_rows([figure for figure in figures if figure not in main and figure not in of_genes]),
        Text("The genes", "heading"),
        *_rows(of_genes),
        *_rows(leading)[:1],
        *_gene_table(run),
        *_cautions(run),
        *_methods(run, recipes_tried),
        *_rerun(run, application),
    ]
    return Document(f"{_TITLE}: {dataset.study.title}".strip(": "), blocks)


def _needs_full_width(figure: Figure) -> bool:
    chart = figure.chart
    names = [key.label for key in chart.legend if isinstance(key.ink, int)]
    names = names or [name for _, name in chart.x.ticks if chart.x.style == "names"]
    crowded = len(names) > _MOST_KEYS_AT_HALF_WIDTH
    longest = max(map(len, [*names, *(name for _, name in chart.y.ticks)]), default=0)
    return figure.key in _ALWAYS_WIDE or crowded or longest > _LONGEST_NAME_AT_HALF_WIDTH


def _rows(figures: Sequence[Figure]) -> list[FigureRow]:
    """Two abreast where both are simple and of like height."""
    rows: list[list[Figure]] = []
    for figure in figures:
        last = rows[-1] if rows else []
        if (
            len(last) == 1
            and not any(map(_needs_full_width, (*last, figure)))
            and figure.size[1] > last[0].size[1] - 220
        ):
            last.append(figure)
        else:
            rows.append([figure])
    return [FigureRow(row) for row in rows]


def _first_page(run: Run, recipes_tried: int, application: Application | None) -> Iterator[Block]:
    dataset, result, verdict = run.dataset, run.result, run.result.verdict
    size = f"{counted(len(dataset.y), 'sample')}, {counted(len(dataset.gene_index), 'gene')}"
    groups = f"the {len(dataset.classes)} groups of {listed([dataset.class_column])}"
    if len(dataset.classes) <= 6 and max(map(len, dataset.classes)) <= _LONGEST_NAME_IN_QUESTION:
        groups = listed(dataset.classes)
    yield Text(_TITLE, "title")
    if dataset.study.title:
        yield Text(dataset.study.title, "subtitle")
    yield Text(f"{size}. Report of {date.today().isoformat()}. {caveats.RESEARCH_USE}", "small")
    yield Text(f"Question: which genes tell {groups} apart, and can that be trusted?", "lead")
    how = f"{pipeline_sentence(result.pipeline)} Tested by {result.validation_text}."
    tried = caveats.recipes_tried(result, recipes_tried)
    yield Callout(verdict.headline, [verdict.explanation, verdict.advice], verdict.level)
    if application:
        yield _external_callout(application)
    for caution in sorted(result.cautions, key=lambda caution: not caution.blocks_reliable)[:2]:
        yield Text(caution.text, "warning")
    more = f" See Cautions for {len(result.cautions) - 2} more." * (len(result.cautions) > 2)
    yield Text(f"{how} {tried}{more}", "small")
    whole = caveats.uses_all_genes(result)
    yield Text("Leading genes" if whole else f"The panel: {counted(len(result.panel), 'gene')}", "heading")
    yield from (Text(caveat, "warning") for caveat in caveats.panel_caveats(result))
    yield from report_tables.panel_at_a_glance(dataset, result)


def _external_callout(application: Application) -> Callout:
    flagged = sum(map(bool, application.flags))
    text = f"The model was applied to {counted(len(application.samples), 'new sample')}; {flagged or 'none'} flagged."
    if not application.metrics:
        return Callout("New samples: called, but not scored", [text], "unknown")
    score = with_interval(application.metrics["balanced_accuracy"])
    scored = f"On the {np.sum(application.y >= 0)} of known group, balanced accuracy was {score}."
    return Callout("External validation", [f"{text} {scored}"], "unknown")


def _new_samples(run: Run, application: Application) -> Iterator[Block]:
    yield Text("New samples", "heading")
    by_symbol = sum(match.by == "symbol" for match in application.matches)
    matched = f"Listed genes were matched by ID ({len(application.matches) - by_symbol}) or by symbol ({by_symbol})."
    yield Text(f"{matched} {caveats.probability_caveat(run.result)}")
    yield from (Text(note, "bullet") for note in application.notes)
    if application.metrics:
        yield report_tables.metrics(application.metrics)
    yield from _rows(application_figures(run.dataset, application))
    yield from report_tables.calls(run.dataset, application)


def _is_example(run: Run) -> bool:
    return {source.name for source in run.dataset.study.sources} == {path.name for path in example_files()}


def _data(run: Run) -> Iterator[Block]:
    dataset, study = run.dataset, run.dataset.study
    patients = len(np.unique(dataset.patients))
    yield Text("The data", "heading")
    yield Text(
        f"The files held {counted(len(study.samples), 'sample')} and {counted(len(study.genes), 'gene')} "
        f"({SCALE_LABELS[dataset.scale].lower()}). The analysis used {counted(len(dataset.y), 'sample')}"
        + f" from {counted(patients, 'patient')}" * (patients < len(dataset.y))
        + f" and {counted(len(dataset.gene_index), 'gene')}, with groups from the column “{dataset.class_column}”."
        + f" {EXAMPLE_CREDIT}" * _is_example(run),
        "intro",
    )


def _accuracy(run: Run) -> Iterator[Block]:
    result = run.result
    yield Text("How well it works", "heading")
    remarks = [caveats.CORRECTED] * bool(result.comparison) + [caveats.EDITED] * result.edited
    yield Text(" ".join([f"Scores on held-out samples, by {result.validation_text}.", *remarks]), "intro")
    yield report_tables.metrics(result.metrics)
    yield report_tables.groups(run.dataset, result)
    if result.comparison:
        yield Text(f"Each group's recall: {caveats.UNCORRECTED}", "small")


def _gene_table(run: Run) -> Iterator[Block]:
    dataset, result = run.dataset, run.result
    yield Text("Gene table", "heading")
    yield Text(" ".join([*caveats.panel_caveats(result), caveats.DESCRIPTIVE]), "intro")
    yield from report_tables.genes(dataset, result)
    yield Text("The model", "heading")
    if formula := result.model.formula:
        yield from map(Listing, formula_terms(dataset, result, formula))
        words = formula_remarks(dataset, result, formula)
    else:
        words = "This model is not a weighted sum, so it has no formula. Apply it from the saved project."
    yield Text(f"{words} {caveats.probability_caveat(result)}")


def _cautions(run: Run) -> Iterator[Block]:
    result = run.result
    yield Text("Cautions and notes", "heading")
    yield from (Text(caution.text, "warning") for caution in result.cautions)
    if not result.cautions:
        yield Text("The automatic checks raised no caution. They cannot see a bias that the files do not record.")
    yield from (Text(note, "bullet") for note in result.notes)
    if result.suspects:
        yield Text(
            "These samples were called wrongly nearly every time. Check their labels against your records; "
            "dropping them for that reason alone would flatter the accuracy.",
            "intro",
        )
        yield from report_tables.suspects(run.dataset, result)


def _methods(run: Run, recipes_tried: int) -> Iterator[Block]:
    paragraph, _, references = methods_text(run.dataset, run.result, recipes_tried).rpartition("\n\n")
    yield Text("Methods", "heading")
    yield Text(paragraph or references)
    yield from (Text(reference, "small") for reference in references.split("\n") if paragraph)


def _quoted(name: str) -> str:
    """Double quotes suit every system's shell, unless the name holds something that they would let it expand."""
    name = f"./{name}" if name.startswith("-") else name
    return f'"{name}"' if re.fullmatch(r"[\w ()&,'./-]*", name) and shlex.quote(name) != name else shlex.quote(name)


def _listing(text: str) -> Listing:
    """A line break inside quotes would spoil the text for whoever copies it."""
    return Listing(re.findall(r'(?:"(?:\\.|[^"\\])*"|\S)+', text))


def _rerun(run: Run, application: Application | None) -> Iterator[Block]:
    sources, result = run.dataset.study.sources, run.result
    files = "--example" if _is_example(run) else " ".join(dict.fromkeys(_quoted(s.name) for s in sources)) or "FILES"
    yield Text("To run it again", "heading")
    yield Text(
        "Save the recipe below as recipe.json beside the input files, or name the saved .genegui project in its "
        "place, and run (on Windows, genegui-cli):"
    )
    yield _listing(f"genegui run {files} --recipe recipe.json --out rerun")
    if result.edited:
        yield Text("A rerun gives the recipe's own panel, without the edits made by hand.", "warning")
    if application:
        yield Text("To call the new samples again:")
        yield _listing("genegui predict rerun/analysis.genegui NEW_FILES --out calls")
    if sources:
        yield report_tables.sources(sources)
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    yield Text(f"Seed {result.recipe.seed}. Computed with {versions}. The recipe:", "intro")
    yield _listing(recipe_json(run.spec, result.recipe, indent=0))
