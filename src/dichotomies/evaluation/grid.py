"""Scoring DRASiW's two systems on a grid of n (bits) and z (levels), and choosing a point."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice, product
from typing import Any, NamedTuple

import numpy as np

from dichotomies.datasets.dataset import Split
from dichotomies.drasiw.bleaching import Decider
from dichotomies.drasiw.encoding import MAX_ROW_BITS, TrainingSet
from dichotomies.drasiw.memory import Memory
from dichotomies.drasiw.splits import ScoreReading, SplitSearch
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import SYSTEMS
from dichotomies.files import Row
from dichotomies.tree import Dichotomy

Point = tuple[int, int]  # bits, levels
Grid = Mapping[str, Any]  # the config's mental_images.grid


class Reading(NamedTuple):
    bleaching: str = "rdab"
    f1: str = "macro"
    score: ScoreReading = ScoreReading()

    @classmethod
    def from_config(cls, readings: Mapping[str, str]) -> "Reading":
        rest = dict(readings)
        return cls(rest.pop("bleaching"), rest.pop("f1"), ScoreReading(**rest))


System = tuple[Reading, Dichotomy | None]  # with its tree, unless it is flat
Key = tuple[Point, Reading, str]  # with one of SYSTEMS


class Cell(NamedTuple):
    f1: float
    accuracy: float
    tree: Dichotomy | None  # over positions among the classes that have training rows

    @classmethod
    def of(cls, truth: np.ndarray, predicted: np.ndarray, system: System) -> "Cell":
        reading, tree = system
        return cls(f1_score(truth, predicted, reading.f1), float(np.mean(predicted == truth)), tree)

    def row(self, fold: Fold) -> Row:
        return {"f1": self.f1, "accuracy": self.accuracy, "structure": fold.newick(self.tree)}


def f1_score(truth: np.ndarray, predicted: np.ndarray, average: str = "macro") -> float:
    """F1 over the classes that are in the truth or the predictions, as scikit-learn's.

    A grid asks for it a million times, and scikit-learn's checks would take most of the time.
    """
    count = max(truth.max(), predicted.max()) + 1
    actual, claimed, hits = (
        np.bincount(codes, minlength=count)
        for codes in (truth, predicted, truth[truth == predicted])
    )
    seen = actual + claimed > 0
    weights = {"macro": None, "weighted": actual[seen]}[average]
    return float(np.average(2 * hits[seen] / (actual + claimed)[seen], weights=weights))


def grid_points(X: np.ndarray, grid: Grid) -> list[Point]:
    """The points that cost at most `max_lookups` rows × RAMs to train, or else the cheapest."""
    points = [(bits, levels) for levels in sorted(grid["levels"]) for bits in sorted(grid["bits"])]
    affordable = [
        (bits, levels)
        for bits, levels in points
        if X.size * levels / bits <= grid["max_lookups"] and X.shape[1] * levels <= MAX_ROW_BITS
    ]
    return affordable or [(max(grid["bits"]), min(grid["levels"]))]


def inner_splits(fold: Fold, grid: Grid) -> Iterator[Split]:
    """Folds of the encoded training rows; of a large set, only the first."""
    X, y = fold.split[:2]
    is_large = len(y) > grid["one_inner_split_above_rows"]
    for inner in islice(fold.inner(grid["inner_folds"]), 1 if is_large else None):
        train, test = fold.places_of(inner)
        yield Split(X[train], y[train], X[test], y[test])


class EncodedSplit:
    """A split at one number of levels. Trees are over positions in `rows.classes`."""

    def __init__(self, split: Split, levels: int, encoding: str = "linear") -> None:
        self.rows = TrainingSet.encode(split.X_train, split.y_train, levels, encoding)
        self.test_codes, self.truth = self.rows.thermometer.encode(split.X_test), split.y_test

    def systems(self, *readings: Reading) -> list[System]:
        """The flat and the hierarchical one under each reading."""
        images, scores = self.rows.mental_images(), {reading.score for reading in readings}
        trees = {score: SplitSearch(images, self.rows.sizes, score).tree for score in scores}
        return [(reading, tree) for reading in readings for tree in (None, trees[reading.score])]

    def cells(
        self, permutation: np.ndarray, bits: int | Sequence[int], systems: Sequence[System]
    ) -> list[Cell]:
        """Every system's scores, from one pass of training and one of look-ups."""
        rules = [(reading.bleaching, tree) for reading, tree in systems]
        deciders = {rule: Decider(self.rows.sizes, *rule) for rule in set(rules)}
        blocks = [
            [decide(found)[0] for decide in deciders.values()]
            for found in Memory.train(self.rows, permutation, bits).look_up(self.test_codes)
        ]
        predicted = dict(zip(deciders, self.rows.classes[np.hstack(blocks)], strict=True))
        return [
            Cell.of(self.truth, predicted[rule], system)
            for rule, system in zip(rules, systems, strict=True)
        ]


def score_grid(
    split: Split, points: Sequence[Point], readings: Sequence[Reading], seed: int
) -> dict[Key, Cell]:
    """Test both systems under each reading at each point."""
    cells: dict[Key, Cell] = {}
    for levels, alike in groupby(points, key=lambda point: point[1]):
        encoded = EncodedSplit(split, levels)
        permutation, systems = encoded.rows.permutation(seed), encoded.systems(*readings)
        for point in alike:
            keys = product([point], readings, SYSTEMS)
            cells.update(zip(keys, encoded.cells(permutation, point[0], systems), strict=True))
    return cells


class Tuning:
    """Cross-validation of the grid inside some training rows."""

    def __init__(self, fold: Fold, grid: Grid, readings: Sequence[Reading], seed: int) -> None:
        self.points = grid_points(fold.split.X_train, grid)
        folds = [score_grid(each, self.points, readings, seed) for each in inner_splits(fold, grid)]
        keys = folds[0] if folds else []  # one group has no folds
        self.f1 = {key: sum(cells[key].f1 for cells in folds) / len(folds) for key in keys}

    def best(self, reading: Reading) -> Point:
        """The point with the best mean F1 of the two systems. Fewer levels, then bits, win ties."""
        return max(self.points, key=lambda p: sum(self.f1.get((p, reading, s), 0) for s in SYSTEMS))
