"""Excel workbooks: choosing the sheet, and reading the values that it stores."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, listing
from dichotomies.tables.header import read_grid
from dichotomies.tables.limits import check_limit
from dichotomies.tables.options import Options

_FAILED = "#N/A"  # stands for each of Excel's errors in an .xls file, where pandas drops the kind
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(  # a cell's attributes, and its stored result
    rb"<(?:\w+:)?c( [^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)


class Page(NamedTuple):
    rows: dict[int, list[str]]  # those that are not empty, by their number
    merged: list[tuple[int, int, int, int]]  # left, top, right and bottom, counted from 1
    stale: str = ""  # the first cell whose formula has no result


def read_sheet(path: Path, options: Options) -> Iterator[Cells]:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        read = _xlsx if file.peek(2).startswith(b"PK") else _xls
        try:
            pages = dict(read(file, options.sheet)) if file.peek(1) else {}
        except (InputError, OSError, MemoryError):
            raise
        except Exception as error:  # the engines raise all kinds for a damaged file
            raise InputError(
                f"is not a readable workbook ({error}). If it is text, rename it to .csv."
            ) from None
    tables = [name for name, page in pages.items() if _is_table(page)]
    tables = tables or [name for name, page in pages.items() if page.rows]
    if len(tables) > 1:
        raise InputError(f"several sheets hold a table: {listing(tables)}. Set `sheet`.")
    page = pages[tables[0]] if tables else Page({}, [])
    if page.stale:
        raise InputError(
            f"cell {page.stale} has a formula whose result was never computed. Open the workbook "
            "in a spreadsheet program, recalculate it and save it."
        )
    return read_grid(enumerate(_unmerged(page), 1), options, "row")


def _is_table(page: Page) -> bool:
    """A sheet of notes has at most one row with several cells."""
    return sum(sum(map(bool, cells)) > 1 for cells in page.rows.values()) > 1


def _chosen(is_visible: dict[str, bool], sheet: str | None) -> list[str]:
    """That sheet, or all visible ones."""
    if sheet is not None and sheet not in is_visible:
        raise InputError(f"`sheet` is {sheet!r}, but the sheets are {listing(is_visible)}.")
    return [sheet] if sheet else [name for name in is_visible if is_visible[name]]


def _xls(file: BinaryIO, sheet: str | None) -> Iterator[tuple[str, Page]]:
    options = {"logfile": io.StringIO(), "formatting_info": True}  # xlrd prints its notes
    workbook = pd.ExcelFile(file, "xlrd", engine_kwargs=options)
    for name in _chosen({s.name: not s.visibility for s in workbook.book.sheets()}, sheet):
        cells = workbook.parse(name, header=None, dtype=object, na_filter=False)
        areas = workbook.book.sheet_by_name(name).merged_cells
        merged = [(left + 1, top + 1, right, end) for top, end, left, right in areas]
        yield name, Page(_rows(cells.fillna(_FAILED).itertuples(index=False)), merged)


def _xlsx(file: BinaryIO, sheet: str | None) -> Iterator[tuple[str, Page]]:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import range_boundaries

    reader = ExcelReader(file, read_only=True, data_only=True)
    reader.read()
    about = reader.archive.read(reader.parser.workbook_part_name)
    is_uncomputed = re.search(rb'fullCalcOnLoad="(1|true)"', about)
    parts = {each.name: link.target for each, link in reader.parser.find_sheets()}
    for name in _chosen({s.title: s.sheet_state == "visible" for s in reader.wb.worksheets}, sheet):
        # Row by row, because one stray cell far out makes pandas fill all that is between.
        reader.wb[name].reset_dimensions()
        rows = _rows(reader.wb[name].iter_rows(values_only=True))
        # openpyxl shows merges, and formulas beside their results, only if it loads all cells.
        source = reader.archive.read(parts[name])
        merged = [range_boundaries(area.decode()) for area in _MERGED.findall(source)]
        formulas = _FORMULA.findall(source) if re.search(rb"[<:]f[ >]", source) else []
        stale = [cell for cell, result in formulas if not result and b't="str"' not in cell]
        if is_uncomputed and all(result in (b"", b"0") for _, result in formulas):
            stale = [cell for cell, _ in formulas]  # programs that cannot compute write a 0
        place = stale and re.search(r'\br="(\w+)"|$', stale[0].decode())
        yield name, Page(rows, merged, (place[1] or "?") if place else "")


def _rows(page: Iterable[Iterable[object]]) -> dict[int, list[str]]:
    rows, width = {}, 0
    for number, values in enumerate(page, 1):
        cells = ["" if value is None else str(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows[number], width = cells, max(width, len(cells))
            advice = f"Row {number} has a cell in column {len(cells)}: clear it if it is a stray."
            check_limit("cells", number * width, f"{advice} Or use a sample of the rows.")
    return {number: cells + [""] * (width - len(cells)) for number, cells in rows.items()}


def _unmerged(page: Page) -> list[list[str]]:
    """All rows. A merged value is in each of its rows and, below the titles, of its columns."""
    rows, last = page.rows, max(page.rows, default=0)
    header = max([*rows][:30], key=lambda number: sum(map(bool, rows[number])), default=0)
    for left, top, right, bottom in page.merged:
        if value := rows.get(top, [])[left - 1 : left]:
            count = min(right, len(rows[top])) - left + 1 if top > header else 1
            for number in range(top, min(bottom, last) + 1):
                if number in rows:
                    rows[number][left - 1 : left - 1 + count] = value * count
    empty = [""] * len(rows.get(last, []))
    return [rows.get(number, empty) for number in range(1, last + 1)]
