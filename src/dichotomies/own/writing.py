"""Writing a table chunk by chunk, in the format that the file's name asks for."""

import gzip
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dichotomies.errors import InputError
from dichotomies.files import atomic

SUFFIXES = (".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet")
SHEET = "predictions"
_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767  # Excel's limits


def write_table(path: Path, chunks: Iterable[pd.DataFrame]) -> None:
    """Write all of the chunks or, if that fails, leave `path` as it was."""
    if not path.name.lower().endswith(SUFFIXES):
        raise InputError(f"{path}: the output's name must end in one of {', '.join(SUFFIXES)}.")
    write = {".xlsx": _write_workbook, ".parquet": _write_parquet}.get(path.suffix.lower())
    try:
        with atomic(path) as scratch:
            (write or partial(_write_text, suffix=path.suffix.lower()))(scratch, chunks)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error}).") from None


def _write_text(path: Path, chunks: Iterable[pd.DataFrame], suffix: str) -> None:
    opened: Any = gzip.open if suffix == ".gz" else open
    separator = "\t" if suffix == ".tsv" else ","
    with opened(path, "wb") as file:
        for at, chunk in enumerate(chunks):
            if not at:
                file.write(_lines([pa.array([name]) for name in chunk.columns], separator))
            file.write(_lines([pa.array(column) for _, column in chunk.items()], separator))


def _lines(columns: list[pa.Array], separator: str) -> bytes:
    """Ten times as fast as pandas. Arrow's own writer would put every text in quotes."""
    cells = []
    for column in columns:
        text = column.cast(pa.string()).fill_null("")
        if not pa.types.is_floating(column.type):
            doubled = pc.replace_substring(text, '"', '""')
            quoted = pc.binary_join_element_wise('"', doubled, '"', "")
            text = pc.if_else(pc.match_substring_regex(text, f'["\r\n{separator}]'), quoted, text)
        cells.append(text)
    return "\n".join([*pc.binary_join_element_wise(*cells, separator).to_pylist(), ""]).encode()


def _write_parquet(path: Path, chunks: Iterable[pd.DataFrame]) -> None:
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(chunk, preserve_index=False) for chunk in chunks)
    first = next(tables)
    with path.open("wb") as file, pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _write_workbook(path: Path, chunks: Iterable[pd.DataFrame]) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    page, rows = book.create_sheet(SHEET), 1
    with path.open("wb") as file:
        try:
            for at, chunk in enumerate(chunks):
                if (rows := rows + len(chunk)) > _SHEET_ROWS:
                    raise InputError(f"A sheet ends at row {_SHEET_ROWS:,}. Write a .csv file.")
                if not at:
                    page.append([_cell(page, name) for name in chunk.columns])
                for row in chunk.itertuples(index=False):
                    page.append([_cell(page, value) for value in row])
        finally:
            book.save(file)  # which also removes openpyxl's own scratch file


def _cell(page: Any, value: Any) -> Any:
    """Text stays text, even if it looks like a formula, a number or one of Excel's errors."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if not isinstance(value, str):
        return None if pd.isna(value) else value
    if len(value) > _CELL_LENGTH or ILLEGAL_CHARACTERS_RE.search(value):
        raise InputError(f"A sheet's cell cannot hold {value[:60]!r}. Write a .csv file.")
    cell = WriteOnlyCell(page, value)
    cell.data_type, cell.number_format = "s", "@"
    return cell
