"""The user's choices on the Load and Classes panes."""

from dataclasses import dataclass
from typing import Literal

Orientation = Literal["samples-in-rows", "samples-in-columns"]
Scale = Literal["raw", "log", "counts"]

NO_COLUMN = ""
"""As a patient or batch column: use none, even if one could be guessed."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How to read the matrix file. `None` means "work it out"."""

    orientation: Orientation | None = None
    header_row: int | None = None  # Counted from 1, as a spreadsheet shows it.
    id_column: str | None = None
    sheet: str | None = None
    platform: str | None = None


@dataclass(frozen=True, kw_only=True)
class StudySpec:
    """Everything that turns files into a `Dataset`. `None` means "work it out"."""

    layout: Layout = Layout()
    scale: Scale | None = None
    take_logs: bool = True  # False analyses values as read, as the first paper does.
    keep_control_probes: bool = False
    class_column: str | None = None
    positive_class: str | None = None
    patient_column: str | None = None
    batch_column: str | None = None
    split_column: str | None = None
    labels: tuple[tuple[str, str], ...] = ()  # (sample, label), applied before `class_names`.
    class_names: tuple[tuple[str, str], ...] = ()  # (old, new); a shared new name merges classes.
    left_out_classes: tuple[str, ...] = ()
    left_out_samples: tuple[str, ...] = ()
