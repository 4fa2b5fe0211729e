"""The ways in which the self-tuning ensemble may scale its columns."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler

from dichotomies.validation.inputs import Floats, Matrix

MANY_COLUMNS, FEW_VALUES = 100, 0.1


def as_stored(X: Matrix) -> Matrix:
    """A dense table that looks like word counts is treated as the sparse one that it stands for."""
    is_wide = isinstance(X, np.ndarray) and X.shape[1] >= MANY_COLUMNS and X.min() >= 0
    return sparse.csr_array(X) if is_wide and np.count_nonzero(X) <= FEW_VALUES * X.size else X


def scalings_for(X: Matrix) -> list[str]:
    """Scaling each column by itself blows up rare words, so counts may share a "common" scale."""
    if not isinstance(X, np.ndarray):
        return ["common", "largest"] if abs(X).max() > 1 else ["common"]
    return ["standard", "common"] if 2 * np.count_nonzero(X) <= X.size else ["standard"]


class Scaling(NamedTuple):
    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, kind: str, X: Matrix, weights: Floats) -> "Scaling":
        """Sparse rows are not centred, which would fill them."""
        ones = np.ones(X.shape[1])
        if isinstance(X, np.ndarray):
            # With weights, a constant column's variance can round below 0. Its scale is still 1.
            with np.errstate(invalid="ignore"):
                scaler = StandardScaler().fit(X, sample_weight=weights)
            common = ones * (scaler.var_.clip(0).mean() ** 0.5 or 1)
            return cls(scaler.mean_, scaler.scale_ if kind == "standard" else common)
        if kind == "largest":
            return cls(0 * ones, np.maximum(abs(X[weights > 0]).max(axis=0).toarray().ravel(), 1))
        length = np.average(X.power(2) @ ones, weights=weights) ** 0.5
        return cls(0 * ones, ones * (length if length > 1.01 else 1))  # TF-IDF stays as it is

    def transform(self, X: Matrix) -> Matrix:
        if isinstance(X, np.ndarray) or self.mean.any():
            centred = (X if isinstance(X, np.ndarray) else X.toarray()) - self.mean
            return np.divide(centred, self.scale, out=centred)
        return sparse.csr_array(
            (X.data / self.scale[X.indices], X.indices, X.indptr), X.shape, copy=True
        )
