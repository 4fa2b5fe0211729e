"""From a dataset's file to a checked `Dataset`."""

import json
import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.builtin import load_builtin
from dichotomies.datasets.catalogue import Entry
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import file_hash, fingerprint, with_folds
from dichotomies.errors import InputError
from dichotomies.files import guarded
from dichotomies.tables.cells import as_text
from dichotomies.tables.data_warnings import data_warnings
from dichotomies.tables.limits import check_limit
from dichotomies.tables.matrix import learn_plan, to_matrix
from dichotomies.tables.schema import category_values, in_order
from dichotomies.tables.table import Table, read_table

log = logging.getLogger(__name__)

_TITLES = {
    "number": "Numbers",
    "date": "Dates",
    "category": "Categories",
    "text": "Free text",
    "sparse": "Sparse features",
}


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
    if path:
        table = read_table(path)
        X, y, folds = table.X, table.y, table.folds
    else:
        X, y, folds = *load_builtin(name), np.empty(0, np.int64)
    one_hot = [number - 1 for number in entry.get("one_hot", [])]
    prepared = assemble(name, X, y, folds, one_hot, _origin(source, path))
    prepared.facts["fingerprint"] = fingerprint(prepared)
    shape = dict(zip(("rows", "features"), X.shape, strict=True))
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
    try:
        _check_folds(table, folds)
        dataset = _assembled(name, table, _origin("own", path))
        _check_size(dataset, table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    doubts = data_warnings(table, folds)
    dataset.facts.update(file=Path(path).name, schema=table.schema, warnings=doubts)
    dataset.facts["fingerprint"] = fingerprint(dataset)
    _log_columns(path, dataset)
    for doubt in doubts:
        log.warning("%s: %s", path, doubt)
    return dataset


def _origin(source: str, path: str | Path | None) -> dict[str, Any]:
    return {"source": source, "sha256": file_hash(path) if path else ""}


def _assembled(name: str, table: Table, facts: dict[str, Any]) -> Dataset:
    """The user's table with every category one-hot, and with its size when it is encoded."""
    columns = table.schema["columns"]
    texts = [column["name"] for column in columns if column["kind"] == "text"]
    X = table.X.drop(columns=texts)
    one_hot = [at for at, kind in enumerate(X.dtypes) if kind == "category"]
    dataset = replace(
        assemble(name, X, table.y, table.folds, one_hot, facts),
        groups=np.empty(0, np.int64) if table.groups is None else coded(table.groups)[1],
        texts=[table.X[name].fillna("").tolist() for name in texts],
        sparse=None if table.sparse is None else table.sparse[:, columns[0]["first"] :],
    )
    plan = learn_plan(dataset.features, dataset.one_hot)
    for name, words in zip(texts, plan["texts"], strict=True):
        if not words["terms"]:
            raise InputError(
                f"no word occurs in two rows of column {name!r}, which `text` names. Words are "
                "runs of two or more letters or digits. Take the column out of `text`."
            )
    matrix = to_matrix(dataset.features, plan, sparse=True)
    dataset.facts.update(width=matrix.shape[1], nonzeros=matrix.nnz)
    return dataset


def _log_columns(path: str | Path, dataset: Dataset) -> None:
    schema, size = dataset.facts["schema"], (len(dataset.y), len(dataset.classes))
    log.info("%s: %d rows; the target %r has %d classes.", path, size[0], schema["target"], size[1])
    for kind, title in _TITLES.items():
        if columns := [column for column in schema["columns"] if column["kind"] == kind]:
            log.info("%s: %s", title, ", ".join(map(_with_categories, columns)))
    if gaps := [
        f"{c['name']!r} ({c['empty_cells']})" for c in schema["columns"] if c["empty_cells"]
    ]:
        log.info("Missing: %s", ", ".join(gaps))
    if any(guarded(label) != label for label in dataset.classes):
        log.warning("In CSV files, labels that a spreadsheet would run stand behind an apostrophe.")
    for column in schema["left_out"]:
        log.info("Left out: %r, as %s.", column["name"], column["reason"])


def _with_categories(column: dict[str, Any]) -> str:
    count = f" ({len(column['categories'])})" if "categories" in column else ""
    return f"{column['name']!r}{count}"


def _described(shape: dict[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in shape.items())


def _openml_defaults(path: Path) -> Entry:
    """What OpenML's description, which the download keeps beside the file, says of the columns."""
    description = path.with_suffix(".json")
    return json.loads(description.read_bytes()) if description.exists() else {}


def _check_folds(table: Table, folds: int) -> None:
    count, units = len(table.y), "rows"
    if table.groups is not None:
        count, units = table.groups.nunique(), f"groups in {table.groups.name!r}"
    if count < folds:
        advice = f"Lower `own.folds` to {count}." if count > 1 else "Check `group_by`."
        raise InputError(f"its {count} {units} cannot fill {folds} folds. {advice}")


def _check_size(dataset: Dataset, table: Table) -> None:
    advice = "list columns under `ignore`"
    if len(categories := table.X.select_dtypes("category").nunique()):
        advice += f": {categories.idxmax()!r} alone has {categories.max():,} categories"
    columns = "sparse columns" if dataset.is_sparse else "columns"
    check_limit(columns, dataset.width, f"That is after encoding; {advice}.")
    check_limit("cells", dataset.stored_values, f"Use a sample of the rows, or {advice}.")


def assemble(
    name: str,
    X: pd.DataFrame,
    y: pd.Series,
    folds: np.ndarray,
    one_hot: Collection[int],
    facts: dict[str, Any],
) -> Dataset:
    """`one_hot` counts columns from 0."""
    classes, positions = coded(y)
    nominal = np.array([isinstance(kind, pd.CategoricalDtype) for kind in X.dtypes], bool)
    values = np.empty(X.shape)
    for at, (_, column) in enumerate(X.items()):
        if nominal[at]:
            categories, codes = coded(column)
            values[:, at] = category_values(categories)[codes]
        else:
            values[:, at] = column
    expanded = np.isin(np.arange(len(nominal)), list(one_hot))
    return Dataset(name, classes, values, positions, nominal, expanded, folds, facts)


def coded(column: pd.Series) -> tuple[list[str], np.ndarray]:
    """The distinct texts, and each row's position among them or -1."""
    texts = in_order(column)
    return texts, pd.Index(texts, dtype="str").get_indexer(as_text(column)).astype(np.int64)
