"""Thermometer codes. A feature is stored as its level: bit i is on when i < level."""

from dataclasses import dataclass

import numpy as np

from dichotomies.drasiw.informative import InformativeThermometer
from dichotomies.errors import InputError
from dichotomies.validation.inputs import Seed
from dichotomies.validation.parameters import check_count

ENCODINGS = ("linear", "informative", "discriminant")
MAX_LEVELS = 2**15 - 1
MAX_ROW_BITS = 2**22
MAX_PIXELS = 2**28  # in the mental images of all classes together


@dataclass(frozen=True)
class Thermometer:
    """Levels of equal width over each feature's training range."""

    levels: int
    low: np.ndarray
    span: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, levels: int) -> "Thermometer":
        columns = np.ascontiguousarray(X.T)
        low = columns.min(axis=1, keepdims=True)
        with np.errstate(over="ignore"):
            span = columns.max(axis=1, keepdims=True) - low
            if not np.isfinite(span * levels).all():
                raise InputError("A feature's range is too wide to cut into levels; rescale it.")
        return cls(levels, low, span)

    def encode(self, X: np.ndarray) -> np.ndarray:
        """The levels, features × rows."""
        varies = self.span > 0
        with np.errstate(over="ignore"):
            scaled = np.subtract(X.T, self.low, order="C")
            scaled *= self.levels
            scaled /= np.where(varies, self.span, 1)
        return scaled.clip(0, self.levels, out=scaled).astype(np.int16) * varies

    def draw_bits(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """One permutation of a row's bits after another."""
        bits = len(self.low) * self.levels
        return np.concatenate([rng.permutation(bits) for _ in range(0, count, bits)])[:count]


@dataclass(frozen=True)
class TrainingSet:
    """Encoded rows, sorted by class. Classes are numbered by their position in `classes`."""

    thermometer: Thermometer | InformativeThermometer
    classes: np.ndarray
    sizes: np.ndarray
    codes: np.ndarray  # features × rows

    @classmethod
    def encode(
        cls, X: np.ndarray, y: np.ndarray, levels: int, encoding: str = "linear"
    ) -> "TrainingSet":
        check_count("levels", levels, MAX_LEVELS)
        levels, project = int(levels), encoding == "discriminant"
        classes, sizes = np.unique(y, return_counts=True)
        features = X.shape[1] + project * min(X.shape[1], len(classes) - 1)
        row_bits = features * levels
        if row_bits > MAX_ROW_BITS:
            raise InputError(
                f"{features:,} features × {levels:,} levels make {row_bits:,} bits per row, "
                f"but the limit is {MAX_ROW_BITS:,}. Use fewer levels or features."
            )
        if len(classes) * row_bits > MAX_PIXELS:
            raise InputError(
                f"{len(classes):,} classes × {row_bits:,} bits per row exceed the limit of "
                f"{MAX_PIXELS:,} pixels of mental images. Use fewer levels or features."
            )
        X = np.asarray(X, dtype=np.float64)
        thermometer: Thermometer | InformativeThermometer = Thermometer.fit(X, levels)
        if encoding != "linear":
            thermometer = InformativeThermometer.fit(X, classes.searchsorted(y), levels, project)
        codes = thermometer.encode(X).take(np.argsort(y, kind="stable"), axis=1)
        return cls(thermometer, classes, sizes, codes)

    def mental_images(self, weights: np.ndarray | None = None) -> np.ndarray:
        """How many of a class's rows have each bit on: classes × features × levels."""
        features, levels = len(self.codes), self.thermometer.levels
        offsets = np.arange(features)[:, None] * (levels + 1)
        images = np.empty(
            (len(self.sizes), features, levels), np.int64 if weights is None else float
        )
        for image, stop, size in zip(images, self.sizes.cumsum(), self.sizes, strict=True):
            rows = slice(stop - size, stop)
            counts = np.bincount(
                (self.codes[:, rows] + offsets).ravel(),
                None if weights is None else np.tile(weights[rows], features),
                minlength=features * (levels + 1),
            )
            counts.reshape(features, -1)[:, :0:-1].cumsum(axis=1, out=image[:, ::-1])
        return images

    def permutation(self, random_state: Seed, count: int | None = None) -> np.ndarray:
        """The order in which RAMs take `count` bits, by default as many as a row has.

        Bit i of feature f is number f × levels + i.
        """
        count = count or len(self.codes) * self.thermometer.levels
        return self.thermometer.draw_bits(np.random.default_rng(random_state), count)
