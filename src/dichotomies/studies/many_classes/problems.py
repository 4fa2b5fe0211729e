"""The study's datasets as training and test rows. Features are made from training rows alone."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import StandardScaler

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.datasets.fingerprints import check_bytes
from dichotomies.errors import InputError
from dichotomies.evaluation.folds import Fold

FOLDS = 5
SMALL_ROWS = 2000  # up to here every fold is tested, since one would hold too few rows
LEAST_ALOI_ROWS = 10
ALOI_BINS = 27

Problem = list[Fold]


def features(rows: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> Split:
    """TF-IDF of words and word pairs for text, and standardised columns for numbers."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    encoder = words if rows.ndim == 1 else StandardScaler()
    return Split(
        encoder.fit_transform(rows[train]), y[train], encoder.transform(rows[test]), y[test]
    )


def _problem(rows: np.ndarray, labels: np.ndarray, is_test: np.ndarray | None = None) -> Problem:
    classes, y = np.unique(labels, return_inverse=True)
    places = np.arange(len(y))
    whole = Fold(y, classes.tolist(), partial(features, rows, y), places, places[:0])
    if is_test is not None:
        return [replace(whole, train=places[~is_test], test=places[is_test])]
    return [*whole.inner(FOLDS)][: FOLDS if len(y) <= SMALL_ROWS else 1]


def _texts(train: Sequence[Sequence[str]], test: Sequence[Sequence[str]]) -> Problem:
    pairs = np.array([*train, *test], dtype=object)
    return _problem(pairs[:, 0], pairs[:, 1], np.arange(len(pairs)) >= len(train))


def _banking77(train: Path, test: Path) -> Problem:
    parts = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in (train, test))
    return _texts(*(part[["text", "category"]].to_numpy().tolist() for part in parts))


def _clinc150(path: Path) -> Problem:
    """Its validation rows join the training rows, and the out-of-scope requests stay out."""
    parts = json.loads(path.read_bytes())
    return _texts(parts["train"] + parts["val"], parts["test"])


def _aloi(path: Path) -> Problem:
    """The columns after the class name the picture, and so would give the class away."""
    table = pd.read_csv(path, sep=" ", header=None, usecols=range(ALOI_BINS + 1))
    table = table[table.groupby(ALOI_BINS).transform("size") >= LEAST_ALOI_ROWS]
    return _problem(np.sqrt(table.iloc[:, :ALOI_BINS].to_numpy()), table[ALOI_BINS].to_numpy())


def of_dataset(dataset: Dataset) -> Problem:
    if dataset.one_hot.any() or np.isnan(dataset.values).any():
        raise InputError(f"many_classes takes numbers without gaps, which {dataset.name} is not.")
    if len(dataset.classes) < 3 or np.bincount(dataset.y).min() < 3:
        # With fewer rows, a class could be missing from the rows that tuning trains on.
        raise InputError(
            f"many_classes needs at least three classes, and three rows in each. {dataset.name} "
            "has fewer."
        )
    return _problem(dataset.values, np.array(dataset.classes)[dataset.y])


READERS: dict[str, Any] = {"banking77": _banking77, "clinc150": _clinc150, "aloi-27d": _aloi}


def _checked(files: Sequence[str | Path], pins: Sequence[str]) -> list[Path]:
    """A file that was placed by hand has not yet been held to its SHA-256."""
    for file, pin in zip(files, pins, strict=True):
        try:
            check_bytes(file, pin)
        except InputError as error:
            raise InputError(f"{error} Delete the file to have it fetched again.") from None
    return [*map(Path, files)]


def load(name: str, files: Sequence[str | Path], pins: Sequence[str]) -> Problem:
    return READERS[name](*_checked(files, pins))


def domains(files: Sequence[str | Path], pins: Sequence[str]) -> list[dict[str, str]]:
    """The domain of each of clinc150's classes, if its file is given. No model sees them."""
    return [
        {"class": label, "domain": domain}
        for file in _checked(files, pins)
        for domain, labels in json.loads(file.read_bytes()).items()
        for label in labels
    ]
