"""A dataset as the experiments use it. Only numpy is needed to load a dense one."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dichotomies.errors import InputError
from dichotomies.files import atomic
from dichotomies.tables.matrix import Features, Sparse, learn_plan, to_matrix

_ARRAYS = ("values", "y", "nominal", "one_hot", "given_folds")
_CSR = ("data", "indices", "indptr", "shape")
# Format 2 adds groups, free text and sparse columns, and 3 the rows' order in time. A dataset is
# written in the earliest format that holds it.
_NEWEST_FORMAT = 3
_DENSE_WIDTH = 500  # a wider matrix is kept sparse if it is mostly zeros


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
    facts: dict[str, Any]  # source and hashes; for a user's file also its schema and warnings
    groups: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # codes, or empty
    texts: list[list[str]] = field(default_factory=list)  # each column of free text
    sparse: Sparse = None  # the features of a wide LIBSVM file
    order: np.ndarray = field(default_factory=lambda: np.empty(0))  # each row's time, or empty

    def save(self, path: str | Path) -> None:
        header = {"name": self.name, "classes": self.classes, "facts": self.facts}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        if len(self.groups):
            arrays["groups"] = self.groups
        if self.texts:
            arrays["texts"] = np.frombuffer(json.dumps(self.texts).encode(), np.uint8)
        if self.sparse is not None:
            arrays |= {f"sparse_{part}": getattr(self.sparse, part) for part in _CSR}
        version = 2 if len(arrays) > len(_ARRAYS) else 1
        if len(self.order):
            arrays["order"], version = self.order, 3
        with atomic(path) as scratch, scratch.open("wb") as file:
            np.savez(file, format_version=version, header=json.dumps(header), **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        with np.load(path) as stored:
            if stored["format_version"] > _NEWEST_FORMAT:
                raise InputError(f"{path} was written by a newer release; upgrade dichotomies.")
            fields = {
                name: stored[name] for name in (*_ARRAYS, "groups", "order") if name in stored
            }
            if "texts" in stored:
                fields["texts"] = json.loads(stored["texts"].tobytes())
            if "sparse_data" in stored:
                import scipy.sparse

                *parts, shape = (stored[f"sparse_{part}"] for part in _CSR)
                fields["sparse"] = scipy.sparse.csr_matrix(tuple(parts), tuple(shape))
            return cls(**json.loads(stored["header"].item()), **fields)

    @property
    def features(self) -> Features:
        return Features(self.values, [np.array(texts, object) for texts in self.texts], self.sparse)

    @property
    def width(self) -> int:
        """The number of columns when all rows are encoded."""
        if "width" in self.facts:
            return self.facts["width"]
        expanded = self.values.T[self.one_hot]
        levels = [len(np.unique(column[~np.isnan(column)])) or 1 for column in expanded]
        return self.values.shape[1] + sum(levels) - len(levels)

    @property
    def stored_values(self) -> int:
        """How many values all encoded rows hold, in a sparse matrix if `is_sparse`."""
        return self.facts["nonzeros"] if self.is_sparse else len(self.y) * self.width

    @property
    def is_sparse(self) -> bool:
        """Whether the encoded rows are so wide and empty that they call for a sparse matrix."""
        cells = len(self.y) * self.width
        return self.width > _DENSE_WIDTH and self.facts.get("nonzeros", cells) < cells / 4

    def encoding(self, rows: np.ndarray | slice = slice(None)) -> dict[str, Any]:
        """What a saved model needs to read a user's rows: types, medians, categories and words."""
        plan = learn_plan(self.features.take(rows), self.one_hot, gaps=True)
        return {"schema": self.facts["schema"], "plan": plan, "sparse": self.is_sparse}

    def folds(self, count: int, seed: int | None = 0) -> np.ndarray:
        """Each row's test fold: by group, or the source's own if it has `count`, or stratified."""
        if len(self.groups):
            return grouped_folds(self.y, self.groups, count, seed)
        if len(self.given_folds) and self.given_folds.max() + 1 == count:
            return self.given_folds
        return stratified_folds(self.y, count, seed)

    def split(
        self,
        test: np.ndarray,
        one_hot: str = "catalogue",
        sparse: bool = False,
        train: np.ndarray | None = None,
        gaps: bool = False,
    ) -> Split:
        """Encode and impute from the rows `train` alone, by default those outside the mask `test`.

        `one_hot` is "catalogue", "all" (every nominal column) or "none". With `sparse` the
        matrices are CSR, and with `gaps` they say where a number was missing.
        """
        expand = {"catalogue": self.one_hot, "all": self.nominal, "none": 0 * self.nominal}[one_hot]
        features, train = self.features, ~test if train is None else train
        training = features.take(train)
        plan = learn_plan(training, expand, gaps)
        X_train, X_test = (
            to_matrix(rows, plan, sparse) for rows in (training, features.take(test))
        )
        return Split(X_train, self.y[train], X_test, self.y[test])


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


def grouped_folds(
    y: np.ndarray, groups: np.ndarray, count: int, seed: int | None = 0
) -> np.ndarray:
    """Each row's test fold, with every group whole and the classes as even as that allows.

    Unlike scikit-learn's, this allows every class to be very small, and leaves no fold empty
    while there are `count` groups.
    """
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    rows = np.split(np.argsort(members, kind="stable"), np.cumsum(sizes)[:-1])
    # Large groups go first. The noise lets seeds differ even if no two groups are of one size.
    noise = 1 if seed is None else np.random.default_rng(seed).uniform(1, 3, len(sizes))
    shares = 1 / np.bincount(y).clip(min=1)
    filled, totals = np.zeros((len(shares), count)), np.zeros(count)  # each class's share, and rows
    folds = np.empty(len(y), dtype=np.int64)
    for group in np.argsort(-sizes * noise, kind="stable"):
        labels = y[rows[group]]
        fold = np.lexsort((totals, shares[labels] @ filled[labels]))[0]
        np.add.at(filled[:, fold], labels, shares[labels])
        totals[fold] += len(labels)
        folds[rows[group]] = fold
    return folds
