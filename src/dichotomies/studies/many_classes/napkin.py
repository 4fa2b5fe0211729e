"""napkinXC's hierarchical softmax over a binary tree, with the calls that the study makes."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from napkinxc.models import HSM
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator


class BinarySoftmax(BaseEstimator):
    def __init__(self, C: float = 1, random_state: int | None = None) -> None:
        self.C, self.random_state = C, random_state

    def fit(self, X: Any, y: np.ndarray) -> "BinarySoftmax":
        self._folder = TemporaryDirectory()  # it trains into files
        # It brings every row to unit length; version 0.7.2 crashes if told not to.
        options = dict(arity=2, max_leaves=2, threads=1, seed=self.random_state)
        self._model = HSM(self._folder.name, liblinear_c=self.C, **options)
        self.classes_ = np.unique(y)
        self._model.fit(csr_matrix(X), np.searchsorted(self.classes_, y).tolist())
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[np.ravel(self._model.predict(csr_matrix(X), top_k=1))]

    def predict_proba(self, X: Any) -> np.ndarray:
        probabilities = np.zeros((X.shape[0], len(self.classes_)))
        found = self._model.predict_proba(csr_matrix(X), top_k=len(self.classes_))
        for row, pairs in zip(probabilities, found, strict=True):
            labels, values = zip(*pairs, strict=True)
            row[list(labels)] = values
        return probabilities

    def stored_bytes(self) -> int:
        return sum(file.stat().st_size for file in Path(self._folder.name).iterdir())
