"""What all gene selectors share."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from genegui.arrays import Floats, Ints
from genegui.methods.training import Training, whole_training

Watch = Callable[[tuple[float, ...]], None]
"""Hears a search's best fitness after each iteration so far, and raises to cancel."""


class Selector(TransformerMixin, BaseEstimator):
    """A scikit-learn transformer that ranks genes. `genes_` holds their columns, best first.

    The analysis calls `fit_training`, so that folds and recipes share sorting and scoring.
    """

    genes_: Ints
    adjustment_ = ""  # What it had to do differently, as a sentence without its full stop.
    convergence_: tuple[float, ...] = ()

    def fit(self, X: Any, y: Any, groups: Ints | None = None) -> Self:
        """Select from X of shape (samples, genes), which may have missing values."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan", ensure_min_samples=2)
        check_classification_targets(y)
        return self.fit_training(whole_training(X, np.unique(y, return_inverse=True)[1], groups))

    def fit_training(self, training: Training, scaling: str = "standard", watch: Watch | None = None) -> Self:
        self.genes_ = self._select(training, scaling, watch)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self, "genes_")
        return validate_data(self, X, reset=False, ensure_all_finite="allow-nan")[:, self.genes_]

    def _select(self, training: Training, scaling: str, watch: Watch | None) -> Ints:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags
