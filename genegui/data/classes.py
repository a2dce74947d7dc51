"""Guesses about class labels: which column holds them, which class is the positive one, and misspellings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from unicodedata import normalize

from genegui.data import vocabulary
from genegui.data.derived import is_guessed_patient, is_part_of_name
from genegui.data.vocabulary import words

MIN_CLASS_SIZE = 3
_MAX_CLASSES_COMPARED = 60
_CLASS_WORDS = vocabulary.CLASS_WORDS.split()
_NUISANCE_WORDS = frozenset(f"{vocabulary.NUISANCE_WORDS} {vocabulary.BATCH_WORDS}".split())
_REFERENCE = re.compile(
    r"\b(normal|control|ctrl|ctl|healthy|hc|benign|wt|wild ?type|untreated|vehicle|dmso|mock|sham|placebo"
    r"|baseline|reference|adjacent|non\w*|not|no|neg|negative|false|alive|survived|pre|before|free)\b|^[0n]$"
)
_AFFECTED = re.compile(
    r"\b(tumou?r|cancer|\w+oma|disease|diseased|case|treated|ko|knockout|mutant|relapse|died|dead|resistant"
    r"|infected|metasta\w+|responder|pos|positive|yes|true)\b|^[1t]$"
)


def is_split(name: str, column: Sequence[str]) -> bool:
    """Whether a column divides the study into training and test samples."""
    found = {" ".join(words(text)) for text in set(column) if text}
    both = bool(found & vocabulary.TRAIN_LABELS) and bool(found & vocabulary.TEST_LABELS)
    return name in vocabulary.SPLIT_NAMES or (both and found <= vocabulary.TRAIN_LABELS | vocabulary.TEST_LABELS)


def rank_class_columns(columns: Mapping[str, Sequence[str]]) -> tuple[tuple[str, ...], str | None]:
    """Every column that could be the class, likeliest first, and the default if any is plausible."""
    scores = {
        name: _score(name, column)
        for name, column in columns.items()
        if any(column) and not is_guessed_patient(name) and not is_split(name, column)
    }
    ranked = tuple(sorted(scores, key=lambda name: -scores[name]))
    return ranked, ranked[0] if ranked and scores[ranked[0]] > 0 else None


def _score(name: str, column: Sequence[str]) -> float:
    """Above zero for a column that may be chosen without being asked for."""
    found = words(name)
    if found in (["class"], ["classes"]):  # Even if it is unusable: say why rather than analyse another.
        return 100
    counts = Counter(filter(None, column))
    usable = [size for size in counts.values() if size >= MIN_CLASS_SIZE]
    covered = sum(usable) / len(column)
    hint = max((2 - _CLASS_WORDS.index(word) / 20 for word in found if word in _CLASS_WORDS), default=0)
    if name in vocabulary.PATIENT_NAMES or (not hint and not _NUISANCE_WORDS.isdisjoint(found)):
        return covered - 3
    if len(usable) < 2 or sum(usable) < counts.total() / 2:
        repeats = 1 < len(counts) < counts.total()
        return (hint + repeats) / 10 if repeats or (hint and len(counts) > 1) else hint / 10 - 2
    numeric = all(re.fullmatch(r"[-\d.,/ ]+", text) for text in counts)
    prose = min(map(len, counts)) > 40
    penalty = (
        0.5 * is_part_of_name(name)
        + 0.5 * numeric
        + 0.3 * prose
        + ("description" in found)
        + min(len(counts) / 40, 0.8)
    )
    if not _NUISANCE_WORDS.isdisjoint(found):
        hint = 0
    return 2.2 + 2 * covered + hint - penalty


def default_positive(counts: Mapping[str, int]) -> str:
    """The class that looks diseased or treated, else the smallest."""

    def rank(name: str) -> tuple[int, int, str]:
        text = " ".join(words(name))
        return 2 if _REFERENCE.search(text) else 0 if _AFFECTED.search(text) else 1, counts[name], name

    return min(counts, key=rank)


def suggest_merges(counts: Mapping[str, int]) -> tuple[tuple[str, str], ...]:
    """(rarer spelling, commoner spelling) for classes that look like one."""
    names = sorted(counts, key=lambda name: (-counts[name], name))[:_MAX_CLASSES_COMPARED]
    merges: dict[str, str] = {}
    for k, name in enumerate(names):
        for other in names[:k]:
            rare = counts[name] < MIN_CLASS_SIZE or 4 * counts[name] <= counts[other]
            if other not in merges and _alike(name[:100], other[:100], rare):
                merges[name] = other
                break
    return tuple(merges.items())


def _bare(label: str) -> str:
    """Without case and separators. Signs and numerals stay apart: ER+ is not ER-, nor II-i III."""
    return re.sub(r"[\s_.]|(?<=[^\Wivx\d])-(?=\w)", "", normalize("NFKC", label).casefold()).replace("our", "or")


def _alike(first: str, second: str, rare: bool) -> bool:
    a, b = _bare(first), _bare(second)
    if a == b:
        return True
    marks = r"\d+|[-+]|\b(?:[ivx]+|[a-z]|non?|not)\b|\b(?:non|un)"
    if not rare or re.findall(marks, first.casefold()) != re.findall(marks, second.casefold()):
        return False
    swapped = len(a) > 3 and sorted(a) == sorted(b)
    return swapped or (min(len(a), len(b)) > 3 and SequenceMatcher(None, a, b).ratio() >= 0.8)
