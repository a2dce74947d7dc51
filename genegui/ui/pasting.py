"""Class labels copied from a spreadsheet."""

import csv
from collections.abc import Collection, Sequence

from genegui.data.vocabulary import counted, listed
from genegui.errors import InputError

_HOW = "Copy two columns, sample names then classes, or one class for each row."


def pasted_labels(text: str, samples: Collection[str], targets: Sequence[str]) -> dict[str, str]:
    """Labels by sample. Names decide if there are any; else the labels go to `targets`, in order."""
    try:
        rows = [[cell.strip() for cell in row] or [""] for row in csv.reader(text.splitlines(), "excel-tab")]
    except csv.Error as error:
        raise InputError(f"The clipboard does not hold cells from a spreadsheet. {_HOW}") from error
    width = max(map(len, rows), default=0)
    if not text.strip() or width > 2:
        raise InputError(f"The clipboard holds {counted(width, 'column') if width > 2 else 'no text'}. {_HOW}")
    if width == 2:
        return _by_name([(*row, "")[:2] for row in rows if any(row)], set(samples))
    if len(rows) != len(targets):
        raise InputError(
            f"The clipboard has {counted(len(rows), 'label')} for {counted(len(targets), 'row')}, so nothing "
            f"was changed. {_HOW}"
        )
    return {sample: row[0] for sample, row in zip(targets, rows, strict=True)}


def _by_name(pairs: Sequence[Sequence[str]], samples: set[str]) -> dict[str, str]:
    if len(pairs) > 1 and pairs[0][0] not in samples:
        pairs = pairs[1:]  # The columns' headings.
    if unknown := [name for name, _ in pairs if name not in samples]:
        raise InputError(f"The study has no sample named {listed(unknown)}, so nothing was changed. {_HOW}")
    labels = {name: label for name, label in pairs}  # noqa: C416
    if torn := [name for name, label in pairs if labels[name] != label]:
        raise InputError(f"The clipboard gives more than one class for {listed(torn)}. Keep one and paste again.")
    return labels
