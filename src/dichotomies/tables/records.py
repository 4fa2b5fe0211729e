"""Formats whose rows are records: JSON Lines, fastText, SPSS and Stata."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, chunk_rows, composed
from dichotomies.tables.limits import check_limit, check_width
from dichotomies.tables.options import Options

LABEL_MARK = "__label__"
_CHUNK_LINES = 5_000


def typed_cells(
    columns: Iterable[tuple[str, str, Iterable[Any]]],
    places: Sequence[int],
    unit: str,
    options: Options,
) -> Cells:
    """Cells from each column's name, declared kind and values. Arrow's numbers stay numbers."""
    names, arrays = [], []
    declared: dict[str, str] = {}
    tidy = str if options.keep else lambda value: str(value).strip()
    for name, kind, values in columns:
        names.append(composed(name.strip()))
        declared |= {names[-1]: kind} if kind else {}
        if isinstance(values, pa.Array):
            arrays.append(pd.arrays.ArrowExtensionArray(values))
        else:  # NaN alone differs from itself
            texts = [None if v is None or v != v else tidy(v) or None for v in values]
            arrays.append(pd.Series(texts, dtype="str").array)
    check_width(len(names))
    table = pd.DataFrame(dict(enumerate(arrays)), pd.Index(places, name=unit))
    return Cells(table.set_axis(names, axis=1), declared)


def read_json_lines(lines: Iterable[str], options: Options) -> Iterator[Cells]:
    names: dict[str, None] = {}
    for places, texts in _chunks(lines):
        records = [*map(_record, places, texts)]
        # The fullest record comes first, or a key that the first lacks would become the target.
        names |= dict.fromkeys(name for r in sorted(records, key=len, reverse=True) for name in r)
        check_limit("columns", len(names) - 1, "Keep fewer columns.")
        columns = []
        for name in names:
            values = [record.get(name) for record in records]
            types = {*map(type, values)} - {type(None)}
            kind = "number" if types and types <= {int, float} else ""
            columns.append((name, "relational" if types & {list, dict} else kind, values))
        yield typed_cells(columns, places, "line", options)


def read_fasttext(lines: Iterable[str], options: Options) -> Iterator[Cells]:
    for places, chunk in _chunks(lines):
        labels, texts = [], []
        for number, line in zip(places, chunk, strict=True):
            found = [w.removeprefix(LABEL_MARK) for w in line.split() if w.startswith(LABEL_MARK)]
            if len(found) > 1:
                raise InputError(f"line {number} has several labels. Keep one.")
            labels.append(found[0] if found else None)
            texts.append(line.replace(f"{LABEL_MARK}{labels[-1]}", "", 1).strip())
        yield typed_cells([("text", "text", texts), ("label", "", labels)], places, "line", options)


def read_labelled(path: Path, options: Options) -> Iterator[Cells]:
    """An SPSS or Stata file. A value's label takes its place."""
    try:
        import pyreadstat
    except ImportError:
        raise InputError("this format needs: pip install 'dichotomies[spss-stata]'") from None
    path.stat()  # a missing file is reported like any other
    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        about = read(str(path), metadataonly=True)[1]
        check_limit("cells", (about.number_rows or 0) * len(about.column_names))
        table = read(str(path), encoding=options.encoding)[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(f"is not a readable {path.suffix.lower()} file ({error}).") from None
    step = chunk_rows(table.shape[1])
    for start in range(0, len(table), step):
        columns, rows = [], table.iloc[start : start + step]
        for name, column in rows.items():
            labels = about.variable_value_labels.get(name, {})
            kind = "number" if column.dtype.kind in "fi" else ""
            if (is_labelled := table[name].dropna().isin(labels)).any():
                kind = "nominal" if is_labelled.all() else ""
            columns.append((name, kind, [labels.get(v, _whole(v)) for v in column]))
        yield typed_cells(columns, rows.index + 1, "row", options)


def _whole(value: Any) -> Any:
    """These programs store the code 3 as 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _chunks(lines: Iterable[str]) -> Iterator[Any]:
    """The numbers and the texts of the lines that are not blank."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    while chunk := list(islice(filled, _CHUNK_LINES)):
        yield zip(*chunk, strict=True)


def _record(number: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"line {number} is not JSON ({getattr(error, 'msg', error)}).") from None
    if not isinstance(record, dict):
        raise InputError(f'line {number} is not a record such as {{"size": 3}}.')
    return record
