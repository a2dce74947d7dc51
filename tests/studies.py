"""Generated studies for tests."""

import numpy as np
import pandas as pd

from genegui.data.dataset import Dataset
from genegui.data.study import Study


def dataset_of(values, y, *, classes=None, scale="log", patients=None, **fields):
    y = np.asarray(y, dtype=np.int64)
    classes = tuple(classes or (f"class {chr(65 + k)}" for k in range(y.max() + 1)))
    samples, genes = values.shape
    study = Study(
        values=np.array(values, dtype=float, order="C"),
        samples=tuple(f"S{i:03}" for i in range(samples)),
        genes=tuple(f"g{j:04}" for j in range(genes)),
        symbols=tuple(f"SYM{j}" for j in range(genes)),
        descriptions=("",) * genes,
        columns={"class": tuple(classes[k] for k in y)},
        scale=scale,
    )
    return Dataset(
        study=study,
        sample_index=np.arange(samples),
        gene_index=np.arange(genes),
        scale=scale,
        take_logs=True,
        class_column="class",
        classes=classes,
        positive=len(classes) - 1,
        y=y,
        patients=np.arange(samples) if patients is None else np.asarray(patients),
        **fields,
    )


def simulate(sizes=(15, 15), *, genes=200, effect=2.0, scale="log", missing=0.0, seed=0, **fields):
    """A dataset in which genes 5k to 5k + 4 are raised by `effect` SDs in class k."""
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    values = rng.normal(size=(len(y), genes)) + rng.uniform(6, 9, genes)
    for k in range(len(sizes)):
        values[y == k, 5 * k : 5 * k + 5] += effect
    if scale == "raw":
        values = 2**values
    elif scale == "counts":
        values = rng.poisson(2**values * rng.uniform(0.5, 2, (len(y), 1))).astype(float)
    values[rng.random(values.shape) < missing] = np.nan
    return dataset_of(values, y, scale=scale, **fields)


def write_csv(dataset, path):
    """Save a dataset with a row for each sample."""
    table = pd.DataFrame(dataset.values(), index=pd.Index(dataset.samples, name="sample"), columns=dataset.genes)
    table.insert(0, "class", [dataset.classes[k] for k in dataset.y])
    table.to_csv(path)
    return path
