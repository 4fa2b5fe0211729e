"""A fitted model in a file, together with how to read the user's columns.

The file is a skops archive of the classifier. One more member, in JSON, holds everything else, so
the format is known before any object is built.
"""

import io
import json
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import skops.io
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from dichotomies.core.calibration import Calibration
from dichotomies.errors import InputError
from dichotomies.files import atomic
from dichotomies.models.archive import made_portable
from dichotomies.models.encoding import encoded_columns
from dichotomies.models.table_classifier import TableClassifier

MODEL_FORMAT = 2  # format 1 held scikit-learn's own objects, and is converted as it is opened
HEADER = "dichotomies.json"
PACKAGES = ("dichotomies", "numpy", "pandas", "scikit-learn", "scipy", "skops")
# Beside what skops trusts. Each is named in full, since a module also holds what it imports.
TRUSTED = [
    "dichotomies.binary.CompiledCart",
    "dichotomies.binary.CompiledLogistic",
    "dichotomies.core.pooling.Playoff",
    "dichotomies.core.support_vectors.SupportVectors",
    "dichotomies.drasiw.encoding.Thermometer",
    "dichotomies.drasiw.estimators.DRASiWClassifier",
    "dichotomies.drasiw.estimators.HierarchicalDRASiWClassifier",
    "dichotomies.drasiw.informative.InformativeThermometer",
    "dichotomies.drasiw.memory.Memory",
    "dichotomies.drasiw.splits.ScoredSplit",
    "dichotomies.ensemble.DichotomyEnsembleClassifier",
    "dichotomies.estimators.BestOfKClassifier",
    "dichotomies.estimators.LocalSearchClassifier",
    "dichotomies.estimators.NestedDichotomyClassifier",
    "dichotomies.estimators.RandomPairClassifier",
    "dichotomies.search.DichotomyEnsembleClassifierCV",
    "dichotomies.learners.base.CompiledModel",
    "dichotomies.learners.base.SparseModel",
    "dichotomies.learners.stock.StockModel",
    "dichotomies.models.portable.Portable",
    "dichotomies.trained.TrainedTree",
    "dichotomies.tree.Dichotomy",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
]


def save_model(model: Any, path: str | Path) -> None:
    """Save a fitted classifier in a file that `load_model` opens, without running code from it.

    A model of this package's own learners predicts alike under every allowed scikit-learn.

    Parameters
    ----------
    model : classifier
        Any of this package's, alone or at the end of a pipeline, or what `load_model` returned.
    path : str or Path
        The file to write, by convention with the suffix .skops.

    Raises
    ------
    ValueError
        If the model is not fitted, or holds something that cannot be stored, such as a lambda.
    """
    check_is_fitted(model)
    if isinstance(model, TableClassifier):
        about = getattr(model, "facts_", {})
        save_table_model(
            path,
            model.estimator_,
            model.encoding,
            [*model._labels],
            about,
            None,
            model.calibration_,
        )
    else:
        _write(path, model, {"facts": {}}, None)


def save_table_model(
    path: str | Path,
    fitted: Any,
    encoding: dict[str, Any],
    labels: list[str],
    facts: dict[str, Any],
    sample: Any,
    calibration: Calibration | None = None,
) -> None:
    """Write the file, unless it would not give back the same answers for the rows `sample`."""
    header = {"labels": labels, "encoding": encoding, "facts": facts, "calibration": calibration}
    try:
        _write(path, fitted, header, sample)
    except InputError as error:
        raise InputError(f"{error} Name another method with --method, or in own.method.") from None


def _write(path: str | Path, fitted: Any, header: dict[str, Any], sample: Any) -> None:
    def opened(content: bytes) -> Any:
        return skops.io.loads(content, skops.io.get_untrusted_types(data=content))

    try:
        portable = opened(made_portable(skops.io.dumps(fitted)))
        content = skops.io.dumps(portable, compression=ZIP_DEFLATED, compresslevel=1)
        if sample is not None:
            np.testing.assert_array_equal(opened(content).predict(sample), fitted.predict(sample))
    except Exception as error:  # a user's learner may hold anything, such as a lambda
        name = header["facts"].get("method", "The model")
        raise InputError(f"{name} cannot be saved with skops ({error}).") from None
    facts = header["facts"] | {"versions": {name: metadata.version(name) for name in PACKAGES}}
    with atomic(path) as scratch:
        scratch.write_bytes(content)
        with ZipFile(scratch, "a", ZIP_DEFLATED) as archive:
            whole = header | {"format": MODEL_FORMAT, "facts": facts}
            archive.writestr(HEADER, json.dumps(whole, default=np.generic.item))


def load_model(path: str | Path, trust: Iterable[str] = ()) -> Any:
    """Open a model that `dichotomies --data` or `save_model` saved. No code from the file is run.

    Parameters
    ----------
    path : str or Path
        The file, such as one under `results/<run>/models/`.
    trust : list of str
        The full names of further classes and functions that the model may import and call, as a
        learner of your own needs. The refusal of such a model lists them.

    Returns
    -------
    classifier
        The one that `save_model` was given. A run's model is a `TableClassifier`, whose `predict`
        takes a DataFrame with the columns of the file that it was fitted on.

    Raises
    ------
    ValueError
        If the file is no model, is damaged or too new, or needs names that `trust` lacks.
    """
    try:
        header, content = _read(Path(path))
        trusted = [*TRUSTED, *([trust] if isinstance(trust, str) else trust)]
        if foreign := sorted({*header["types"]} - {*trusted}):
            flags = " ".join(f"--trust {name}" for name in foreign)
            raise InputError(
                "it uses code that is not part of dichotomies or scikit-learn. If you trust that "
                f"code and the file, pass trust={foreign} to load_model, or {flags} to the command."
            )
        return _built(header, content, trusted)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def stored_types(path: str | Path) -> list[str]:
    """All that `trust` must hold to open a file, for the program that has just written it."""
    return _read(Path(path))[0]["types"]


def _read(path: Path) -> tuple[dict[str, Any], bytes]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            header = json.loads(archive.read(HEADER))
            if header["format"] > MODEL_FORMAT:
                raise InputError("it was written by a newer release; upgrade dichotomies.")
            if damaged := archive.testzip():
                raise ValueError(f"{damaged} has changed")
        content = made_portable(content)
        return header | {"types": skops.io.get_untrusted_types(data=content)}, content
    except InputError:
        raise
    except Exception as error:  # one flipped bit can give any kind
        raise InputError(f"it is damaged, or no model of dichotomies ({error}).") from None


def _built(header: dict[str, Any], content: bytes, trusted: list[str]) -> Any:
    saved_with = header["facts"]["versions"]["scikit-learn"]
    try:
        fitted = skops.io.loads(content, trusted)
        if "encoding" not in header:
            return fitted
        if saved_with != metadata.version("scikit-learn"):  # a user's learner may fail only now
            fitted.predict(np.zeros((1, len(encoded_columns(header["encoding"])))))
        model = TableClassifier(clone(fitted), header["encoding"])
    except Exception as error:
        if isinstance(error, ImportError) and not str(error.name).startswith(("sklearn", "_loss")):
            cause = f"it needs the module {error.name!r}. Install that."
        else:
            cause = f"its learner cannot be rebuilt ({error}). Install that version, or fit again."
        raise InputError(f"it was saved with scikit-learn {saved_with}, and {cause}") from None
    model.facts_ = header["facts"]
    model.calibration_ = Calibration(*pair) if (pair := header.get("calibration")) else None
    return model._hold(fitted, np.array(header["labels"], object))
