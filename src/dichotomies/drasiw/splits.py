"""Scoring splits of the classes by their mental images, and the tree of the best splits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dichotomies.kernels.image_sums import (
    DISTANCE,
    HAMMING,
    INTERSECTION,
    MEAN_DISTANCE,
    UNION,
    sweep,
)
from dichotomies.tree import Dichotomy, Label

EXHAUSTIVE_CLASSES = 16
_NEIGHBOURHOODS = 64  # candidates at a larger node


@dataclass(frozen=True)
class ScoreReading:
    """What the paper leaves open about its score. docs/drasiw.md defines each value."""

    images: str = "raw"
    similarity: str = "pairwise"
    distance: str = "summed"
    group_sizes: str = "halves"


class ScoredSplit(NamedTuple):
    depth: int
    node: int
    first: tuple[Label, ...]
    second: tuple[Label, ...]
    score: float
    chosen: bool


@cache
def _all_sides(count: int, group_sizes: str) -> np.ndarray:
    """Each split once, as a mask of its smaller side."""
    sizes = [count // 2] if group_sizes == "halves" else range(1, count // 2 + 1)
    groups = [
        group
        for size in sizes
        for group in combinations(range(count), size)
        if 2 * size < count or group[0] == 0
    ]
    sides = np.zeros((len(groups), count), bool)
    for side, group in zip(sides, groups, strict=True):
        side[list(group)] = True
    return sides


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.ones(whole.shape), where=whole > 0)


def _pair_sums(first: np.ndarray, matrix: np.ndarray, second: np.ndarray) -> np.ndarray:
    return ((first @ matrix) * second).sum(axis=1)


class SplitSearch:
    """The top-down search over the classes 0, 1, ... of some mental images."""

    def __init__(self, images: np.ndarray, sizes: np.ndarray, reading: ScoreReading) -> None:
        self.reading = reading
        # Neighbouring bits that no row tells apart count as one pixel of greater weight.
        counts = images.reshape(len(images), -1)
        firsts = np.flatnonzero(np.r_[True, (counts[:, 1:] != counts[:, :-1]).any(axis=0)])
        self.weights = np.diff(firsts, append=counts.shape[1]).astype(np.float64)
        counts = counts.take(firsts, axis=1).astype(np.float64)
        scale = sizes[:, None] if reading.images == "normalised" else 1
        self.images = counts / scale
        self.majorities = (2 * counts - sizes[:, None]) / scale  # > 0 where most rows have the bit
        self.distances, self.jaccard = self._compare(self.images)
        if reading.similarity == "binary":
            self.jaccard = self._compare(1.0 * (self.majorities > 0))[1]
        self.nodes: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []  # group, sides, scores
        self.tree = Dichotomy.from_splitter(range(len(sizes)), self._best_side)

    def _compare(self, images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The L1 distance and Σmin/Σmax of each pair of images."""
        distances = np.zeros((len(images), len(images)))
        for k, image in enumerate(images):
            distances[k, :k] = distances[:k, k] = np.abs(images[:k] - image) @ self.weights
        masses = images @ self.weights
        both = masses[:, None] + masses
        return distances, _ratio(both - distances, both + distances)

    def _sides(self, group: np.ndarray) -> np.ndarray:
        count = len(group)
        if count <= EXHAUSTIVE_CLASSES:
            return _all_sides(count, self.reading.group_sizes)
        # Too many to try: take the faintest half, and the half that most resembles some class.
        by_mass = np.argsort(self.images[group] @ self.weights, kind="stable")
        centres = by_mass[np.linspace(0, count - 1, min(count, _NEIGHBOURHOODS)).astype(int)]
        nearest = np.argsort(-self.jaccard[np.ix_(group[centres], group)], kind="stable")
        sides = np.vstack([by_mass, nearest]).argsort() < count // 2
        if count % 2 == 0:
            sides = sides == sides[:, :1]
        return np.unique(sides, axis=0)

    def _swept(self, sides: np.ndarray, images: np.ndarray, measure: int) -> np.ndarray:
        results = np.zeros(len(sides))
        sweep(sides, images, self.weights, measure, results)
        return results

    def _similarity(self, group: np.ndarray, sides: np.ndarray) -> np.ndarray:
        if self.reading.similarity == "pooled":
            images = self.images[group]
            return _ratio(*(self._swept(sides, images, kind) for kind in (INTERSECTION, UNION)))
        members = sides.sum(axis=1)
        between = self.jaccard[np.ix_(group, group)] * (1 - np.eye(len(group)))
        return _ratio(_pair_sums(sides, between, sides), members * (members - 1))

    def _distance(self, group: np.ndarray, sides: np.ndarray) -> np.ndarray:
        if self.reading.distance == "pairwise":
            total = _pair_sums(sides, self.distances[np.ix_(group, group)], ~sides)
            return total / (sides.sum(axis=1) * (~sides).sum(axis=1))
        if self.reading.distance == "binary":
            return self._swept(sides, self.majorities[group], HAMMING)
        measure = MEAN_DISTANCE if self.reading.images == "normalised" else DISTANCE
        return self._swept(sides, self.images[group], measure)

    def _best_side(self, classes: list[int]) -> list[int]:
        group = np.array(classes)
        sides = self._sides(group)
        similarity = (self._similarity(group, sides) + self._similarity(group, ~sides)) / 2
        scores = similarity * (1 + self._distance(group, sides))
        self.nodes.append((group, sides, scores))
        return group[sides[scores.argmax()]].tolist()

    def candidates(self, labels: list[Label]) -> Iterator[ScoredSplit]:
        """Every split that was scored: the root's first, and at each node the best first."""
        names = np.fromiter(labels, object)
        depths = np.zeros(len(labels), int)
        for node, (group, sides, scores) in enumerate(self.nodes):
            for rank, s in enumerate(np.argsort(-scores, kind="stable")):
                first, second = tuple(names[group[sides[s]]]), tuple(names[group[~sides[s]]])
                depth = int(depths[group[0]])
                yield ScoredSplit(depth, node, first, second, float(scores[s]), rank == 0)
            depths[group] += 1
