"""Figure 2 of Melnikov and Hüllermeier: the test accuracy of many random trees."""

from itertools import islice
from typing import Any

import numpy as np

from dichotomies.datasets.dataset import Dataset, stratified_folds
from dichotomies.seeds import seed_for
from dichotomies.structure.selection import candidates
from dichotomies.studies.best_of_k.cells import nodes_for


def score_random_trees(
    dataset: Dataset, learner: str, count: int, readings: dict[str, str]
) -> list[dict[str, Any]]:
    """A stratified third of the rows is held out. Both learners get the same trees."""
    X, y, X_test, y_test = dataset.split(stratified_folds(dataset.y, 3) == 0, readings["one_hot"])
    present, y = np.unique(y, return_inverse=True)
    nodes = nodes_for(learner, X, y, readings)
    trees = islice(candidates(nodes.classes, seed_for(dataset.name, "density")), count)
    return [
        {"dataset": dataset.name, "learner": learner, "tree": number}
        | {"accuracy": float(np.mean(present[nodes.train(tree).predict(X_test)] == y_test))}
        for number, tree in enumerate(trees)
    ]
