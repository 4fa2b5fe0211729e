"""An optional code that spends its bits where the classes differ. It is not part of the paper."""

from dataclasses import dataclass

import numpy as np

_RIDGE = 1e-3  # keeps the discriminants defined when features are collinear


def discriminants(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fisher's linear discriminants with all class means weighed alike: features × directions."""
    classes, features = y.max() + 1, X.shape[1]
    spans = np.ptp(X, axis=0)
    scale = np.where(spans > 0, spans, np.inf)
    scale *= np.where(spans > 0, (X / scale).std(axis=0), 1)
    scaled = X / scale
    means = np.array([scaled[y == k].mean(axis=0) for k in range(classes)])
    _, spread, axes = np.linalg.svd((scaled - means[y]) / len(y) ** 0.5, full_matrices=False)
    ridge = _RIDGE * (spread @ spread) / features + 1e-9
    shrink = 1 - (ridge / (spread**2 + ridge)) ** 0.5

    def whiten(rows: np.ndarray) -> np.ndarray:
        return rows - (rows @ axes.T * shrink) @ axes

    _, separation, directions = np.linalg.svd(whiten(means - means.mean(axis=0)), False)
    rank = min(classes - 1, np.sum(separation > 1e-9 * separation[0]))
    return (whiten(directions[:rank]) / scale).T


def _columns(X: np.ndarray, directions: np.ndarray) -> np.ndarray:
    projections = np.zeros((directions.shape[1], len(X)))
    # A matrix product would round a row's sums differently in batches of different sizes.
    with np.errstate(over="ignore", invalid="ignore"):
        for column, weights in zip(X.T, directions, strict=True):
            projections += weights[:, None] * column
    return np.vstack([X.T, projections])


def _cuts(column: np.ndarray, shares: np.ndarray, levels: int) -> np.ndarray:
    """Cuts whose density is half uniform, and half that of the rows weighted by `shares`."""
    values, positions = np.unique(column, return_inverse=True)
    if len(values) == 1:
        return np.full(levels, np.inf)
    mass = np.bincount(positions, shares)
    gaps = mass[1:] + mass[:-1]
    gaps = gaps / gaps.sum() + np.diff(values) / np.ptp(values)
    return np.interp((2 * np.arange(levels) + 1) / levels, np.r_[0, gaps.cumsum()], values)


def _levels(cuts: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.array(list(map(np.searchsorted, cuts, columns)))


def _information(codes: np.ndarray, y: np.ndarray, shares: np.ndarray) -> float:
    """The most that any one bit of a feature tells about the class."""
    classes = y.max() + 1
    counts = np.bincount(codes * classes + y, shares, (codes.max() + 1) * classes)
    below = counts.reshape(-1, classes).cumsum(axis=0)
    joint = np.stack([below, below[-1] - below])
    independent = joint.sum(axis=2, keepdims=True) / classes
    ratio = np.divide(joint, independent, out=np.ones(joint.shape), where=joint > 0)
    return max((joint * np.log(ratio)).sum(axis=(0, 2)).max(), 1e-12)


@dataclass(frozen=True)
class InformativeThermometer:
    levels: int
    directions: np.ndarray  # of projections that join the features
    cuts: np.ndarray  # features × levels
    chances: np.ndarray  # of each feature, when a RAM takes a bit

    @classmethod
    def fit(
        cls, X: np.ndarray, y: np.ndarray, levels: int, project: bool
    ) -> "InformativeThermometer":
        """`y` numbers the classes from 0 without gaps."""
        sizes = np.bincount(y)
        shares = 1 / (len(sizes) * sizes[y])  # a rare class counts as much as a frequent one
        directions = discriminants(X, y) if project else np.empty((X.shape[1], 0))
        columns = _columns(X, directions)
        cuts = np.array([_cuts(column, shares, levels) for column in columns])
        gains = np.array([_information(codes, y, shares) for codes in _levels(cuts, columns)])
        return cls(levels, directions, cuts, gains / gains.sum())

    def encode(self, X: np.ndarray) -> np.ndarray:
        """The levels, features × rows."""
        return _levels(self.cuts, _columns(X, self.directions)).astype(np.int16)

    def draw_bits(self, rng: np.random.Generator, count: int) -> np.ndarray:
        features = rng.choice(len(self.chances), count, p=self.chances)
        return features * self.levels + rng.integers(self.levels, size=count)
