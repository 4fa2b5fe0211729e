"""LIBSVM's format: a label and `index:value` pairs on each line. scikit-learn parses them."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import CHUNK_CELLS, Cells
from dichotomies.tables.limits import check_limit
from dichotomies.tables.matrix import Sparse
from dichotomies.tables.values import LARGEST

_LINE = re.compile(r"\s*([^\s:]+)?(\s*qid:\d+)?((?:(?:^|\s+)\d+:[^\s:,;]+)*)\s*")
_TARGET = "label"
_NARROW = 1_000  # up to so many features become ordinary columns


def is_libsvm(sample: Iterable[str]) -> bool:
    """Whether the first line, and most that follow, have the format."""
    lines = [line for raw in sample if (line := raw.partition("#")[0]).strip()]
    matches = [_LINE.fullmatch(line) for line in lines]
    if not any(match and match[3] for match in matches) or not matches[0]:
        return False
    # A header, or a lone word, could be a row of zeros, but its label would be a number.
    starts_well = bool(matches[0][3] or re.fullmatch(r"\s*[-+]?[\d.]+\s*", lines[0]))
    return starts_well and sum(map(bool, matches)) > len(matches) / 2


def read_libsvm(lines: Iterable[str]) -> Iterator[Cells]:
    rows: list[tuple[int, str | None, str]] = []
    size = 0
    for number, line in enumerate(lines, 1):
        if not (words := line.partition("#")[0].split(maxsplit=1)):
            continue
        label = None if ":" in words[0] else words.pop(0)
        if label and "," in label:
            raise InputError(f"line {number} has several labels, {label[:60]!r}. Keep one.")
        rows.append((number, label, " ".join(words).strip()))
        if (size := size + 10 + line.count(":")) >= CHUNK_CELLS:
            yield _cells(rows)
            rows, size = [], 0
    if rows:
        yield _cells(rows)


def with_features(cells: Cells, chunks: list[Sparse]) -> Cells:
    """The whole file's features become ordinary columns, unless they are many and mostly 0."""
    from scipy import sparse  # which other files do without

    rows, width = len(cells.text), max(chunk.shape[1] for chunk in chunks)
    check_limit("sparse columns", width - 1, "Keep fewer features.")
    matrix = cells.sparse = sparse.vstack([resized(chunk, width) for chunk in chunks], "csr")
    if width <= _NARROW + 1 and rows * width <= max(3 * matrix.nnz, 10_000_000):
        check_limit("cells", rows * width)
        return with_columns(cells, [str(index) for index in range(first_index(matrix), width)])
    if (is_nan := np.isnan(matrix.data)).any():
        line = cells.text.index[matrix.tocoo().row[is_nan][0]]
        raise InputError(f"line {line} has a NaN. Leave that feature out.")
    return cells


def first_index(matrix: Sparse) -> int:
    return int(matrix.indices.min(initial=1) > 0)


def with_columns(cells: Cells, names: Sequence[str]) -> Cells:
    """The cells with those features as ordinary columns. What a line leaves out is 0."""
    indices = [int(name) for name in names if name.isdecimal()]
    values = resized(cells.sparse, max(indices, default=0) + 1)[:, indices].toarray()
    features = pd.DataFrame(values, cells.text.index, list(map(str, indices)))
    return replace(cells, text=features.join(cells.text), sparse=None)


def resized(matrix: Sparse, width: int) -> Sparse:
    matrix = matrix.copy()
    matrix.resize(matrix.shape[0], width)
    return matrix


def _cells(rows: list[tuple[int, str | None, str]]) -> Cells:
    places, labels, pairs = zip(*rows, strict=True)
    try:
        matrix = _parsed(pairs)
    except (ValueError, OverflowError):
        for number, line in zip(places, pairs, strict=True):
            try:
                _parsed([line])
            except (ValueError, OverflowError) as error:
                raise InputError(f"line {number} is not in LIBSVM's format ({error}).") from None
        raise
    text = pd.DataFrame({_TARGET: labels}, pd.Index(places, name="line"), dtype="str")
    return Cells(text, outputs=[_TARGET], sparse=matrix)


def _parsed(pairs: Iterable[str]) -> Sparse:
    from sklearn.datasets import load_svmlight_file

    # The labels are kept apart, because the reader would turn "+1" into 1.0.
    content = "".join(f"0 {line}\n" for line in pairs).encode()
    matrix = load_svmlight_file(io.BytesIO(content), zero_based=True)[0]
    if (np.abs(matrix.data) > LARGEST).any():
        raise ValueError("a value is infinite or beyond 3.4e38")
    return matrix
