"""From a dataset's file to a checked `Dataset`."""

import json
import logging
from pathlib import Path

import numpy as np
import pandas as pd

from dichotomies.datasets.assembling import assemble
from dichotomies.datasets.builtin import load_builtin
from dichotomies.datasets.catalogue import Entry
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import file_hash, fingerprint, with_folds
from dichotomies.errors import InputError
from dichotomies.io.data_warnings import data_warnings
from dichotomies.io.limits import check_limit
from dichotomies.io.reading import Table, read_table

log = logging.getLogger(__name__)


def prepare(dataset: str, recipe: Entry, path: str | Path | None = None, folds: int = 5) -> Dataset:
    """Prepare `source/name` by its catalogue entry or, if it is the user's own, by its settings."""
    source, name = dataset.split("/")
    if source == "own" and path:
        return prepare_own(name, recipe, path, folds)
    try:
        return prepare_pinned(dataset, recipe, path)
    except InputError as error:
        advice = " Delete the file to have it fetched again, or replace it." if path else ""
        raise InputError(f"Refused {dataset}: {error}{advice}") from None


def prepare_pinned(dataset: str, entry: Entry, path: str | Path | None) -> Dataset:
    """Prepare a dataset of the catalogue, and refuse any content but the pinned one."""
    source, name = dataset.split("/")
    table = read_table(path) if path else Table(*load_builtin(name), np.empty(0, np.int64))
    one_hot = [number - 1 for number in entry.get("one_hot", [])]
    prepared = _assembled(source, name, table, one_hot, path)
    shape = dict(zip(("rows", "features"), table.X.shape, strict=True))
    shape["classes"] = len(prepared.classes)
    if (found := prepared.facts["fingerprint"]) != entry["fingerprint"]:
        raise InputError(
            f"{path or name}: wrong content. It has {_described(shape)} and the fingerprint "
            f"{found}, but should have {_described(entry['shape'])} and {entry['fingerprint']}."
        )
    log.info("%s has %s, and the pinned fingerprint.", dataset, _described(shape))
    if "folds" in entry and not len(prepared.given_folds):
        log.info("The file has no folds, so it gets those of the reference results.")
        return with_folds(prepared, entry["folds"])
    return prepared


def prepare_own(name: str, spec: Entry, path: str | Path, folds: int = 5) -> Dataset:
    """Prepare a user's file with the reader options in `spec`, or raise an `InputError`."""
    options = _openml_defaults(Path(path)) if "openml_id" in spec else {}
    options |= {k: v for k, v in spec.items() if k not in ("path", "openml_id") and v is not None}
    table = read_table(path, **options)
    X, y, _ = table
    categories = X.select_dtypes("category").nunique()
    try:
        _check_size(X, categories, folds)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    log.info("%s: %d rows; the target %r has %d classes.", path, len(y), y.name, y.nunique())
    log.info("Numbers: %s", ", ".join(repr(n) for n in X if n not in categories) or "none")
    log.info("Categories: %s", ", ".join(f"{n!r} ({c})" for n, c in categories.items()) or "none")
    if (gaps := X.isna().sum()).any():
        log.info("Missing: %s", ", ".join(f"{n!r} ({c})" for n, c in gaps[gaps > 0].items()))
    for doubt in data_warnings(X, y, folds):
        log.warning("%s: %s", path, doubt)
    return _assembled("own", name, table, list(X.columns.get_indexer(categories.index)), path)


def _assembled(
    source: str, name: str, table: Table, one_hot: list[int], path: str | Path | None
) -> Dataset:
    facts = {"source": source, "sha256": file_hash(path) if path else ""}
    dataset = assemble(name, *table, one_hot, facts)
    dataset.facts["fingerprint"] = fingerprint(dataset)
    return dataset


def _described(shape: dict[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in shape.items())


def _openml_defaults(path: Path) -> Entry:
    """What OpenML's description, which the download keeps beside the file, says of the columns."""
    description = path.with_suffix(".json")
    return json.loads(description.read_bytes()) if description.exists() else {}


def _check_size(X: pd.DataFrame, categories: pd.Series, folds: int) -> None:
    if len(X) < folds:
        raise InputError(f"its {len(X)} rows cannot fill {folds} folds. Lower `own.folds`.")
    width = X.shape[1] + int((categories - 1).sum())
    advice = "Use a sample of the rows, or list columns under `ignore`"
    if len(categories):
        advice += f": {categories.idxmax()!r} alone has {categories.max():,} categories"
    check_limit("columns after encoding", width, f"{advice}.")
    check_limit("cells", width * len(X), f"{advice}.")
