"""Writing results so that a killed job leaves nothing that looks finished."""

import csv
import gzip
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Row = dict[str, Any]  # one line of a stored table
FORMAT_VERSION = 1  # of prepared data and of everything under results/
# A spreadsheet runs such a cell, unless it is a number or a lone sign.
_FORMULA = r"(?![+-]([\d.,]+([eE][+-]?\d+)?%?|inf)?\Z)(\s*[=+@-]|[\t\r])"
_RISKY, _GUARDED = re.compile("'*" + _FORMULA), re.compile("'+" + _FORMULA)


def guarded(cell: Any) -> Any:
    """A CSV cell that a spreadsheet shows as text. `unguarded` gives back every cell exactly."""
    return f"'{cell}" if isinstance(cell, str) and _RISKY.match(cell) else cell


def unguarded(cell: Any) -> Any:
    return cell[1:] if isinstance(cell, str) and _GUARDED.match(cell) else cell


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds.

    A link is followed, and an earlier file's permissions are kept.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        if path.exists():
            scratch.touch(0o600)
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_rows(path: str | Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """Write rows as CSV. Where a row lacks a key, its cell is empty."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(
            file, [*dict.fromkeys(key for row in rows for key in row)], lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows({key: guarded(cell) for key, cell in row.items()} for row in rows)


def read_rows(path: str | Path) -> list[dict[str, str]]:
    opener = gzip.open if Path(path).suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        lines = file.readlines()
    rows = [*csv.DictReader(lines)]
    if not re.search(r"'[\s=+@-]", "".join(lines)):  # testing each cell would take twice as long
        return rows
    return [{key: unguarded(cell) for key, cell in row.items()} for row in rows]


def read_yaml(path: str | Path) -> Any:
    import yaml  # which a training job does without

    return yaml.load(Path(path).read_bytes(), yaml.CSafeLoader)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        yield staged
        if target.exists():
            target.rename(Path(scratch, "old"))
        staged.rename(target)
