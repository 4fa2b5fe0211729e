"""An RBF support vector machine for each of many pairs of classes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dichotomies.core.packing import NOT_SPARSE, rows_of
from dichotomies.kernels.duels import Machines
from dichotomies.kernels.pooling import BLOCK
from dichotomies.kernels.tree_predict import Rows
from dichotomies.learners.base import csr_parts
from dichotomies.validation.inputs import Codes, Floats, Matrix


@dataclass(frozen=True)
class SupportVectors:
    """A pair's logit is its intercept + Σ weight × exp(−gamma |row − vector|²)."""

    columns: Codes  # that the kernel reads
    vectors: Matrix  # each once, sorted by class
    class_starts: Codes
    gamma: float
    starts: Codes  # of each pair's part of `used` and `weights`
    used: NDArray[np.int32]  # positions in `vectors`
    weights: Floats
    intercepts: Floats
    prior: float  # a leader's score is multiplied by this power of its share from the trees

    def packed(self) -> Machines:
        if isinstance(self.vectors, np.ndarray):
            by_column = np.pad(self.vectors.T, ((0, 0), (0, BLOCK)))
            vectors = Rows(np.ascontiguousarray(by_column), *NOT_SPARSE)
        else:
            vectors = Rows(np.zeros((1, 1)), *csr_parts(self.vectors))
        # A read-only array, as a memory map gives, would be a new type to the compiled code.
        by_pair = map(np.array, (self.starts, self.used, self.weights, self.intercepts))
        return Machines(vectors, np.array(self.class_starts), float(self.gamma), *by_pair)

    def rows(self, X: Matrix) -> Rows:
        """X in the form of the vectors."""
        if isinstance(self.vectors, np.ndarray):
            X = X[:, self.columns]
            X = X if isinstance(X, np.ndarray) else X.toarray()
        else:
            X = sparse.csr_array(X, copy=True)
            X.sum_duplicates()
        return rows_of(X, len(self.columns), as_sparse=False)
