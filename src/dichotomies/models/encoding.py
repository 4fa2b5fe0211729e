"""How a saved model turns a user's table into its matrix, as its training rows were turned."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from dichotomies.errors import DataWarning, InputError
from dichotomies.tables.cells import Cells, listing
from dichotomies.tables.columns import Column, category_values
from dichotomies.tables.matrix import Sparse, to_matrix
from dichotomies.tables.options import Options
from dichotomies.tables.schema import NewRows, named
from dichotomies.tables.values import Advice
from dichotomies.validation.inputs import Matrix, Table

Encoding = dict[str, Any]  # plain JSON
_MISSING_TO_PANDAS = ["NA", "N/A", "n/a", "#N/A", "None", "NULL", "null", "NaN", "nan", "<NA>"]
_ADVICE = Advice(
    mark="Convert the column to numbers.",
    order="Convert the column with pandas.to_datetime.",
    value="Mend the value, or make it NaN.",
)


def encode(table: Table, encoding: Encoding) -> Matrix:
    """The matrix for a DataFrame, whose columns are found by name and may be text or typed."""
    columns, sparse = encoding["schema"]["columns"], None
    if columns[0]["kind"] == "sparse":
        sparse = _by_index(table, columns[0]["first"], columns[0]["last"])
        table = pd.DataFrame(index=range(sparse.shape[0]))
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"The model finds its columns by name, so it needs a DataFrame, not a "
            f"{type(table).__name__}."
        )
    reader = NewRows(encoding["schema"], Options(), _ADVICE)
    places = pd.RangeIndex(len(table), name="the row at position")
    features = reader.features(Cells(table.set_axis(places), sparse=sparse))
    for doubt in (*reader.warnings(), *_lost_categories(table, columns)):
        warnings.warn(doubt, DataWarning, stacklevel=3)
    return to_matrix(features, encoding["plan"], encoding["sparse"])


def encoded_columns(encoding: Encoding) -> list[tuple[str, str]]:
    """For each column of the matrix, the file's column that it comes from and a name of its own."""
    plan, schema = encoding["plan"], encoding["schema"]
    about = {column["name"]: column for column in schema["columns"]}
    plain, found = named(schema, "number", "date", "category"), []
    for name, learned in zip(plain, plan["columns"], strict=True):
        categories = about[name].get("categories", [])
        text_of = dict(zip(category_values(categories), categories, strict=False))
        levels = [f"{name} = {text_of[level]}" for level in learned.get("levels", [])]
        found += [(name, each) for each in levels or [name]]
    found += [(plain[at], f"{plain[at]} is missing") for at in plan.get("gaps", [])]
    for name, words in zip(named(schema, "text"), plan["texts"], strict=True):
        found += [(name, f"{name}: {term}") for term in words["terms"]]
    for name in named(schema, "sparse"):
        found += [(name, str(at)) for at in range(about[name]["first"], about[name]["last"] + 1)]
    return found


def _lost_categories(table: pd.DataFrame, columns: list[Column]) -> Iterator[str]:
    """A warning where gaps may be categories that pandas has read as missing."""
    for about in columns:
        name = about["name"]
        fragile = [text for text in about.get("categories", []) if text in _MISSING_TO_PANDAS]
        if not fragile or name not in table or table[name].dtype == "category":
            continue
        if table[name].hasnans and not table[name].isin(fragile).any():
            yield (
                f"column {name!r} has gaps, and the category {listing(fragile)} in training. "
                "If pandas took that for missing, read the file with keep_default_na=False."
            )


def _by_index(table: Table, first: int, last: int) -> Sparse:
    """A LIBSVM model's features, from columns named by index or a matrix that starts at `first`."""
    if isinstance(table, pd.DataFrame):
        table = table.loc[:, [str(name).isdecimal() for name in table.columns]]
        if not table.shape[1]:
            raise InputError(f"The model needs columns named by the indices {first} to {last}.")
        is_sparse = all(kind == pd.SparseDtype(float, 0.0) for kind in set(table.dtypes))
        found = scipy.sparse.coo_matrix(
            table.sparse.to_coo() if is_sparse else table.to_numpy(float)
        )
        indices = np.array([int(name) for name in table.columns])[found.col]
    else:
        found = scipy.sparse.coo_matrix(table, dtype=float)
        indices = found.col + first
    if (indices < first).any():
        raise InputError("The table counts its features from 0, but the model counts from 1.")
    shape = found.shape[0], indices.max(initial=0) + 1
    return scipy.sparse.csr_matrix((found.data, (found.row, indices)), shape)
