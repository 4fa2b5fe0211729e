"""From a file of any supported format to its cells, whole or in chunks."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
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
_NARROW_LIBSVM = 1_000  # up to so many features become ordinary columns
_DEFAULTS = Options()


class _Size(NamedTuple):
    as_text: int  # about how many bytes the table would take as plain text
    lines: int  # 0 unless it is text


def read_cells(path: Path, options: Options = _DEFAULTS) -> Cells:
    """The whole file, if it is within the limits."""
    with _file_errors(path):
        line_count = _checked_size(path).lines
        parts, size = [], 0
        chunks: list[Cells] = []
        for part, chunk in _checked_parts(path, options):
            if chunk.sparse is None:
                size += chunk.text.size
                named = chunk.text.shape[1] - len(chunk.unnamed)
                check_limit("columns", named - 1, "Keep fewer columns.")
                # Not every line is a row, so this chunk shows what the lines ahead will hold.
                first, last = chunk.text.index[[0, -1]].tolist()
                ahead = max(0, line_count - last) * len(chunk.text) // (last - first + 1)
                check_limit("cells", size + (0 if part else ahead * named))
            if part and not chunk.text.columns.equals(chunks[0].text.columns):
                raise InputError("its folds do not all declare the same attributes.")
            parts += [part] * len(chunk.text)
            chunks.append(chunk)
    if not chunks:
        raise InputError("there are no rows of data.")
    cells = _joined(chunks)
    if parts[-1]:  # the test parts of a partition make up the whole dataset
        cells.text.index = pd.RangeIndex(1, len(parts) + 1, name="row")
        cells.folds = pd.Series(parts, cells.text.index)
    if cells.sparse is not None:
        return _narrowed(cells)
    cells = _tidied(cells)
    check_limit("columns", cells.text.shape[1] - 1, "Keep fewer columns.")
    return cells


def reading_memory_mb(path: Path) -> int:
    """Enough to prepare the file. A cell of two bytes takes about 60 in memory."""
    try:
        with _file_errors(path):
            return 1000 + 40 * _checked_size(path).as_text // 10**6
    except InputError:  # the job will say why
        return 1000


def stream_cells(path: Path, options: Options) -> Iterator[Cells]:
    """The file in chunks of rows, whatever its size."""
    with _file_errors(path):
        for _, chunk in _checked_parts(path, options):
            yield chunk


def _checked_parts(path: Path, options: Options) -> Iterator[tuple[int, Cells]]:
    for part, chunk in _parts(path, options):
        if (options.skip_rows or options.skip_footer) and not chunk.is_grid:
            raise InputError("`skip_rows` and `skip_footer` are for delimited text and workbooks.")
        yield part, chunk


def _binary_reader(path: Path) -> Callable[[Path, Options], Iterator[Cells]] | None:
    if path.is_file() and path.suffix == ".arff":  # under this name OpenML may have given Parquet
        with path.open("rb") as file:
            return read_parquet if file.read(4) == b"PAR1" else None
    return read_parquet if path.is_dir() else _BINARY.get(path.suffix.lower())


def _parts(path: Path, options: Options) -> Iterator[tuple[int, Cells]]:
    """The chunks, each with the number of the archive's member that it comes from."""
    suffix = path.suffix.lower()
    if read := _binary_reader(path):
        yield from ((0, chunk) for chunk in read(path, options))
        return
    for part, stream in enumerate(streams(path)):
        if stream.suffix in (*_UNSUPPORTED, *_BINARY):
            packed = "" if stream.suffix == suffix else "packed "
            raise InputError(
                f"{packed}{stream.suffix} files are not read. Unpack it, or save it as .csv."
            )
        with stream.open() as file:
            for chunk in _read_text(lines(file, options.encoding), stream.suffix, options):
                yield part, chunk


def _read_text(rest: Iterator[str], suffix: str, options: Options) -> Iterator[Cells]:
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


def _checked_size(path: Path) -> _Size:
    """Refuse a file that is too large, before it is parsed."""
    check_limit("bytes in a file", stored := path.stat().st_size)
    suffix, unpacked = path.suffix.lower(), 0
    if suffix in (".xlsx", ".xlsm", ".zip"):
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_limit("bytes after unpacking", unpacked)
    if _binary_reader(path) is read_parquet:
        return _Size(max(stored, 2 * checked_cell_count(path)), 0)
    if suffix in _BINARY or path.is_fifo():  # a pipe can be read only once
        return _Size(max(stored, unpacked // 8), 0)
    size = line_count = 0
    for stream in streams(path):
        with stream.open() as file:
            for block in iter(partial(file.read, 1 << 22), b""):
                check_limit("bytes in a file", size := size + len(block))
                line_count += block.count(b"\n")
    return _Size(size, line_count)


def _joined(chunks: list[Cells]) -> Cells:
    first = chunks[0]
    warnings = [*dict.fromkeys(warning for chunk in chunks for warning in chunk.warnings)]
    cells = replace(first, text=pd.concat([chunk.text for chunk in chunks]), warnings=warnings)
    if first.sparse is not None:
        from scipy import sparse

        width = max(chunk.sparse.shape[1] for chunk in chunks)
        check_limit("sparse columns", width - 1, "Keep fewer features.")
        cells.sparse = sparse.vstack([libsvm.resized(c.sparse, width) for c in chunks], "csr")
    return cells


def _narrowed(cells: Cells) -> Cells:
    """LIBSVM's features as ordinary columns, unless they are many and mostly 0."""
    matrix = cells.sparse
    rows, width = matrix.shape
    if width > _NARROW_LIBSVM + 1 or rows * width > max(3 * matrix.nnz, 10_000_000):
        if np.isnan(matrix.data).any():
            row = np.searchsorted(matrix.indptr, np.isnan(matrix.data).argmax(), "right") - 1
            raise InputError(f"line {cells.text.index[row]} has a NaN. Leave that feature out.")
        return cells
    check_limit("cells", rows * width)
    first = int(matrix.indices.min(initial=1) > 0)
    return libsvm.with_columns(cells, [str(index) for index in range(first, width)])


def _tidied(cells: Cells) -> Cells:
    """Without the unnamed columns that are empty, and with row names marked as no feature."""
    if len(cells.unnamed) == cells.text.shape[1]:  # there is no header
        while cells.text.shape[1] > 1 and cells.text[cells.unnamed[-1]].isna().all():
            cells.text = cells.text.drop(columns=cells.unnamed.pop())
        return cells
    empty = [name for name in cells.unnamed if cells.text[[name]].isna().all(axis=None)]
    cells.text = cells.text.drop(columns=empty)
    cells.unnamed = [name for name in cells.unnamed if name not in empty]
    first = cells.text.columns[0]
    if first in cells.unnamed and are_row_names(cells.text[first]):
        cells.left_out[first] = "it holds row names"
        cells.warnings.append("the unnamed first column is left out: it holds row names.")
    return cells
