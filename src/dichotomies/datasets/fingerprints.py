"""Hashes of what a dataset holds, which are the same for every edition of its file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError


def _rows(dataset: Dataset, folds: np.ndarray | None = None) -> np.ndarray:
    rows = np.column_stack([dataset.values, dataset.y, *([] if folds is None else [folds])])
    return np.where(np.isnan(rows), np.inf, rows + 0.0)  # one bit pattern for NaN, and one for 0


def with_folds(dataset: Dataset, folds: list[list[int]]) -> Dataset:
    """Each fold lists its rows by their places among the sorted rows, which no edition changes."""
    order = np.lexsort(_rows(dataset).T)[np.concatenate(folds)]
    given = np.repeat(np.arange(len(folds)), list(map(len, folds)))
    return replace(dataset, values=dataset.values[order], y=dataset.y[order], given_folds=given)


def fingerprint(dataset: Dataset, folds: np.ndarray | None = None) -> str:
    """SHA-256 of the labels and the sorted rows; with `folds`, also of where each row is tested."""
    rows = _rows(dataset, folds)
    digest = hashlib.sha256(json.dumps([dataset.classes, rows.shape]).encode())
    digest.update(rows[np.lexsort(rows.T)].astype("<f8").tobytes())
    # Only a user's own data has these, and there the order of the rows may count.
    if dataset.texts:
        digest.update(json.dumps(dataset.texts).encode())
    if (sparse := dataset.sparse) is not None:
        for part in (sparse.data, sparse.indices, sparse.indptr):
            digest.update(part.astype("<f8").tobytes())
    return digest.hexdigest()


def file_hash(path: str | Path) -> str:
    if Path(path).is_dir():
        parts = sorted(part for part in Path(path).rglob("*") if part.is_file())
        return hashlib.sha256("".join(map(file_hash, parts)).encode()).hexdigest()
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_bytes(path: str | Path, pin: str) -> None:
    if (found := file_hash(path)) != pin:
        raise InputError(f"{path}: wrong content. Its SHA-256 is {found}, but should be {pin}.")


def matrix_hash(dataset: Dataset) -> str:
    """Of all that decides the matrices that a method is given, the rows' order included."""
    digest = hashlib.sha256(fingerprint(dataset).encode())
    for name in ("values", "y", "nominal", "one_hot", "given_folds", "groups", "order"):
        digest.update(name.encode() + getattr(dataset, name).astype("<f8").tobytes())
    return digest.hexdigest()


def inventory(
    *datasets: Dataset, fold_count: int, references: Sequence[str]
) -> list[dict[str, Any]]:
    """One row for each dataset. `references` are the catalogue's hashes of their folds."""
    rows = []
    for dataset, reference in zip(datasets, references, strict=True):
        folds = dataset.folds(fold_count)
        rows.append(
            {
                "dataset": dataset.name,
                "source": dataset.facts["source"],
                "classes": len(dataset.classes),
                "columns_with_class": dataset.values.shape[1] + 1,
                "instances": len(dataset.y),
                "fingerprint": dataset.facts["fingerprint"],
                "sha256": dataset.facts["sha256"],
                "folds": "given" if folds is dataset.given_folds else "stratified",
                "folds_sha256": fingerprint(dataset, folds),
                "reference_folds_sha256": reference,
            }
        )
    return rows
