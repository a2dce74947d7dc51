"""The files of other analysis tools: GenePattern's GCT and CLS, WEKA's ARFF, and Orange's .tab."""

import csv
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import dropwhile

from genegui.data.classes import rank_class_columns
from genegui.data.readers import limits
from genegui.data.readers.cells import quoted, split, tidy
from genegui.data.readers.contents import Contents, Hints
from genegui.data.readers.head import Head, named_head, read_head
from genegui.data.readers.lines import Lines, cut_short, is_blank
from genegui.data.readers.matrix import read_matrix
from genegui.errors import InputError

GCT_LINE = re.compile(r'"?#1\.[23]"?[\s,;]*$')
CLS_LINE = re.compile(r"\s*(\d{1,9})\s+(\d{1,9})\s+1\s*$")
ARFF_LINE = re.compile(r"\s*@(?:relation|attribute)\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_ORANGE_NUMBERS = frozenset({"continuous", "c", "numeric", "n"})
_ORANGE_TYPES = _ORANGE_NUMBERS | {"discrete", "d", "string", "s", "text", "time", "t"}
_ORANGE_FLAGS = frozenset({"class", "c", "meta", "m", "ignore", "i", "weight", "w"})


def read_gct(lines: Lines, hints: Hints) -> Contents:
    version = next(line for line in lines if line.strip()).strip('"#')[:3]
    sizes = [int(size) for size in re.findall(r"\d{1,12}", next((line for line in lines if line.strip()), ""))]
    if len(sizes) < (4 if version == "1.3" else 2):
        raise InputError(
            f"{lines.name}, line {lines.number}: a GCT file gives its numbers of genes and samples here. "
            "Mend the line, or delete the two lines above the header."
        )
    genes, samples, gene_fields, sample_fields = sizes[:4] if version == "1.3" else (*sizes[:2], 1, 0)
    limits.check_size(lines.name, samples, genes)
    head = read_head(lines, header_row=lines.number + 1)
    if version == "1.2" and sum(map(bool, head.names)) == samples + 1 and head.names[1].lower() != "description":
        gene_fields = 0
    contents = read_matrix(
        head,
        hints,
        f"GCT {version}",
        orientation="samples-in-columns",
        text_columns=range(min(gene_fields + 1, len(head.names))),
        leading_label_rows=sample_fields,
    )
    rows = len(contents.genes) + len(contents.sample_fields) - sample_fields
    if hints.layout.orientation != "samples-in-rows" and (len(contents.genes), len(contents.samples)) != (
        genes,
        samples,
    ):
        sizes_differ = (
            f"line 2 promises {genes:,} genes and {samples:,} samples, but the table has "
            f"{len(contents.genes):,} and {len(contents.samples):,}"
        )
        if max(rows, len(contents.genes)) < genes and not any(note.startswith("Left out") for note in contents.notes):
            raise InputError(f"{lines.name} is cut short: {sizes_differ}. Download it again, or correct line 2.")
        contents.notes.append(f"In {lines.name}, {sizes_differ}.")
    return contents


def read_cls(lines: Lines, _: Hints) -> Contents:
    filled = (line.strip() for line in lines if line.strip())
    count = int(next(filled).split()[0])
    limits.check_size(lines.name, count, 1)
    names = next(filled, "").lstrip("#").split()
    codes: list[str] = []
    for line in filled:
        codes += line.split()
        if len(codes) > count:
            break
    used = list(dict.fromkeys(codes))
    if len(codes) != count or len(used) > len(names) or not count:
        raise InputError(
            f"{lines.name}: lines 1 and 2 promise {count:,} samples in {len(names)} classes, but line 3 has "
            f"{len(codes):,} labels of {len(used)} kinds. Mend the file so that they agree."
        )
    notes = []
    numberings = ([str(k + start) for k in range(len(names))] for start in (0, 1))
    order = next((keys for keys in (names, *numberings) if set(used) <= set(keys)), used)
    meaning = dict(zip(order, names, strict=False))
    if order is not names and order[: len(used)] != used:  # GSEA goes by first appearance instead.
        pairs = ", ".join(f"{code} is “{name}”" for code, name in meaning.items())
        notes.append(f"In {lines.name}, {pairs}. Check that this is what was meant.")
    return Contents(
        name=lines.name,
        format="CLS",
        samples=[""] * count,
        sample_fields={"class": [meaning[code] for code in codes]},
        samples_named=False,
        notes=notes,
    )


def read_arff(lines: Lines, hints: Hints) -> Contents:
    names: list[str] = []
    kinds: list[str] = []
    for line in lines:
        if line.strip().lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            names.append(re.sub(r"\\(.)", r"\1", match[1][1:-1]) if match[1][0] in "'\"" else match[1])
            kinds.append(match[2])
            limits.check_size(lines.name, 1, len(names))
    else:
        raise cut_short(lines.name, f"it ends at line {lines.number:,} without “@data”")
    if not names:
        raise InputError(f"{lines.name} has no @attribute lines above @data. Export it again.")
    texts = [k for k, kind in enumerate(kinds) if not kind.lower().startswith(("numeric", "real", "integer"))]
    # A sparse row leaves out zeros, and the first label of a nominal attribute.
    blank = [_arff_cells(kind.strip("{} "))[0] if kind.startswith("{") else "0" for kind in kinds]

    def as_tabs(line: str) -> str:
        line = line.strip()
        if line.startswith("%"):
            return ""
        if not line.startswith("{"):
            plain = "'" not in line and '"' not in line
            return line.replace(",", "\t") if plain and "\t" not in line else "\t".join(map(quoted, _arff_cells(line)))
        cells = list(blank)
        for index, cell in re.findall(r"""(\d{1,9})\s+('(?:[^'\\]|\\.)*'|[^,}]+)""", line):
            if int(index) >= len(cells):
                raise InputError(f"{lines.name} has a value for attribute {index}, which it lacks. Export it again.")
            cells[int(index)] = _arff_cells(cell)[0]
        return "\t".join(map(quoted, cells))

    head = named_head(lines.mapped(as_tabs), "\t", tidy(names), lines.number)
    nominal = [name for name, kind in zip(names, kinds, strict=True) if kind.startswith("{")]
    return _read_with_class(head, hints, "ARFF", texts, nominal[-1] if nominal else "")


def _arff_cells(text: str) -> list[str]:
    quote = "'" if re.search(r"(?:^|,)\s*'", text) else '"'
    delimiter = "," if "," in text else "\t"
    rows = csv.reader([text], delimiter=delimiter, quotechar=quote, escapechar="\\", skipinitialspace=True)
    return [cell.strip() for cell in next(rows)] or [""]


def _orange_delimiter(types: str) -> str:
    return max("\t,;", key=types.count)


def is_orange(top: list[str]) -> bool:
    """Orange's second line gives each column's type, and its third each column's role."""
    top = top[:1] + list(dropwhile(is_blank, top[1:]))
    if len(top) < 3:
        return False
    types, flags = (tidy(split(line[:5000], _orange_delimiter(top[1]))[:100]) for line in top[1:3])
    typed = sum(cell in _ORANGE_TYPES for cell in types) > sum(map(bool, types)) / 2
    return typed and all(not cell or cell in _ORANGE_FLAGS or "=" in cell or " " in cell for cell in flags[:-1])


def read_orange(lines: Lines, hints: Hints) -> Contents:
    top = next(lines), next(dropwhile(is_blank, lines)), next(lines)
    delimiter = _orange_delimiter(top[1])
    names, types, flags = (tidy(split(line, delimiter)) for line in top)
    roles = [_ORANGE_FLAGS.intersection(cell.split()) for cell in flags[: len(names)]]
    texts = {k for k, kind in enumerate(types[: len(names)]) if kind and kind not in _ORANGE_NUMBERS}
    texts.update(k for k, role in enumerate(roles) if role)
    head = named_head(lines, delimiter, names, 1)
    declared = next((names[k] for k, role in enumerate(roles) if role & {"class", "c"}), "")
    return _read_with_class(head, hints, "Orange table", texts, declared)


def _read_with_class(head: Head, hints: Hints, format: str, texts: Collection[int], declared: str) -> Contents:
    """Makes the class that the file declares the default. Both tools write a missing label as ?."""
    hints = replace(hints, named_columns=hints.named_columns | ({declared.casefold()} - {""}))
    contents = read_matrix(head, hints, format, orientation="samples-in-rows", text_columns=texts)
    fields = {key: ["" if cell == "?" else cell for cell in cells] for key, cells in contents.sample_fields.items()}
    if declared in fields and rank_class_columns(fields)[1] != declared:
        fields.setdefault("class", fields[declared])
    return replace(contents, sample_fields=fields)
