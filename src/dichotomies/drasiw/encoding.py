"""Thermometer codes. A feature is stored as its level: bit i is on when i < level."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from dichotomies.jobs import InputError

MAX_LEVELS = 2**15 - 1
MAX_ROW_BITS = 2**22
MAX_PIXELS = 2**28  # in the mental images of all classes together


def check_count(name: str, value: object, limit: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= limit:
        raise InputError(f"{name} must be a whole number from 1 to {limit:,}, not {value!r}.")


@dataclass(frozen=True)
class Thermometer:
    """Levels of equal width over each feature's training range."""

    levels: int
    low: np.ndarray
    span: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, levels: int) -> "Thermometer":
        low = X.min(axis=0)
        with np.errstate(over="ignore"):
            span = X.max(axis=0) - low
            if not np.isfinite(span * levels).all():
                raise InputError("A feature's range is too wide to cut into levels; rescale it.")
        return cls(levels, low, np.where(span > 0, span, np.inf))

    def encode(self, X: np.ndarray) -> np.ndarray:
        """The levels, features × rows."""
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = X - self.low
            scaled *= self.levels
            scaled /= self.span
        np.fmin(np.fmax(scaled, 0, out=scaled), self.levels, out=scaled)
        return np.ascontiguousarray(scaled.astype(np.int16).T)


@dataclass(frozen=True)
class TrainingSet:
    """Encoded rows, sorted by class. Classes are numbered by their position in `classes`."""

    thermometer: Thermometer
    classes: np.ndarray
    sizes: np.ndarray
    codes: np.ndarray  # features × rows

    @classmethod
    def encode(cls, X: np.ndarray, y: np.ndarray, levels: int) -> "TrainingSet":
        check_count("levels", levels, MAX_LEVELS)
        levels = int(levels)
        row_bits = X.shape[1] * levels
        if row_bits > MAX_ROW_BITS:
            raise InputError(
                f"{X.shape[1]:,} features × {levels:,} levels make {row_bits:,} bits per row, "
                f"but the limit is {MAX_ROW_BITS:,}. Use fewer levels or features."
            )
        classes, sizes = np.unique(y, return_counts=True)
        if len(classes) * row_bits > MAX_PIXELS:
            raise InputError(
                f"{len(classes):,} classes × {row_bits:,} bits per row exceed the limit of "
                f"{MAX_PIXELS:,} pixels of mental images. Use fewer levels or features."
            )
        X = np.asarray(X, dtype=np.float64)
        thermometer = Thermometer.fit(X, levels)
        codes = thermometer.encode(X).take(np.argsort(y, kind="stable"), axis=1)
        return cls(thermometer, classes, sizes, codes)

    def mental_images(self) -> np.ndarray:
        """How many of a class's rows have each bit on: classes × features × levels."""
        features, levels = len(self.codes), self.thermometer.levels
        offsets = np.arange(features)[:, None] * (levels + 1)
        images = np.empty((len(self.sizes), features, levels), dtype=np.int64)
        for image, codes in zip(
            images, np.split(self.codes, self.sizes.cumsum()[:-1], axis=1), strict=True
        ):
            counts = np.bincount((codes + offsets).ravel(), minlength=features * (levels + 1))
            counts.reshape(features, -1)[:, :0:-1].cumsum(axis=1, out=image[:, ::-1])
        return images

    def permutation(self, random_state: Any) -> np.ndarray:
        """The order in which RAMs take the bits. Bit i of feature f is number f × levels + i."""
        bits = len(self.codes) * self.thermometer.levels
        return np.random.default_rng(random_state).permutation(bits)
