"""Training stored cells of Table 2 again, to see whether they come out the same."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation import plugins
from dichotomies.studies.best_of_k.cells import nodes_for, score_cells, shuffle_of
from dichotomies.tree import Dichotomy

# Processors add in different orders, so logistic regression may stop at a slightly different
# point. Only a row whose two most probable classes are this close can then change its class.
CLOSE_CALL = 1e-4


def retrained(
    dataset: Dataset,
    stored: pd.DataFrame,
    settings: dict[str, Any],
    defined: plugins.Defined = plugins.NONE,
) -> Iterator[tuple[str, bool]]:
    """A description of each stored cell, and whether it is equal."""
    for (learner, fold), cells in stored.groupby(["learner", "fold"]):
        methods, seeds = (cells[key].unique().tolist() for key in ("method", "seed"))
        rows = score_cells(
            dataset,
            learner,
            methods,
            seeds,
            [fold],
            settings["folds"],
            settings["readings"],
            defined,
        )
        found = {(row["method"], row["seed"]): row for row in rows}
        for then in cells.to_dict("records"):
            now = found[then["method"], then["seed"]]
            same_tree = now["structure"] == then["structure"]
            equal = (same_tree and abs(now["accuracy"] - then["accuracy"]) < 1e-12) or (
                learner == "logistic" and _is_rounding(dataset, then, now, settings)
            )
            yield (
                f"{dataset.name}, {learner}, {then['method']}, seed {then['seed']}, fold {fold}: "
                f"stored {then['accuracy']:.6f}, now {now['accuracy']:.6f}"
                + ("" if same_tree else " with another tree"),
                equal,
            )


def _is_rounding(
    dataset: Dataset, then: dict[str, Any], now: dict[str, Any], settings: dict[str, Any]
) -> bool:
    """Whether close calls alone can account for the stored tree and its accuracy."""
    readings = settings["readings"]
    shuffle = shuffle_of(readings, then["seed"])
    test = dataset.folds(settings["folds"], shuffle) == then["fold"]
    X, y, X_test, y_test = dataset.split(test, readings["one_hot"])
    present, y = np.unique(y, return_inverse=True)
    nodes = nodes_for("logistic", X, y, readings)
    codes = {dataset.classes[label]: code for code, label in enumerate(present)}

    def hits(structure: str, X: np.ndarray, y: np.ndarray) -> tuple[int, int]:
        """The fewest and the most rows that the tree may get right."""
        p = nodes.train(Dichotomy.from_newick(structure).restrict(codes)).predict_proba(X)
        may_win = p >= p.max(axis=1, keepdims=True) - CLOSE_CALL
        may_hit = (may_win & (present == y[:, None])).any(axis=1)
        return int((may_hit & (may_win.sum(axis=1) == 1)).sum()), int(may_hit.sum())

    if then["structure"] != now["structure"]:
        if then["method"] == "Bo1" or not re.fullmatch(
            r"Bo\d+", then["method"]
        ):  # no count of errors chose these
            return False
        theirs, ours = (hits(cell["structure"], X, present[y]) for cell in (then, now))
        no_close_call = theirs[0] == theirs[1] and ours[0] == ours[1]
        if no_close_call or theirs[1] < ours[0]:
            return False
    fewest, most = hits(then["structure"], X_test, y_test)
    return any(abs(n / len(y_test) - then["accuracy"]) < 1e-12 for n in range(fewest, most + 1))
