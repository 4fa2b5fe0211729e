"""The mean row of each class, for the heuristics that group similar classes."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse


class Centroids:
    means: Any

    def __init__(self, X: Any, starts: np.ndarray, weights: np.ndarray | None) -> None:
        self.sparse = sparse.issparse(X)
        if weights is None and not self.sparse:
            self.means = np.array([np.nanmean(rows, axis=0) for rows in np.split(X, starts[1:-1])])
            return
        weights = np.ones(starts[-1]) if weights is None else weights
        by_class = sparse.csr_array((weights, np.arange(starts[-1]), starts))
        if self.sparse:
            self.means = sparse.csr_array(by_class @ X)
            self.means.data /= by_class.sum(axis=1).repeat(np.diff(self.means.indptr))
        else:
            known = ~np.isnan(X)
            with np.errstate(invalid="ignore"):
                self.means = (by_class @ np.where(known, X, 0)) / (by_class @ known)

    def distances(self) -> np.ndarray:
        """The Euclidean distance between each two classes."""
        from scipy.spatial.distance import cdist
        from sklearn.metrics import euclidean_distances

        if self.sparse:
            distances = euclidean_distances(self.means)
            return np.maximum(distances, distances.T)
        return np.nan_to_num(cdist(self.means, self.means))

    @cached_property
    def points(self) -> Any:
        """The means for clustering: of unit length if sparse, and centred otherwise."""
        if not self.sparse:
            known = np.isfinite(self.means)
            centre = np.where(known, self.means, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
            return np.where(known, self.means - centre, 0)
        points = self.means.copy()
        points.data[~np.isfinite(points.data)] = 0
        lengths = np.sqrt((points * points).sum(axis=1))
        points.data /= np.where(lengths > 0, lengths, 1).repeat(np.diff(points.indptr))
        return points

    def products(self, classes: Any) -> np.ndarray:
        """The inner products of these classes' points."""
        points = self.points[classes]
        return (points @ points.T).toarray() if self.sparse else points @ points.T

    @cached_property
    def all_products(self) -> np.ndarray:
        return self.products(np.arange(self.means.shape[0]))
