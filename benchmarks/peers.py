"""Every public classifier against its scikit-learn peer: our CPU time over the peer's.

The rows are generated, and no classifier was tuned to them. Name classifiers to time only those.
"""

import sys
import warnings
from functools import partial
from time import process_time

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import dichotomies as ours

SIZES = {"small": (200, 8, 4), "large": (6000, 40, 40)}  # rows, columns and classes
LIBLINEAR, CART = LogisticRegression(solver="liblinear"), DecisionTreeClassifier()
REST, FOREST = OneVsRestClassifier(LIBLINEAR), RandomForestClassifier(10)
RBF = {"heuristic": "kmeans", "playoff": 12, "playoff_estimator": "rbf"}
PAIRS = {
    "CompiledLogistic": (ours.CompiledLogistic(), LIBLINEAR),
    "CompiledCart": (ours.CompiledCart(), CART),
    "NestedDichotomy": (ours.NestedDichotomyClassifier("logistic"), REST),
    "NestedDichotomy, CART": (ours.NestedDichotomyClassifier("cart"), CART),
    "RandomPair": (ours.RandomPairClassifier("logistic"), REST),
    "BestOfK": (ours.BestOfKClassifier("logistic"), REST),
    "LocalSearch": (ours.LocalSearchClassifier("logistic"), REST),
    "Ensemble": (ours.DichotomyEnsembleClassifier("logistic"), REST),
    "Ensemble, CART": (ours.DichotomyEnsembleClassifier("cart", heuristic="kmeans"), FOREST),
    "Ensemble, RBF": (ours.DichotomyEnsembleClassifier("logistic", **RBF), SVC(C=30)),
    "EnsembleCV": (ours.DichotomyEnsembleClassifierCV(), GridSearchCV(SVC(), {"C": [3, 30, 300]})),
    "DRASiW": (ours.DRASiWClassifier(), FOREST),
    "HierarchicalDRASiW": (ours.HierarchicalDRASiWClassifier(), FOREST),
}


def seconds(call):
    """The least of as many calls as fit into a fifth of a second."""
    times = []
    while sum(times) < 0.2:
        start = process_time()
        call()
        times.append(process_time() - start)
    return min(times)


def costs(model, X, y, new):
    model = clone(model)
    if "random_state" in model.get_params():
        model.set_params(random_state=0)
    model.fit(X[:300], y[:300])  # loads the compiled code
    fit = seconds(partial(model.fit, X, y))
    model.predict(new[:300])
    return np.array([fit, *(seconds(partial(model.predict, rows)) for rows in (new[:1], new))])


def ratios(name, rows, columns, classes):
    X, y = make_classification(
        rows + 3000, columns, n_informative=columns // 2, n_classes=classes, random_state=0
    )
    y = y % 2 if name.startswith("Compiled") else y
    own, peer = (costs(model, X[:rows], y[:rows], X[rows:]) for model in PAIRS[name])
    return dict(zip(("fit", "one row", "batch"), own / peer, strict=True))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        for name in sys.argv[1:] or PAIRS:
            table = {size: ratios(name, *shape) for size, shape in SIZES.items()}
            print(f"\n{name}\n{pd.DataFrame(table).T.round(2).to_string()}", flush=True)
