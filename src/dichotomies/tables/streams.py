"""From a file, plain or compressed, to its lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from dichotomies.errors import InputError
from dichotomies.tables.cells import listing

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TABLES = (".dat", ".arff", ".csv", ".tsv", ".jsonl")
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
LONGEST_LINE = 20_000_000  # characters


def streams(path: Path) -> Iterator[tuple[str, Any]]:
    """The suffix and the open file of the one table, or of each test part of KEEL's folds."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            for name in _members(archive):
                with archive.open(name) as file:
                    yield PurePosixPath(name).suffix.lower(), file
    else:
        with _OPENERS.get(suffix, open)(path, "rb") as file:
            yield Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix, file


def lines(file: io.BufferedReader, encoding: str | None) -> Iterator[str]:
    """The lines, each ending in a line feed. A byte-order mark overrules `encoding`."""
    marked = (name for mark, name in _MARKS.items() if file.peek(3).startswith(mark))
    encoding = next(marked, encoding or "utf-8")
    try:
        with io.TextIOWrapper(file, encoding) as text:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
                if "\0" in line:
                    raise InputError(
                        f"line {number} has a NUL character. Remove it, save the file as UTF-8 "
                        "or, if it is UTF-16, set `encoding` to utf-16-le."
                    )
                if len(line) == LONGEST_LINE:
                    raise InputError(f"line {number} has over {LONGEST_LINE:,} characters.")
                yield line.removeprefix("\ufeff") + "\n" * (line[-1] != "\n")
    except LookupError:
        raise InputError(f"`encoding` is {encoding!r}, which is not a known encoding.") from None
    except UnicodeError:
        raise InputError(
            f"is not {encoding} text. Save it as UTF-8, or set `encoding` (Excel on Windows "
            "writes cp1252 for CSV in Western languages; another is utf-16-le)."
        ) from None


def _members(archive: zipfile.ZipFile) -> list[str]:
    names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
    folds = {n: match for n in names if (match := re.search(r"(\d+)-(\d+)tst\.dat$", n))}
    tables = names if len(names) == 1 else [n for n in names if n.lower().endswith(_TABLES)]
    if folds:
        tables = sorted(folds, key=lambda name: int(folds[name][2]))
        found = [(int(folds[name][1]), int(folds[name][2])) for name in tables]
        if found != [(len(found), n + 1) for n in range(len(found))]:
            raise InputError(f"does not hold one whole set of folds: {listing(tables)}.")
    elif len(tables) != 1:
        raise InputError(
            f"should hold one table or KEEL's folds, but holds {listing(names) or 'nothing'}. "
            "Unpack it and name the file to read."
        )
    return tables
