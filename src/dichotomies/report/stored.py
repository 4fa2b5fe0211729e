"""Reading a run's results and the papers' values."""

import gzip
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from dichotomies.files import unguarded

_TEXT = """dataset learner kind variant method structure class truth predicted first second choice
    column system methods name text reason class_order
    fingerprint sha256 folds_sha256 reference_folds_sha256"""
Item = TypeVar("Item")


def read_table(path: Path) -> pd.DataFrame:
    """Names and labels such as NA or 01 stay as written; only an empty cell is missing."""
    text = dict.fromkeys(_TEXT.split(), str)
    table = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    for name, column in table.select_dtypes(["object", "string"]).items():
        if any(cell != unguarded(cell) for cell in column.dropna().unique()):
            table[name] = column.map(unguarded)
    return table


def stored_file(folder: Path, name: str) -> Path:
    """The file of a table such as "best-of-k/scores". The reference compresses its large ones."""
    plain, compressed = folder / f"{name}.csv", folder / f"{name}.csv.gz"
    return compressed if compressed.exists() and not plain.exists() else plain


def read_bytes(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} cannot be unpacked ({error})") from None


def plain_name(item: object) -> str:
    """A dataset may be named with or without its source."""
    return str(item).rpartition("/")[2]


@dataclass(frozen=True)
class Run:
    folder: Path
    config: dict[str, Any]
    published_folder: Path
    notices: Sequence[str] = ()  # what the page and every caption must say of these results

    def read(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        """Given its `columns`, a table may be empty or absent."""
        if columns and not self.has_rows(name):
            return pd.DataFrame(columns=columns)
        return read_table(stored_file(self.folder, name))

    def shown(self, key: str, present: list[Item]) -> list[Item]:
        """The datasets, learners or K that `style` chooses; all, if it chooses none of these."""
        named = {str(item): item for item in present}
        chosen = map(plain_name, self.config["style"].get(key) or [])
        return [named[name] for name in dict.fromkeys(chosen) if name in named] or present

    def has_rows(self, name: str) -> bool:
        """A file is empty if the config gives it no dataset, and an older run may lack it."""
        path = stored_file(self.folder, name)
        if not path.exists():
            return False
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            return bool(file.readline() and file.readline())

    def published(self, name: str) -> pd.DataFrame:
        return read_table(self.published_folder / f"{name}.csv")
