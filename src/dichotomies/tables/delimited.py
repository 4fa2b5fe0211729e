"""Delimited text: finding the separator, and splitting the lines.

The `csv` module splits them. pandas' own parser would fill up a cut-off row in silence, and it
does not say on which line a row stands.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, dropwhile
from typing import Any

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, folded, listing
from dichotomies.tables.header import Row, read_grid
from dichotomies.tables.options import Options
from dichotomies.tables.streams import LONGEST_LINE

_SEPARATORS = ",;\t|"
_NOTES = 30  # lines above a table
_NONE = "\x1f"  # separates nothing, for a file of one column
_UNQUOTE = "If quotation marks are part of the text, set `quote` to none."


def read_delimited(head: list[str], rest: Iterator[str], options: Options) -> Iterator[Cells]:
    """`head` holds the first lines, from which the separator is found."""
    separator = options.separator
    if head and (hint := re.fullmatch(r'"?sep=(.)"?\n', head[0])):  # Excel's way to name it
        separator, head = separator or hint[1], ["\n", *head[1:]]
    # What stands above the header says nothing about the table.
    filled = [line for line in head if line.strip()]
    sample = [line for line in head[max(0, (options.header_row or 0) - 1) :] if line.strip()]
    sample = [*dropwhile(lambda line: line.startswith("#"), sample)] or sample or filled
    if options.quote == "none":
        sample = [line.replace('"', "") for line in sample]
    if not sample:
        raise InputError("there are no rows of data.")
    if separator is None:
        separator = (
            _separator_for_names(sample, options) if options.wanted else _find_separator(sample)
        )
    elif len(separator := separator.replace("\\t", "\t")) != 1 or separator in '"\r\n':
        raise InputError(f"`separator` must be one character, such as ';', not {separator!r}.")
    lines: Iterable[str] = chain(head, rest)
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    rows = _rows(lines, separator, options)
    if separator == "\t" and _is_aligned_by_tabs(sample):
        rows = ((number, [cell for cell in cells if cell.strip()]) for number, cells in rows)
    for chunk in read_grid(rows, options, "line", separator):
        yield replace(chunk, may_group_with_points=separator in ";\t|" + _NONE)


def _rows(lines: Iterable[str], separator: str, options: Options) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    quote = None if options.quote == "none" else options.quote or '"'
    split = partial(csv.reader, delimiter=separator, quotechar=quote, skipinitialspace=True)
    numbered = enumerate(lines, 1)
    doubted, are_quotes_meant = 0, options.quote is not None
    for number, line in numbered:
        if separator != " " and (not quote or quote not in line):
            yield number, line[:-1].split(separator)
            continue
        written = [line]
        try:
            cells = next(split(chain([line], _noting(numbered, written)), strict=True))
        except csv.Error:
            cells = _despite_padding(written, split, number)
        if options.keep and separator != " " and f" {quote}" not in "".join(written):
            cells = next(split(written, skipinitialspace=False))
        if len(written) > 1 + (separator == _NONE) and not are_quotes_meant:
            # Two stray marks, lines apart, would join rows that are each complete.
            counts = {line.count(separator) + 1 for line in written if line.strip()}
            doubted = doubted or number
            are_quotes_meant = counts != {len(cells)}
        if not are_quotes_meant and '"' in written[0] and len(written) == 1:
            are_quotes_meant = written[0].count(separator) >= len(cells)
        yield number, cells or [""]
    if doubted and not are_quotes_meant:
        raise InputError(
            f"line {doubted} opens a quote that joins it to lines which look like rows of their "
            f"own. {_UNQUOTE} If the cell does span lines, set `quote` to '\"'."
        )


def _noting(numbered: Iterator[tuple[int, str]], written: list[str]) -> Iterator[str]:
    """The further lines that a quoted cell spans."""
    for _, line in numbered:
        written.append(line)
        yield line


def _despite_padding(written: list[str], split: Callable[..., Any], number: int) -> list[str]:
    """A row that strict reading refuses, if only for the spaces after its closing quotes."""
    try:
        next(split([re.sub(r"""(["']) +""", r"\1", line) for line in written], strict=True))
    except csv.Error as error:
        raise InputError(
            f"line {number} opens a quote that is never closed at the end of a cell ({error}). "
            f"{_UNQUOTE} Otherwise mend the line."
        ) from None
    return next(split(written))


def _separator_for_names(sample: list[str], options: Options) -> str:
    """The separator that splits some line into the most of the wanted names."""
    try:
        usual, refusal = _find_separator(sample), None
    except InputError as error:
        usual, refusal = _NONE, error
    names, scores = {*map(folded, options.wanted)}, {}
    for separator in _NONE + usual + _SEPARATORS:
        rows = (_split(line, separator) for line in sample[:30])
        scores[separator] = max(len(names.intersection(map(folded, row))) for row in rows)
    best = max(scores, key=scores.__getitem__)
    if scores[best] > (0 if refusal else len(names) / 2):
        return best
    if refusal and not (len(names) == 1 and options.header_row == 0):
        raise refusal
    return usual


def _split(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ") if separator == " " else line
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _find_separator(sample: list[str]) -> str:
    """The separator that splits the most rows, and splits them most evenly."""
    unquoted = re.sub(r'"[^"]*"', "_", "".join(sample)).strip("\n").split("\n")
    scores = {}
    for separator in _SEPARATORS:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        scores[separator] = counts.total() + max(counts.values(), default=0)
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if _is_aligned_by_spaces(unquoted, best[0]):
        return " "
    if not scores[best[0]]:
        raise InputError(
            "no comma, semicolon, tab, bar or even spacing separates its columns. Set `separator`."
        )
    if len(best) > 1:
        raise InputError(f"each of {listing(best)} could separate its columns. Set `separator`.")
    return best[0]


def _is_aligned_by_spaces(lines: list[str], rival: str) -> bool:
    """Whether blanks split the rows evenly, and explain the `rival` separator away."""
    counts = [len(line.split()) for line in lines]
    usual, even = Counter(counts).most_common(1)[0]
    marked = [at for at, line in enumerate(lines) if rival in line]
    # Notes above the table may hold a comma.
    if not marked or (marked[-1] < min(_NOTES, len(lines) / 4) and even > 0.75 * len(lines)):
        return usual > 1 and even >= len(lines) / 2
    if len({*counts[1:]}) != 1 or counts[-1] - counts[0] not in (0, 1) or counts[0] < 2:
        return False
    if rival == "\t":  # tabs may stand for spaces here and there
        padded = sum(bool(re.search(r"\S {2,}[-\d]", line)) for line in lines)
        return "\t" not in lines[0].strip() or padded > len(lines) / 2
    is_decimal = not any(re.search(r"\D,|,\D", line) for line in lines)
    return rival == "," and is_decimal and "," not in lines[0]


def _is_aligned_by_tabs(sample: list[str]) -> bool:
    """Whether some rows have doubled tabs, which would otherwise make them too long."""
    rows = [line.rstrip("\n").split("\t") for line in sample]
    filled = {sum(bool(cell.strip()) for cell in row) for row in rows}
    trimmed = {line.rstrip().count("\t") for line in sample}
    return len(filled) == 1 and len(trimmed) > 1 and len({*map(len, rows)}) > 1
