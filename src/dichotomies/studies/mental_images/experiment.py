"""Coda et al.'s comparison of flat and hierarchical DRASiW on one dataset."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import comb

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import Fold, folds_of
from dichotomies.evaluation.grid import EncodedSplit, Grid, Point, Reading, Tuning, score_grid
from dichotomies.evaluation.methods import SYSTEMS
from dichotomies.files import Row, read_rows
from dichotomies.seeds import seed_for
from dichotomies.studies.mental_images.batches import FOLDS
from dichotomies.tree import Dichotomy


def permutation_seed(dataset: Dataset, number: int = 0) -> int:
    """Permutation 0 serves every grid point and fold; the others only show the spread."""
    return seed_for(dataset.name, "permutation", number)


def nested_points(dataset: Dataset, scores: Sequence[str]) -> list[Row]:
    """The dataset's rows of the paper's two systems under nested selection, from these files."""
    wanted = {(dataset.name, "nested", system) for system in SYSTEMS}
    rows = (row for file in scores for row in read_rows(file))
    return [row for row in rows if (row["dataset"], row["selection"], row["system"]) in wanted]


class GridSearch:
    """Inner and test scores of every grid point, in each fold or `only` in one."""

    def __init__(
        self, dataset: Dataset, grid: Grid, readings: Sequence[Reading], only: int | None = None
    ) -> None:
        seed, self.only = permutation_seed(dataset), only
        self.folds = [*folds_of(dataset, FOLDS, only)]  # never encoded, so they take no memory
        self.tunings, self.cells = [], []
        for fold in folds_of(dataset, FOLDS, only):
            self.tunings.append(tuning := Tuning(fold, grid, readings, seed))
            self.cells.append(score_grid(fold.split, tuning.points, readings, seed))

    def best_on_test(self, reading: Reading, system: str) -> Point:
        # Folds differ a little in size, and the shortest list of points is part of all the others.
        shared = min((tuning.points for tuning in self.tunings), key=len)
        return max(shared, key=lambda point: sum(c[point, reading, system].f1 for c in self.cells))

    def scores(self, reading: Reading) -> Iterator[Row]:
        """A row for each selection, system and fold, at the point chosen for it."""
        chosen = {"nested": [tuning.best(reading) for tuning in self.tunings]}
        for system in SYSTEMS if self.only is None else ():  # the best on test needs every fold
            chosen[f"test_{system}"] = [self.best_on_test(reading, system)] * len(self.folds)
        for selection, system in product(chosen, SYSTEMS):
            for fold, cells, point in zip(self.folds, self.cells, chosen[selection], strict=True):
                place = {"selection": selection, "system": system, "fold": fold.number}
                cell = cells[point, reading, system]
                yield place | {"bits": point[0], "levels": point[1]} | cell.row(fold)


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


def run_study(
    dataset: Dataset,
    grid: Grid,
    readings: Mapping[str, str],
    permutations: int,
    sampled_trees: int,
    only: int | None = None,
) -> dict[str, list[Row]]:
    """The dataset's rows of the tables scores, grid, permutations and trees, or `only` a fold's."""
    reading = Reading.from_config(readings)
    search = GridSearch(dataset, grid, [reading], only)
    scores = [{"dataset": dataset.name} | row for row in search.scores(reading)]
    tables: dict[str, list[Row]] = {"scores": scores, "grid": [], "permutations": [], "trees": []}
    folds = folds_of(dataset, FOLDS, only)
    for fold, tuning, cells in zip(folds, search.tunings, search.cells, strict=True):
        about = {"dataset": dataset.name, "fold": fold.number}
        for key, inner_f1 in tuning.f1.items():
            (bits, levels), _, system = key
            place = {"bits": bits, "levels": levels, "system": system}
            tables["grid"].append(about | place | {"inner_f1": inner_f1, "f1": cells[key].f1})
        point = tuning.best(reading)
        for table, row in _at_point(dataset, fold, point, reading, permutations, sampled_trees):
            tables[table].append(about | row)
    return tables


def _at_point(
    dataset: Dataset, fold: Fold, point: Point, reading: Reading, permutations: int, sample: int
) -> Iterator[tuple[str, Row]]:
    """Rows on other trees, and on other permutations."""
    bits, levels = point
    encoded = EncodedSplit(fold.split, levels)
    sizes, systems = encoded.rows.sizes, encoded.systems(reading)
    rivals = balanced_trees(len(sizes), sample, seed_for(dataset.name, "balanced trees"))
    kinds = ["score", "size", *["balanced"] * len(rivals)]
    with_trees = [systems[1], *((reading, tree) for tree in [size_tree(sizes), *rivals])]
    cells = encoded.cells(encoded.rows.permutation(permutation_seed(dataset)), bits, with_trees)
    for kind, cell in zip(kinds, cells, strict=True):
        yield "trees", {"kind": kind, "structure": fold.newick(cell.tree), "f1": cell.f1}
    for number in range(permutations):
        permutation = encoded.rows.permutation(permutation_seed(dataset, number))
        flat, nested = (cell.f1 for cell in encoded.cells(permutation, bits, systems))
        yield "permutations", {"permutation": number, "f1_flat": flat, "f1_hierarchical": nested}


def run_sensitivity(
    dataset: Dataset,
    grid: Grid,
    readings: Mapping[str, str],
    variants: Mapping[str, Mapping[str, str]],
) -> list[Row]:
    """The three selections under each variant, which overrides some of the readings."""
    named = {name: Reading.from_config({**readings, **each}) for name, each in variants.items()}
    search = GridSearch(dataset, grid, list(named.values()))
    return [
        {"variant": name, "dataset": dataset.name}
        | {key: row[key] for key in ("selection", "system", "fold", "f1")}
        for name, reading in named.items()
        for row in search.scores(reading)
    ]
