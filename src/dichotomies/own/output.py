"""What a file of predictions may replace."""

import csv
import gzip
import os
from collections.abc import Sequence
from pathlib import Path

from dichotomies.errors import InputError
from dichotomies.own.writing import SHEET, check_suffix

PREDICTION, PROBABILITY = "prediction", "probability_"


def check_output(
    output: Path, inputs: Sequence[Path], keep: Sequence[str], overwrite: bool
) -> None:
    check_suffix(output)
    place = Path(os.path.realpath(output))  # where it ends up, past links and missing folders
    for source in filter(Path.exists, inputs):
        if place.is_relative_to(source.resolve()) or (place.exists() and place.samefile(source)):
            raise InputError(f"{output}: the output would replace an input. Choose another name.")
    if not place.exists():
        return
    if place.suffix == ".skops" or not place.is_file() or not os.access(place, os.W_OK):
        raise InputError(f"{output}: cannot be written: it is a model, read-only or no file.")
    if not overwrite and place.stat().st_size and not _are_predictions(output, place, keep):
        raise InputError(
            f"{output}: exists, and holds something other than earlier predictions. Choose "
            "another name, or pass --overwrite to replace it."
        )


def _are_predictions(output: Path, place: Path, keep: Sequence[str]) -> bool:
    """Whether the columns are ours. A user's own table may well end in one named prediction."""
    try:
        names = _header(place, output.suffix.lower())
        at = names.index(PREDICTION)
    except Exception:  # whatever cannot be read is not ours
        return False
    if after := names[at + 1 :]:
        return len(after) > 1 and all(str(name).startswith(PROBABILITY) for name in after)
    return [str(name).casefold() for name in names[:at]] == [name.casefold() for name in keep]


def _header(path: Path, suffix: str) -> list[str]:
    if suffix == ".parquet":
        import pyarrow.parquet as pq

        return pq.read_schema(path).names
    if suffix == ".xlsx":
        import openpyxl

        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True)
            book[SHEET].reset_dimensions()
            rows = [*book[SHEET].iter_rows(values_only=True)] if book.sheetnames == [SHEET] else []
        return [*rows[0]] if max(map(len, rows)) == len(rows[0]) else []
    with (gzip.open if suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as text:
        return next(csv.reader(text, delimiter="\t" if suffix == ".tsv" else ","))
