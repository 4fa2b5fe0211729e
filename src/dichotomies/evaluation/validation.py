"""Fitting and testing any method. Every choice is made on the training rows alone."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning

from dichotomies.evaluation.folds import Fold
from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.metrics import LEAST_PROBABILITY, METRICS, Answers
from dichotomies.evaluation.models import Options
from dichotomies.evaluation.timing import timed
from dichotomies.files import Row
from dichotomies.learners.registry import is_compiled
from dichotomies.validation.inputs import last_step

INNER_FOLDS = 5
FEW_ROWS = 1000


class Choice(NamedTuple):
    options: Options = {}
    seconds: float = 0
    held_out: tuple[np.ndarray, np.ndarray] | None = None  # the winner's class scores, and truth


class Fitted(NamedTuple):
    model: Any
    seconds: float  # of CPU time, without the choice
    converged: bool = True
    choice: Choice = Choice()

    def newick(self, classes: Sequence[str]) -> str:
        """The model's one tree over the labels as written, if it has one."""
        tree = getattr(last_step(self.model), "structure_", None)
        return tree.relabel(classes).to_newick() if tree else ""


class Trial(NamedTuple):
    method: Method
    seed: int  # its number
    fold: Fold
    fitted: Fitted
    answers: Answers

    def row(self, dataset: str, group: str, ordered: bool = False) -> Row:
        scores = {
            name: metric.score(self.answers)
            for name, metric in METRICS.items()
            if ordered or not metric.needs_order
        }
        rounded = {name: score and round(score, 6) for name, score in scores.items()}
        learner, name = self.method.key
        return (
            {"dataset": dataset, "learner": learner, "group": group, "method": name}
            | {"seed": self.seed, "fold": self.fold.number, **rounded}
            | {"accuracy": scores["accuracy"]}
            | {"fit_seconds": round(self.fitted.seconds + self.fitted.choice.seconds, 6)}
            | {"structure": self.fitted.newick(self.fold.classes)}
        )


def cross_validate(
    methods: Sequence[Method], folds: Iterable[Fold], seed_of: Callable[[int, int], int]
) -> Iterator[Trial]:
    """`seed_of` gives the seed for its number and the fold's."""
    for at, fold in enumerate(folds):
        grids: dict[int, Choice] = {}  # DRASiW's two systems share a choice, and both are charged
        for method in methods:
            if not at:
                load_compiled_code(method, fold.split.X_train)
            for number in range(method.seeds):
                seed = seed_of(number, fold.number)
                fitted = fit(method, fold, seed, grids.get(seed) if method.grid else None)
                grids |= {seed: fitted.choice} if method.grid else {}
                yield Trial(method, number, fold, fitted, answers(fitted.model, fold))


def fit(method: Method, fold: Fold, seed: int, choice: Choice | None = None) -> Fitted:
    X, y = fold.split[:2]
    if len(np.unique(y)) == 1:
        return Fitted(DummyClassifier().fit(X, y), 0)
    choice = choice or choose(method, fold, seed)
    model = method.make(X, int(y.max()) + 1, seed, choice.options)
    if is_told := method.kind.searches and not fold.is_shuffled:
        model.set_params(cv=[fold.places_of(inner) for inner in _inner_folds(fold, 3)])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")  # the reader judges that
        _, seconds = timed(model.fit, X, y)
    if is_told:
        model.set_params(cv=None)  # they fit only these rows
    others = [warning for warning in caught if warning.category is not ConvergenceWarning]
    for warning in others:
        warnings.warn(warning.message, stacklevel=1)
    if method.heuristic and callable(getattr(last_step(model), "structure", None)):
        tree = last_step(model)
        tree.set_params(structure=tree.structure_)  # so that a saved model needs no user's code
    return Fitted(model, seconds, len(others) == len(caught), choice)


def answers(model: Any, fold: Fold, X: Any = None) -> Answers:
    """For the fold's test rows, or for X in their place."""
    X, probabilities = fold.split.X_test if X is None else X, None
    if hasattr(model, "predict_proba"):
        probabilities = np.zeros((X.shape[0], len(fold.classes)))
        with np.errstate(invalid="ignore"):  # one-against-rest divides by 0 if every tree says no
            probabilities[:, model.classes_] = np.nan_to_num(model.predict_proba(X))
    return Answers(fold.split.y_test, model.predict(X), probabilities)


def held_out_scores(model: Any, fold: Fold) -> np.ndarray:
    """The test rows' log-probabilities or margins, for all classes."""
    from dichotomies.core.calibration import class_scores

    scores = np.full((len(fold.test), len(fold.classes)), np.log(LEAST_PROBABILITY))
    scores[:, model.classes_] = class_scores(model, fold.split.X_test)
    return scores


def _inner_folds(fold: Fold, most: int) -> list[Fold]:
    """Of many rows, only the first."""
    return [*islice(fold.inner(INNER_FOLDS, seed=1), most if len(fold.train) < FEW_ROWS else 1)]


def choose(method: Method, fold: Fold, seed: int) -> Choice:
    """The options that the method tunes, if any."""
    start = time.process_time()
    if grid := method.grid:
        from dichotomies.evaluation.grid import Reading, Tuning  # only DRASiW's jobs load it

        reading = Reading(method.options["bleaching"])
        bits, levels = Tuning(fold, grid, [reading], seed).best(reading)
        return Choice({"bits": bits, "levels": levels}, time.process_time() - start)
    if not method.tuned:
        return Choice()
    option, values, splits = method.tuned
    if not (inner := _inner_folds(fold, splits)):
        return Choice({option: values[0]})

    def scores_at(value: float) -> np.ndarray:  # a forest's gigabytes are freed on return
        choice = Choice({option: value})
        return np.vstack([held_out_scores(fit(method, f, seed, choice).model, f) for f in inner])

    scores = {value: scores_at(value) for value in values}
    truth = np.concatenate([each.split.y_test for each in inner])
    best = max(scores, key=lambda value: np.mean(scores[value].argmax(axis=1) == truth))
    return Choice({option: best}, time.process_time() - start, (scores[best], truth))


def load_compiled_code(method: Method, X: Any) -> None:
    """So that the first timed fit does not pay for it. Large values have a solver of their own."""
    is_ours = method.kind.searches or (method.kind.takes == "nodes" and is_compiled(method.learner))
    if method.grid or (is_ours and not method.defined["heuristics"]):
        few = np.eye(6) * max(abs(X).max(), 1)
        few = csr_matrix(few) if issparse(X) else few
        with warnings.catch_warnings(action="ignore"):
            replace(method, scaled=False).make(few, 3, 0).fit(few, np.arange(6) % 3).predict(few)
