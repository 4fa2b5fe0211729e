"""From a user's file to a checked `Dataset`."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.datasets.assembling import assemble, coded
from dichotomies.datasets.catalogue import Entry
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import file_hash, fingerprint
from dichotomies.errors import InputError
from dichotomies.tables import leakage
from dichotomies.tables.cells import listing, matching
from dichotomies.tables.data_warnings import about_measurements, data_warnings
from dichotomies.tables.limits import check_limit
from dichotomies.tables.matrix import learn_plan, to_matrix
from dichotomies.tables.table import Table, read_table

_NOT_FOR_THE_READER = (
    "path",
    "openml_id",
    "feature",
    "group_pattern",
    "order_by",
    "folding",
    "class_order",
    "test",
)


def prepare_own(name: str, spec: Entry, path: str | Path, folds: int = 5) -> Dataset:
    """Prepare a user's file with the options in `spec`, or raise an `InputError`."""
    return read_own(name, spec, path, folds)[0]


def read_own(name: str, spec: Entry, path: str | Path, folds: int) -> tuple[Dataset, Table]:
    spec = {key: value for key, value in spec.items() if value is not None}
    options = _openml_defaults(Path(path)) if "openml_id" in spec else {}
    table = read_table(path, **options | {k: spec[k] for k in spec if k not in _NOT_FOR_THE_READER})
    try:
        facts: dict[str, Any] = {"folding": _folding(spec, table), "ordered": "class_order" in spec}
        if "group_pattern" in spec:
            table.groups = _matches(table.groups, str(spec["group_pattern"]))
        order = _order(table, facts["folding"]["column"]) if "order_by" in spec else np.empty(0)
        _leave_out(table, spec, facts["folding"])
        _check_folds(table, order, folds)
        facts |= {"source": "own", "sha256": file_hash(path), "file": Path(path).name}
        dataset = replace(_assembled(name, table, facts), order=order)
        dataset = _in_order(dataset, spec["class_order"]) if facts["ordered"] else dataset
        _check_size(dataset, table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    doubts = data_warnings(table, folds, guess_groups=False)
    dataset.facts.update(schema=table.schema, warnings=doubts, fingerprint=fingerprint(dataset))
    return dataset, table


def _openml_defaults(path: Path) -> Entry:
    """What OpenML's description, which the download keeps beside the file, says of the columns."""
    description = path.with_suffix(".json")
    return json.loads(description.read_bytes()) if description.exists() else {}


def _folding(spec: Entry, table: Table) -> dict[str, Any]:
    """The folds that the user or the file names."""
    named = [key for key in ("group_by", "order_by", "folding") if key in spec]
    if len(named) > 1:
        raise InputError(f"`{named[0]}` and `{named[1]}` each decide the folds. Keep one.")
    if "group_pattern" in spec and table.groups is None:
        raise InputError("`group_pattern` needs `group_by`, which names its column.")
    if table.groups is not None:
        return {"kind": "groups", "column": table.groups.name, "pattern": spec.get("group_pattern")}
    if "order_by" in spec:
        return {"kind": "order", "column": _features(table, "order_by", [spec["order_by"]])[0]}
    return {
        "kind": spec.get("folding", "given" if len(table.folds) else "shuffled"),
        "column": None,
    }


def _features(table: Table, option: str, names: list[Any]) -> list[str]:
    found = matching(map(str, names), table.X.columns)
    if absent := [name for name in map(str, names) if name not in found]:
        raise InputError(
            f"`{option}` names {absent[0]!r}, but the columns that are read as features are "
            f"{listing(table.X.columns)}."
        )
    return [*found.values()]


def _matches(cells: Any, pattern: str) -> pd.Series:
    try:
        search = re.compile(pattern).search
    except re.error as error:
        raise InputError(f"`group_pattern` is no regular expression ({error}).") from None
    groups = cells.map(lambda cell: (search(cell) or [""])[0])
    if len(unmatched := cells[groups == ""]):
        raise InputError(f"`group_pattern` matches nothing in {unmatched.iloc[0][:60]!r}.")
    return groups


def _order(table: Table, name: str) -> np.ndarray:
    column = table.X[name]
    if not pd.api.types.is_float_dtype(column) or column.hasnans:
        raise InputError(
            f"`order_by` needs a number, or a date such as 2031-12-24, in every row of {name!r}."
        )
    return column.to_numpy()


def _leave_out(table: Table, spec: Entry, folding: dict[str, Any]) -> None:
    """Row ids and copies of the target, which would give a score that no new row can get."""
    reasons = {}
    for about in table.schema["columns"]:
        name, hint = about["name"], "; name it under `feature` to keep it"
        if folding["kind"] == "order" and name == folding["column"]:
            reasons[name] = "it orders the rows"
        elif about["kind"] in ("sparse", "text"):
            continue
        elif leakage.is_copy(table.X[name], table.y):
            reasons[name] = "it is a copy of the target" + hint
        elif leakage.is_row_id(table.X[name].dropna(), about["kind"], surely=True):
            if about_measurements(pd.Series(about.get("categories", []), dtype="str")):
                continue  # such as amounts with their unit, which have a warning of their own
            reasons[name] = "it is a row id" + hint
    for name in _features(table, "feature", spec.get("feature", [])):
        reasons.pop(name, None)
    if len(reasons) == len(table.schema["columns"]):
        raise InputError(
            f"no feature is left without {listing(reasons)}: {next(iter(reasons.values()))}."
        )
    table.ignored = table.ignored.join(table.X[[*reasons]])
    table.X = table.X.drop(columns=[*reasons])
    table.schema["columns"] = [c for c in table.schema["columns"] if c["name"] not in reasons]
    table.schema["left_out"] += [{"name": name, "reason": why} for name, why in reasons.items()]
    table.warnings += [
        f"column {n!r} is left out: {why}." for n, why in reasons.items() if "`" in why
    ]


def _in_order(dataset: Dataset, given: list[Any]) -> Dataset:
    labels = [*map(str, given)]
    if len(labels) == 1:
        labels = [label.strip() for label in labels[0].split(",")]
    if sorted(labels) != sorted(dataset.classes):
        raise InputError(f"`class_order` must name each class once: {listing(dataset.classes)}.")
    places = np.array([labels.index(label) for label in dataset.classes])
    return replace(dataset, classes=labels, y=places[dataset.y])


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


def _check_folds(table: Table, order: np.ndarray, folds: int) -> None:
    count, units = len(table.y), "rows"
    if table.groups is not None:
        count, units = table.groups.nunique(), f"groups in {table.groups.name!r}"
    if len(order) and (count := len(np.unique(order)) - 1) < folds:
        raise InputError(
            f"`order_by` needs over {folds} different values, one more than `own.folds`."
        )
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
