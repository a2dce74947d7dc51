"""Columns worked out from sample names and titles: possible classes, and samples that share a patient."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from genegui.data.vocabulary import PATIENT_NAMES

Column = tuple[str, ...]

SAMPLE_NAME = "sample name"
BARCODE_PATIENTS = "patient (from TCGA barcode)"
_NAME_COLUMNS = ("title", "source name")
_MAX_WORDS = 12
_USUAL_REPEATS = 8
_BARCODE = re.compile(r"(TCGA)[-._](\w\w)[-._]([A-Z0-9]{4})(?:[-._](\d\d))?", re.IGNORECASE)
_REPLICATE = re.compile(r"[\W_]*(?:(?<![a-z])(?:biological |technical )?rep(?:licate)?[\W_]*)?\d+\W*$", re.IGNORECASE)
_LAST_PART = re.compile(r"(.*\d)(?:\D+|[\W_]+[^\W\d_]*[\W_]?\d+[^\W\d_]*)")
_FILE_ENDINGS = re.compile(
    r"(?:[._]?Aligned|[._](?:sortedByCoord|sorted|dedup|out|bam|sam|cram|cel|gz|txt|tsv|csv|tab|htseq"
    r"|counts?|fastq|fq|sf|genes|results))+$",
    re.IGNORECASE,
)


def is_part_of_name(column: str) -> bool:
    return bool(re.search(r" \((word \d+|without number|first letter|as written|sample type)\)$", column))


def is_guessed_patient(column: str) -> bool:
    return column.startswith("patient (from ")


def without_file_parts(name: str) -> str:
    """`/run/WT_1.sorted.bam` is `WT_1`."""
    bare = _FILE_ENDINGS.sub("", name[-300:])
    return name if bare == name[-300:] else re.split(r"[/\\]", bare)[-1] or name


def derive_columns(names: Sequence[str], columns: Mapping[str, Column]) -> dict[str, Column]:
    """What `names`, as the file wrote them, and the title columns add to `columns`."""
    sources = {SAMPLE_NAME: tuple(without_file_parts(name)[:300] for name in names)}
    sources |= {key: tuple(text[:300] for text in columns[key]) for key in _NAME_COLUMNS if key in columns}
    derived: dict[str, Column] = {}
    seen = {_partition(column) for key, column in columns.items() if key not in (*_NAME_COLUMNS, "description")}
    for source, texts in sources.items():
        for part, column in _parts(texts):
            sizes = Counter(filter(None, column)).values()
            in_groups = sum(size for size in sizes if size > 1)
            if 2 <= len(sizes) <= len(names) / 2 and in_groups > len(names) / 2:
                partition = _partition(column)
                if partition not in seen:
                    seen.add(partition)
                    derived[f"{source} ({part})"] = column
    return derived | _patients(sources, columns)


def _partition(column: Column) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(text, len(numbers)) for text in column)


def _parts(texts: Column) -> Iterator[tuple[str, Column]]:
    barcodes = [_BARCODE.match(text) for text in texts]
    if all(barcodes):
        yield "sample type", tuple(_tcga_type(match[4]) for match in barcodes if match)
        return
    yield "as written", texts
    split = [re.split(r"[\s_,;:|]+" if re.search(r"[\s_]", text) else r"[-.]+", text) for text in texts]
    parts = [
        (f"word {k + 1}", tuple(found[k] if k < len(found) else "" for found in split))
        for k in range(min(max(map(len, split), default=0), _MAX_WORDS))
    ]
    stems = tuple(_REPLICATE.sub("", text) for text in texts)
    # A single word makes the better label when it draws the same groups as the whole stem.
    yield from (part for part in parts if _partition(part[1]) == _partition(stems))
    yield "without number", stems
    yield from (part for part in parts if not all(_REPLICATE.fullmatch(text) for text in part[1] if text))
    if all(re.match(r"[^\W\d_]\d", text) for text in texts):
        yield "first letter", tuple(text[0] for text in texts)


def _tcga_type(code: str | None) -> str:
    if code is None:
        return ""
    return "tumour" if code < "10" else "normal" if code < "20" else "control"


def _patients(sources: Mapping[str, Column], columns: Mapping[str, Column]) -> dict[str, Column]:
    found: dict[str, Column] = {}
    for texts in sources.values():
        barcodes = [_BARCODE.search(text) for text in texts]
        if any(barcodes):
            patients = tuple("-".join(match.groups()[:3]).upper() if match else "" for match in barcodes)
            return {BARCODE_PATIENTS: patients}
    stated = {key: column for key, column in columns.items() if key in PATIENT_NAMES and all(column)}
    for source, texts in (stated or sources).items():
        # A patient column is believed, unless its entries differ only in a suffix (12A, 12B).
        options = [_by_stem(texts)] if stated else [_by_stem(texts), *_by_number(texts)]
        if groupings := [grouping for grouping in options if grouping]:
            found[f"patient (from {source})"] = min(groupings, key=lambda keys: len(set(keys)))
    names = sources[SAMPLE_NAME]
    if len(set(names)) < len(names):
        found["patient (from repeated names)"] = names
    return found


def _by_stem(texts: Column) -> Column | None:
    """P7_tumour and P7_normal, or P7_rep1 and P7_rep2."""
    keys = tuple(match[1] if (match := _LAST_PART.fullmatch(text)) else text for text in texts)
    sizes = sorted(Counter(keys).values())
    if not len(set(texts)) > len(sizes) >= 3:
        return None
    # A few huge groups among single samples are classes with a digit in their names, such as E2A-PBX1.
    return keys if sizes[-1] <= max(_USUAL_REPEATS, 3 * sizes[len(sizes) // 2]) else None


def _by_number(texts: Column) -> Iterator[Column]:
    """T7 and N7. Classes that are each numbered from 1 give groups of many sizes, and are passed over."""
    numbers = [re.findall(r"\d+", re.sub(r"(?i)rep(?:licate)?[\W_]*\d+", "", text)) for text in texts]
    picks: list[Callable[[list[str]], str]] = ["-".join, lambda found: found[0], lambda found: found[-1]]
    for pick in picks:
        keys = tuple(pick(found) if found else text for found, text in zip(numbers, texts, strict=True))
        sizes = Counter(Counter(keys).values())
        usual = max(sizes, key=lambda size: (size * sizes[size], size), default=1)
        mostly = usual * sizes[usual] >= len(texts) * (0.5 if usual == 2 else 0.8)
        if mostly and 1 < usual < sizes[usual] and max(sizes) <= 2 * usual:
            yield keys
