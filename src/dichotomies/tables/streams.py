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
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import webencodings

from dichotomies.errors import InputError
from dichotomies.tables.cells import listing

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TABLES = (".dat", ".arff", ".csv", ".tsv", ".jsonl")
LONGEST_LINE = 20_000_000  # characters


class Stream(NamedTuple):
    suffix: str  # of the text inside
    open: Callable[[], Any]  # gives a binary file


def streams(path: Path) -> Iterator[Stream]:
    """The file's one table, or the test parts of an archive of KEEL's folds."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            for name in _members(archive):
                yield Stream(PurePosixPath(name).suffix.lower(), partial(archive.open, name))
    elif suffix in COMPRESSIONS:
        yield Stream(Path(path.stem).suffix.lower(), partial(COMPRESSIONS[suffix], path))
    else:
        yield Stream(suffix, partial(path.open, "rb"))


def lines(file: Any, encoding: str | None) -> Iterator[str]:
    """The lines, each ending in a line feed. A byte-order mark overrules `encoding`."""
    encoding = encoding or "utf-8"
    line_ends, rest, number = io.IncrementalNewlineDecoder(None, translate=True), "", 0
    try:
        "a".encode(encoding)  # refuses codecs, such as zip, that are not for text
        assumed = webencodings.Encoding(encoding, codecs.lookup(encoding))
        blocks = iter(partial(file.read, 1 << 20), b"")
        for block in chain(webencodings.iter_decode(blocks, assumed, "strict")[0], "\n"):
            *whole, rest = (rest + line_ends.decode(block)).split("\n")
            for line in whole:
                number += 1
                if "\0" in line:
                    raise InputError(
                        f"line {number} has a NUL character. Remove it, save the file as UTF-8 "
                        "or, if it is UTF-16, set `encoding` to utf-16-le."
                    )
                yield line.removeprefix("\ufeff") + "\n"
            if len(rest) >= LONGEST_LINE:
                raise InputError(f"line {number + 1} has over {LONGEST_LINE:,} characters.")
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
