"""Table 2 of Melnikov and Hüllermeier: the accuracy of each method, cell by cell."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.evaluation.plugins import Defined
from dichotomies.nodes import Nodes
from dichotomies.seeds import seed_for
from dichotomies.structure import heuristics
from dichotomies.structure.selection import best_of_each
from dichotomies.tree import Dichotomy

RPND = {"RPND": "random_pair"}


def shuffle_of(readings: Mapping[str, str], seed: int) -> int | None:
    return {"once": 0, "per_seed": seed, "never": None}[readings["shuffle"]]


def nodes_for(estimator: Any, X: Any, y: np.ndarray, readings: Mapping[str, str]) -> Nodes:
    prediction = readings["prediction"]
    return Nodes(
        estimator, X, y, readings["engine"], prediction == "hard", margin=prediction == "margin"
    )


def choose_trees(
    nodes: Nodes,
    methods: Sequence[str],
    identity: tuple[Any, ...],
    shared: bool,
    defined: Defined,
    forms: Mapping[str, Any],
) -> dict[str, Dichotomy]:
    ks = [int(method[2:]) for method in methods if re.fullmatch(r"Bo\d+", method)]
    trees: dict[str, Dichotomy] = {}
    for group in [ks] if shared and ks else [[k] for k in ks]:
        best = best_of_each(nodes, group, seed_for(*identity, *([] if shared else group)))
        trees |= {f"Bo{k}": tree for k, tree in best.items()}
    for method in [method for method in methods if method not in trees]:
        build = forms.get(method) or plugins.heuristic(method, defined)
        rng = np.random.default_rng(seed_for(*identity, "RPND" if method in forms else method))
        trees[method] = heuristics.run(build, nodes, rng, name=method)
    return trees


def score_cells(
    dataset: Dataset,
    learner: str,
    methods: Sequence[str],
    seeds: Sequence[int],
    folds: Sequence[int],
    fold_count: int,
    readings: dict[str, str],
    defined: Defined = plugins.NONE,
    forms: Mapping[str, Any] = RPND,
) -> list[dict[str, Any]]:
    """One row for each method, seed and fold. No row depends on which others are asked for.

    `forms` are the ways to build RPND, which share its random numbers.
    """
    shared, estimator = readings["candidates"] == "shared", plugins.node_learner(learner, defined)
    if max(folds) >= fold_count or len(dataset.y) < fold_count:
        raise InputError(f"{dataset.name} in {fold_count} folds has no fold {max(folds)}.")

    def prepare(test: np.ndarray) -> tuple[Nodes, np.ndarray, np.ndarray, np.ndarray]:
        X, y, X_test, y_test = dataset.split(test, readings["one_hot"])
        present, y = np.unique(y, return_inverse=True)
        nodes = nodes_for(estimator, X, y, readings)
        return nodes, present, X_test, y_test

    @lru_cache(maxsize=1)  # consecutive seeds share one training set, and so its node models
    def training_set(fold: int, shuffle: int | None) -> Any:
        return prepare(dataset.folds(fold_count, shuffle) == fold)

    @cache
    def chosen_on_all_rows(identity: tuple[Any, ...]) -> dict[str, Dichotomy]:
        nodes = prepare(np.zeros(len(dataset.y), bool))[0]
        return choose_trees(nodes, methods, identity, shared, defined, forms)

    rows = []
    for fold in folds:
        for seed in seeds:
            shuffle = shuffle_of(readings, seed)
            nodes, present, X_test, y_test = training_set(fold, shuffle)
            identity = (dataset.name, seed, *([fold] if readings["trees"] == "fresh" else []))
            if readings["selection"] == "all_rows":
                codes = {label: code for code, label in enumerate(present.tolist())}
                trees = {m: t.restrict(codes) for m, t in chosen_on_all_rows(identity).items()}
            else:
                trees = choose_trees(nodes, methods, identity, shared, defined, forms)
            labels = [dataset.classes[label] for label in present]
            results = {
                tree: {
                    "accuracy": float(
                        np.mean(present[nodes.train(tree).predict(X_test)] == y_test)
                    ),
                    "structure": tree.relabel(labels).to_newick(),
                }
                for tree in dict.fromkeys(trees.values())
            }
            rows += [
                {"dataset": dataset.name, "learner": learner, "method": method}
                | {"seed": seed, "fold": fold, **results[trees[method]]}
                for method in methods
            ]
    return rows
