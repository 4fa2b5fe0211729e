"""Formats whose rows are records: JSON Lines, fastText, SPSS and Stata."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, composed
from dichotomies.tables.limits import check_limit, check_width
from dichotomies.tables.options import Options

Typed = tuple[str, str, Iterable[object]]  # a column's name, any declared kind, and its values
LABEL_MARK = "__label__"
_CHUNK_LINES = 5_000


def typed_cells(
    columns: Iterable[Typed], places: Sequence[int], unit: str, options: Options
) -> Cells:
    """Arrow's numbers stay numbers, and all else becomes text."""
    names, arrays, declared = [], [], {}
    tidy = str if options.keep else lambda value: str(value).strip()
    for name, kind, values in columns:
        names.append(composed(name.strip()))
        declared[names[-1]] = kind
        if isinstance(values, pa.Array):
            arrays.append(pd.arrays.ArrowExtensionArray(values))
        else:  # NaN alone differs from itself
            texts = [None if v is None or v != v else tidy(v) or None for v in values]
            arrays.append(pd.Series(texts, dtype="str").array)
    check_width(len(names))
    table = pd.DataFrame(dict(enumerate(arrays)), pd.Index(places, name=unit))
    return Cells(table.set_axis(names, axis=1), declared)


def read_json_lines(lines: Iterable[str], options: Options) -> Iterator[Cells]:
    """Any key may be absent, so the default target is the last of the fullest record."""
    types: dict[str, set[type]] = {}  # of each key's values so far
    fullest: dict[str, object] = {}
    for chunk in _chunks(lines):
        records = [_record(number, line) for number, line in chunk.items()]
        by_size = sorted(records, key=len, reverse=True)
        fullest = max(fullest, by_size[0], key=len)
        names = dict.fromkeys([*types, *(name for record in by_size for name in record)])
        check_width(len(names))
        columns = []
        for name in names:
            values = [record.get(name) for record in records]
            seen = types[name] = {*types.get(name, ()), *map(type, values)} - {type(None)}
            kind = "number" if seen and seen <= {int, float} else ""
            columns.append((name, "nested" if seen & {list, dict} else kind, values))
        cells = typed_cells(columns, [*chunk], "line", options)
        cells.outputs = [composed(name.strip()) for name in [*fullest][-1:]]
        yield cells


def read_fasttext(lines: Iterable[str], options: Options) -> Iterator[Cells]:
    for chunk in _chunks(lines):
        labels, texts = [], []
        for number, line in chunk.items():
            found = [w.removeprefix(LABEL_MARK) for w in line.split() if w.startswith(LABEL_MARK)]
            if len(found) > 1:
                raise InputError(f"line {number} has several labels. Keep one.")
            labels.append(found[0] if found else None)
            texts.append(line.replace(f"{LABEL_MARK}{labels[-1]}", "", 1).strip())
        columns: list[Typed] = [("text", "text", texts), ("label", "", labels)]
        yield typed_cells(columns, [*chunk], "line", options)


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
    columns = []
    for name, column in table.items():
        labels = about.variable_value_labels.get(name, {})
        kind = "number" if column.dtype.kind in "fi" else ""
        if (is_labelled := column.dropna().isin(labels)).any():
            kind = "category" if is_labelled.all() else ""
        columns.append((name, kind, map(partial(_labelled, labels), column)))
    if len(table):
        yield typed_cells(columns, table.index + 1, "row", options)


def _labelled(labels: dict[float, str], value: float) -> object:
    """These programs store the code 3 as 3.0."""
    code = int(value) if isinstance(value, float) and value.is_integer() else value
    return labels.get(value, code)


def _chunks(lines: Iterable[str]) -> Iterator[dict[int, str]]:
    """The lines that are not blank, by their numbers."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    while chunk := dict(islice(filled, _CHUNK_LINES)):
        yield chunk


def _record(number: int, line: str) -> dict[str, object]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"line {number} is not JSON ({getattr(error, 'msg', error)}).") from None
    if not isinstance(record, dict):
        raise InputError(f'line {number} is not a record such as {{"size": 3}}.')
    return record
