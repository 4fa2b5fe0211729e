"""Scoring DRASiW's two systems on a grid of n (bits) and z (levels), and choosing a point."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from dichotomies.datasets.dataset import Split
from dichotomies.drasiw.bleaching import Decider
from dichotomies.drasiw.encoding import MAX_ROW_BITS, TrainingSet
from dichotomies.drasiw.memory import Memory
from dichotomies.drasiw.splits import ScoreReading, SplitSearch
from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import SYSTEMS
from dichotomies.tree import Dichotomy

Point = tuple[int, int]  # bits, levels
System = tuple[str, Dichotomy | None]  # the bleaching, and the tree unless it is flat


class Reading(NamedTuple):
    bleaching: str = "rdab"
    f1: str = "macro"
    score: ScoreReading = ScoreReading()

    @classmethod
    def from_config(cls, readings: Mapping[str, str]) -> "Reading":
        rest = dict(readings)
        return cls(rest.pop("bleaching"), rest.pop("f1"), ScoreReading(**rest))


class Cell(NamedTuple):
    f1: float
    accuracy: float
    tree: Dichotomy | None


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


def grid_points(X: np.ndarray, grid: Mapping[str, Any]) -> list[Point]:
    """The points that cost at most `max_lookups` rows × RAMs to train, or else the cheapest."""
    points = [(bits, levels) for levels in sorted(grid["levels"]) for bits in sorted(grid["bits"])]
    affordable = [
        (bits, levels)
        for bits, levels in points
        if X.size * levels / bits <= grid["max_lookups"] and X.shape[1] * levels <= MAX_ROW_BITS
    ]
    return affordable or [(max(grid["bits"]), min(grid["levels"]))]


def inner_splits(fold: Fold, grid: Mapping[str, Any]) -> Iterator[Split]:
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
        self.test_codes = self.rows.thermometer.encode(split.X_test)

    def trees(self, readings: Iterable[ScoreReading]) -> dict[ScoreReading, Dichotomy]:
        images = self.rows.mental_images()
        return {each: SplitSearch(images, self.rows.sizes, each).tree for each in set(readings)}

    def predict(
        self, permutation: np.ndarray, bits: int | Sequence[int], systems: Iterable[System]
    ) -> dict[System, np.ndarray]:
        """Every system's predictions, from one pass of training and one of look-ups."""
        deciders = {system: Decider(self.rows.sizes, *system) for system in set(systems)}
        blocks = [
            [decide(found)[0] for decide in deciders.values()]
            for found in Memory.train(self.rows, permutation, bits).look_up(self.test_codes)
        ]
        return dict(zip(deciders, self.rows.classes[np.hstack(blocks)], strict=True))


def score_grid(
    split: Split, points: Sequence[Point], readings: Sequence[Reading], seed: int
) -> dict[tuple[Reading, Point, str], Cell]:
    """Test both systems under each reading at each point."""
    cells = {}
    for levels in sorted({levels for _, levels in points}):
        encoded = EncodedSplit(split, levels)
        permutation = encoded.rows.permutation(seed)
        trees = encoded.trees(reading.score for reading in readings)
        labelled = {None: None} | {t: t.relabel(encoded.rows.classes) for t in trees.values()}
        systems = {
            (reading, name): (reading.bleaching, tree)
            for reading in readings
            for name, tree in zip(SYSTEMS, (None, trees[reading.score]), strict=True)
        }
        for bits in (bits for bits, other in points if other == levels):
            predictions = encoded.predict(permutation, bits, systems.values())
            for (reading, name), system in systems.items():
                predicted = predictions[system]
                cells[reading, (bits, levels), name] = Cell(
                    f1_score(split.y_test, predicted, reading.f1),
                    float(np.mean(predicted == split.y_test)),
                    labelled[system[1]],
                )
    return cells


class Tuning:
    """Cross-validation of the grid inside some training rows."""

    def __init__(
        self, fold: Fold, grid: Mapping[str, Any], readings: Sequence[Reading], seed: int
    ) -> None:
        self.points = grid_points(fold.split.X_train, grid)
        folds = [score_grid(each, self.points, readings, seed) for each in inner_splits(fold, grid)]
        self.f1: dict[tuple[Reading, Point, str], float] = defaultdict(
            float
        )  # one group has no folds
        for key in folds[0] if folds else []:
            self.f1[key] = sum(cells[key].f1 for cells in folds) / len(folds)

    def best(self, reading: Reading) -> Point:
        """The point with the best mean F1 of the two systems. Fewer levels, then bits, win ties."""
        return max(self.points, key=lambda point: sum(self.f1[reading, point, s] for s in SYSTEMS))
