"""Excel workbooks: choosing the sheet, and reading the values that it stores."""

import io
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, Layout, listing
from dichotomies.tables.grids import Row, read_grid
from dichotomies.tables.limits import check_limit

_FAILED = "#N/A"  # stands for each of Excel's errors in an .xls file, where pandas drops the kind


def read_sheet(path: Path, layout: Layout) -> Iterator[Cells]:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        try:
            pages = _pages(file, layout.sheet)
        except (InputError, OSError, MemoryError):
            raise
        except Exception as error:  # the engines raise all kinds for a damaged file
            raise InputError(
                f"is not a readable workbook ({error}). If it is text, rename it to .csv."
            ) from None
    # A sheet of notes has at most one row with several cells.
    tables = [n for n, rows in pages.items() if sum(sum(map(bool, r)) > 1 for _, r in rows) > 1]
    tables = tables or [name for name, rows in pages.items() if rows]
    if len(tables) > 1:
        raise InputError(f"several sheets hold a table: {listing(tables)}. Set `sheet`.")
    return read_grid(_with_gaps(pages[tables[0]] if tables else []), layout, "row")


def _pages(file: Any, sheet: str | None) -> dict[str, list[Row]]:
    """The rows of that sheet, or of all visible ones."""
    if not file.peek(1):
        return {}
    is_old = file.peek(4)[:2] != b"PK"
    options = {"logfile": io.StringIO()} if is_old else None  # xlrd prints its notes
    with pd.ExcelFile(file, "xlrd" if is_old else "openpyxl", engine_kwargs=options) as workbook:
        names, book = workbook.sheet_names, workbook.book
        if sheet is not None and sheet not in names:
            raise InputError(f"`sheet` is {sheet!r}, but the sheets are {listing(names)}.")
        pages = {}
        for name in names if sheet is None else [sheet]:
            if is_old and (sheet or not book.sheet_by_name(name).visibility):
                page = workbook.parse(name, header=None, dtype=object, na_filter=False)
                pages[name] = _rows(page.fillna(_FAILED).itertuples(index=False))
            elif not is_old and (sheet or book[name].sheet_state == "visible"):
                # Row by row, because one stray cell far out makes pandas fill all that is between.
                book[name].reset_dimensions()
                pages[name] = _rows(book[name].iter_rows(values_only=True))
        return pages


def _rows(page: Iterable[Iterable[Any]]) -> list[Row]:
    rows, width = [], 0
    for number, values in enumerate(page, 1):
        cells = ["" if value is None else str(value).strip() for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
            width = max(width, len(cells))
            check_limit("cells", len(rows) * width)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def _with_gaps(rows: list[Row]) -> Iterator[Row]:
    """The rows, and the empty ones between them."""
    last = 0
    for number, cells in rows:
        empty = [""] * len(cells)
        yield from ((gap, empty) for gap in range(last + 1, number))
        yield number, cells
        last = number
