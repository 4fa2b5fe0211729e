"""Coda et al.'s comparison of flat and hierarchical DRASiW on one dataset."""

from collections.abc import Iterator, Mapping, Sequence
from math import comb
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.grid import (
    EncodedSplit,
    Point,
    Reading,
    Tuning,
    f1_score,
    score_grid,
)
from dichotomies.evaluation.methods import SYSTEMS
from dichotomies.files import Row, read_rows
from dichotomies.seeds import seed_for
from dichotomies.studies.mental_images.batches import FOLDS
from dichotomies.tree import Dichotomy


def permutation_seed(dataset: Dataset, number: int = 0) -> int:
    """Permutation 0 serves every grid point and fold; the others only show the spread."""
    return seed_for(dataset.name, "permutation", number)


def outer_folds(dataset: Dataset, only: int | None = None) -> Iterator[Fold]:
    return (fold for fold in folds_of(dataset, FOLDS) if only in (None, fold.number))


def nested_points(dataset: Dataset, scores: Sequence[str]) -> list[Row]:
    """The dataset's rows of the paper's two systems under nested selection, from these files."""
    wanted = {(dataset.name, "nested", system) for system in SYSTEMS}
    rows = (row for file in scores for row in read_rows(file))
    return [row for row in rows if (row["dataset"], row["selection"], row["system"]) in wanted]


class GridSearch:
    """Inner and test scores of every grid point, in each fold."""

    def __init__(
        self,
        dataset: Dataset,
        grid: Mapping[str, Any],
        readings: Sequence[Reading],
        only: int | None = None,
    ) -> None:
        seed = permutation_seed(dataset)
        self.tunings, self.cells, self.only = {}, {}, only
        for fold in outer_folds(dataset, only):
            self.tunings[fold.number] = tuning = Tuning(fold, grid, readings, seed)
            self.cells[fold.number] = score_grid(fold.split, tuning.points, readings, seed)

    def best_on_test(self, reading: Reading, system: str) -> Point:
        # Folds differ a little in size, and the shortest list of points is part of all the others.
        shared = min((tuning.points for tuning in self.tunings.values()), key=len)
        return max(shared, key=lambda p: sum(c[reading, p, system].f1 for c in self.cells.values()))

    def selections(self, reading: Reading) -> Iterator[tuple[str, str, int, Point]]:
        """Each selection, system and fold, with the point chosen for it."""
        chosen = {"nested": {fold: tuning.best(reading) for fold, tuning in self.tunings.items()}}
        for system in SYSTEMS if self.only is None else ():  # the best on test needs every fold
            chosen[f"test_{system}"] = dict.fromkeys(self.cells, self.best_on_test(reading, system))
        for selection, points in chosen.items():
            for system in SYSTEMS:
                yield from ((selection, system, fold, point) for fold, point in points.items())


def size_tree(sizes: np.ndarray) -> Dichotomy:
    """At each node, the rarer half of the classes against the rest."""
    return Dichotomy.from_splitter(
        np.argsort(sizes, kind="stable").tolist(), lambda group: group[: len(group) // 2]
    )


def _count_balanced(classes: int) -> int:
    if classes < 3:
        return 1
    half = classes // 2
    splits = comb(classes, half) // (1 if classes % 2 else 2)
    return splits * _count_balanced(half) * _count_balanced(classes - half)


def balanced_trees(classes: int, most: int, seed: int) -> list[Dichotomy]:
    """All trees that split each node into halves, or a uniform sample without repeats."""
    rng, wanted = np.random.default_rng(seed), min(most, _count_balanced(classes))
    trees: dict[Dichotomy, None] = {}
    while len(trees) < wanted:
        trees[size_tree(rng.permutation(classes))] = None
    return list(trees)


def _newick(tree: Dichotomy | None, dataset: Dataset) -> str:
    return tree.relabel(dataset.classes).to_newick() if tree else ""


def _at_nested_point(
    dataset: Dataset, split: Split, point: Point, reading: Reading, permutations: int, sample: int
) -> Iterator[tuple[str, Row]]:
    """Rows on other trees, and on other permutations."""
    encoded = EncodedSplit(split, levels=point[1])
    sizes, classes = encoded.rows.sizes, encoded.rows.classes
    chosen = encoded.trees([reading.score])[reading.score]
    rivals = balanced_trees(len(sizes), sample, seed_for(dataset.name, "balanced trees"))
    kinds = [("score", chosen), ("size", size_tree(sizes)), *(("balanced", t) for t in rivals)]

    def scores(number: int, trees: Sequence[Dichotomy | None]) -> list[float]:
        systems = [(reading.bleaching, tree) for tree in trees]
        permutation = encoded.rows.permutation(permutation_seed(dataset, number))
        predictions = encoded.predict(permutation, point[0], systems)
        return [f1_score(split.y_test, predictions[system], reading.f1) for system in systems]

    for (kind, tree), f1 in zip(kinds, scores(0, [tree for _, tree in kinds]), strict=True):
        structure = _newick(tree.relabel(classes), dataset)
        yield "trees", {"kind": kind, "structure": structure, "f1": f1}
    for number in range(permutations):
        flat, nested = scores(number, [None, chosen])
        yield "permutations", {"permutation": number, "f1_flat": flat, "f1_hierarchical": nested}


def run_study(
    dataset: Dataset,
    grid: Mapping[str, Any],
    readings: Mapping[str, str],
    permutations: int,
    sampled_trees: int,
    only: int | None = None,
) -> dict[str, list[Row]]:
    """The dataset's rows of the tables scores, grid, permutations and trees, or `only` a fold's."""
    reading = Reading.from_config(readings)
    search = GridSearch(dataset, grid, [reading], only)
    tables: dict[str, list[Row]] = {"scores": [], "grid": [], "permutations": [], "trees": []}

    def add(table: str, **row: Any) -> None:
        tables[table].append({"dataset": dataset.name, **row})

    for selection, system, fold, point in search.selections(reading):
        f1, accuracy, tree = search.cells[fold][reading, point, system]
        cell = {"selection": selection, "system": system, "fold": fold}
        result = {"f1": f1, "accuracy": accuracy, "structure": _newick(tree, dataset)}
        add("scores", **cell, bits=point[0], levels=point[1], **result)
    for outer in outer_folds(dataset, only):
        fold, split = outer.number, outer.split
        tuning = search.tunings[fold]
        for key, inner_f1 in tuning.f1.items():
            _, (bits, levels), system = key
            f1 = search.cells[fold][key].f1
            add(
                "grid", fold=fold, bits=bits, levels=levels, system=system, inner_f1=inner_f1, f1=f1
            )
        for table, row in _at_nested_point(
            dataset, split, tuning.best(reading), reading, permutations, sampled_trees
        ):
            add(table, fold=fold, **row)
    return tables


def run_sensitivity(
    dataset: Dataset,
    grid: Mapping[str, Any],
    readings: Mapping[str, str],
    variants: Mapping[str, Mapping[str, str]],
) -> list[Row]:
    """The three selections under each variant, which overrides some of the readings."""
    named = {name: Reading.from_config({**readings, **each}) for name, each in variants.items()}
    search = GridSearch(dataset, grid, list(named.values()))
    return [
        {
            "variant": name,
            "dataset": dataset.name,
            "selection": selection,
            "system": system,
            "fold": fold,
            "f1": search.cells[fold][reading, point, system].f1,
        }
        for name, reading in named.items()
        for selection, system, fold, point in search.selections(reading)
    ]
