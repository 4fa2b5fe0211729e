"""Classifiers that train one nested dichotomy."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice

import numpy as np
from sklearn.base import BaseEstimator

from dichotomies.base import BaseDichotomyClassifier
from dichotomies.nodes import Nodes
from dichotomies.structure import heuristics, selection
from dichotomies.structure.heuristics import Build, local_search
from dichotomies.tree import Dichotomy, Nested
from dichotomies.validation.inputs import Seed
from dichotomies.validation.parameters import check_count
from dichotomies.validation.targets import ClassWeight, Taxonomy


@dataclass(repr=False, eq=False)
class NestedDichotomyClassifier(BaseDichotomyClassifier):
    """A tree of binary classifiers whose shape is given, random, or built by a heuristic.

    Parameters
    ----------
    estimator : "logistic", "cart", CompiledLogistic, CompiledCart or a scikit-learn classifier
        The learner at each node. X may be whatever it takes: sparse, a DataFrame or text.
    structure : Dichotomy, nested pairs, str, callable or None
        The tree, or a heuristic: a name such as "centroid", or a function `build(nodes, rng)`.
        None draws a tree uniformly. Classes without training rows are pruned from a given tree.
        "optimal" finds the tree with the least penalised training loss. It needs the compiled
        logistic regression, and at most 16 classes, or 16 members in each group of a taxonomy.
    engine : "auto" or "sklearn"
        "sklearn" replaces the compiled learners with scikit-learn's.
    random_state : int, Generator, RandomState or None
        Decides the tree. A node's own randomness follows from its classes alone.
    prediction : "soft", "hard" or "margin"
        Multiply the probabilities along each path, follow each node's decision, or multiply the
        sigmoids of `decision_function`. Under "soft", a learner without `predict_proba` decides.
    class_weight : dict, "balanced" or None
        A factor on the weight of each class's rows, by label. "balanced" makes all classes equal.
    n_jobs : int or None
        Workers that share the nodes. The result does not depend on it.
    taxonomy : dict or None
        Each label's groups, the widest first, such as `{"oak": ("plant", "tree")}`. No node cuts
        across a group, and the heuristic arranges the members of each group.

    Attributes
    ----------
    classes_ : ndarray
    structure_ : Dichotomy over `classes_`
    estimators_ : list
        The nodes' classifiers, in the order of `structure_.splits()`.
    feature_importances_ : ndarray
        The mean over the nodes, if the learner has them.

    Examples
    --------
    >>> model = NestedDichotomyClassifier("cart", structure=("a", ("b", "c")))
    >>> model.fit([[0], [1], [2]], ["a", "b", "c"]).predict([[1.9]]).tolist()
    ['c']
    """

    estimator: str | BaseEstimator
    structure: Dichotomy | Sequence[Nested] | str | Build | None = None
    engine: str = "auto"
    random_state: Seed = None
    _: KW_ONLY
    prediction: str = "soft"
    class_weight: ClassWeight = None
    n_jobs: int | None = None
    taxonomy: Taxonomy = None

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        return [heuristics.run("uniform" if self.structure is None else self.structure, nodes, rng)]

    def _given(self) -> list[Nested] | None:
        is_built = (
            self.structure is None or isinstance(self.structure, str) or callable(self.structure)
        )
        return None if is_built else [self.structure]


@dataclass(repr=False, eq=False)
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

    estimator: str | BaseEstimator
    k: int = 10
    engine: str = "auto"
    n_jobs: int | None = None
    random_state: Seed = None
    _: KW_ONLY
    prediction: str = "soft"
    selection: str = "training"
    class_weight: ClassWeight = None
    taxonomy: Taxonomy = None

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        check_count("k", self.k)
        trees = list(islice(selection.candidates(nodes.classes, rng), self.k))
        if self.selection == "training":
            return [selection.best_of(nodes, trees)]
        return [trees[np.argmin(selection.scores(nodes, trees, self.selection, rng))]]


@dataclass(repr=False, eq=False)
class RandomPairClassifier(BaseDichotomyClassifier):
    """A nested dichotomy built by random-pair selection (RPND).

    At each node the learner is trained on two random classes, and every other class joins the one
    that most of its rows are assigned to. The parameters and attributes are those of
    `NestedDichotomyClassifier`.
    """

    estimator: str | BaseEstimator
    engine: str = "auto"
    random_state: Seed = None
    _: KW_ONLY
    prediction: str = "soft"
    class_weight: ClassWeight = None
    n_jobs: int | None = None
    taxonomy: Taxonomy = None

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        return [heuristics.run("random_pair", nodes, rng)]


@dataclass(repr=False, eq=False)
class LocalSearchClassifier(BaseDichotomyClassifier):
    """A nested dichotomy improved by exchanging subtrees while its log-loss falls.

    Parameters
    ----------
    budget : int
        The search stops when it has fitted about as many rows as Best-of-`budget` would.

    The other parameters and the attributes are those of `NestedDichotomyClassifier`.
    """

    estimator: str | BaseEstimator
    engine: str = "auto"
    random_state: Seed = None
    _: KW_ONLY
    prediction: str = "soft"
    budget: int = 100
    class_weight: ClassWeight = None
    n_jobs: int | None = None
    taxonomy: Taxonomy = None

    def _choose(self, nodes: Nodes, rng: np.random.Generator) -> list[Dichotomy]:
        check_count("budget", self.budget)
        return [local_search.build(nodes, rng, self.budget)]
