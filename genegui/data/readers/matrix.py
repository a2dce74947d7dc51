"""Makes a table into samples, genes and values, and keeps whatever else it holds as annotation."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from genegui.arrays import Floats
from genegui.data.annotation import human_symbols
from genegui.data.readers import limits
from genegui.data.readers.cells import is_word, looks_numeric
from genegui.data.readers.contents import Contents, Fields, Hints, as_fields, unique
from genegui.data.readers.head import Head
from genegui.data.readers.orientation import choose_id_column, first_column_is_ids, guess_orientation
from genegui.data.readers.table import Table, not_a_number, read_table
from genegui.data.spec import Layout, Orientation
from genegui.data.study import Reading
from genegui.data.vocabulary import (
    GENE_FIELDS,
    ID_NAMES,
    SAMPLE_FIELDS,
    counted,
    find_name,
    listed,
)
from genegui.errors import InputError

_READ_SUMMARIES = "no_feature ambiguous too_low_aQual not_aligned alignment_not_unique"
_SUMMARIES = frozenset(
    [prefix + name for name in _READ_SUMMARIES.split() for prefix in ("", "__", "X__")]
    + ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
    + [
        spell(name)
        for name in ("total", "totals", "grand total", "sum", "mean", "average", "median")
        for spell in (str.lower, str.title, str.capitalize, str.upper)
    ]
)
_DETECTION = re.compile(r"detection[\W_]*p", re.IGNORECASE)
_VALUES_PER_COPY = 100_000
_EDGE = 20


def read_matrix(
    head: Head,
    hints: Hints,
    format: str,
    *,
    orientation: Orientation | None = None,
    text_columns: Collection[int] = (),
    leading_label_rows: int = 0,
    ragged: bool = False,
) -> Contents:
    """The keywords are what the file's format settles. The user's layout still has the last word."""
    chosen, sure = hints.layout.orientation or orientation, True
    if chosen is None:
        chosen, sure = guess_orientation(head, hints)
    genes_in_rows = chosen == "samples-in-columns"
    names = unique([name or f"column {k + 1}" for k, name in enumerate(head.names)])
    texts = {*text_columns, *hints.text_columns, *_text_columns(head, hints, genes_in_rows)}
    wanted = _wanted_id_column(head, names, hints.layout)
    if wanted is not None:
        texts.add(names.index(wanted))
    seen = Counter(row[min(texts)] for row in head.rows.values()) if texts else Counter()

    def is_label_row(name: str) -> bool:
        if not genes_in_rows:
            return name in GENE_FIELDS and seen[name] < 2
        return name in SAMPLE_FIELDS or (bool(hints.named_columns) and name.casefold() in hints.named_columns)

    def check_size(rows: float, columns: float) -> None:
        limits.check_size(head.name, *((columns, rows) if genes_in_rows else (rows, columns)))

    table = read_table(
        head,
        texts,
        is_label_row=is_label_row,
        check_size=check_size,
        leading_label_rows=leading_label_rows,
        ragged=ragged,
    )
    _check_text_columns(head, table)
    row_fields = as_fields((names[k], cells) for k, cells in table.texts.items() if not _is_calls(cells))
    id_columns = tuple(row_fields)
    id_column = wanted if wanted in row_fields else choose_id_column(row_fields, chosen, hints)
    all_genes = bool(hints.known_genes) or orientation == "samples-in-columns"
    contents = _assemble(head, table, row_fields, id_column, genes_in_rows, all_genes, format)
    if id_column and not genes_in_rows and id_column.casefold() in hints.named_columns:
        contents.sample_fields[id_column] = contents.samples
    layout = Layout(orientation=chosen, header_row=head.header_row, id_column=id_column)
    contents.reading = Reading(layout=layout, id_columns=id_columns)
    if not sure and contents.values.size:
        contents.notes.append(
            f"Nothing in {head.name} says which way round it lies. Each {'column' if genes_in_rows else 'row'} "
            "was read as a sample; if that is wrong, change the orientation."
        )
    return contents


def _wanted_id_column(head: Head, names: list[str], layout: Layout) -> str | None:
    wanted = find_name(layout.id_column, names) if layout.id_column else None
    if layout.id_column and wanted is None:
        raise InputError(
            f"{head.name} has no column “{layout.id_column}” to take IDs from. Choose one of {listed(names)}."
        )
    return wanted


def _text_columns(head: Head, hints: Hints, genes_in_rows: bool) -> set[int]:
    names = head.names
    fields = GENE_FIELDS if genes_in_rows else SAMPLE_FIELDS
    named = [k for k, name in enumerate(names) if name in fields or name in ID_NAMES]
    texts = {*head.word_columns, *(k for k in named if names[k] not in hints.known_genes)}
    if genes_in_rows:
        texts.update(k for k, name in enumerate(names) if _DETECTION.search(name))
    elif hints.named_columns:
        texts.update(k for k, name in enumerate(names) if name.casefold() in hints.named_columns)
    first = 0
    for edge in (range(len(names) - 1, -1, -1), range(len(names))):
        for first in edge:
            if names[first] or any(head.column(first)):
                break
            texts.add(first)
    if names[first] not in hints.known_genes and first_column_is_ids(head, first):
        texts.add(first)
    return texts


def _is_calls(cells: list[str]) -> bool:
    """Affymetrix's present, marginal and absent calls."""
    return len(cells) > 200 and {"A", "P"} <= set(cells) <= {"A", "P", "M", "NC", ""}


def _check_text_columns(head: Head, table: Table) -> None:
    """Words at the top of a column of values must not turn a sample or gene into annotation."""
    for k in head.word_columns:
        cells, name = table.texts[k], head.names[k]
        among_values = bool(table.value_columns) and table.value_columns[0] < k
        if among_values and name not in SAMPLE_FIELDS and name not in GENE_FIELDS:
            row, cell = next(((row, cell) for row, cell in enumerate(cells) if is_word(cell)), (0, ""))
            if cell and sum(map(looks_numeric, cells)) > 0.7 * len(cells):
                raise not_a_number(head, k, f"row {row + 1:,} below the header", cell)


def _assemble(
    head: Head,
    table: Table,
    row_fields: Fields,
    id_column: str | None,
    genes_in_rows: bool,
    all_genes: bool,
    format: str,
) -> Contents:
    values, notes = table.values, table.notes
    row_names = row_fields[id_column] if id_column else [""] * len(values)
    column_names = [head.names[k] for k in table.value_columns]
    column_fields = as_fields(table.label_rows)
    column_names = _names_below_labels(column_names, column_fields)
    if id_column and (genes_in_rows or id_column not in SAMPLE_FIELDS or len(set(row_names)) == len(row_names)):
        del row_fields[id_column]

    rows = _kept(row_names, values, notes, footnotes=True)
    columns = _kept(column_names, values.T, notes, footnotes=False)
    by_row, by_column = (row_names, row_fields, rows), (column_names, column_fields, columns)
    (samples, sample_fields, kept_samples), (genes, gene_fields, kept_genes) = (
        (by_column, by_row) if genes_in_rows else (by_row, by_column)
    )
    values = values.T if genes_in_rows else values
    for k in [] if all_genes else _disguised_fields(values, genes, kept_genes):
        kept_genes.remove(k)
        sample_fields.setdefault(
            genes[k] or "unnamed codes", ["" if v != v else f"{v:.15g}" for v in values[:, k].tolist()]
        )
    numeric = [
        name
        for name, cells in (sample_fields | gene_fields).items()
        if all(looks_numeric(cell) for cell in cells[:50] if cell) and any(cells[:50])
    ]
    if numeric and values.size:
        notes.append(f"Kept as annotation, not as expression values: {listed(numeric)}.")
    contents = Contents(
        name=head.name,
        format=format,
        samples=_pick(samples, kept_samples),
        genes=_pick(genes, kept_genes),
        values=take(values, kept_samples, kept_genes),
        sample_fields={name: _pick(cells, kept_samples) for name, cells in sample_fields.items()},
        gene_fields={name: _pick(cells, kept_genes) for name, cells in gene_fields.items()},
        notes=notes,
    )
    return replace(contents, samples_named=any(contents.samples))


def _names_below_labels(names: list[str], fields: Fields) -> list[str]:
    """If the top row holds classes and the next one the names, swap them."""
    if fields and len(set(names)) <= len(names) / 2:
        key, cells = next(iter(fields.items()))
        if len(set(cells)) == len(cells):
            del fields[key]
            fields.setdefault("group", names)
            return cells
    return names


def _kept(names: list[str], values: Floats, notes: list[str], *, footnotes: bool) -> list[int]:
    """The rows of `values` that are not totals, nameless and empty, or remarks under the table."""
    dropped: set[int] = set()
    if not _SUMMARIES.isdisjoint(names):
        dropped = {k for k, name in enumerate(names) if name in _SUMMARIES}
        summaries = [names[k] for k in sorted(dropped)]
        notes.append(f"Left out {counted(len(dropped), 'total')}, being neither gene nor sample: {listed(summaries)}.")
    if "" in names and values.shape[1]:
        dropped.update(k for k, name in enumerate(names) if not name and np.isnan(values[k]).all())
    for k in reversed(range(len(names)) if footnotes and values.shape[1] else ()):
        if k not in dropped and not (re.search(r"[\s#]", names[k]) and np.isnan(values[k]).all()):
            break
        if k not in dropped:
            notes.append(f"Passed over “{names[k][:60]}” below the table, which has no values.")
        dropped.add(k)
    return [k for k in range(len(names)) if k not in dropped] if dropped else list(range(len(names)))


def _disguised_fields(values: Floats, names: list[str], genes: list[int]) -> list[int]:
    """Facts about samples under unfamiliar names. They stand at either end, and are unlike every gene."""

    def is_coded(k: int) -> bool:
        seen = values[:, k][np.isfinite(values[:, k])]
        return len(seen) >= 6 and bool((seen == seen.round()).all()) and seen.min() < seen.max()

    def is_plain_word(k: int) -> bool:
        return bool(re.fullmatch(r"[^\W\d]+( [^\W\d]+)*", names[k])) and not names[k].endswith("_at")

    found: set[int] = set()
    for is_odd, fewest_genes in ((is_coded, 8), (is_plain_word, 40)):
        odd = {*takewhile(is_odd, genes[:_EDGE]), *takewhile(is_odd, genes[: -_EDGE - 1 : -1])}
        rest = [k for k in genes[:: max(1, len(genes) // 300)] if k not in odd] if odd else []
        if len(rest) >= max(fewest_genes, len(odd)) and not any(map(is_odd, rest)):
            found |= odd
    return sorted(k for k in found if names[k] not in human_symbols())


def _pick(cells: list[str], kept: list[int]) -> list[str]:
    return cells if len(kept) == len(cells) else [cells[k] for k in kept]


def take(values: Floats, rows: Sequence[int], columns: Sequence[int]) -> Floats:
    """Some rows and columns, which must ascend, in C order. Copies in pieces, and only if it has to."""
    if (len(rows), len(columns)) == values.shape and values.flags.c_contiguous:
        return values
    result = np.empty((len(rows), len(columns)))
    row_index = np.array(rows, dtype=np.intp) if len(rows) < len(values) else slice(None)
    step = max(1, _VALUES_PER_COPY // max(len(values), 1))
    for start in range(0, len(columns), step):
        part = columns[start : start + step]
        unbroken = part[-1] - part[0] == len(part) - 1
        piece = values[:, part[0] : part[-1] + 1] if unbroken else values[:, np.array(part, dtype=np.intp)]
        result[:, start : start + step] = piece[row_index]
    return result
