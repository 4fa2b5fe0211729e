"""A fitted classifier behind a user's own columns and labels."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from dichotomies.core.calibration import Calibration, class_scores
from dichotomies.models.encoding import encode, encoded_columns
from dichotomies.validation.inputs import Matrix, as_last_step_sees, last_step


def _is_a_tree(model: "TableClassifier") -> bool:
    return hasattr(last_step(model.estimator), "explain")


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that takes a table with the user's own columns, and answers in its labels.

    Parameters
    ----------
    estimator : a scikit-learn classifier
        It sees the encoded columns.
    encoding : dict
        Each column's type, missing marks, median and categories. `fit` does not learn them anew.

    Attributes
    ----------
    classes_ : ndarray
        The labels in the order of `predict_proba`'s columns.
    estimator_ : the fitted classifier
    calibration_ : pair or None
        The temperature, and the share of the probability that is spread evenly. `fit` drops it.
    facts_ : dict
        Of a loaded model: its `method`, the `file` and number of `rows` that it was fitted on, and
        the `versions` of the packages that saved it.
    """

    facts_: dict[str, Any]
    calibration_: Calibration | None = None

    def __init__(self, estimator: BaseEstimator, encoding: dict[str, Any]) -> None:
        self.estimator = estimator
        self.encoding = encoding

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Train the same method on other rows."""
        self.calibration_ = None
        labels, codes = np.unique(y, return_inverse=True)
        return self._hold(clone(self.estimator).fit(encode(X, self.encoding), codes), labels)

    def _hold(self, fitted: BaseEstimator, labels: np.ndarray) -> Self:
        """`fitted` predicts positions in `labels`. scikit-learn's scorers want them sorted."""
        self.estimator_, self._labels, self.classes_ = fitted, labels, np.sort(labels)
        return self

    def header(self) -> dict[str, Any]:
        """All but `estimator_`, as a model's file holds it."""
        known = {"facts": getattr(self, "facts_", {}), "calibration": self.calibration_}
        return {"labels": [*self._labels], "encoding": self.encoding, **known}

    @classmethod
    def from_header(cls, fitted: BaseEstimator, header: dict[str, Any]) -> Self:
        model = cls(clone(fitted), header["encoding"])
        model.facts_ = header["facts"]
        model.calibration_ = Calibration(*pair) if (pair := header.get("calibration")) else None
        return model._hold(fitted, np.array(header["labels"], object))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Each row's label. Columns are matched by name, and further ones are ignored."""
        check_is_fitted(self)
        return self.labels_of(encode(X, self.encoding))

    @available_if(lambda self: self.calibration_ or hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        """Each row's probability of each of `classes_`."""
        check_is_fitted(self)
        return self.probabilities_of(encode(X, self.encoding))

    def labels_of(self, matrix: Matrix) -> np.ndarray:
        """`predict` for rows that are encoded already."""
        return self._labels[self.estimator_.predict(matrix)]

    def probabilities_of(self, matrix: Matrix) -> np.ndarray:
        """`predict_proba` for rows that are encoded already."""
        order = np.argsort(self._labels)
        if self.calibration_:
            return self.calibration_.probabilities(class_scores(self.estimator_, matrix))[:, order]
        return self.estimator_.predict_proba(matrix)[:, order]

    @available_if(_is_a_tree)
    def explain(self, row: pd.DataFrame, label: Any = None, *, tree: int = 0) -> list[Any]:
        """The nodes from the root to a class, by default the predicted one, for a table of one row.

        Their probabilities are the tree's own, before any calibration.
        """
        code = None if label is None else self._codes([label])[0]
        steps = last_step(self.estimator_).explain(self._inner(row), code, tree=tree)
        return [
            step._replace(
                taken=frozenset(self._labels[[*step.taken]]),
                other=frozenset(self._labels[[*step.other]]),
            )
            for step in steps
        ]

    @available_if(_is_a_tree)
    def draw(
        self, X: Any = None, y: Any = None, *, features: int = 0, tree: int = 0, ax: Any = None
    ) -> Any:
        """Draw the tree, with each node's accuracy on X and y and its strongest `features`."""
        X, y = None if X is None else self._inner(X), None if y is None else self._codes(y)
        names = [name for _, name in encoded_columns(self.encoding)]
        drawn = len(ax.texts) if ax else 0
        ax = last_step(self.estimator_).draw(X, y, features=features, tree=tree, ax=ax, names=names)
        for leaf in (text for text in ax.texts[drawn:] if text.xy[0] == 0):
            leaf.set_text(self._labels[int(leaf.get_text())])
        return ax

    def _inner(self, X: pd.DataFrame) -> Matrix:
        check_is_fitted(self)
        return as_last_step_sees(self.estimator_, encode(X, self.encoding))

    def _codes(self, labels: ArrayLike) -> np.ndarray:
        codes = pd.Index(self._labels).astype(str).get_indexer(np.asarray(labels).astype(str))
        if (codes < 0).any():
            raise ValueError(f"The model has no class {str(np.asarray(labels)[codes < 0][0])!r}.")
        return codes
