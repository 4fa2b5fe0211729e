"""Parquet files, or a folder of them, whose columns have types already."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, chunk_rows
from dichotomies.tables.limits import check_limit
from dichotomies.tables.options import Options
from dichotomies.tables.records import Typed, typed_cells

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(path: Path, options: Options) -> Iterator[Cells]:
    """pyarrow.dataset would read the folder y=01 as the number 1, and fill up absent columns."""
    start, names = 1, None
    for part in _files(path):
        # A folder named site=north stands for a column.
        keys = re.findall(r"([^/=]+)=([^/]*)/", part.relative_to(path).as_posix())
        keys = [(unquote(k), None if v == _NO_VALUE else unquote(v)) for k, v in keys]
        for rows, index, columns in _batches(part):
            columns += [(key, "", [value] * rows) for key, value in keys]
            cells = typed_cells(index + columns, range(start, start + rows), "row", options)
            if {*cells.text} != (names := names or {*cells.text}):
                raise InputError(f"{part.name} has other columns than the files before it.")
            for name in cells.text.columns[: len(index)]:
                cells.left_out[name] = "it is the table's index"
                if not options.wanted:
                    cells.warnings.append(f"the index {name!r} is no feature.")
            yield cells
            start += rows


def _batches(path: Path) -> Iterator[tuple[int, list[Typed], list[Typed]]]:
    """Each batch's length, the named levels of pandas' index, and the other columns."""
    with _opened(path) as file:
        levels, done = (file.schema_arrow.pandas_metadata or {}).get("index_columns", []), 0
        for batch in file.iter_batches(chunk_rows(file.metadata.num_columns), use_threads=False):
            index: list[Typed] = []
            for level in levels:
                if isinstance(level, str) and not level.startswith("__index_level_"):
                    index.append(_column(level, batch[level]))
                elif isinstance(level, dict) and level["name"] is not None:  # the ends of a range
                    numbers = range(level["start"], level["stop"], level["step"])[done:]
                    if len(numbers) >= len(batch):
                        index.append((str(level["name"]), "number", numbers[: len(batch)]))
            named = zip(batch.column_names, batch.columns, strict=True)
            yield len(batch), index, [_column(*pair) for pair in named if pair[0] not in levels]
            done += len(batch)


def checked_cell_count(path: Path) -> int:
    """The number of cells, if the files are within the limits."""
    cells = size = 0
    for part in _files(path):
        with _opened(part) as file:
            about = file.metadata
        check_limit("columns", about.num_columns - 1, "Keep fewer columns.")
        check_limit("cells", cells := cells + about.num_rows * about.num_columns)
        size += sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_limit("bytes after unpacking", size)
    return cells


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [f for f in path.rglob("*") if f.suffix.lower() in (".parquet", ".pq")]
    files = [f for f in files if not any(part[0] in "._" for part in f.relative_to(path).parts)]
    if not files:
        raise InputError("is a folder that holds no .parquet file. Name a file.")
    # part.10 follows part.9
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw) as file:
            yield file
    except pa.ArrowException as error:
        raise InputError(f"is not a readable Parquet file ({error}).") from None


def _column(name: str, column: pa.Array) -> Typed:
    kind, types = column.type, pa.types
    if types.is_nested(kind):
        return name, "nested", [None] * len(column)
    if types.is_floating(kind):
        column = column.cast(pa.float64())
        return name, "number", pc.if_else(pc.is_nan(column), None, column)
    if types.is_integer(kind):
        return name, "number", column
    values = column.to_pylist()
    if isinstance(next((value for value in values if value is not None), None), bytes):
        try:
            values = column.cast(pa.string()).to_pylist()
        except pa.ArrowException:  # such as a picture
            return name, "nested", [None] * len(column)
    declared = "category" if types.is_dictionary(kind) else ""
    return name, "number" if types.is_decimal(kind) else declared, values
