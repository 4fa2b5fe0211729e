"""Whether another processor's rounding explains why a stored cell comes out differently."""

import re

import numpy as np

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation.folds import papers_fold
from dichotomies.files import Row
from dichotomies.studies.best_of_k.cells import nodes_of, shuffle_of
from dichotomies.studies.study import Batch
from dichotomies.tree import Dichotomy

# Processors add in different orders, so logistic regression may stop at a slightly different
# point. Only a row whose two most probable classes are this close can then change its class.
CLOSE_CALL = 1e-4


def of_density(dataset: Dataset, batch: Batch, then: Row, now: Row) -> bool:
    """A test row or two may cross a logistic border."""
    rows_apart = abs(float(then["accuracy"]) - now["accuracy"]) * len(dataset.y) / 3
    return now["learner"] == "logistic" and rows_apart < 2.5


def of_cell(dataset: Dataset, batch: Batch, then: Row, now: Row) -> bool:
    """Whether close calls alone can account for the stored tree and its accuracy."""
    has_same_labels = sorted(then["structure"]) == sorted(now["structure"])
    if now["learner"] != "logistic" or not has_same_labels:
        return False
    readings, count = batch.arguments["readings"], batch.arguments["fold_count"]
    shuffle = shuffle_of(readings, now["seed"])
    fold = papers_fold(dataset, count, now["fold"], readings["one_hot"], shuffle)
    nodes = nodes_of(fold, "logistic", readings["engine"], readings["prediction"])
    X, y, X_test, y_test = fold.split
    codes = {dataset.classes[label]: code for code, label in enumerate(fold.present)}

    def hits(structure: str, X: np.ndarray, y: np.ndarray) -> tuple[int, int]:
        """The fewest and the most rows that the tree may get right."""
        p = nodes.train(Dichotomy.from_newick(structure).restrict(codes)).predict_proba(X)
        may_win = p >= p.max(axis=1, keepdims=True) - CLOSE_CALL
        may_hit = (may_win & (fold.present == y[:, None])).any(axis=1)
        return int((may_hit & (may_win.sum(axis=1) == 1)).sum()), int(may_hit.sum())

    if then["structure"] != now["structure"]:
        is_chosen_by_errors = now["method"] != "Bo1" and re.fullmatch(r"Bo\d+", now["method"])
        if not is_chosen_by_errors:
            return False
        theirs, ours = (hits(cell["structure"], X, y) for cell in (then, now))
        no_close_call = theirs[0] == theirs[1] and ours[0] == ours[1]
        if no_close_call or theirs[1] < ours[0]:
            return False
    fewest, most = hits(then["structure"], X_test, y_test)
    accuracy = float(then["accuracy"])
    return any(abs(n / len(y_test) - accuracy) < 1e-12 for n in range(fewest, most + 1))
