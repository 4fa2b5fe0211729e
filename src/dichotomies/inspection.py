"""Looking inside a fitted tree classifier."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.binary import as_classifier
from dichotomies.forest import Forest, Step
from dichotomies.structure.taxonomies import CoarseMixin, group_names
from dichotomies.trained import TrainedTree
from dichotomies.validation import inputs
from dichotomies.validation.inputs import Floats, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _strongest(estimator: BaseEstimator, names: Sequence[str] | None, count: int) -> list[str]:
    """The features with the largest importances, or else the largest absolute coefficients."""
    if isinstance(estimator, Pipeline):
        if len(estimator) > 1:
            names = estimator[:-1].get_feature_names_out(names)
        return _strongest(estimator[-1], names, count)
    strengths = getattr(estimator, "feature_importances_", None)
    if strengths is None:
        if not hasattr(estimator, "coef_"):
            raise ValueError(f"{estimator!r} has neither feature_importances_ nor coef_ to show.")
        weights = estimator.coef_
        strengths = np.abs(weights.toarray() if hasattr(weights, "toarray") else weights).ravel()
    ranking = np.argsort(-np.asarray(strengths, float), kind="stable")
    best = [at for at in ranking[:count] if strengths[at] > 0]
    return [f"x{at}" if names is None else str(names[at]) for at in best]


def node_classifiers(
    tree: TrainedTree, width: int, options: dict[str, float]
) -> list[BaseEstimator]:
    """A tree's nodes, root first. Compiled ones become classifiers with these `options`."""
    return [
        model.estimator if hasattr(model, "estimator") else as_classifier(model, options, width)
        for model in reversed(tree.models)
    ]


class InspectionMixin(CoarseMixin):
    """Where a method takes `tree`, that picks one of an ensemble's `structures_`."""

    forest_: Forest

    def _rows(self, X: Table) -> Table:
        """X as `forest_` takes it."""
        raise NotImplementedError

    def explain(self, row: Table, label: Hashable = None, *, tree: int = 0) -> list[Step]:
        """The nodes from the root to a class, by default the predicted one, for an X of one row.

        That class's duels in a play-off follow. They have no `node`, and their `product` is the
        class's final probability.
        """
        if hasattr(self, "n_features_in_") and isinstance(row, np.ndarray | list):
            row = np.atleast_2d(row) if np.ndim(row) == 1 else row
        if inputs.count(X := self._rows(row)) != 1:
            raise ValueError(f"explain takes one row, such as X[:1], not {inputs.count(X)}.")
        return self.forest_.explain(X, label, tree)

    def node_accuracies(self, X: Table, y: ArrayLike, *, tree: int = 0) -> Floats:
        """How often each node sends its own classes' rows to the right side; NaN if none."""
        X, y = self._rows(X), np.ravel(y)
        splits = self.forest_.structure(tree).splits()
        check_consistent_length(X, y)
        if not np.isin(y, self.classes_).any():
            raise ValueError("y holds none of the model's classes.")
        accuracies = np.full(len(splits), np.nan)
        for node, (first, second) in enumerate(splits):
            rows = np.flatnonzero(np.isin(y, list(first | second)))
            if len(rows):
                p = self.forest_.trees[tree].models[-1 - node].first_side(inputs.take(X, rows))
                accuracies[node] = np.mean((p >= 0.5) == np.isin(y[rows], list(first)))
        return accuracies

    def draw(
        self,
        X: Table = None,
        y: ArrayLike | None = None,
        *,
        features: int = 0,
        tree: int = 0,
        ax: "Axes | None" = None,
        names: Sequence[str] | None = None,
    ) -> "Axes":
        """Draw the tree, with each node's accuracy on X and y and its strongest `features`.

        `names` are those of the columns, by default as in the training table.
        """
        check_is_fitted(self)
        structure = self.forest_.structure(tree)
        if (X is None) != (y is None):
            raise ValueError("The nodes' accuracies need both X and y.")
        notes = group_names(dict(zip(self.classes_.tolist(), self._paths, strict=True)), structure)
        if y is not None:
            for note, accuracy in zip(notes, self.node_accuracies(X, y, tree=tree), strict=True):
                note.append("no rows" if np.isnan(accuracy) else f"{accuracy:.1%}")
        if features:
            names = getattr(self, "feature_names_in_", None) if names is None else names
            estimators = node_classifiers(self.forest_.trees[tree], self.forest_.width, {})
            for note, estimator in zip(notes, estimators, strict=True):
                note += _strongest(estimator, names, features)
        return structure.draw(ax, notes=["\n".join(note) for note in notes])
