"""Looking inside a fitted tree classifier."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.binary import as_classifier
from dichotomies.structure.taxonomies import group_names
from dichotomies.trained import TrainedTree
from dichotomies.tree import Dichotomy
from dichotomies.validation import inputs


class Step(NamedTuple):
    """One node on the way from the root to a class."""

    node: int | None  # its position in `structure_.splits()` and in `estimators_`
    taken: frozenset[Any]  # the classes on the side that the path takes
    other: frozenset[Any]
    probability: float  # of that side
    product: float  # of the probabilities so far


def _strongest(estimator: Any, names: Any, count: int) -> list[str]:
    """The features with the largest importances, or else the largest absolute coefficients."""
    if isinstance(estimator, Pipeline):
        if len(estimator) > 1:
            names = estimator[:-1].get_feature_names_out(names)
        return _strongest(estimator[-1], names, count)
    strengths = getattr(estimator, "feature_importances_", None)
    if strengths is None:
        if not hasattr(estimator, "coef_"):
            raise ValueError(f"{estimator!r} has neither feature_importances_ nor coef_ to show.")
        coefficients = estimator.coef_
        strengths = np.abs(
            coefficients.toarray() if hasattr(coefficients, "toarray") else coefficients
        ).ravel()
    best = [
        at
        for at in np.argsort(-np.asarray(strengths, float), kind="stable")[:count]
        if strengths[at] > 0
    ]
    return [f"x{at}" if names is None else str(names[at]) for at in best]


class InspectionMixin:
    """Where a method takes `tree`, that picks one of an ensemble's `structures_`."""

    classes_: np.ndarray
    n_features_in_: int
    _trained: list[TrainedTree]
    _present: np.ndarray
    _forest: Any
    _paths: list[tuple[Any, ...]]
    _options: dict[str, float]

    def _rows(self, X: Any) -> Any:
        raise NotImplementedError

    def _structure(self, tree: int) -> Dichotomy:
        check_is_fitted(self)
        return self._trained[tree].tree.relabel(self.classes_[self._present])

    def _estimators(self, tree: int) -> list[Any]:
        check_is_fitted(self)
        return [
            model.estimator
            if hasattr(model, "estimator")
            else as_classifier(model, self._options, self.n_features_in_)
            for model in reversed(self._trained[tree].models)
        ]

    @property
    def estimators_(self) -> list[Any]:
        """A classifier for each of `structure_.splits()`. Its label 0 is the split's first set."""
        return self._estimators(0)

    @property
    def feature_importances_(self) -> np.ndarray:
        """The mean of the nodes' importances, each scaled to sum to 1, if the learner has them."""
        check_is_fitted(self)
        total = np.zeros(self.n_features_in_)
        for tree in range(len(self._trained)):
            for estimator in self._estimators(tree):
                importances = estimator.feature_importances_
                total += importances / (importances.sum() or 1)
        return total / (total.sum() or 1)

    def _one_row(self, row: Any) -> Any:
        if hasattr(self, "n_features_in_") and isinstance(row, np.ndarray | list):
            row = np.atleast_2d(row) if np.ndim(row) == 1 else row
        if inputs.count(X := self._rows(row)) != 1:
            raise ValueError(f"explain takes one row, such as X[:1], not {inputs.count(X)}.")
        return X

    def explain(self, row: Any, label: Any = None, *, tree: int = 0) -> list[Step]:
        """The nodes from the root to a class, by default the predicted one, for an X of one row."""
        splits, trained = self._structure(tree).splits(), self._trained[tree]
        X = self._one_row(row)
        label = self.classes_[self._present][self._forest.predict(X)[0]] if label is None else label
        if label not in self.classes_[self._present].tolist():
            raise ValueError(f"The tree has no class {label!r}.")
        steps, product = [], 1.0
        for node, (first, second) in enumerate(splits):
            if label in first or label in second:
                p = float(trained.models[-1 - node].first_side(X)[0])
                p = float(p >= 0.5) if trained.hard else p
                taken, other, p = (first, second, p) if label in first else (second, first, 1 - p)
                product *= p
                steps.append(Step(node, taken, other, p, product))
        return steps

    def node_accuracies(self, X: Any, y: Any, *, tree: int = 0) -> np.ndarray:
        """How often each node sends its own classes' rows to the right side; NaN if none."""
        splits, X, y = self._structure(tree).splits(), self._rows(X), np.ravel(y)
        check_consistent_length(X, y)
        if not np.isin(y, self.classes_).any():
            raise ValueError("y holds none of the model's classes.")
        accuracies = np.full(len(splits), np.nan)
        for node, (first, second) in enumerate(splits):
            rows = np.flatnonzero(np.isin(y, list(first | second)))
            if len(rows):
                p = self._trained[tree].models[-1 - node].first_side(inputs.take(X, rows))
                accuracies[node] = np.mean((p >= 0.5) == np.isin(y[rows], list(first)))
        return accuracies

    def draw(
        self,
        X: Any = None,
        y: Any = None,
        *,
        features: int = 0,
        tree: int = 0,
        ax: Any = None,
        names: Any = None,
    ) -> Any:
        """Draw the tree, with each node's accuracy on X and y and its strongest `features`.

        `names` are those of the columns, by default as in the training table.
        """
        structure = self._structure(tree)
        if (X is None) != (y is None):
            raise ValueError("The nodes' accuracies need both X and y.")
        notes: list[list[str]] = group_names(
            dict(zip(self.classes_.tolist(), self._paths, strict=True)), structure
        )
        if X is not None:
            for note, accuracy in zip(notes, self.node_accuracies(X, y, tree=tree), strict=True):
                note.append("no rows" if np.isnan(accuracy) else f"{accuracy:.1%}")
        if features:
            names = getattr(self, "feature_names_in_", None) if names is None else names
            for note, estimator in zip(notes, self._estimators(tree), strict=True):
                note += _strongest(estimator, names, features)
        return structure.draw(ax, notes=["\n".join(note) for note in notes])
