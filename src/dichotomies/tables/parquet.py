"""Parquet files, whose columns have types already."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from dichotomies.errors import InputError
from dichotomies.tables.cells import CHUNK_CELLS, Cells, composed, text_frame
from dichotomies.tables.limits import check_limit


def read_parquet(path: Path) -> Iterator[Cells]:
    with _opened(path) as file:
        start, chunk_rows = 1, 1 + CHUNK_CELLS // max(1, file.metadata.num_columns)
        for batch in file.iter_batches(chunk_rows, use_threads=False):
            yield _cells(batch, start)
            start += len(batch)


def checked_cell_count(path: Path) -> int:
    """The number of cells, if the file is within the limits."""
    with _opened(path) as file:
        about = file.metadata
        check_limit("columns", about.num_columns - 1, "Keep fewer columns.")
        check_limit("cells", about.num_rows * about.num_columns)
        groups = [about.row_group(group) for group in range(about.num_row_groups)]
        check_limit("bytes after unpacking", sum(group.total_byte_size for group in groups))
        return about.num_rows * about.num_columns


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw) as file:
            yield file
    except pa.ArrowException as error:
        raise InputError(f"is not a readable Parquet file ({error}).") from None


def _cells(batch: pa.RecordBatch, start: int) -> Cells:
    names, columns, declared = [], [], {}
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        if name.startswith("__index_level_"):  # pandas' unnamed index
            continue
        kind, name = column.type, composed(name.strip())
        if pa.types.is_nested(kind):
            declared[name], column = "relational", pa.nulls(len(column))
        elif pa.types.is_dictionary(kind):
            declared[name] = "nominal"
        elif pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind):
            declared[name] = "number"
        names.append(name)
        values = column.to_pylist()  # NaN alone differs from itself
        columns.append([None if v is None or v != v else str(v).strip() or None for v in values])
    rows = list(zip(*columns, strict=True))
    return Cells(text_frame(names, rows, range(start, start + len(rows)), "row"), declared)
