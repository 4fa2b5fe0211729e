"""The compiled node learners as binary scikit-learn classifiers."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from dichotomies.kernels.node_predict import TREE
from dichotomies.learners.base import Model, sigmoid
from dichotomies.nodes import Nodes
from dichotomies.validation import inputs, targets
from dichotomies.validation.inputs import Matrix, Table, all_or_nothing
from dichotomies.validation.parameters import checked_number


class _Compiled(ClassifierMixin, BaseEstimator):
    classes_: np.ndarray
    n_features_in_: int

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.classifier_tags.multi_class = True, False
        return tags

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Separate the two classes of y."""
        with all_or_nothing(self):
            self.classes_, codes = np.unique(targets.checked_labels(self, y), return_inverse=True)
            X = inputs.checked(self, X, inputs.FINITE, reset=True)
            check_consistent_length(X, codes)
            if len(self.classes_) > 2:
                raise ValueError(
                    f"Only binary classification is supported. For {len(self.classes_)} classes, "
                    f"use NestedDichotomyClassifier({self!r})."
                )
            weights = targets.row_weights(self.classes_, codes, sample_weight)
            if np.count_nonzero(np.bincount(codes, weights)) < 2:
                raise ValueError("Two classes are needed, but the rows that count have one class.")
            kind = CompiledCart if isinstance(self, CompiledCart) else CompiledLogistic
            plain = kind(**self.checked_options())  # `Nodes` would call a subclass's fit again
            self._model = Nodes(plain, X, codes, weights=weights).node(1, 2).fit.model
        return self

    def _rows(self, X: Table) -> Matrix:
        check_is_fitted(self)
        return inputs.checked(self, X, inputs.FINITE, reset=False)

    def predict(self, X: Table) -> np.ndarray:
        """The more probable class, and the first of `classes_` in a tie."""
        second = self.predict_proba(X)[:, 0] < 0.5
        return self.classes_[second.astype(np.int64)]


class CompiledLogistic(_Compiled):
    """Binary logistic regression with liblinear's objective, in which the intercept is penalised.

    It reaches the optimum or warns. The name "logistic" stands for its defaults.

    Parameters
    ----------
    C : float
        The weight of the rows' loss against the penalty ½|w|².
    tol : float
        For sparse rows: coordinate descent stops when no step of a sweep over all rows changes
        its own row's logit by this much, or its probability by a thirtieth of it. Below
        100,000 stored values, a hundredth of it is used.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    coef_ : ndarray of shape (1, features)
        Built when it is read. A model of sparse rows stores only the columns that they use.
    intercept_ : ndarray of shape (1,)

    Examples
    --------
    >>> CompiledLogistic(C=10).fit([[0], [1], [3], [4]], list("aabb")).predict([[5]]).tolist()
    ['b']
    """

    _compiled_name = "logistic"

    def __init__(self, C: float = 1.0, *, tol: float = 1e-2) -> None:
        self.C = C
        self.tol = tol

    def checked_options(self) -> dict[str, float]:
        return {"C": checked_number("C", self.C), "tol": checked_number("tol", self.tol)}

    @property
    def coef_(self) -> np.ndarray:
        check_is_fitted(self)
        return 0 - self._model.dense(self.n_features_in_)[None, :-1]

    @property
    def intercept_(self) -> np.ndarray:
        check_is_fitted(self)
        return -self._model.dense(self.n_features_in_)[-1:]

    def decision_function(self, X: Table) -> np.ndarray:
        """The logit of the second of `classes_`."""
        return self._rows(X) @ self.coef_[0] + self.intercept_

    def predict_proba(self, X: Table) -> np.ndarray:
        """The probabilities of `classes_`."""
        return sigmoid(self.decision_function(X)[:, None] * [-1, 1])


class CompiledCart(_Compiled):
    """A binary decision tree, grown by Gini gain as scikit-learn's is.

    The name "cart" stands for its defaults.

    Parameters
    ----------
    min_impurity_decrease : float
        A split must lower the impurity, averaged over all training rows, by this much.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    feature_importances_ : ndarray of shape (features,)
        Each column's share of the fall in impurity.

    Examples
    --------
    >>> CompiledCart().fit([[7, 0], [7, 1]], ["a", "b"]).feature_importances_.tolist()
    [0.0, 1.0]
    """

    _compiled_name = "cart"

    def __init__(self, min_impurity_decrease: float = 1e-4) -> None:
        self.min_impurity_decrease = min_impurity_decrease

    def checked_options(self) -> dict[str, float]:
        name = "min_impurity_decrease"
        return {name: checked_number(name, self.min_impurity_decrease, zero_allowed=True)}

    def predict_proba(self, X: Table) -> np.ndarray:
        """The shares of `classes_` in each row's leaf."""
        X = self._rows(X)
        p = self._model.first_side(X)
        return np.column_stack([p, 1 - p])

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        columns, p, third = self._model.parameters.reshape(-1, 3).T.copy()
        inner = [(node, int(third[node]) // 3) for node in np.flatnonzero(columns >= 0)]
        share = np.where(columns < 0, third, 0)
        if not share.any():
            warnings.warn(
                "Version 0.1 stored no sizes of leaves, so these importances assume that every "
                "split halves its rows. Fit again for exact ones.",
                stacklevel=2,
            )
            share[0] = 1
            for node, left in inner:
                share[left : left + 2] = share[node] / 2
        gains = np.zeros(self.n_features_in_)
        for node, left in reversed(inner):  # children come after their parent
            (a, b), (p_a, p_b) = share[left : left + 2], p[left : left + 2]
            share[node], p[node] = a + b, (a * p_a + b * p_b) / (a + b)
            gains[int(columns[node])] += a * b / (a + b) * (p_a - p_b) ** 2
        return gains / (gains.sum() or 1)


def as_classifier(model: Model, options: dict[str, float], width: int) -> _Compiled:
    """A tree's compiled node model as a fitted classifier of the sides 0 and 1."""
    kind = CompiledCart if getattr(model, "kind", None) == TREE else CompiledLogistic
    classifier = kind(**options)
    classifier._model, classifier.classes_, classifier.n_features_in_ = model, np.arange(2), width
    return classifier
