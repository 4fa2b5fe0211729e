"""From a user's file to a checked `Dataset`."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dichotomies.datasets.assembling import assemble, positions
from dichotomies.datasets.catalogue import Entry
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.fingerprints import file_hash, fingerprint
from dichotomies.errors import InputError
from dichotomies.tables import leakage
from dichotomies.tables.cells import naming
from dichotomies.tables.columns import in_order
from dichotomies.tables.data_warnings import about_measurements, data_warnings
from dichotomies.tables.limits import check_limit
from dichotomies.tables.matrix import Sparse, learn_plan, to_matrix
from dichotomies.tables.options import options_among
from dichotomies.tables.schema import named
from dichotomies.tables.table import Table, read_table


def prepare_own(name: str, spec: Entry, path: str | Path, folds: int = 5) -> Dataset:
    """Prepare a user's file with the options in `spec`, or raise an `InputError`."""
    return read_own(name, spec, path, folds)[0]


def read_own(
    name: str, spec: Entry, path: str | Path, folds: int, only: NDArray[np.bool_] | None = None
) -> tuple[Dataset, Table]:
    spec = {key: value for key, value in spec.items() if value is not None}
    defaults = _openml_defaults(Path(path)) if "openml_id" in spec else {}
    table = read_table(path, options_among(defaults | spec), only)
    with naming(path):
        _leave_out(table)
        _check_folds(table, folds)
        dataset = _assembled(name, table)
        _check_size(dataset, table)
    dataset.facts.update(
        source="own",
        file=Path(path).name,
        sha256=file_hash(path),
        fingerprint=fingerprint(dataset),
        schema=table.schema,
        folding=_folding(table),
        ordered=bool(table.options.class_order),
        warnings=data_warnings(table, folds, guess_groups=False),
    )
    return dataset, table


def _openml_defaults(path: Path) -> Entry:
    """What OpenML's description, which the download keeps beside the file, says of the columns."""
    description = path.with_suffix(".json")
    return json.loads(description.read_bytes()) if description.exists() else {}


def _folding(table: Table) -> dict[str, str | None]:
    """The folds that the user or the file names."""
    options = table.options
    if options.group_by:
        return {"kind": "groups", "column": options.group_by, "pattern": options.group_pattern}
    unnamed = "given" if len(table.folds) else "shuffled"
    kind = "order" if options.order_by else options.folding or unnamed
    return {"kind": kind, "column": options.order_by}


def _leave_out(table: Table) -> None:
    """Row ids and copies of the target, which would give a score that no new row can get."""
    reasons = {}
    for about in table.schema["columns"]:
        name, hint = about["name"], "; name it under `feature` to keep it"
        if about["kind"] in ("sparse", "text") or name in table.options.feature:
            continue
        if leakage.is_copy(table.X[name], table.y):
            reasons[name] = "it is a copy of the target" + hint
        elif leakage.is_row_id(table.X[name].dropna(), about, surely=True):
            if about_measurements(pd.Series(about.get("categories", []), dtype="str")):
                continue  # such as amounts of an unknown unit, which have a warning of their own
            reasons[name] = "it is a row id" + hint
    table.leave_out(reasons)
    table.warnings += [f"column {name!r} is left out: {why}." for name, why in reasons.items()]


def _assembled(name: str, table: Table) -> Dataset:
    """The user's table, with its size when it is encoded."""
    texts, groups = named(table.schema, "text"), table.groups
    X = table.X.drop(columns=texts)
    dataset = replace(
        assemble(name, X, table.y, table.folds, table.options.class_order),
        groups=np.empty(0, np.int64) if groups is None else positions(groups, in_order(groups)),
        order=np.empty(0) if table.order is None else table.order.to_numpy(),
        texts=[table.X[name].fillna("").tolist() for name in texts],
        sparse=table.sparse,
    )
    plan = learn_plan(dataset.features, dataset.one_hot)
    for name, words in zip(texts, plan["texts"], strict=True):
        if not words["terms"]:
            raise InputError(
                f"no word occurs in two rows of column {name!r}, which `text` names. Words are "
                "runs of two or more letters or digits. Take the column out of `text`."
            )
    matrix: Sparse = to_matrix(dataset.features, plan, sparse=True)
    dataset.facts.update(width=matrix.shape[1], nonzeros=matrix.nnz)
    return dataset


def _check_folds(table: Table, folds: int) -> None:
    count, units = len(table.y), "rows"
    if table.groups is not None:
        count, units = table.groups.nunique(), f"groups in {table.groups.name!r}"
    if table.order is not None and table.order.nunique() <= folds:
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
