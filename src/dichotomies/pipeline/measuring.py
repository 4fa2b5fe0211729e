"""The jobs that prepare a dataset and that measure a batch."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Any

from dichotomies.datasets.dataset import Dataset
from dichotomies.files import Row, write_rows


def prepare(function: str, arguments: Mapping[str, Any], output: str) -> None:
    resolve_name(function)(**arguments).save(output)


def rows_by_table(
    function: str, datasets: Sequence[Dataset], keywords: Mapping[str, Any], tables: Sequence[str]
) -> dict[str, list[Row]]:
    rows = resolve_name(function)(*datasets, **keywords)
    return rows if isinstance(rows, dict) else {tables[0]: rows}


def measure(
    function: str, prepared: Sequence[str], keywords: Mapping[str, Any], outputs: Mapping[str, str]
) -> None:
    tables = rows_by_table(function, [*map(Dataset.load, prepared)], keywords, [*outputs])
    for table, file in outputs.items():
        write_rows(file, tables[table])
