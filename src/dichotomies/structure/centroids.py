"""The mean row of each class, for the heuristics that group similar classes."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from dichotomies.nodes import Nodes
from dichotomies.validation.inputs import Matrix


class Centroids:
    means: Matrix

    def __init__(self, nodes: Nodes) -> None:
        X, starts, weights = nodes.X, nodes.starts, nodes.weights
        self.sparse = sparse.issparse(X)
        if (weights == 1).all() and not self.sparse:
            self.means = np.array([np.nanmean(rows, axis=0) for rows in np.split(X, starts[1:-1])])
            return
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
        if self.sparse:
            from sklearn.metrics import euclidean_distances  # it takes a second to import

            distances = euclidean_distances(self.means)
            return np.maximum(distances, distances.T)
        return np.nan_to_num(cdist(self.means, self.means))

    @cached_property
    def points(self) -> Matrix:
        """The means for clustering: of unit length if sparse, and centred otherwise."""
        if not self.sparse:
            known = np.isfinite(self.means)
            centre = np.where(known, self.means, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
            return np.where(known, self.means - centre, 0)
        points = sparse.csr_array(self.means, copy=True)
        points.data[~np.isfinite(points.data)] = 0
        lengths = np.sqrt((points * points).sum(axis=1))
        points.data /= np.where(lengths > 0, lengths, 1).repeat(np.diff(points.indptr))
        return points

    def products(self, classes: np.ndarray) -> np.ndarray:
        """The inner products of these classes' points."""
        points = self.points[classes]
        return (points @ points.T).toarray() if self.sparse else points @ points.T

    @cached_property
    def all_products(self) -> np.ndarray:
        return self.products(np.arange(self.means.shape[0]))
