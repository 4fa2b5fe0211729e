"""Classifiers that train one nested dichotomy."""

from itertools import islice
from typing import Any

import numpy as np

from dichotomies import heuristics, selection
from dichotomies.base import BaseDichotomyClassifier, check_count
from dichotomies.heuristics import local_search, random_pair
from dichotomies.nodes import Nodes
from dichotomies.parallel import best_in_parallel
from dichotomies.tree import Dichotomy


class NestedDichotomyClassifier(BaseDichotomyClassifier):
    """A tree of binary classifiers whose shape is given, random, or built by a heuristic.

    Parameters
    ----------
    estimator : "logistic", "cart" or a scikit-learn classifier
        The learner at each node. One without `predict_proba` makes hard decisions.
    structure : Dichotomy, nested pairs, str, callable or None
        The tree, or a heuristic: a name such as "centroid", or a function `build(nodes, rng)`.
        None draws a tree uniformly. Classes without training rows are pruned from a given tree.
    engine : "auto" or "sklearn"
        "auto" uses compiled code for "logistic" and "cart".
    random_state : int, Generator, RandomState or None
        Decides the tree. A node's own randomness follows from its classes alone.
    prediction : "soft" or "hard"
        Multiply the probabilities along each path, or follow each node's decision.

    Attributes
    ----------
    classes_ : ndarray
    structure_ : Dichotomy over `classes_`

    Examples
    --------
    >>> model = NestedDichotomyClassifier("cart", structure=("a", ("b", "c")))
    >>> model.fit([[0], [1], [2]], ["a", "b", "c"]).predict([[1.9]]).tolist()
    ['c']
    """

    def __init__(
        self,
        estimator: Any,
        structure: Any = None,
        engine: str = "auto",
        random_state: Any = None,
        *,
        prediction: str = "soft",
    ) -> None:
        self.estimator = estimator
        self.structure = structure
        self.engine = engine
        self.random_state = random_state
        self.prediction = prediction

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        given = "uniform" if self.structure is None else self.structure
        if isinstance(given, str) or callable(given):
            return [heuristics.run(given, nodes, rng)]
        tree = given if isinstance(given, Dichotomy) else Dichotomy.from_nested(given)
        codes = {label: code for code, label in enumerate(self.classes_.tolist())}
        if missing := [label for label in codes if label not in tree.classes]:
            raise ValueError(f"The structure {tree} lacks the classes {missing}.")
        return [tree.restrict(codes)]


class BestOfKClassifier(BaseDichotomyClassifier):
    """The best of `k` uniformly drawn nested dichotomies (Melnikov and Hüllermeier).

    Parameters
    ----------
    k : int
        The number of candidates. The one with the fewest errors wins, and the earliest in a tie.
    n_jobs : int or None
        Workers that share the candidates. The result does not depend on it.
    selection : "training" or "validation"
        Count errors on the training rows, or on a held-out quarter of them. The winner is always
        trained on all rows.

    The other parameters and the attributes are those of `NestedDichotomyClassifier`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> BestOfKClassifier("logistic", k=10, random_state=0).fit(X, y).score(X, y) > 0.95
    True
    """

    def __init__(
        self,
        estimator: Any,
        k: int = 10,
        engine: str = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
        *,
        prediction: str = "soft",
        selection: str = "training",
    ) -> None:
        self.estimator = estimator
        self.k = k
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.prediction = prediction
        self.selection = selection

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        check_count("k", self.k)
        trees = list(islice(selection.candidates(nodes.classes, rng), self.k))
        if self.selection == "training":
            return [best_in_parallel(nodes, trees, self.n_jobs)]
        return [trees[np.argmin(selection.scores(nodes, trees, self.selection, rng))]]


class RandomPairClassifier(BaseDichotomyClassifier):
    """A nested dichotomy built by random-pair selection (RPND).

    At each node the learner is trained on two random classes, and every other class joins the one
    that most of its rows are assigned to. The parameters and attributes are those of
    `NestedDichotomyClassifier`.
    """

    def __init__(
        self,
        estimator: Any,
        engine: str = "auto",
        random_state: Any = None,
        *,
        prediction: str = "soft",
    ) -> None:
        self.estimator = estimator
        self.engine = engine
        self.random_state = random_state
        self.prediction = prediction

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        return [random_pair.build(nodes, rng)]


class LocalSearchClassifier(BaseDichotomyClassifier):
    """A nested dichotomy improved by exchanging subtrees while its log-loss falls.

    Parameters
    ----------
    budget : int
        The search stops when it has fitted about as many rows as Best-of-`budget` would.

    The other parameters and the attributes are those of `NestedDichotomyClassifier`.
    """

    def __init__(
        self,
        estimator: Any,
        engine: str = "auto",
        random_state: Any = None,
        *,
        prediction: str = "soft",
        budget: int = 100,
    ) -> None:
        self.estimator = estimator
        self.engine = engine
        self.random_state = random_state
        self.prediction = prediction
        self.budget = budget

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        check_count("budget", self.budget)
        return [local_search.build(nodes, rng, self.budget)]
