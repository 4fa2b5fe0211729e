"""From a file of any supported format to its cells, whole or in chunks."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables import libsvm, records
from dichotomies.tables.arff import is_arff, read_arff
from dichotomies.tables.cells import SAMPLE_ROWS, Cells
from dichotomies.tables.delimited import read_delimited
from dichotomies.tables.header import are_row_names
from dichotomies.tables.limits import check_limit
from dichotomies.tables.options import Options
from dichotomies.tables.parquet import checked_cell_count, read_parquet
from dichotomies.tables.sheets import read_sheet
from dichotomies.tables.streams import lines, streams

_BINARY = dict.fromkeys((".xlsx", ".xlsm", ".xls"), read_sheet)
_BINARY |= dict.fromkeys((".parquet", ".pq"), read_parquet)
_BINARY |= dict.fromkeys((".sav", ".zsav", ".dta"), records.read_labelled)
_UNSUPPORTED = {".xlsb", ".ods", ".numbers", ".json", ".7z", ".tar", ".tgz", ".zst"}
_UNSUPPORTED |= {".sas7bdat", ".rds", ".rdata", ".mat", ".feather", ".pkl"}
# What is raised for damaged, cut-off or encrypted archives.
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


def read_cells(path: Path, options: Options) -> Cells:
    """The whole file, if it is within the limits."""
    line_count, size = _checked_size(path)[1], 0
    chunks: list[Cells] = []
    for chunk in stream_cells(path, options):
        chunks.append(chunk)
        if chunk.sparse is None:
            named = chunk.text.shape[1] - len(chunk.unnamed)
            check_limit("columns", named - 1, "Keep fewer columns.")
            # Not every line is a row, so this chunk shows what the lines ahead will hold.
            first, last = chunk.text.index[[0, -1]].tolist()
            ahead = max(0, line_count - last) * len(chunk.text) // (last - first + 1)
            size += chunk.text.size
            check_limit("cells", size + (0 if any(chunk.folds) else ahead * named))
        if any(chunk.folds) and not chunk.text.columns.equals(chunks[0].text.columns):
            raise InputError("its folds do not all declare the same attributes.")
    if not chunks:
        raise InputError("there are no rows of data.")
    cells = replace(
        chunks[-1],  # which knows most of the columns' kinds
        text=pd.concat([chunk.text for chunk in chunks]),
        folds=[fold for chunk in chunks for fold in chunk.folds],
        warnings=[*dict.fromkeys(warning for chunk in chunks for warning in chunk.warnings)],
    )
    if any(cells.folds):  # the test parts of a partition make up the whole dataset
        cells.text.index = pd.RangeIndex(1, len(cells.text) + 1, name="row")
    if cells.sparse is not None:
        return libsvm.with_features(cells, [chunk.sparse for chunk in chunks])
    _tidy(cells)
    check_limit("columns", cells.text.shape[1] - 1, "Keep fewer columns.")
    return cells


def reading_memory_mb(path: Path) -> int:
    """Enough to prepare the file. A cell of two bytes takes about 60 in memory."""
    try:
        return 1000 + 40 * _checked_size(path)[0] // 10**6
    except InputError:  # the job will say why
        return 1000


def stream_cells(path: Path, options: Options) -> Iterator[Cells]:
    """The file in chunks of rows, whatever its size."""
    with _file_errors(path):
        for chunk in _reader(path)(path, options):
            if (options.skip_rows or options.skip_footer) and not chunk.is_grid:
                raise InputError(
                    "`skip_rows` and `skip_footer` are for delimited text and workbooks."
                )
            yield chunk


def _reader(path: Path) -> Callable[[Path, Options], Iterator[Cells]]:
    if path.is_file() and path.suffix == ".arff":  # under this name OpenML may have given Parquet
        with path.open("rb") as file:
            return read_parquet if file.read(4) == b"PAR1" else _read_text
    return read_parquet if path.is_dir() else _BINARY.get(path.suffix.lower(), _read_text)


def _read_text(path: Path, options: Options) -> Iterator[Cells]:
    for fold, (suffix, file) in enumerate(streams(path)):
        if suffix in (*_UNSUPPORTED, *_BINARY):
            packed = "" if suffix == path.suffix.lower() else "packed "
            raise InputError(f"{packed}{suffix} files are not read. Unpack it, or save it as .csv.")
        for chunk in _read_lines(lines(file, options.encoding), suffix, options):
            yield replace(chunk, folds=[fold] * len(chunk.text))


def _read_lines(rest: Iterator[str], suffix: str, options: Options) -> Iterator[Cells]:
    head, counted, size = [], 0, 0
    for line in rest:
        head.append(line)
        counted += not re.match(r"\s*(%|$)", line)  # ARFF's comments can be long
        if counted >= SAMPLE_ROWS or (size := size + len(line)) > 20_000_000:
            break
    if suffix in (".jsonl", ".ndjson"):
        return records.read_json_lines(chain(head, rest), options)
    if "".join(head).lstrip().startswith(records.LABEL_MARK):
        return records.read_fasttext(chain(head, rest), options)
    if suffix == ".arff" or is_arff("".join(head)):
        return read_arff(chain(head, rest))
    if options.separator is None and libsvm.is_libsvm(head):
        return libsvm.read_libsvm(chain(head, rest))
    return read_delimited(head, rest, options)


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}).") from None
    except _ARCHIVE_ERRORS as error:
        raise InputError(f"is not a readable {path.suffix.lower()} file ({error}).") from None


def _checked_size(path: Path) -> tuple[int, int]:
    """About how many bytes the table would take as text, and its lines if it is text.

    A file that is too large is refused here, before it is parsed.
    """
    with _file_errors(path):
        check_limit("bytes in a file", stored := path.stat().st_size)
        unpacked = size = line_count = 0
        if path.suffix.lower() in (".xlsx", ".xlsm", ".zip"):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            check_limit("bytes after unpacking", unpacked)
        if (read := _reader(path)) is read_parquet:
            return max(stored, 2 * checked_cell_count(path)), 0
        if read is not _read_text or path.is_fifo():  # a pipe can be read only once
            return max(stored, unpacked // 8), 0
        for _, file in streams(path):
            while block := file.read(1 << 22):
                check_limit("bytes in a file", size := size + len(block))
                line_count += block.count(b"\n")
        return size, line_count


def _tidy(cells: Cells) -> None:
    """Drop the unnamed columns that are empty, and mark row names as no feature."""
    if len(cells.unnamed) == cells.text.shape[1]:  # there is no header
        while cells.text.shape[1] > 1 and cells.text[cells.unnamed[-1]].isna().all():
            cells.text = cells.text.drop(columns=cells.unnamed.pop())
        return
    empty = [name for name in cells.unnamed if cells.text[[name]].isna().all(axis=None)]
    cells.text = cells.text.drop(columns=empty)
    cells.unnamed = [name for name in cells.unnamed if name not in empty]
    first = cells.text.columns[0]
    if first in cells.unnamed and are_row_names(cells.text[first]):
        cells.left_out[first] = "it holds row names"
        cells.warnings.append("the unnamed first column is left out: it holds row names.")
