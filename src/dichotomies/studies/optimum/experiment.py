"""Each method's tree under logistic regression, beside the optimal one and many random ones."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, product
from math import isclose
from typing import NamedTuple

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.evaluation.plugins import Defined
from dichotomies.files import Row, read_rows
from dichotomies.nodes import Nodes
from dichotomies.seeds import seed_for
from dichotomies.structure import MAX_OPTIMAL_CLASSES
from dichotomies.structure.heuristics import optimal
from dichotomies.structure.selection import candidates
from dichotomies.studies.best_of_k.cells import RPND, choose_trees
from dichotomies.studies.optimum.batches import OPTIMAL
from dichotomies.studies.study import Batch
from dichotomies.tree import Dichotomy


class Fold(NamedTuple):
    X: np.ndarray
    y: np.ndarray  # positions in `present`
    present: np.ndarray  # the classes that have training rows
    X_test: np.ndarray
    y_test: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, number: int, fold_count: int, one_hot: str) -> "Fold":
        if len(dataset.classes) > MAX_OPTIMAL_CLASSES:
            raise InputError(
                f"{dataset.name} has {len(dataset.classes)} classes, and the optimal tree is found "
                f"for at most {MAX_OPTIMAL_CLASSES}. List the others under optimum.datasets."
            )
        if not (test := dataset.folds(fold_count) == number).any():
            raise InputError(f"{dataset.name} in {fold_count} folds has no fold {number}.")
        X, y, X_test, y_test = dataset.split(test, one_hot)
        present, y = np.unique(y, return_inverse=True)
        return cls(X, y, present, X_test, y_test)

    def accuracy(self, nodes: Nodes, tree: Dichotomy) -> float:
        return float(np.mean(self.present[nodes.train(tree).predict(self.X_test)] == self.y_test))


def score_random_trees(dataset: Dataset, count: int, fold_count: int, one_hot: str) -> list[Row]:
    """Each fold has trees of its own."""
    rows = []
    for number in range(fold_count):
        fold = Fold.of(dataset, number, fold_count, one_hot)
        nodes, cell = Nodes("logistic", fold.X, fold.y), {"dataset": dataset.name, "fold": number}
        trees = islice(candidates(nodes.classes, seed_for(dataset.name, "optimum", number)), count)
        for position, tree in enumerate(trees):
            rows.append(cell | {"tree": position, "accuracy": fold.accuracy(nodes, tree)})
    return rows


def _trained(
    X: np.ndarray, y: np.ndarray, method: str, identity: tuple[object, ...], defined: Defined
) -> tuple[Nodes, Dichotomy]:
    """From no fitted node, as a user's `fit` starts."""
    nodes = Nodes("logistic", X, y)
    tree = choose_trees(nodes, [method], identity, True, defined, RPND)[method]
    nodes.train(tree)
    return nodes, tree


def score_methods(
    dataset: Dataset,
    methods: Sequence[str],
    seeds: Sequence[int],
    folds: Sequence[int],
    fold_count: int,
    one_hot: str,
    defined: Defined,
    scores: Sequence[str],
) -> list[Row]:
    """`scores` are the files of the random trees' accuracies."""
    rows, random = [], defaultdict(list)
    for row in (row for file in scores for row in read_rows(file)):
        random[row["dataset"], int(row["fold"])].append(float(row["accuracy"]))
    for number in folds:
        fold = Fold.of(dataset, number, fold_count, one_hot)
        rivals = np.array(random[dataset.name, number])
        labels = [dataset.classes[label] for label in fold.present]
        for method in methods if number == folds[0] else ():  # loading code is not to be timed
            few = fold.y < (len(fold.present) if method in defined["heuristics"] else 3)
            _trained(fold.X[few], fold.y[few], method, (), defined)
        for seed, method in product(seeds, methods):
            start = time.process_time()
            nodes, tree = _trained(fold.X, fold.y, method, (dataset.name, seed, number), defined)
            seconds, accuracy = time.process_time() - start, fold.accuracy(nodes, tree)
            rows.append(
                {"dataset": dataset.name, "method": method, "seed": seed, "fold": number}
                | {"accuracy": accuracy, "loss": optimal.loss(nodes, tree)}
                | {"exceedance": float(np.mean(rivals > accuracy))}
                | {"cpu_seconds": round(seconds, 6), "structure": tree.relabel(labels).to_newick()}
            )
            del nodes  # or freeing them would be timed with the next method
    return rows


def differs_by_rounding(dataset: Dataset, batch: Batch, then: Row, now: Row) -> bool:
    """Another processor may stop a fit a little elsewhere, and so move a test row over a border."""
    test_rows = (dataset.folds(batch.arguments["fold_count"]) == now["fold"]).sum()
    rows_apart = round(abs(float(then["accuracy"]) - now["accuracy"]) * test_rows)
    if "loss" not in now:
        return rows_apart == 1
    if not isclose(float(then["loss"]), now["loss"], rel_tol=1e-6):
        return False
    if then["structure"] != now["structure"]:  # two trees tie for the least loss
        return now["method"] == OPTIMAL and sorted(then["structure"]) == sorted(now["structure"])
    return rows_apart == 1 or (not rows_apart and float(then["exceedance"]) == now["exceedance"])
