"""Finding the table in delimited text or in a sheet: its separator, header and rows."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from dichotomies.errors import InputError
from dichotomies.io.cells import Cells, listing, text_frame
from dichotomies.io.columns import NUMBER
from dichotomies.io.limits import check_limit

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # its number in the file, and its cells
_SAMPLE_ROWS = 200
_NUMBER = re.compile(NUMBER)


def read_delimited(text: str, separator: str | None, header_row: int | None) -> Cells:
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's way to name the separator
        separator, text = separator or hint[1], text[hint.end() - 1 :]
    if separator is None:
        separator = _find_separator(text)
    elif len(separator := separator.replace("\\t", "\t")) != 1 or separator in '"\r\n':
        raise InputError(f"`separator` must be one character, such as ';', not {separator!r}.")
    check_limit("cells", text.count(separator))
    return read_grid(list(_rows(text, separator)), header_row, "line")


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not blank."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    last = number = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells
            last, number = number, reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number} cannot be read ({error}). Is a quote open?") from None
    # The lenient reader lets an open quote swallow the rest of the file.
    if number - last > 1 and text.split("\n", last - 1)[-1].count('"') % 2:
        raise InputError(f"line {last} opens a quote that is never closed.")


def _find_separator(text: str) -> str:
    """The separator that splits the most rows, and splits them most evenly."""
    sample = "\n".join(islice((line for line in io.StringIO(text) if line.strip()), _SAMPLE_ROWS))
    unquoted = re.sub(r'"[^"]*"', "", sample).split("\n")
    scores = {}
    for separator in ",;\t|":
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        scores[separator] = counts.total() + max(counts.values(), default=0)
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if not sample:
        raise InputError("there are no rows of data.")
    if not scores[best[0]]:
        raise InputError("no comma, semicolon, tab or bar separates its columns. Set `separator`.")
    if len(best) > 1:
        raise InputError(f"each of {listing(best)} could separate its columns. Set `separator`.")
    return best[0]


def read_grid(rows: list[Row], header_row: int | None, unit: str) -> Cells:
    """The table in `rows`, of which none is blank. `header_row` 0 says that it has no header."""
    if not rows:
        raise InputError("there are no rows of data.")
    if header_row == 0:
        header = [f"column {position + 1}" for position in range(len(rows[0][1]))]
    else:
        at = _find_header(rows, unit) if header_row is None else _position(rows, header_row, unit)
        if at:
            log.info("The header is %s %d; what stands above it is left out.", unit, rows[at][0])
        header, rows = rows[at][1], rows[at + 1 :]
    check_limit("columns after encoding", sum(map(bool, header)) - 1, "Keep fewer columns.")
    width = max(position for position, name in enumerate(header) if name) + 1
    for number, cells in rows:
        if len(cells) < width or any(cells[len(header) :]):
            raise InputError(
                f"the header has {width} columns, but {unit} {number} has {len(cells)}. Mend the "
                f"{unit}, or set `separator` or `header_row` if the table was misread."
            )
        cells += [""] * (len(header) - len(cells))
    used = [at for at, name in enumerate(header) if name or any(row[at] for _, row in rows)]
    names = [header[at] or f"column {at + 1}" for at in used]
    values = [[cells[at] or None for at in used] for _, cells in rows]
    frame = text_frame(names, values, [number for number, _ in rows], unit)
    first = frame[names[0]]
    if not header[used[0]] and first.is_unique and first.str.fullmatch(r"[^.,]+").all():
        log.warning("The unnamed first column is left out: it holds row names, as pandas writes.")
        frame = frame.drop(columns=names[0])
    return Cells(frame)


def _position(rows: list[Row], header_row: int, unit: str) -> int:
    for at, (number, _) in enumerate(rows):
        if number == header_row:
            return at
    raise InputError(f"`header_row` is {header_row}, but that {unit} is blank or past the end.")


def _find_header(rows: list[Row], unit: str) -> int:
    """The first row that is too full to be a title or a note."""
    sample = [cells for _, cells in rows[:_SAMPLE_ROWS]]
    filled = [sum(map(bool, cells)) for cells in sample]
    usual = max(Counter(filled).items(), key=lambda item: item[::-1])[0]
    for at, cells in enumerate(sample):
        unnamed_first = not cells[0] and filled[at] == usual - 1 and filled[at] > 1
        if filled[at] > max(2, usual / 2) or filled[at] >= usual or unnamed_first:
            break
    if _looks_like_data(sample[at], sample[at + 1 :]):
        raise InputError(
            f"{unit} {rows[at][0]} looks like data, not like column names. Set `header_row` to "
            f"the number of the header's {unit}, or to 0 if there is none."
        )
    return at


def _looks_like_data(cells: list[str], below: Iterable[list[str]]) -> bool:
    if cells == [str(position) for position in range(len(cells))]:  # pandas' default names
        return False
    seen = {(at, cell) for row in below for at, cell in enumerate(row)}
    like_data = [
        bool(_NUMBER.fullmatch(cell)) or (at, cell) in seen for at, cell in enumerate(cells) if cell
    ]
    # Names may be numbers, as wavelengths are, but then the target's name is still a word.
    return like_data[0] and like_data[-1] and sum(like_data) > len(like_data) / 2
