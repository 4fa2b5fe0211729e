"""A dataset as the experiments use it. Only numpy is needed to load one."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dichotomies.errors import InputError
from dichotomies.files import FORMAT_VERSION, atomic

_ARRAYS = ("values", "y", "nominal", "one_hot", "given_folds")


class Split(NamedTuple):
    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray


@dataclass(frozen=True)
class Dataset:
    name: str
    classes: list[str]  # the labels as written
    values: np.ndarray  # rows × columns of floats; categories are codes and NaN is missing
    y: np.ndarray  # positions in `classes`
    nominal: np.ndarray  # per column: the file declares it nominal
    one_hot: np.ndarray  # per column: it is one-hot encoded by default
    given_folds: np.ndarray  # each row's test fold in the source's own partition, or empty
    facts: dict[str, Any]  # provenance: source, hashes

    def save(self, path: str | Path) -> None:
        header = {"name": self.name, "classes": self.classes, "facts": self.facts}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        with atomic(path) as scratch, scratch.open("wb") as file:
            np.savez(file, format_version=FORMAT_VERSION, header=json.dumps(header), **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        with np.load(path) as stored:
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer release; upgrade dichotomies.")
            return cls(**json.loads(stored["header"].item()), **{n: stored[n] for n in _ARRAYS})

    def folds(self, count: int, seed: int | None = 0) -> np.ndarray:
        """Each row's test fold: the source's own if it has `count` of them, else stratified."""
        if len(self.given_folds) and self.given_folds.max() + 1 == count:
            return self.given_folds
        return stratified_folds(self.y, count, seed)

    def split(self, test: np.ndarray, one_hot: str = "catalogue") -> Split:
        """Encode and impute from the rows outside the mask `test` alone.

        Missing numbers become the median. A missing or unseen category has no column, so all its
        indicators are 0. `one_hot` is "catalogue", "all" (every nominal column) or "none".
        """
        expand = {"catalogue": self.one_hot, "all": self.nominal, "none": 0 * self.nominal}[one_hot]
        blocks = []
        for column, is_category in zip(self.values.T, expand, strict=True):
            missing = np.isnan(column)
            seen = column[~test & ~missing]
            if is_category and len(seen):
                blocks.append(column[:, None] == np.unique(seen))
            elif len(seen):
                blocks.append(
                    np.where(missing, np.median(seen), column) if missing.any() else column
                )
            else:
                blocks.append(np.zeros(len(column)))
        X = np.column_stack(blocks).astype(np.float64, copy=False)
        return Split(X[~test], self.y[~test], X[test], self.y[test])


def stratified_folds(y: np.ndarray, count: int, seed: int | None = 0) -> np.ndarray:
    """Each row's test fold. Unlike scikit-learn's, this allows every class to be very small.

    With `seed=None` each fold takes consecutive rows of each class.
    """
    rows = np.arange(len(y)) if seed is None else np.random.default_rng(seed).permutation(len(y))
    rows = rows[np.argsort(y[rows], kind="stable")]
    dealt = np.arange(len(y)) % count
    folds = np.empty(len(y), dtype=np.int64)
    folds[rows] = dealt[np.lexsort((dealt, y[rows]))]
    return folds
