"""What the report says of a user's file: its name, its columns and the warnings about it."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from dichotomies.datasets.dataset import Dataset

_BECAME = {
    "number": ("numbers", "the training rows' median and marked as missing"),
    "date": ("days since 1970", "the training rows' median and marked as missing"),
    "category": ("one indicator for each category ({count:,})", "no category"),
    "text": ("weights of its words", "no words"),
    "sparse": ("numbers", "0"),
}


def describe(dataset: Dataset) -> list[dict[str, str]]:
    """One row for the file, for each of its columns and for each warning."""
    return [{"kind": kind, "name": name, "text": text} for kind, name, text in _facts(dataset)]


def _facts(dataset: Dataset) -> Iterator[tuple[str, str, str]]:
    schema = dataset.facts["schema"]
    yield "file", dataset.facts["file"], ""
    yield "target", schema["target"], f"the target, with {len(dataset.classes):,} classes"
    if schema["group_by"]:
        count = len(np.unique(dataset.groups))
        yield "group", schema["group_by"], f"{count:,} groups, each in one fold; no feature"
    for column in schema["columns"]:
        became, filler = _BECAME[column["kind"]]
        text = became.format(count=len(column.get("categories", ())))
        if "unit" in column:
            text += f", in {column['unit']}"
        if "format" in column:
            text += f", from dates like {date(2031, 12, 24).strftime(column['format'])}"
        if column["empty_cells"]:
            text += f"; {column['empty_cells']:,} missing, taken as {filler}"
        yield column["kind"], column["name"], text
    for column in schema["left_out"]:
        if column["name"] != schema["group_by"]:
            yield "left out", column["name"], f"left out: {column['reason']}"
    for warning in dataset.facts["warnings"]:
        yield "warning", "", warning
