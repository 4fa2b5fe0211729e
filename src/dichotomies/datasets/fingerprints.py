"""Hashes of what a dataset holds, which are the same for every edition of its file."""

import hashlib
import json
from pathlib import Path

import numpy as np

from dichotomies.datasets.dataset import Dataset


def fingerprint(dataset: Dataset, folds: np.ndarray | None = None) -> str:
    """SHA-256 of the labels and the sorted rows; with `folds`, also of where each row is tested."""
    rows = np.column_stack([dataset.values, dataset.y, *([] if folds is None else [folds])])
    rows = np.where(np.isnan(rows), np.inf, rows + 0.0)  # one bit pattern for NaN, and one for 0
    digest = hashlib.sha256(json.dumps([dataset.classes, rows.shape]).encode())
    digest.update(rows[np.lexsort(rows.T)].astype("<f8").tobytes())
    return digest.hexdigest()


def file_hash(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
