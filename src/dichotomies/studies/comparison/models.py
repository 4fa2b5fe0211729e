"""From a method's line in the config to a fitted classifier."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from dichotomies.drasiw.estimators import DRASiWClassifier, HierarchicalDRASiWClassifier
from dichotomies.ensemble import DichotomyEnsembleClassifier
from dichotomies.estimators import BestOfKClassifier, NestedDichotomyClassifier
from dichotomies.learners.stock import paper_learner, seeded_clone
from dichotomies.studies.mental_images.grid import choose_grid_point

TREES = {
    "tree": NestedDichotomyClassifier,
    "best_of_k": BestOfKClassifier,
    "ensemble": DichotomyEnsembleClassifier,
}
REDUCTIONS = {"one_against_rest": OneVsRestClassifier, "one_against_one": OneVsOneClassifier}


def _stock(learner: str) -> Any:
    others = {"drasiw": DRASiWClassifier, "forest": RandomForestClassifier}
    return others[learner]() if learner in others else paper_learner(learner)


def fit_model(method: dict[str, Any], learner: str, seed: int, X: np.ndarray, y: np.ndarray) -> Any:
    kind, options = method["model"], method.get("options", {})
    if "grid" in method:
        bits, levels = choose_grid_point(X, y, method["grid"], seed)
        options = options | {"bits": bits, "levels": levels}

    if kind in TREES:
        base = learner if learner in ("cart", "logistic") else _stock(learner)
        model = TREES[kind](base, random_state=seed)
    elif kind in REDUCTIONS:
        model = REDUCTIONS[kind](seeded_clone(_stock(learner), seed))
    elif kind == "hierarchical":
        model = HierarchicalDRASiWClassifier(random_state=seed)
    elif learner == "logistic":
        # The default solver stops far from the optimum on unscaled columns: an unfair baseline.
        small = X.shape[1] * (y.max() + 1) <= 1000
        model = LogisticRegression(solver="newton-cholesky" if small else "newton-cg", max_iter=300)
    else:
        model = seeded_clone(_stock(learner), seed)
    return model.set_params(**options).fit(X, y)
