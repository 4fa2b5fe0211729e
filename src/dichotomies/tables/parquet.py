"""Parquet files, or a folder of them, whose columns have types already."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, chunk_rows
from dichotomies.tables.limits import check_limit
from dichotomies.tables.options import Options
from dichotomies.tables.records import typed_cells

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(path: Path, options: Options) -> Iterator[Cells]:
    start, names = 1, None
    for part in _files(path):
        # A folder named site=north stands for a column.
        keys = re.findall(r"([^/=]+)=([^/]*)/", part.relative_to(path).as_posix())
        keys = [(unquote(k), None if v == _NO_VALUE else unquote(v)) for k, v in keys]
        with _opened(part) as file:
            index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            done = 0
            for batch in file.iter_batches(
                chunk_rows(file.metadata.num_columns), use_threads=False
            ):
                first = [*_index_columns(index, batch, done)]
                columns = [
                    _column(n, c)
                    for n, c in zip(batch.column_names, batch.columns, strict=True)
                    if n not in index
                ]
                columns += [(key, "", [value] * len(batch)) for key, value in keys]
                cells = typed_cells(
                    first + columns, range(start, start + len(batch)), "row", options
                )
                if {*cells.text} != (names := names or {*cells.text}):
                    raise InputError(f"{part.name} has other columns than the files before it.")
                for name in cells.text.columns[: len(first)]:
                    cells.left_out[name] = "it is the table's index"
                    if not options.wanted:
                        cells.warnings.append(f"the index {name!r} is no feature.")
                yield cells
                start, done = start + len(batch), done + len(batch)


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


def _index_columns(index: list[Any], batch: pa.RecordBatch, done: int) -> Iterator[Any]:
    """The levels of pandas' index that have a name. Of a range it stores only the ends."""
    for level in index:
        if isinstance(level, dict) and level["name"] is not None:
            numbers = range(level["start"], level["stop"], level["step"])[done : done + len(batch)]
            if len(numbers) == len(batch):
                yield str(level["name"]), "number", numbers
        elif isinstance(level, str) and not level.startswith("__index_level_"):
            yield _column(level, batch[level])


def _column(name: str, column: pa.Array) -> tuple[str, str, Iterable[Any]]:
    kind, types = column.type, pa.types
    if types.is_nested(kind):
        return name, "relational", [None] * len(column)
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
            return name, "relational", [None] * len(column)
    declared = "nominal" if types.is_dictionary(kind) else "number" * types.is_decimal(kind)
    return name, declared, values
