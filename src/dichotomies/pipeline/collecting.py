"""The job that joins the parts of a stored table, leaving every value as it was written."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from dichotomies.files import read_rows, write_rows

# A batch's files and, if they may hold other cells too, the values wanted in each key column.
Share = tuple[Sequence[str], Mapping[str, Sequence[Any]] | None]


def collect(tables: Mapping[str, Sequence[Share]]) -> None:
    for output, shares in tables.items():
        write_rows(output, [row for share in shares for row in _rows(*share)])


def _rows(
    files: Sequence[str], cells: Mapping[str, Sequence[Any]] | None
) -> Iterator[dict[str, str]]:
    """Their order does not depend on how the batch was cut into jobs."""
    rows = (row for file in files for row in read_rows(file))
    if cells is None:
        return rows
    found = {tuple(row[key] for key in cells): row for row in rows}
    return (found[cell] for cell in product(*(map(str, values) for values in cells.values())))
