"""Files in, a `Study` out."""

import hashlib
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from genegui.data.derived import derive_columns
from genegui.data.scale import guess_scale
from genegui.data.spec import Layout
from genegui.data.study import Reading, Source, Study
from genegui.errors import InputError
from genegui.progress import Progress, silent


class MatrixNeeded(InputError):
    """The files hold labels or annotation but no expression values. `study` has what they do hold."""

    def __init__(self, message: str, study: Study) -> None:
        super().__init__(message)
        self.study = study


def read_study(
    paths: Sequence[Path],
    layout: Layout = Layout(),
    progress: Progress = silent,
    *,
    named_columns: Sequence[str] = (),
    known_genes: Collection[str] = (),
) -> Study:
    path = paths[0]
    progress(0, "Reading")
    t = pd.read_csv(path, sep="\t" if ".tsv" in path.name else ",", index_col=0, low_memory=False)
    symbols = None
    if "symbol" in t:
        symbols = tuple(t.pop("symbol").fillna(""))[1:]
        t = t.drop(columns="description").T
        t = t.astype({g: float for g in t.columns[1:]})
    text = t.select_dtypes(exclude="number")
    t = t.drop(columns=text.columns)
    columns = {c: tuple(text[c].fillna("")) for c in text}
    samples, genes, values = tuple(map(str, t.index)), tuple(t.columns), np.ascontiguousarray(t, dtype=float)
    return Study(
        values=values,
        samples=samples,
        genes=genes,
        symbols=symbols or ("",) * len(genes),
        descriptions=("",) * len(genes),
        columns=columns | derive_columns(samples, columns),
        scale=guess_scale(values, genes),
        title=path.name,
        reading=Reading(layout=Layout(orientation="samples-in-rows", header_row=1)),
        sources=(
            Source(
                name=path.name,
                role="matrix",
                format="CSV",
                sha256=hashlib.sha256(path.read_bytes()).hexdigest(),
            ),
        ),
    )


def preview_rows(path: Path, layout: Layout = Layout()) -> list[list[str]]:
    return pd.read_csv(path, header=None, nrows=20, dtype=str).fillna("").iloc[:, :12].values.tolist()
