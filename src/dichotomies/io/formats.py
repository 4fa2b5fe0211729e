"""From a file of any supported format to its cells."""

import io
import re
import warnings
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.io.arff import is_arff, read_arff
from dichotomies.io.cells import Cells, listing, text_frame
from dichotomies.io.grids import Row, read_delimited, read_grid
from dichotomies.io.limits import check_limit

_UNSUPPORTED = {".xls", ".xlsb", ".ods", ".numbers", ".json", ".gz", ".bz2", ".xz", ".7z"}
# What zipfile raises for damaged, cut-off or encrypted archives.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_cells(
    path: Path,
    encoding: str = "utf-8",
    separator: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
) -> Cells:
    def parse(content: bytes, suffix: str) -> Cells:
        text = _decoded(content, encoding)
        if suffix == ".arff" or is_arff(text):
            return read_arff(text)
        return read_delimited(text, separator, header_row)

    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED:
        raise InputError(f"{suffix} files are not read. Unpack it, or save it as .csv or .xlsx.")
    try:
        check_limit("bytes in a file", path.stat().st_size)
        if suffix in (".xlsx", ".xlsm"):
            return read_grid(_sheet_rows(path, sheet), header_row, "row")
        if suffix in (".parquet", ".pq"):
            return _read_parquet(path)
        if suffix == ".zip":
            return _joined([parse(*member) for member in _members(path)])
        return parse(path.read_bytes(), suffix)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}).") from None
    except _ZIP_ERRORS as error:
        raise InputError(f"is not a readable {suffix} file ({error}).") from None


def _decoded(content: bytes, encoding: str) -> str:
    """The text with every kind of line end as a line feed, and without a byte-order mark."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"`encoding` is {encoding!r}, which is not a known encoding.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"is not {encoding} text. Save it as UTF-8, or set `encoding` (Excel on Windows "
            "writes cp1252 for CSV, and utf-16 for Unicode text)."
        )
    return text


def _archive(path: Path) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(path)
    check_limit("bytes after unpacking", sum(member.file_size for member in archive.infolist()))
    return archive


def _members(path: Path) -> list[tuple[bytes, str]]:
    """The content and suffix of an archive's one table, or of the test parts of KEEL's folds."""
    with _archive(path) as archive:
        names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
        folds = {n: match for n in names if (match := re.search(r"(\d+)-(\d+)tst\.dat$", n))}
        tables = [n for n in names if n.lower().endswith((".dat", ".arff", ".csv", ".tsv"))]
        if folds:
            tables = sorted(folds, key=lambda name: int(folds[name][2]))
            found = [(int(folds[name][1]), int(folds[name][2])) for name in tables]
            if found[0][0] != len(found) or found != [
                (len(found), n + 1) for n in range(len(found))
            ]:
                raise InputError(f"does not hold one whole set of folds: {listing(tables)}.")
        elif len(tables) != 1:
            raise InputError(
                f"should hold one table or KEEL's folds, but holds {listing(names) or 'nothing'}. "
                "Unpack it and name the file to read."
            )
        check_limit("bytes in a file", sum(archive.getinfo(name).file_size for name in tables))
        return [(archive.read(name), PurePosixPath(name).suffix.lower()) for name in tables]


def _joined(parts: list[Cells]) -> Cells:
    """The test parts of a partition make up the whole dataset."""
    if len(parts) == 1:
        return parts[0]
    if any(not part.text.columns.equals(parts[0].text.columns) for part in parts):
        raise InputError("its folds do not all declare the same attributes.")
    text = pd.concat([part.text for part in parts])
    text.index = pd.RangeIndex(1, len(text) + 1, name="row")
    folds = [fold for fold, part in enumerate(parts) for _ in range(len(part.text))]
    return Cells(text, parts[0].declared, parts[0].outputs, pd.Series(folds, text.index))


def _sheet_rows(path: Path, sheet: str | None) -> list[Row]:
    import openpyxl

    _archive(path).close()
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            names = [page.title for page in book.worksheets]
            if sheet is not None and sheet not in names:
                raise InputError(f"`sheet` is {sheet!r}, but the sheets are {listing(names)}.")
            visible = [name for name in names if book[name].sheet_state == "visible"]
            pages = {name: _page_rows(book[name]) for name in ([sheet] if sheet else visible)}
        except InputError:
            raise
        except (KeyError, SyntaxError, TypeError, ValueError) as error:
            raise InputError(f"is not a readable workbook ({error}).") from None
    # A sheet of notes has at most one row with several cells.
    tables = [n for n, rows in pages.items() if sum(sum(map(bool, r)) > 1 for _, r in rows) > 1]
    if len(tables) > 1:
        raise InputError(f"several sheets hold a table: {listing(tables)}. Set `sheet`.")
    return pages[tables[0]] if tables else []


def _page_rows(page: Any) -> list[Row]:
    page.reset_dimensions()  # some programs write wrong ones
    rows, width = [], 0
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        cells = ["" if value is None else str(value).strip() for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
            width = max(width, len(cells))
            check_limit("cells", len(rows) * width)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def _read_parquet(path: Path) -> Cells:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            about = file.metadata
            check_limit("columns after encoding", about.num_columns - 1, "Keep fewer columns.")
            check_limit("cells", about.num_rows * about.num_columns)
            groups = [about.row_group(group) for group in range(about.num_row_groups)]
            check_limit("bytes after unpacking", sum(group.total_byte_size for group in groups))
            table = file.read(use_threads=False)
        names, columns, declared = [], [], {}
        for name, column in zip(table.column_names, table.columns, strict=True):
            if name.startswith("__index_level_"):  # pandas' unnamed index
                continue
            kind, name = column.type, name.strip()
            if pa.types.is_nested(kind):
                declared[name], column = "relational", pa.nulls(len(column))
            elif pa.types.is_dictionary(kind):
                declared[name] = "nominal"
            elif pa.types.is_floating(kind) or pa.types.is_integer(kind):
                declared[name] = "number"
            names.append(name)
            values = column.to_pylist()  # NaN alone differs from itself
            columns.append([None if v is None or v != v or v == "" else str(v) for v in values])
    except pa.ArrowException as error:
        raise InputError(f"is not a readable Parquet file ({error}).") from None
    rows = list(zip(*columns, strict=True))
    return Cells(text_frame(names, rows, range(1, len(rows) + 1), "row"), declared)
