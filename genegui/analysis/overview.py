"""Pictures of the samples before any analysis. Nothing here feeds a model."""

from dataclasses import dataclass, replace

import numpy as np

from genegui.analysis.cautions import examine
from genegui.analysis.fitting import Fold, prepare
from genegui.analysis.recipe import Pipeline
from genegui.analysis.result import Caution
from genegui.analysis.similarity import dataset_geometry, distances
from genegui.analysis.values import expression
from genegui.analysis.workers import tame_libraries
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.methods.declaration import Choice
from genegui.methods.training import Training
from genegui.methods.whole_array import principal_axes
from genegui.progress import Progress, silent

_OUTLYING = 5  # Robust standard deviations.
_PREVIEW_GENES = 500
_QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])  # Read off a sort, which is quicker than `np.quantile`.


@dataclass(frozen=True)
class Overview:
    components: Floats  # (samples, 2)
    explained: Floats
    quantiles: Floats  # (samples, 5): 5, 25, 50, 75 and 95%.
    outliers: tuple[int, ...]
    cautions: tuple[Caution, ...]


@dataclass(frozen=True)
class Preview:
    before: tuple[int, ...]
    after: tuple[int, ...]
    real: Floats  # (samples, 2)
    synthetic: Floats
    synthetic_y: Ints
    explained: Floats
    fell_back: bool


def overview(dataset: Dataset, progress: Progress = silent) -> Overview:
    tame_libraries()
    logged = expression(dataset)
    progress(0.2, "Mapping the samples")
    gram = dataset_geometry(dataset, logged).gram
    variances, vectors = np.linalg.eigh(gram)
    variances, vectors = np.maximum(variances[::-1], 0), vectors[:, :-3:-1]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])
    quantiles = np.zeros((len(logged), 5))
    for row, sample in enumerate(logged):
        progress(0.4 + 0.3 * row / len(logged), "Summarising each sample")
        if (measured := sample[~np.isnan(sample)]).size:
            quantiles[row] = np.sort(measured)[np.rint(_QUANTILES * (measured.size - 1)).astype(int)]
    progress(0.7, "Looking for cautions")
    return Overview(
        components=vectors * np.sqrt(variances[:2]),
        explained=variances[:2] / (variances.sum() or 1),
        quantiles=quantiles,
        outliers=_outliers(gram, quantiles),
        cautions=examine(dataset, logged, group_duplicates=True)[1],
    )


def _outliers(gram: Floats, quantiles: Floats) -> tuple[int, ...]:
    """Samples far from all others, or with an unusual middle or spread."""

    def deviations(values: Floats, unit: float) -> Floats:
        centred = values - np.median(values)
        # Normalised arrays are so alike that a trifling difference would otherwise stand out.
        return centred / max(1.4826 * np.median(np.abs(centred)), 0.05 * unit, 1e-12)

    distance, spread = np.median(distances(gram), axis=1), quantiles[:, 4] - quantiles[:, 0]
    typical = float(np.median(spread))
    scores = [
        deviations(distance, float(np.median(distance))),
        np.abs(deviations(quantiles[:, 2], typical / 2)),
        np.abs(deviations(spread, typical)),
    ]
    return tuple(np.flatnonzero(np.max(scores, axis=0) > _OUTLYING).tolist())


def oversampling_preview(dataset: Dataset, pipeline: Pipeline, seed: int) -> Preview:
    """Oversample all samples on their most variable genes. Choosing genes by label would flatter the picture."""
    tame_libraries()
    rows = np.arange(len(dataset.y))
    training = Training(prepare(dataset, pipeline), rows, dataset.y, dataset.patients)
    genes = training.best(training.usable, _PREVIEW_GENES, training.sd)
    plain = replace(pipeline, selector=Choice("none"), oversample_first=False, panel_only=False)
    features = Fold(dataset, training, seed).features(plain, genes)
    centred = features.X - features.X[rows].mean(axis=0)
    axes, explained = principal_axes(centred[rows], 2)
    points = np.pad(centred @ axes.T, ((0, 0), (0, 2 - len(axes))))
    return Preview(
        before=tuple(np.bincount(dataset.y).tolist()),
        after=tuple(np.bincount(features.y).tolist()),
        real=points[rows],
        synthetic=points[len(rows) :],
        synthetic_y=features.y[len(rows) :],
        explained=np.pad(explained, (0, 2 - len(axes))),
        fell_back=bool(features.adjustments),
    )
