import numpy as np

from genegui.data.derived import derive_columns
from genegui.data.study import Study


def table(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def noted(record, text):
    return any(text in note for note in record.notes)


def study_of(names, classes, values=None, **columns):
    """A study with the columns that reading it from a file would derive."""
    columns = {key: tuple(cells) for key, cells in {"class": classes, **columns}.items() if cells is not None}
    values = np.random.default_rng(0).normal(8, 1, (len(names), 5)) if values is None else np.array(values, float)
    genes = tuple(f"g{k}" for k in range(values.shape[1]))
    return Study(
        values=values,
        samples=tuple(names),
        genes=genes,
        symbols=("",) * len(genes),
        descriptions=("",) * len(genes),
        columns=columns | derive_columns(names, columns),
        scale="log",
    )
