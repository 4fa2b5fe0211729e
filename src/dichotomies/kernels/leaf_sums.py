"""Prediction with a saved forest or boosted trees of scikit-learn."""

import numpy as np

from dichotomies.kernels.jit import kernel


@kernel(allocates=False)
def add_leaves(
    X: np.ndarray,
    roots: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    gaps_left: np.ndarray,
    values: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add the `values` of each row's leaves to its `sums`. A leaf's left child is negative."""
    width = values.shape[1]
    for tree in range(len(roots)):
        first = tree * width % sums.shape[1]  # boosting's trees serve the classes in turn
        for row in range(len(X)):
            node = roots[tree]
            while left[node] >= 0:
                value = X[row, feature[node]]
                is_left = gaps_left[node] != 0 if np.isnan(value) else value <= threshold[node]
                node = roots[tree] + (left[node] if is_left else right[node])
            for column in range(width):
                sums[row, first + column] += values[node, column]
