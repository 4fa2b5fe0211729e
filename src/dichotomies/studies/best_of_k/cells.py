"""Table 2 of Melnikov and Hüllermeier: the accuracy of each method, cell by cell."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation import plugins
from dichotomies.evaluation.folds import Fold, papers_fold
from dichotomies.evaluation.plugins import Defined
from dichotomies.files import Row
from dichotomies.learners.choosing import Estimator
from dichotomies.nodes import Nodes
from dichotomies.seeds import seed_for
from dichotomies.structure import heuristics
from dichotomies.structure.selection import best_of_each
from dichotomies.tree import Dichotomy

# Ways to build RPND, which share its random numbers.
Forms = Mapping[str, str | heuristics.Build]
RPND: Forms = {"RPND": "random_pair"}


def shuffle_of(readings: Mapping[str, str], seed: int) -> int | None:
    return {"once": 0, "per_seed": seed, "never": None}[readings["shuffle"]]


def nodes_of(
    fold: Fold, estimator: Estimator, engine: str = "auto", prediction: str = "soft"
) -> Nodes:
    """Their classes are positions in `fold.present`."""
    X, y = fold.split.X_train, fold.present.searchsorted(fold.split.y_train)
    return Nodes(estimator, X, y, engine, prediction == "hard", margin=prediction == "margin")


def accuracy_of(tree: Dichotomy, nodes: Nodes, fold: Fold) -> float:
    predicted = fold.present[nodes.train(tree).predict(fold.split.X_test)]
    return float(np.mean(predicted == fold.split.y_test))


def choose_trees(
    nodes: Nodes,
    methods: Sequence[str],
    identity: tuple[object, ...],
    defined: Defined,
    shared: bool = True,
    forms: Forms = RPND,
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
    forms: Forms = RPND,
) -> list[Row]:
    """One row for each method, seed and fold. No row depends on which others are asked for."""
    shared, estimator = readings["candidates"] == "shared", plugins.node_learner(learner, defined)
    one_hot, engine, prediction = readings["one_hot"], readings["engine"], readings["prediction"]

    @lru_cache(maxsize=1)  # consecutive seeds share one training set, and so its node models
    def training_set(number: int, shuffle: int | None) -> tuple[Fold, Nodes]:
        fold = papers_fold(dataset, fold_count, number, one_hot, shuffle)
        return fold, nodes_of(fold, estimator, engine, prediction)

    @cache
    def chosen_on_all_rows(identity: tuple[object, ...]) -> dict[str, Dichotomy]:
        nodes = nodes_of(Fold.whole(dataset, one_hot=one_hot), estimator, engine, prediction)
        return choose_trees(nodes, methods, identity, defined, shared, forms)

    rows = []
    for number, seed in product(folds, seeds):
        fold, nodes = training_set(number, shuffle_of(readings, seed))
        identity = (dataset.name, seed, *([number] if readings["trees"] == "fresh" else []))
        if readings["selection"] == "all_rows":
            codes = {label: code for code, label in enumerate(fold.present.tolist())}
            trees = {m: t.restrict(codes) for m, t in chosen_on_all_rows(identity).items()}
        else:
            trees = choose_trees(nodes, methods, identity, defined, shared, forms)
        results = {
            tree: {"accuracy": accuracy_of(tree, nodes, fold), "structure": fold.newick(tree)}
            for tree in dict.fromkeys(trees.values())
        }
        rows += [
            {"dataset": dataset.name, "learner": learner, "method": method}
            | {"seed": seed, "fold": number, **results[trees[method]]}
            for method in methods
        ]
    return rows
