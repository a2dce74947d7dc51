"""Joins files to the matrix by ID: more samples, sample sheets, class files and annotations."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from genegui.data.annotation import annotation_columns, symbols_and_descriptions
from genegui.data.derived import without_file_parts
from genegui.data.readers import limits
from genegui.data.readers.contents import Contents, Fields, as_fields, unique
from genegui.data.vocabulary import counted, find_name, listed, names_ids
from genegui.errors import InputError

Rows = list[list[str]]
"""A table of text, header first."""

_COUNT_COLUMNS = ("NumReads", "est_counts", "expected_count", "unstranded", "count", "counts")
_MAX_KEY_COLUMNS = 100


def normalised(name: str) -> str:
    """One form for `1-a`, R's `X1.a` and `/run/1_A.bam`. Zeros stay: `001` is not `1`."""
    return re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", without_file_parts(name).casefold()))


def match_ids(names: Sequence[str], keys: Sequence[str]) -> dict[str, str]:
    """The key for each name that has one: exact, else by a normalised form that is one to one."""
    available = set(keys) - {""}
    matches = {name: name for name in names if name in available}
    left = set(names) - matches.keys() - {""}
    if left and available - matches.keys():
        forms = _by_form(available - matches.keys(), normalised)
        matches |= {name: forms[form] for form, name in _by_form(left, normalised).items() if form in forms}
    for name in left - matches.keys():
        if name.startswith("TCGA"):  # A sheet may stop at the sample or the patient.
            barcode = name.replace(".", "-")
            if key := next((barcode[:end] for end in (16, 15, 12) if barcode[:end] in available), None):
                matches[name] = key
    return matches


def _by_form(names: set[str], form: Callable[[str], str]) -> dict[str, str]:
    forms = {name: form(name) for name in names}
    counts = Counter(forms.values())
    return {value: name for name, value in forms.items() if counts[value] == 1}


def rows_of(contents: Contents) -> Rows:
    """A file that describes only samples or only genes, as a table."""
    fields = {"accession": contents.samples, **contents.sample_fields}
    if not contents.samples:
        fields = {"ID": contents.genes, **contents.gene_fields}
    return [list(fields), *map(list, zip(*fields.values(), strict=True))]


def join_table(matrix: Contents, name: str, rows: Rows) -> str | None:
    """Adds a sheet or annotation to `matrix` and returns its role, or None if no ID matches."""
    if not rows:
        return None
    columns = [list(column) for column in zip(*rows, strict=True)]
    gene_match = _best_gene_key(matrix, columns)
    gene_share = gene_match[0] / max(len(matrix.genes), len(rows))
    best: tuple[float, Rows, int, Sequence[str], dict[str, str]] | None = None
    has_ids = any(map(names_ids, rows[0][:_MAX_KEY_COLUMNS]))
    aliases = [matrix.samples, *(cells for key, cells in matrix.sample_fields.items() if key == "title")]
    for table in (columns, rows) if matrix.samples_named and gene_share < 0.5 else ():
        for key, column in enumerate(table[: _MAX_KEY_COLUMNS if table is columns else 3]):
            if len(column) > 5 * limits.MAX_SAMPLES or (has_ids and _is_row_numbers(column)):
                continue
            for names in aliases:
                matches = match_ids(names, column)
                exact = sum(sample == match for sample, match in matches.items())
                merit = 0.9 * len(matches) + 0.1 * exact + 0.01 * names_ids(column[0])
                if matches and (best is None or merit > best[0]):
                    best = merit, table, key, names, matches
    if best and best[0] / max(len(matrix.samples), len(best[1][0]) - 1) >= gene_share:
        _join_sheet(matrix, name, *best[1:])
        return "sample sheet"
    if gene_match[0]:
        _join_annotation(matrix, name, columns, *gene_match[1:])
        return "annotation"
    return None


def _is_row_numbers(column: list[str]) -> bool:
    """R and pandas save these under a blank header. They can pass for sample numbers, in another order."""
    return not column[0] and all(map(str.isdecimal, column[1:]))


def _join_sheet(
    matrix: Contents, name: str, columns: Rows, key: int, names: Sequence[str], matches: dict[str, str]
) -> None:
    if columns[key][0] in matches.values():  # No header.
        columns = [["", *column] for column in columns]
    keys, wanted = columns[key], set(matches.values())
    position: dict[str, int] = {}
    for row, sample in enumerate(keys):
        first = position.setdefault(sample, row) if row else row
        if first != row and sample in wanted:
            for column in columns:
                if column[first] != column[row]:
                    raise InputError(
                        f"{name} lists the sample “{sample}” twice, with “{column[first]}” and “{column[row]}” "
                        f"under “{column[0]}”. Keep one entry for each sample."
                    )
    found = [position.get(matches[sample], 0) if sample in matches else 0 for sample in names]
    fields = as_fields(
        (column[0] or f"column {k + 1}", [column[row] if row else "" for row in found])
        for k, column in enumerate(columns)
        if k != key
    )
    _add_fields(matrix, name, fields)
    if loose := [sample for sample, match in matches.items() if sample != match]:
        example = min(loose)
        matrix.notes.append(
            f"Matched {counted(len(loose), 'sample')} to {name} by a similar name, such as “{example}” to "
            f"“{matches[example]}”."
        )
    if absent := [sample for sample in names if sample not in matches]:
        matrix.notes.append(f"{name} has no entry for {counted(len(absent), 'sample')}: {listed(absent, 12)}.")
    if extra := [sample for sample in position if sample and sample not in wanted]:
        matrix.notes.append(f"{name} lists {counted(len(extra), 'sample')} that the matrix lacks: {listed(extra, 12)}.")


def _add_fields(matrix: Contents, name: str, fields: Fields) -> None:
    for key, cells in fields.items():
        earlier = matrix.sample_fields.get(key, [""] * len(cells))
        if all(old == new or not (old and new) for old, new in zip(earlier, cells, strict=True)):
            matrix.sample_fields[key] = [old or new for old, new in zip(earlier, cells, strict=True)]
        else:
            matrix.sample_fields[f"{key} ({name})"] = cells
            matrix.notes.append(
                f"{name} disagrees with an earlier “{key}” column, so its own is kept as “{key} ({name})”."
            )


def join_classes(matrix: Contents, classes: Contents) -> None:
    """A CLS file has no IDs, so it alone goes by position."""
    if len(classes.samples) != len(matrix.samples):
        raise InputError(
            f"{classes.name} has {counted(len(classes.samples), 'label')} but {matrix.name} has "
            f"{counted(len(matrix.samples), 'sample')}. Choose the class file that was made for this matrix."
        )
    _add_fields(matrix, classes.name, classes.sample_fields)
    matrix.notes += [
        f"The classes in {classes.name} were matched to the samples by position.",
        *classes.notes,
    ]


def _unversioned(genes: Sequence[str]) -> list[str]:
    return [gene.partition(".")[0] if gene.startswith("ENS") else gene for gene in genes]


def _best_gene_key(matrix: Contents, columns: Rows) -> tuple[int, int, dict[str, str]]:
    """How many genes match, in which column, and their keys."""
    genes = set(_unversioned(matrix.genes)) - {""}
    counts = [len(genes.intersection(_unversioned(column))) for column in columns[:_MAX_KEY_COLUMNS]]
    key = counts.index(max(counts)) if counts else 0
    if not counts or (not counts[key] and not any(annotation_columns([column[0] for column in columns]))):
        return 0, 0, {}
    matches = match_ids(list(genes), _unversioned(columns[key]))
    return len(matches), key, matches


def _join_annotation(matrix: Contents, name: str, columns: Rows, key: int, matches: dict[str, str]) -> None:
    keys = _unversioned(columns[key])
    fields = {column[0]: column for k, column in enumerate(columns) if k != key}
    if len(columns) == 2 and (keys[0] in matches.values() or not any(annotation_columns(list(fields)))):
        fields = {"symbol": columns[1 - key]}
    position = {gene: row for row, gene in reversed(list(enumerate(keys)))}
    rows = [position[matches[gene]] if gene in matches else None for gene in _unversioned(matrix.genes)]
    old = symbols_and_descriptions(matrix.gene_fields, len(rows))
    new = symbols_and_descriptions(fields, len(keys))
    matrix.gene_fields = {
        label: [(row is not None and added[row]) or text for row, text in zip(rows, kept, strict=True)]
        for label, kept, added in zip(("symbol", "description"), old, new, strict=True)
    }
    if not any(map(any, new)):
        matrix.notes.append(f"{name} lists the genes but has no column named “symbol” or “description”.")
    elif absent := [gene for gene, row in zip(matrix.genes, rows, strict=True) if row is None]:
        matrix.notes.append(f"{name} has no entry for {counted(len(absent), 'gene')}: {listed(absent, 3)}.")


def share_genes(first: Contents, second: Contents) -> bool:
    return len(set(first.genes) & set(second.genes)) > min(len(set(first.genes)), len(set(second.genes))) / 2


def stack(parts: list[Contents]) -> Contents:
    """The samples of several files, on the genes that all of them have."""
    if all(part.samples == parts[0].samples for part in parts):
        parts = [_as_one_sample(part, parts) for part in parts]
    owners: dict[str, str] = {}
    for part in parts:
        for sample in filter(None, set(part.samples)):
            if sample in owners:
                raise _same_samples(owners[sample], part.name, sample)
            owners[sample] = part.name
    fullest = max(parts, key=lambda part: len(part.genes))
    genes = unique(fullest.genes)
    differing = [part for part in parts if part.genes != fullest.genes]
    for part in differing:
        if part.genes == fullest.genes[: len(part.genes)]:
            raise InputError(
                f"{part.name} is cut short: it stops after {len(part.genes):,} of the {len(genes):,} genes in "
                f"{fullest.name}. Download or copy the file again."
            )
    common = set(genes).intersection(*(unique(part.genes) for part in differing))
    kept = [k for k, gene in enumerate(genes) if gene in common]
    samples = [sample for part in parts for sample in part.samples]
    limits.check_size(fullest.name, len(samples), len(kept))
    values, start = np.empty((len(samples), len(kept))), 0
    for part in parts:
        position = {gene: k for k, gene in enumerate(unique(part.genes))} if differing else None
        columns = [position[genes[k]] for k in kept] if position else slice(None)
        values[start : start + len(part.samples)] = part.values[:, columns]
        start += len(part.samples)
    fields = {
        key: [cell for part in parts for cell in part.sample_fields.get(key, [""] * len(part.samples))]
        for key in dict.fromkeys(key for part in parts for key in part.sample_fields)
    }
    if len(samples) > len(parts):
        fields.setdefault("file", [part.name for part in parts for _ in part.samples])
    notes = [f"Put together {counted(len(samples), 'sample')} from {len(parts):,} files."]
    if lost := len(set(genes).union(*(unique(part.genes) for part in differing)) - common):
        notes.append(f"Left out {counted(lost, 'gene')} that only some of the files have.")
    return replace(
        fullest,
        samples=samples,
        genes=[fullest.genes[k] for k in kept],
        values=values,
        sample_fields=fields,
        gene_fields={key: [cells[k] for k in kept] for key, cells in fullest.gene_fields.items()},
        samples_named=all(part.samples_named for part in parts),
        notes=list(dict.fromkeys([*notes, *(note for part in parts for note in part.notes)])),
    )


def _as_one_sample(part: Contents, parts: list[Contents]) -> Contents:
    """Files with the same column names each hold one sample, as Salmon's and kallisto's do."""
    names = part.samples
    column = next(filter(None, (find_name(name, names) for name in _COUNT_COLUMNS)), None)
    if column is None and len(names) > 1:
        raise _same_samples(parts[0].name, parts[1].name, names[0])
    row = names.index(column) if column else 0
    return replace(
        part,
        samples=[sample_name_of(part.name)],
        values=part.values[row : row + 1],
        sample_fields={key: [cells[row]] for key, cells in part.sample_fields.items()},
        samples_named=True,
        notes=[*part.notes, *([f"Each file's “{column}” column was read as one sample."] if column else [])],
    )


def sample_name_of(file_name: str) -> str:
    """The name of the sample that has a file to itself."""
    bare = without_file_parts(file_name)
    return bare if bare != file_name else file_name.rpartition(".")[0] or file_name


def _same_samples(first: str, second: str, sample: str) -> InputError:
    held = f"values for “{sample}”" if sample else "several unnamed columns of values"
    return InputError(f"{first} and {second} both hold {held}. Open one of them, or give every sample its own name.")
