"""A fitted model in a file, together with how to read the user's columns.

The file is a skops archive of the classifier. One more member, in JSON, holds everything else, so
the format is known before any object is built.
"""

import io
import json
import zlib
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
import sklearn
import skops.io
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from dichotomies.core.calibration import Calibration
from dichotomies.errors import InputError
from dichotomies.files import atomic
from dichotomies.models.archive import made_portable
from dichotomies.models.encoding import encoded_columns
from dichotomies.models.packing import packed
from dichotomies.models.table_classifier import TableClassifier
from dichotomies.models.trust import TRUSTED
from dichotomies.tables.cells import naming

# Format 1 held scikit-learn's own objects, which are converted on opening. 2 packed no lists.
MODEL_FORMAT = 3
HEADER = "dichotomies.json"
PACKAGES = ("dichotomies", "numpy", "pandas", "scikit-learn", "scipy", "skops")
_DAMAGED = "it is damaged, or no model of dichotomies ({})."


def save_model(model: BaseEstimator, path: str | Path) -> None:
    """Save a fitted classifier in a file that `load_model` opens, without running code from it.

    A model of this package's own learners predicts alike under every allowed scikit-learn.

    Parameters
    ----------
    model : classifier
        Any of this package's, alone or in a pipeline, a search or a calibration of scikit-learn,
        or what `load_model` returned.
    path : str or Path
        The file to write, by convention with the suffix .skops.

    Raises
    ------
    ValueError
        If the model is not fitted, or holds something that cannot be stored, such as a lambda.
    """
    check_is_fitted(model)
    if isinstance(model, TableClassifier):
        _write(path, model.estimator_, model.header())
    else:
        _write(path, model, {"facts": {}})


def save_table_model(
    path: str | Path,
    fitted: BaseEstimator,
    encoding: dict[str, Any],
    labels: list[str],
    facts: dict[str, Any],
    sample: ArrayLike,
    calibration: Calibration | None = None,
) -> None:
    """Write the file, unless it would not give back the same answers for the rows `sample`."""
    header = {"labels": labels, "encoding": encoding, "facts": facts, "calibration": calibration}
    try:
        _write(path, fitted, header, sample)
    except InputError as error:
        raise InputError(f"{error} Name another method with --method, or in own.method.") from None


def _write(
    path: str | Path, fitted: BaseEstimator, header: dict[str, Any], sample: ArrayLike | None = None
) -> None:
    def opened(content: bytes) -> BaseEstimator:
        return skops.io.loads(content, skops.io.get_untrusted_types(data=content))

    try:
        content = skops.io.dumps(packed(fitted))
        restored = opened(portable := made_portable(content))
        if portable is not content:
            content = skops.io.dumps(packed(restored))
        if sample is not None:
            np.testing.assert_array_equal(opened(content).predict(sample), fitted.predict(sample))
    except Exception as error:  # a user's learner may hold anything, such as a lambda
        name = header["facts"].get("method", "The model")
        advice = " Try its best_estimator_." if hasattr(fitted, "param_distributions") else ""
        raise InputError(f"{name} cannot be saved with skops ({error}).{advice}") from None
    whole = header | {"format": MODEL_FORMAT, "facts": header["facts"] | {"versions": _versions()}}
    with atomic(path) as scratch, ZipFile(scratch, "w") as new, ZipFile(io.BytesIO(content)) as old:
        for name in old.namelist():
            new.writestr(name, member := old.read(name), _compression(member), 1)
        new.writestr(HEADER, json.dumps(whole, default=np.generic.item), ZIP_DEFLATED)


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in PACKAGES}


def _compression(member: bytes) -> int:
    """Weights hardly shrink, and trying would take most of the time."""
    probe = member[len(member) // 2 :][:4096]
    return ZIP_DEFLATED if len(zlib.compress(probe, 1)) < len(probe) / 2 else ZIP_STORED


def load_model(path: str | Path, trust: Iterable[str] = ()) -> BaseEstimator:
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
    trusted = [*TRUSTED, *([trust] if isinstance(trust, str) else trust)]
    with naming(path):
        header, content = _read(Path(path))
        saved_with = header["facts"]["versions"]["scikit-learn"]
        try:
            fitted = skops.io.loads(content, trusted)
            if "encoding" not in header:
                return fitted
            if saved_with != sklearn.__version__:  # a user's learner may fail only now
                fitted.predict(np.zeros((1, len(encoded_columns(header["encoding"])))))
            return TableClassifier.from_header(fitted, header)
        except Exception as error:
            raise InputError(_cause(error, content, trusted, saved_with)) from None


def stored_types(path: str | Path) -> list[str]:
    """All that `trust` must hold to open a file, for the program that has just written it."""
    return skops.io.get_untrusted_types(data=_read(Path(path))[1])


def _read(path: Path) -> tuple[dict[str, Any], bytes]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            header = json.loads(archive.read(HEADER))
        if header["format"] <= MODEL_FORMAT:
            return header, made_portable(content)
    except Exception as error:  # one flipped bit can give any kind
        raise InputError(_DAMAGED.format(error)) from None
    raise InputError("it was written by a newer release; upgrade dichotomies.")


def _cause(error: Exception, content: bytes, trusted: list[str], saved_with: str) -> str:
    """Why a model cannot be built. Only then is it worth a second reading."""
    try:
        foreign = sorted({*skops.io.get_untrusted_types(data=content)} - {*trusted})
    except Exception as damage:
        return _DAMAGED.format(damage)
    if foreign:
        flags = " ".join(f"--trust {name}" for name in foreign)
        return (
            "it names code that is not trusted by default. If you trust that code and the file, "
            f"pass trust={foreign} to load_model, or {flags} to the command."
        )
    if isinstance(error, ImportError) and not str(error.name).startswith(("sklearn", "_loss")):
        cause = f"it needs the module {error.name!r}. Install that."
    else:
        cause = f"its learner cannot be rebuilt ({error}). Install that version, or fit again."
    return f"it was saved with scikit-learn {saved_with}, and {cause}"
