"""GEO's series matrix and SOFT files: data sets, families, platforms and annotations."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from genegui.arrays import Floats
from genegui.data.annotation import annotation_columns
from genegui.data.readers import limits
from genegui.data.readers.cells import split, tidy
from genegui.data.readers.contents import Contents, Fields, Hints, as_fields, unique
from genegui.data.readers.head import read_head
from genegui.data.readers.lines import Lines, cut_short, is_blank
from genegui.data.readers.matrix import read_matrix
from genegui.data.readers.table import read_table
from genegui.data.spec import Layout
from genegui.data.study import Reading
from genegui.data.vocabulary import counted, find_name, listed
from genegui.errors import InputError

SERIES_LINE = re.compile(r'"?!(?:(?:Series|Sample)_\w+"?([\t,;])|series_matrix_table_begin)', re.IGNORECASE)
SOFT_LINE = re.compile(r"\^(?:DATABASE|DATASET|SERIES|PLATFORM|SAMPLE|ANNOTATION)\b", re.IGNORECASE)
_KEYED = re.compile(r"([^:]{1,80}?)\s*:(?!//)\s*(.*)", re.DOTALL)
_PLAIN_FIELDS = ("title", "source_name", "description", "organism", "platform_id")
_MAX_HEADER_CHARACTERS = 200_000_000

Attributes = list[tuple[str, str]]


def read_series_matrix(lines: Lines, hints: Hints) -> Contents:
    records, marked = _series_header(lines)
    delimiter = next((match[1] for match in map(SERIES_LINE.match, records) if match and match[1]), None)
    rows = [tidy(split(record, delimiter or "\t")) for record in records]
    series = {row[0].lower(): row[1] for row in reversed(rows) if len(row) > 1}
    per_sample = [(row[0][len("!Sample_") :], row[1:]) for row in rows if row[0].lower().startswith("!sample_")]
    accessions = [cell for cell in dict(per_sample).get("geo_accession", []) if cell]
    head = read_head(lines.until("!series_matrix_table_end") if marked else lines, delimiter=delimiter)
    hints = replace(hints, layout=replace(hints.layout, id_column=None))
    contents = read_matrix(
        head, hints, "GEO series matrix", orientation="samples-in-columns", text_columns=[0], ragged=marked
    )
    if not contents.genes:
        contents.samples, contents.samples_named = (
            accessions or [name for name in head.names[1:] if name],
            True,
        )
    position = {name: k for k, name in enumerate(accessions or contents.samples)}
    if accessions and set(accessions) != set(contents.samples):
        odd = sorted(set(accessions) ^ set(contents.samples))
        contents.notes.append(f"The table and the sample list of {lines.name} differ in {listed(odd)}.")
    described = [
        [(key, cells[position[sample]]) for key, cells in per_sample if position.get(sample, len(cells)) < len(cells)]
        for sample in contents.samples
    ]
    contents.sample_fields |= _sample_fields(described)
    contents.title = series.get("!series_title", "")
    contents.from_array = "array" in series.get("!series_type", "")
    contents.reading = replace(
        contents.reading,
        layout=replace(contents.reading.layout, header_row=None, platform=series.get("!sample_platform_id")),
    )
    return contents


def _series_header(lines: Lines) -> tuple[list[str], bool]:
    """The lines above the table, with stray breaks mended, and whether a marker opens the table."""
    records: list[list[str]] = []
    characters = 0
    while (ahead := lines.peek(1)) and characters < _MAX_HEADER_CHARACTERS:
        start = ahead[0][:40].lstrip('" ').lower()
        if start.startswith("id_ref"):
            return [" ".join(parts) for parts in records], False
        line = next(lines)
        characters += len(line) + 100
        if start.startswith("!series_matrix_table_begin"):
            return [" ".join(parts) for parts in records], True
        if start.startswith("!"):
            records.append([line])
        elif records and not is_blank(line):
            records[-1].append(line)
    raise cut_short(lines.name, f"no table has begun by line {lines.number:,}")


def _sample_fields(samples: list[Attributes]) -> Fields:
    """A column for each characteristic's key, wherever among a sample's lines it stands."""
    columns: Fields = {}
    for row, attributes in enumerate(samples):
        pairs = [pair for key, text in attributes if text for pair in _fields_of(key.lower(), text)]
        pairs = list(dict.fromkeys(pairs))
        for key, (_, text) in zip(unique([key for key, _ in pairs]), pairs, strict=True):
            if key not in columns:
                limits.check_text_cells("The list of characteristics", len(columns) * len(samples))
                columns[key] = [""] * len(samples)
            columns[key][row] = text
    dull = re.compile(r"description|organism|platform id")
    return as_fields((key, cells) for key, cells in columns.items() if len(set(cells)) > 1 or not dull.match(key))


def _fields_of(key: str, text: str) -> Iterable[tuple[str, str]]:
    kind, _, channel = key.partition("_ch") if re.search(r"_ch\d$", key) else (key, "", "1")
    suffix = "" if channel == "1" else f" (channel {channel})"
    if kind in _PLAIN_FIELDS:
        return [(kind.replace("_", " ") + suffix, text)]
    if kind != "characteristics":
        return []
    parts = [_KEYED.fullmatch(part.strip()) for part in text.split(";")]
    matches = parts if all(parts) else [_KEYED.fullmatch(text)]
    return [(match[1] + suffix, match[2]) if match else (kind + suffix, text) for match in matches]


@dataclass
class _Entity:
    """What follows one ^ line of a SOFT file."""

    kind: str
    accession: str
    attributes: Attributes = field(default_factory=list)
    table: Contents | None = None

    def get(self, key: str) -> str:
        return next((text for name, text in self.attributes if name == key), "")


def read_soft(lines: Lines, hints: Hints) -> Contents:
    entities = [_Entity("", "")]
    titles: dict[str, str] = {}
    values = 0
    for line in lines:
        entity = entities[-1]
        key, _, text = (part.strip() for part in line.partition("="))
        if line.startswith("^"):
            entities.append(_Entity(key[1:].lower(), text))
            limits.check_size(lines.name, len(entities) / 2, 1)
        elif line.startswith("#GSM"):
            titles[key[1:]] = text.partition(": ")[2].partition("; src:")[0]
        elif line.startswith("!") and key.lower().endswith("_table_begin"):
            section = lines.until(key.lower().replace("_begin", "_end"))
            entity.table = _read_section(section, key.lower(), hints, entities)
            values += entity.table.values.size
            limits.check_size(lines.name, limits.MAX_SAMPLES, values / limits.MAX_SAMPLES)
        elif line.startswith("!") and len(entity.attributes) < limits.MAX_GENES:
            entity.attributes.append((key.partition("_")[2].lower(), text))
    if any(entity.kind == "dataset" for entity in entities):
        return _data_set(lines, entities, titles)
    if any(entity.kind == "sample" for entity in entities):
        return _family(lines, entities, hints.layout.platform)
    for entity in entities:
        if entity.table:
            return entity.table
    raise cut_short(lines.name, f"no table has begun by line {lines.number:,}")


def _read_section(lines: Lines, marker: str, hints: Hints, entities: list[_Entity]) -> Contents:
    if marker.startswith("!dataset"):
        head = read_head(lines, delimiter="\t")
        texts = [k for k, name in enumerate(head.names) if not name.startswith("GSM")]
        return read_matrix(
            head, hints, "GEO data set", orientation="samples-in-columns", text_columns=texts, ragged=True
        )
    if marker.startswith("!sample"):
        genes, values = _sample_table(lines)
        earlier = next((entity.table for entity in reversed(entities) if entity.table), None)
        same = earlier.genes if earlier and earlier.genes == genes else genes  # Share one list of names.
        return Contents(name=lines.name, format="", genes=same, values=values)
    names = tidy(next(lines, "").split("\t"))
    wanted = sorted({0, *(names.index(name) for name in annotation_columns(names) if name)})
    columns: list[list[str]] = [[] for _ in wanted]
    for block, _ in lines.blocks():
        rows = [line.split("\t", wanted[-1] + 1) for line in block if line.strip()]
        for k, column in zip(wanted, columns, strict=True):
            column += [row[k].strip('" ') if k < len(row) else "" for row in rows]
        limits.check_text_cells(lines.name, len(columns[0]) * len(columns))
    fields = as_fields((names[k], column) for k, column in zip(wanted[1:], columns[1:], strict=True))
    return Contents(name=lines.name, format="GEO platform", genes=columns[0], gene_fields=fields)


def _sample_table(lines: Lines) -> tuple[list[str], Floats]:
    head = read_head(lines, header_row=lines.number + 1, delimiter="\t")
    value = find_name("VALUE", head.names[1:])
    table = read_table(
        head,
        [k for k, name in enumerate(head.names) if k == 0 or name != value],
        is_label_row=lambda name: False,
        check_size=lambda rows, columns: limits.check_size(lines.name, columns, rows),
        ragged=True,
    )
    return (table.texts[0], table.values[:, 0]) if value else ([], np.empty(0))


def _data_set(lines: Lines, entities: list[_Entity], titles: dict[str, str]) -> Contents:
    parts = [entity for entity in entities if entity.kind == "dataset"]
    contents = next((entity.table for entity in parts if entity.table and entity.table.samples), None)
    if contents is None:
        raise cut_short(lines.name, f"no table has begun by line {lines.number:,}")
    subsets: dict[str, dict[str, str]] = {}
    for subset in (entity for entity in entities if entity.kind == "subset"):
        members = tidy(subset.get("sample_id").split(","))
        subsets.setdefault(subset.get("type"), {}).update(dict.fromkeys(members, subset.get("description")))
    contents.sample_fields |= as_fields(
        (name, [labels.get(sample, "") for sample in contents.samples])
        for name, labels in (subsets | {"title": titles}).items()
    )
    if identifiers := contents.gene_fields.get("IDENTIFIER"):  # A symbol, or failing that a GenBank number.
        symbols = ["" if re.fullmatch(r"[A-Z]{1,2}_?\d{5,}", text) else text for text in identifiers]
        contents.gene_fields.setdefault("Gene symbol", symbols)
    layout = replace(contents.reading.layout, header_row=None, platform=parts[0].get("platform") or None)
    reading = replace(contents.reading, layout=layout)
    return replace(contents, title=parts[0].get("title"), from_array=True, reading=reading)


def _family(lines: Lines, entities: list[_Entity], wanted: str | None) -> Contents:
    everyone = [entity for entity in entities if entity.kind == "sample"]
    series = next((entity for entity in entities if entity.kind == "series"), _Entity("", ""))
    promised = {text for key, text in series.attributes if key == "sample_id"}
    absent = promised - {sample.accession for sample in everyone}
    absent |= {s.accession for s in everyone if s.table is None and s.get("data_row_count") not in ("", "0")}
    if absent:
        raise cut_short(lines.name, f"it lists {listed(sorted(absent))} but ends without their values")
    platforms = Counter(sample.get("platform_id") for sample in everyone)
    platform = choose_platform(lines.name, platforms, wanted)
    samples = [sample for sample in everyone if sample.get("platform_id") == platform]
    tables = [sample.table for sample in samples]
    orders = {id(table.genes): table.genes for table in tables if table}
    genes = list(dict.fromkeys(gene for order in orders.values() for gene in unique(order)))
    limits.check_size(lines.name, len(samples), len(genes))
    position = {gene: k for k, gene in enumerate(genes)}
    places = {key: [position[gene] for gene in unique(order)] for key, order in orders.items()}
    values = np.full((len(samples), len(genes)), np.nan)
    for row, table in enumerate(tables):
        if table:
            values[row, places[id(table.genes)]] = table.values
    contents = Contents(
        name=lines.name,
        format="GEO family",
        samples=[sample.accession for sample in samples],
        genes=genes,
        values=values,
        sample_fields=_sample_fields([sample.attributes for sample in samples]),
        from_array="array" in series.get("type"),
        title=series.get("title"),
        reading=Reading(layout=Layout(orientation="samples-in-columns", platform=platform), platforms=tuple(platforms)),
        notes=platform_notes(platforms, platform),
    )
    probes = next((e.table for e in entities if e.kind == "platform" and e.accession == platform), None)
    for name, cells in probes.gene_fields.items() if probes else ():
        known = dict(zip(probes.genes if probes else (), cells, strict=True))
        contents.gene_fields[name] = [known.get(gene, "") for gene in genes]
    return contents


def choose_platform(name: str, samples: Counter[str], wanted: str | None) -> str:
    """The platform asked for, else the one with most samples."""
    platform = find_name(wanted, samples) if wanted else samples.most_common(1)[0][0]
    if platform is None:
        raise InputError(f"{name} has no platform “{wanted}”. Choose one of {listed(list(samples))}.")
    return platform


def platform_notes(samples: Counter[str], platform: str) -> list[str]:
    others = [name for name in samples if name != platform]
    read = f"Read the {counted(samples[platform], 'sample')} on platform {platform}."
    return [f"{read} The study also has {listed(others)}; choose a platform to see those."] if others else []
