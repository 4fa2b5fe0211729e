"""Each method's tree under logistic regression, beside the optimal one and many random ones."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import isclose

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.evaluation.folds import papers_fold
from dichotomies.evaluation.plugins import Defined
from dichotomies.evaluation.timing import timed
from dichotomies.files import Row, read_rows
from dichotomies.nodes import Nodes
from dichotomies.seeds import seed_for
from dichotomies.structure import MAX_OPTIMAL_CLASSES
from dichotomies.structure.heuristics import optimal
from dichotomies.structure.selection import candidates
from dichotomies.studies.best_of_k.cells import accuracy_of, choose_trees, nodes_of
from dichotomies.studies.optimum.batches import OPTIMAL
from dichotomies.studies.study import Batch
from dichotomies.tree import Dichotomy


def score_random_trees(dataset: Dataset, trees: range, fold_count: int, one_hot: str) -> list[Row]:
    """Each fold has trees of its own. `score_methods` builds on these, so they check the size."""
    if len(dataset.classes) > MAX_OPTIMAL_CLASSES:
        raise InputError(
            f"{dataset.name} has {len(dataset.classes)} classes, and the optimal tree is found "
            f"for at most {MAX_OPTIMAL_CLASSES}. List the others under optimum.datasets."
        )
    rows = []
    for number in range(fold_count):
        fold = papers_fold(dataset, fold_count, number, one_hot)
        nodes, cell = nodes_of(fold, "logistic"), {"dataset": dataset.name, "fold": number}
        drawn = candidates(nodes.classes, seed_for(dataset.name, "optimum", number))
        for position, tree in zip(trees, drawn, strict=False):
            rows.append(cell | {"tree": position, "accuracy": accuracy_of(tree, nodes, fold)})
    return rows


def _trained(
    X: np.ndarray, y: np.ndarray, method: str, identity: tuple[object, ...], defined: Defined
) -> tuple[Nodes, Dichotomy]:
    """From no fitted node, as a user's `fit` starts."""
    nodes = Nodes("logistic", X, y)
    tree = choose_trees(nodes, [method], identity, defined)[method]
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
        fold = papers_fold(dataset, fold_count, number, one_hot)
        X, y = fold.split.X_train, fold.present.searchsorted(fold.split.y_train)
        rivals = np.array(random[dataset.name, number])
        for method in methods if number == folds[0] else ():  # loading code is not to be timed
            few = y < (len(fold.present) if method in defined["heuristics"] else 3)
            _trained(X[few], y[few], method, (), defined)
        for seed, method in product(seeds, methods):
            identity = (dataset.name, seed, number)
            (nodes, tree), seconds = timed(_trained, X, y, method, identity, defined)
            accuracy = accuracy_of(tree, nodes, fold)
            rows.append(
                {"dataset": dataset.name, "method": method, "seed": seed, "fold": number}
                | {"accuracy": accuracy, "loss": optimal.loss(nodes, tree)}
                | {"exceedance": float(np.mean(rivals > accuracy))}
                | {"cpu_seconds": round(seconds, 6), "structure": fold.newick(tree)}
            )
            del nodes  # or they would take memory beside the next method's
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
