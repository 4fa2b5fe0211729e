"""From a method's line in the config to a fitted classifier."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from dichotomies.drasiw.estimators import HierarchicalDRASiWClassifier
from dichotomies.ensemble import DichotomyEnsembleClassifier
from dichotomies.estimators import BestOfKClassifier, NestedDichotomyClassifier
from dichotomies.evaluation import plugins
from dichotomies.learners.stock import seeded_clone
from dichotomies.studies.beyond.plans import HEURISTIC_OPTION, heuristic_of
from dichotomies.studies.mental_images.grid import choose_grid_point

TREES = {
    "tree": NestedDichotomyClassifier,
    "best_of_k": BestOfKClassifier,
    "ensemble": DichotomyEnsembleClassifier,
}
REDUCTIONS = {"one_against_rest": OneVsRestClassifier, "one_against_one": OneVsOneClassifier}


def fit_model(
    method: dict[str, Any],
    learner: str,
    seed: int,
    X: np.ndarray,
    y: np.ndarray,
    defined: plugins.Defined = plugins.NONE,
) -> Any:
    kind, options = method["model"], method.get("options", {})
    if name := heuristic_of(method):
        options = options | {HEURISTIC_OPTION[kind]: plugins.heuristic(name, defined)}
    if "grid" in method:
        bits, levels = choose_grid_point(X, y, method["grid"], seed)
        options = options | {"bits": bits, "levels": levels}

    if kind in TREES:
        model = TREES[kind](plugins.node_learner(learner, defined), random_state=seed)
    elif kind in REDUCTIONS:
        model = REDUCTIONS[kind](seeded_clone(plugins.stock_learner(learner, defined), seed))
    elif kind == "hierarchical":
        model = HierarchicalDRASiWClassifier(random_state=seed)
    elif learner == "logistic":
        # The default solver stops far from the optimum on unscaled columns: an unfair baseline.
        small = X.shape[1] * (y.max() + 1) <= 1000
        model = LogisticRegression(solver="newton-cholesky" if small else "newton-cg", max_iter=300)
    else:
        model = seeded_clone(plugins.stock_learner(learner, defined), seed)
    return model.set_params(**options).fit(X, y)
