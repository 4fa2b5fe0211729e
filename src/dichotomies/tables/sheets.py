"""Excel workbooks: choosing the sheet, and reading the values that it stores."""

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, listing
from dichotomies.tables.header import Row, read_grid
from dichotomies.tables.limits import check_limit
from dichotomies.tables.options import Options

_FAILED = "#N/A"  # stands for each of Excel's errors in an .xls file, where pandas drops the kind
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(  # a cell's attributes, and its stored result
    rb"<(?:\w+:)?c( [^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)


class Page(NamedTuple):
    rows: list[Row]
    merged: list[tuple[int, int, int, int]]  # left, top, right and bottom, counted from 1
    stale: str  # the first cell whose formula has no result


def read_sheet(path: Path, options: Options) -> Iterator[Cells]:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        try:
            pages = _pages(file, options.sheet)
        except (InputError, OSError, MemoryError):
            raise
        except Exception as error:  # the engines raise all kinds for a damaged file
            raise InputError(
                f"is not a readable workbook ({error}). If it is text, rename it to .csv."
            ) from None
    # A sheet of notes has at most one row with several cells.
    tables = [n for n, p in pages.items() if sum(sum(map(bool, r)) > 1 for _, r in p.rows) > 1]
    tables = tables or [name for name, page in pages.items() if page.rows]
    if len(tables) > 1:
        raise InputError(f"several sheets hold a table: {listing(tables)}. Set `sheet`.")
    page = pages[tables[0]] if tables else Page([], [], "")
    if page.stale:
        raise InputError(
            f"cell {page.stale} has a formula whose result was never computed. Open the workbook "
            "in a spreadsheet program, recalculate it and save it."
        )
    return read_grid(_with_gaps(_unmerged(page)), options, "row")


def _pages(file: Any, sheet: str | None) -> dict[str, Page]:
    """That sheet, or all visible ones."""
    if not file.peek(1):
        return {}
    pages, names = {}, []
    for name, is_visible, read in _xlsx(file) if file.peek(4)[:2] == b"PK" else _xls(file):
        names.append(name)
        if name == sheet or (sheet is None and is_visible):
            pages[name] = read()
    if sheet is not None and not pages:
        raise InputError(f"`sheet` is {sheet!r}, but the sheets are {listing(names)}.")
    return pages


def _xls(file: Any) -> Iterator[tuple[str, bool, Callable[[], Page]]]:
    options = {"logfile": io.StringIO(), "formatting_info": True}  # xlrd prints its notes
    workbook = pd.ExcelFile(file, "xlrd", engine_kwargs=options)

    def read(sheet: Any) -> Page:
        cells = workbook.parse(sheet.name, header=None, dtype=object, na_filter=False)
        merged = [(left + 1, top + 1, right, end) for top, end, left, right in sheet.merged_cells]
        return Page(_rows(cells.fillna(_FAILED).itertuples(index=False)), merged, "")

    return ((s.name, not s.visibility, partial(read, s)) for s in workbook.book.sheets())


def _xlsx(file: Any) -> Iterator[tuple[str, bool, Callable[[], Page]]]:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import range_boundaries

    reader = ExcelReader(file, read_only=True, data_only=True)
    reader.read()
    about = reader.archive.read(reader.parser.workbook_part_name)
    is_uncomputed = re.search(rb'fullCalcOnLoad="(1|true)"', about)
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}

    def read(sheet: Any) -> Page:
        # Row by row, because one stray cell far out makes pandas fill all that is between.
        sheet.reset_dimensions()
        rows = _rows(sheet.iter_rows(values_only=True))
        # openpyxl shows merges, and formulas beside their results, only if it loads all cells.
        source = reader.archive.read(parts[sheet.title])
        merged = [range_boundaries(area.decode()) for area in _MERGED.findall(source)]
        formulas = _FORMULA.findall(source) if re.search(rb"[<:]f[ >]", source) else []
        stale = [cell for cell, result in formulas if not result and b't="str"' not in cell]
        if is_uncomputed and all(result in (b"", b"0") for _, result in formulas):
            stale = [cell for cell, _ in formulas]  # programs that cannot compute write a 0
        place = stale and re.search(r'\br="(\w+)"|$', stale[0].decode())
        return Page(rows, merged, (place[1] or "?") if place else "")

    return ((s.title, s.sheet_state == "visible", partial(read, s)) for s in reader.wb.worksheets)


def _rows(page: Iterable[Iterable[Any]]) -> list[Row]:
    rows, width = [], 0
    for number, values in enumerate(page, 1):
        cells = ["" if value is None else str(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows.append((number, cells))
            width = max(width, len(cells))
            advice = f"Row {number} has a cell in column {len(cells)}: clear it if it is a stray."
            check_limit("cells", number * width, f"{advice} Or use a sample of the rows.")
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def _unmerged(page: Page) -> list[Row]:
    """A merged cell's value in each of its rows and, below the titles, in each of its columns."""
    rows, numbers = dict(page.rows), [number for number, _ in page.rows]
    header = max(numbers[:30], key=lambda number: sum(map(bool, rows[number])), default=0)
    for left, top, right, bottom in page.merged:
        if value := rows.get(top, [])[left - 1 : left]:
            count = min(right, len(rows[top])) - left + 1 if top > header else 1
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                rows[number][left - 1 : left - 1 + count] = value * count
    return page.rows


def _with_gaps(rows: list[Row]) -> Iterator[Row]:
    """The rows, and the empty ones between them."""
    last = 0
    for number, cells in rows:
        empty = [""] * len(cells)
        yield from ((gap, empty) for gap in range(last + 1, number))
        yield number, cells
        last = number
