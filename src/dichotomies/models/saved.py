"""A fitted model in a file, together with how to read the user's columns.

The file is a skops archive of the classifier. One more member, in JSON, holds everything else, so
the format is known before any object is built.
"""

import json
import zlib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any, Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import pandas as pd
import skops.io
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from dichotomies.errors import InputError
from dichotomies.files import atomic
from dichotomies.tables.encoding import encode

MODEL_FORMAT = 1
HEADER = "dichotomies.json"
PACKAGES = ("dichotomies", "numpy", "pandas", "scikit-learn", "scipy", "skops")
# Beside what skops trusts. Each is named in full, since a module also holds what it imports.
TRUSTED = [
    "dichotomies.binary.CompiledCart",
    "dichotomies.binary.CompiledLogistic",
    "dichotomies.drasiw.encoding.Thermometer",
    "dichotomies.drasiw.estimators.DRASiWClassifier",
    "dichotomies.drasiw.estimators.HierarchicalDRASiWClassifier",
    "dichotomies.drasiw.memory.Memory",
    "dichotomies.drasiw.splits.ScoredSplit",
    "dichotomies.ensemble.DichotomyEnsembleClassifier",
    "dichotomies.estimators.BestOfKClassifier",
    "dichotomies.estimators.NestedDichotomyClassifier",
    "dichotomies.learners.base.CompiledModel",
    "dichotomies.learners.base.SparseModel",
    "dichotomies.learners.stock.StockModel",
    "dichotomies.trained.TrainedTree",
    "dichotomies.tree.Dichotomy",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
]


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that takes a table with the user's own columns, and answers in her labels.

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
    facts_ : dict
        Of a loaded model: its `method`, the `file` and number of `rows` that it was fitted on, and
        the `versions` of the packages that saved it.
    """

    facts_: dict[str, Any]

    def __init__(self, estimator: Any, encoding: dict[str, Any]) -> None:
        self.estimator = estimator
        self.encoding = encoding

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        """Train the same method on other rows."""
        labels, codes = np.unique(y, return_inverse=True)
        return self._hold(clone(self.estimator).fit(encode(X, self.encoding), codes), labels)

    def _hold(self, fitted: Any, labels: np.ndarray) -> Self:
        """`fitted` predicts positions in `labels`. scikit-learn's scorers want them sorted."""
        self.estimator_, self._labels, self.classes_ = fitted, labels, np.sort(labels)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Each row's label. Columns are matched by name, and further ones are ignored."""
        check_is_fitted(self)
        return self._labels[self.estimator_.predict(encode(X, self.encoding))]

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        """Each row's probability of each of `classes_`."""
        check_is_fitted(self)
        return self.estimator_.predict_proba(encode(X, self.encoding))[:, np.argsort(self._labels)]


def save_model(
    path: str | Path,
    fitted: Any,
    encoding: dict[str, Any],
    labels: list[str],
    facts: dict[str, Any],
    sample: Any,
) -> None:
    """Write the file, unless it would not give back the same answers for the rows `sample`."""
    versions = {name: metadata.version(name) for name in PACKAGES}
    header = {
        "format": MODEL_FORMAT,
        "labels": labels,
        "encoding": encoding,
        "facts": facts | {"versions": versions},
    }
    with atomic(path) as scratch:
        try:
            skops.io.dump(fitted, scratch, compression=ZIP_DEFLATED, compresslevel=1)
            copy = skops.io.load(scratch, skops.io.get_untrusted_types(file=scratch))
            np.testing.assert_array_equal(copy.predict(sample), fitted.predict(sample))
        except OSError:
            raise
        except Exception as error:  # a user's learner may hold anything, such as a lambda
            raise InputError(
                f"{facts['method']} cannot be saved with skops ({error}). Name another method "
                "with --method, or in own.method."
            ) from None
        with ZipFile(scratch, "a", ZIP_DEFLATED) as archive:
            archive.writestr(HEADER, json.dumps(header))


def load_model(path: str | Path, trust: Iterable[str] = ()) -> TableClassifier:
    """Open a model that `dichotomies --data` saved. No code from the file is run.

    Parameters
    ----------
    path : str or Path
        A file under `results/<run>/models/`.
    trust : list of str
        The full names of further classes and functions that the model may import and call, as a
        learner of your own needs. The refusal of such a model lists them.

    Returns
    -------
    TableClassifier
        Its `predict` takes a DataFrame with the columns of the file that it was fitted on.

    Raises
    ------
    ValueError
        If the file is no model, is damaged or too new, or needs names that `trust` lacks.
    """
    trusted = [*TRUSTED, *([trust] if isinstance(trust, str) else trust)]
    try:
        with ZipFile(path) as archive:
            header = json.loads(archive.read(HEADER))
        if header["format"] > MODEL_FORMAT:
            raise InputError("it was written by a newer release; upgrade dichotomies.")
        if foreign := sorted(set(skops.io.get_untrusted_types(file=path)) - set(trusted)):
            flags = " ".join(f"--trust {name}" for name in foreign)
            raise InputError(
                "it uses code that is not part of dichotomies or scikit-learn. If you trust that "
                f"code and the file, pass trust={foreign} to load_model, or {flags} to the command."
            )
        fitted = skops.io.load(path, trusted)
        model = TableClassifier(clone(fitted), header["encoding"])
        model.facts_ = header["facts"]
        return model._hold(fitted, np.array(header["labels"], object))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except ImportError as error:
        raise InputError(f"{path}: it needs the module {error.name!r}. Install that.") from None
    except (BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(f"{path}: it is damaged, or no model of dichotomies ({error}).") from None
