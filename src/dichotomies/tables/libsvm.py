"""LIBSVM's format: a label and `index:value` pairs on each line. scikit-learn parses them."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import CHUNK_CELLS, Cells, text_frame
from dichotomies.tables.values import LARGEST

_LINE = re.compile(r"\s*([^\s:]+)?(\s*qid:\d+)?((?:(?:^|\s+)\d+:[^\s:,;]+)*)\s*")
_TARGET = "label"


def is_libsvm(sample: Iterable[str]) -> bool:
    """Whether the first line, and most that follow, have the format."""
    lines = [line for raw in sample if (line := raw.partition("#")[0]).strip()]
    matches = [_LINE.fullmatch(line) for line in lines]
    with_pairs = [match for match in matches if match and match[3]]
    # A header, or a lone word, could be a row of zeros, but its label would be a number.
    starts_well = bool(with_pairs and matches[0] and (matches[0][3] or _is_number(lines[0])))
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


def with_columns(cells: Cells, names: Sequence[str]) -> Cells:
    """The cells with those features as ordinary columns. What a line leaves out is 0."""
    indices = [int(name) for name in names if name.isdecimal()]
    values = resized(cells.sparse, max(indices, default=0) + 1)[:, indices].toarray()
    features = pd.DataFrame(values, cells.text.index, list(map(str, indices)))
    return replace(cells, text=features.join(cells.text), sparse=None)


def resized(matrix: Any, width: int) -> Any:
    matrix = matrix.copy()
    matrix.resize(matrix.shape[0], width)
    return matrix


def sparse_frame(matrix: Any, first: int) -> pd.DataFrame:
    """A DataFrame of sparse columns that are named by their indices, from `first` on."""
    names = [str(index) for index in range(first, matrix.shape[1])]
    return pd.DataFrame.sparse.from_spmatrix(matrix[:, first:], columns=names).fillna(0.0)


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
    text = text_frame([_TARGET], [[label] for label in labels], places, "line")
    return Cells(text, outputs=[_TARGET], sparse=matrix)


def _parsed(pairs: Iterable[str]) -> Any:
    from sklearn.datasets import load_svmlight_file

    # The labels are kept apart, because the reader would turn "+1" into 1.0.
    content = "".join(f"0 {line}\n" for line in pairs).encode()
    matrix = load_svmlight_file(io.BytesIO(content), zero_based=True)[0]
    if (np.abs(matrix.data) > LARGEST).any():
        raise ValueError("a value is infinite or beyond 3.4e38")
    return matrix


def _is_number(text: str) -> bool:
    return re.fullmatch(r"\s*[-+]?[\d.]+\s*", text) is not None
