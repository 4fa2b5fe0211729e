"""Table 3 of Melnikov and Hüllermeier: seconds to generate and train one tree."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator

from dichotomies.datasets.dataset import Dataset
from dichotomies.evaluation import plugins
from dichotomies.evaluation.folds import papers_fold
from dichotomies.evaluation.timing import time_in_turns
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.structure import reference_loop
from dichotomies.tree import Dichotomy, sample_dichotomy

Generator = Callable[[np.random.Generator], Dichotomy]


def time_trees(
    dataset: Dataset,
    learner: str,
    fold_count: int,
    one_hot: str,
    pools: Mapping[str, int],
    defined: plugins.Defined = plugins.NONE,
    forms: Mapping[str, Callable[..., Dichotomy]] = {"RPND": reference_loop.random_pair},
) -> list[Row]:
    """Time each tree once, with stock scikit-learn and the first training fold.

    `pools` has the number of trees of each kind: "random", one of `forms`, or a heuristic.
    """
    X, y, _, _ = papers_fold(dataset, fold_count, 0, one_hot).split
    estimator, classes = plugins.stock_learner(learner, defined), np.unique(y).tolist()
    generators: dict[str, Generator] = {"random": partial(sample_dichotomy, classes)}
    generators |= {kind: partial(form, estimator, X, y) for kind, form in forms.items()}
    for kind in pools.keys() - generators.keys():
        generators[kind] = _generator(kind, defined, estimator, X, y)
        generators[kind](np.random.default_rng(0))  # first calls load code
    reference_loop.fit_node(estimator, X, y, classes[:1], classes[1:2])

    def grow(kind: str, number: int) -> None:
        rng = np.random.default_rng(seed_for(dataset.name, "timing", number))
        reference_loop.train(estimator, X, y, generators[kind](rng))

    about = {"dataset": dataset.name, "learner": learner}
    return [about | row for row in time_in_turns(grow, pools)]


def _generator(
    name: str, defined: plugins.Defined, estimator: BaseEstimator, X: np.ndarray, y: np.ndarray
) -> Generator:
    """Each tree starts with no node fitted, as in the plain loop."""
    from dichotomies.nodes import Nodes
    from dichotomies.structure import heuristics  # the paper's own times do not depend on these

    build, (present, codes) = plugins.heuristic(name, defined), np.unique(y, return_inverse=True)

    def generate(rng: np.random.Generator) -> Dichotomy:
        tree = heuristics.run(build, Nodes(estimator, X, codes, "sklearn"), rng, name=name)
        return tree.relabel(present.tolist())

    return generate
