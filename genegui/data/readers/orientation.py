"""Which way round a table lies, and which of its columns hold the IDs."""

import re
from collections.abc import Sequence

from genegui.data import vocabulary
from genegui.data.annotation import human_symbols
from genegui.data.readers import limits
from genegui.data.readers.cells import is_word, looks_numeric
from genegui.data.readers.contents import Hints
from genegui.data.readers.head import Head
from genegui.data.spec import Orientation
from genegui.data.vocabulary import GENE_FIELDS, SAMPLE_FIELDS, is_field, names_ids, words

_GENE_ID = re.compile(
    r".*_[as]t$|ENS[A-Z]*[GT]\d{6}|ILMN_\d|A_\d\d_P\d|[NX][MR]_\d|FBgn\d|WBGene\d|AT\dG\d|cg\d{8}"
    r"|(?i:(?:\w{3}-)?(?:mir|let)-?\d|(?:gene|probe|feat(?:ure)?)[-_ .]?\d)"
)
_SAMPLE_ID = re.compile(
    r"GSM\d|[SED]RR\d|TCGA[-._]|GTEX[-.]|[SP]_?\d+$"
    r"|(?i:.*\.(?:cel|bam)\b|(?:sample|patient|subject|donor|tumou?r|normal|control|ctrl|case|wt|ko)[-_ .]?\d)"
)
_MOST_CLASSES = 8
_NOT_IDS = re.compile(r"descr|title|^chr|start|^end|stop|strand|length|biotype|^call|position")


def guess_orientation(head: Head, hints: Hints) -> tuple[Orientation, bool]:
    """The likelier orientation, and whether the evidence is strong. Positive scores put genes in rows."""
    step = max(1, len(head.names) // 300)
    across = [name for name in head.names[1::step] if name]
    downs = [head.column(k) for k in dict.fromkeys([0, *head.word_columns[:5]])]
    rows, columns = max(head.lines.expected - 1, 1), max(len(head.names) - 1, 1)
    longer = max(rows, columns)
    shape = 10 if longer > limits.MAX_SAMPLES else 4 if longer > 1500 else 1
    score = float(shape if rows >= columns else -shape)

    for known, weight in ((hints.known_genes, 20), (hints.known_samples, -6)):
        found_down = max(sum(cell in known for cell in down) / max(len(down), 1) for down in downs)
        found_across = sum(name in known for name in head.names[1:]) / columns if known else 0
        if max(found_down, found_across) > 2 * min(found_down, found_across):
            score += weight if found_down > found_across else -weight
    for pattern, weight in ((_GENE_ID, 5), (_SAMPLE_ID, -5)):
        score += weight * (max(_mostly(pattern, down) for down in downs) - _mostly(pattern, across))

    edges = list(dict.fromkeys(head.names[1:30] + head.names[1:][-30:]))
    fields = [name for name in edges if is_field(name) and head.names.count(name) == 1]
    worded = {head.names[k] for k in head.word_columns}
    label_rows = [row for line, row in head.rows.items() if line not in head.data_rows and is_word(row[-1])]
    score += 3 * any(name in GENE_FIELDS for name in fields)
    score -= 3 * any(name in SAMPLE_FIELDS and (name in worded or columns > 2) for name in fields)
    score -= 3 * any(_is_label(head, k) for k in {0, 1, len(head.names) - 1} if k < len(head.names))
    score += 4 * (downs[0].count("class") == 1 or any(len(set(row)) < len(row) / 2 + 2 for row in label_rows))
    score += 2 * any(name in SAMPLE_FIELDS and downs[0].count(name) == 1 for name in downs[0])
    for names, weight in ((edges, -8), (downs[0], 8)):
        score += weight * any(name.casefold() in hints.named_columns for name in names)
    score += 1.5 * (head.names[0] in GENE_FIELDS) - 1.5 * (head.names[0] in SAMPLE_FIELDS)
    if abs(score) < 3:
        score += 3 * (_any_symbols(downs[0]) - _any_symbols(head.names))
    score += 2 * (head.header_row is None and columns == 1)
    return "samples-in-columns" if score > 0 else "samples-in-rows", abs(score) >= 2.5


def _mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return sum(bool(pattern.match(name[:200])) for name in names) > len(names) / 2


def _is_label(head: Head, index: int) -> bool:
    """Whether a column holds a few words or codes, over and over."""
    name, column = head.names[index], head.column(index)
    kinds = set(column) - {""}
    coded = index in head.word_columns or kinds <= {"-1", "0", "1", "2"}
    about_genes = name in GENE_FIELDS or _NOT_IDS.search(name.lower()) or kinds <= set("APM")
    return coded and not about_genes and 1 < len(kinds) <= min(len(column) / 3, _MOST_CLASSES)


def _any_symbols(names: Sequence[str]) -> bool:
    likely = [name.upper() for name in names[:300] if re.fullmatch(r"[A-Za-z]{2}[-A-Za-z\d]+", name)]
    return len(likely) > len(names[:300]) / 2 and len(human_symbols() & set(likely)) > len(likely) / 2


def first_column_is_ids(head: Head, first: int) -> bool:
    """Whether a leftmost column of numbers names the rows."""
    name, cells = head.names[first], [row[first] for row in head.data_rows.values()]
    if any(map(is_word, cells)) or (head.header_row is None and all(map(str.isdigit, cells))):
        return True
    if head.header_row is None:
        return False
    if not name or names_ids(name):
        return True
    if not all(map(str.isdigit, cells)) or not len(set(cells)) == len(cells) == sum(
        map(looks_numeric, head.column(first))
    ):
        return False
    others = [cell for row in head.data_rows.values() for cell in row[first + 1 : first + 9]]
    fractions = any(looks_numeric(cell) and not cell.lstrip("-").isdigit() for cell in others)
    neighbours = head.names[first + 1 : first + 21]
    odd_name = not re.search(r"\d", name) and all(re.search(r"\d", other) for other in neighbours)
    in_order = cells == sorted(cells, key=lambda cell: (len(cell), cell))
    return odd_name or (len(cells) > 5 and (fractions or in_order) and not re.search(r"\d", name))


def choose_id_column(fields: dict[str, list[str]], orientation: Orientation, hints: Hints) -> str | None:
    """The column that names the rows, or None if every column is some other fact about them."""

    def merit(name: str) -> tuple[float, ...]:
        cells = fields[name]
        distinct = len(set(cells) - {""}) / len(cells)
        found = words(name)
        some = cells[:200]
        counter = some in ([str(k + start) for k in range(len(some))] for start in (0, 1))
        index = counter and (name.startswith("column ") or found[:1] in (["index"], ["unnamed"], ["row"], ["no"]))
        prose = sum(" " in cell for cell in some) > len(some) / 2
        if orientation == "samples-in-rows":
            named = "sample" in found and names_ids(name)
            if name.casefold() in hints.named_columns and distinct < 1:
                return (False,)
            other = name in SAMPLE_FIELDS and not names_ids(name)
            varied = names_ids(name) or distinct > 0.5 or len(set(cells)) > _MOST_CLASSES
            usable = named or (not other and (distinct > 0.9 or (varied and name == next(iter(fields)))))
            usable = usable or (distinct == 1 and not all(map(looks_numeric, some)) and len(cells) > 2)
            return usable, not index, named, not other, distinct > 0.9
        other = bool(_NOT_IDS.search(name.lower()))
        recognised = sum(cell in hints.known_genes for cell in cells) if hints.known_genes else 0
        return True, recognised, not other, not index, distinct > 0.5, not prose, distinct > 0.9

    merits = {name: merit(name) for name in fields}
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None or not merits[best][0]:
        return None
    return None if orientation == "samples-in-rows" and best.lower() in vocabulary.CLASS_WORDS.split() else best
