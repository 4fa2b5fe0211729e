"""Finding the table among the rows of delimited text or of a sheet, and cutting it into chunks."""

import logging
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import SAMPLE_ROWS, Cells, folded, listing, text_frames
from dichotomies.tables.limits import check_width
from dichotomies.tables.options import Options
from dichotomies.tables.values import NO_NUMBER, NUMBER

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # its number in the file, and its cells
_MARGIN = 10  # a note under the table has at most so many rows
_NUMBER = re.compile(NUMBER)
_DIGITS = re.compile(r"\d+")


def read_grid(
    rows: Iterable[Row], options: Options, unit: str, separator: str = ""
) -> Iterator[Cells]:
    rows = iter(rows)
    head = _head(rows, options.header_row or 0, unit)
    sample = [(n, [*map(str.strip, cells)]) for n, cells in head if _is_filled(cells)]
    if not sample:
        return
    if options.header_row == 0:
        start, header = sample[0][0] - 1, [""] * len(sample[0][1])
        width = len(header)
    else:
        at = 0 if options.header_row else _find_header(sample, options.wanted, unit)
        start, header = sample[at]
        if at:
            log.info("The header is %s %d; what stands above it is left out.", unit, start)
        if _lacks_row_names(header, [cells for _, cells in sample[at + 1 :]], separator):
            header = ["", *header]
        width = max(at for at, name in enumerate(header, 1) if name)
    names = [name or f"column {at}" for at, name in enumerate(header, 1)]
    unnamed = [name for name, given in zip(names, header, strict=True) if not given]
    below: Iterator[Row] = chain((row for row in head if row[0] > start), rows)
    notes: list[str] = []
    below = _without_repeats(_skipping(below, options), header[:width], unit, notes)
    below = _without_blanks(below, width if options.wanted else None)
    table = _fitted(below, header, width, unit, options)
    for text in text_frames(names, table, unit, trim=not options.keep):
        yield Cells(text, unnamed=unnamed, warnings=notes[:1], is_grid=True)


def are_row_names(column: pd.Series) -> bool:
    """Whether an unnamed column's texts are all different, and are no measurements."""
    fractions = column.str.fullmatch(NUMBER) & column.str.contains("[.,]")
    return column.notna().all() and column.is_unique and fractions.mean() < 0.5


def fits(cell: str, column: list[str]) -> bool | None:
    """Whether a cell is like a column's numbers or categories. None if there is no telling."""
    column = [other for other in column if other.lower() not in NO_NUMBER]
    if not cell or cell.lower() in NO_NUMBER or not column:
        return None
    if sum(bool(_NUMBER.fullmatch(other)) for other in column) > 0.75 * len(column):
        return bool(_NUMBER.fullmatch(cell))
    singles = sum(count == 1 for count in Counter(column).values())
    return cell in column or (False if singles <= len(column) / 5 else None)


def _head(rows: Iterator[Row], header_row: int, unit: str) -> list[Row]:
    """The first rows, from `header_row` on."""
    head: list[Row] = []
    filled = 0
    for number, cells in rows:
        if number >= header_row and (head or _is_filled(cells)):
            check_width(len(cells))
            head.append((number, cells))
            if (filled := filled + _is_filled(cells)) >= SAMPLE_ROWS:
                break
    if header_row and (not head or head[0][0] != header_row):
        raise InputError(f"`header_row` is {header_row}, but that {unit} is blank or past the end.")
    return head


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _skipping(rows: Iterator[Row], options: Options) -> Iterator[Row]:
    """Without the first `skip_rows` and the last `skip_footer` rows. Blank ones do not count."""
    first, last = options.skip_rows or 0, options.skip_footer or 0
    while first and (row := next(rows, None)):
        first -= _is_filled(row[1])
    if not last:
        yield from rows
    held: deque[Row] = deque()
    for row in rows:
        held.append(row)
        last -= _is_filled(row[1])
        while last < 0:
            last += _is_filled(held[0][1])
            yield held.popleft()


def _without_repeats(
    rows: Iterator[Row], header: list[str], unit: str, notes: list[str]
) -> Iterator[Row]:
    """Tables that were pasted below each other lose their further headers, and the titles above."""
    width = len(header)
    if width < 2 or all(not name or _NUMBER.fullmatch(name) for name in header):
        yield from rows
    held: deque[Row] = deque()
    for row in rows:
        number, cells = row
        is_alike = len(cells) >= width and cells[width - 1].strip() == header[-1]
        if not is_alike or [*map(str.strip, cells[:width])] != header:
            held.append(row)
            if len(held) > _MARGIN:
                yield held.popleft()
            continue
        titles = []
        while held and _is_title(held[-1][1], width):
            titles += [cell.strip() for cell in held.pop()[1] if cell.strip()]
        above = f", and so is {listing(titles)} above it" if titles else ""
        notes.append(f"{unit} {number} repeats the header. Each such {unit} is left out{above}.")
    yield from held


def _is_title(cells: list[str], width: int) -> bool:
    filled = sum(bool(cell.strip()) for cell in cells)
    return filled <= 2 if len(cells) < width else filled < min(2, width - 1)


def _without_blanks(rows: Iterable[Row], kept_width: int | None) -> Iterator[Row]:
    """Blank rows of `kept_width` cells stay if a row follows, so that predictions line up."""
    blanks: list[int] = []
    for number, cells in rows:
        if _is_filled(cells):
            if blanks:
                yield from ((blank, [""] * len(cells)) for blank in blanks)
                blanks = []
            yield number, cells
        elif kept_width is not None and len(cells) >= kept_width:
            blanks.append(number)


def _fitted(
    rows: Iterator[Row], header: list[str], width: int, unit: str, options: Options
) -> Iterator[Row]:
    """The rows with the header's length, of which the first `width` cells must be there."""
    length = len(header)
    for at, (number, cells) in enumerate(rows):
        if len(cells) != length:
            if len(cells) < width or _is_filled(cells[length:]):
                first = "the header" if any(header) else f"the first {unit}"
                advice = "set `separator`, `quote` or `header_row` if the table was misread"
                if (left := 1 + len([*islice(rows, _MARGIN)])) <= _MARGIN and left <= at:
                    left += options.skip_footer or 0
                    advice += f", or set `skip_footer` to {left} if the table ends above it"
                elif not at:
                    advice += f", or set `skip_rows` to {1 + (options.skip_rows or 0)} for a note"
                raise InputError(
                    f"{first} has {width} columns, but {unit} {number} has {len(cells)}. Mend the "
                    f"{unit}, or {advice}."
                )
            cells = (cells + [""] * length)[:length]
        yield number, cells


def _lacks_row_names(header: list[str], below: list[list[str]], separator: str) -> bool:
    """Whether each row begins with a name that has no column in the header, as R writes them."""
    if {*map(len, below)} != {len(header) + 1} or not any(cells[-1] for cells in below):
        return False
    firsts = [cells[0] for cells in below]
    # 4,1 may also be one number, which the separator has cut in two.
    is_cut = separator == "," and all((cells[0] + cells[1]).isdecimal() for cells in below)
    if is_cut and firsts != [str(count) for count in range(1, len(below) + 1)]:
        return False
    return are_row_names(pd.Series([first or None for first in firsts], dtype="str"))


def _find_header(rows: list[Row], wanted: Sequence[str], unit: str) -> int:
    """The row with most of the wanted names, or else the first that is too full to be a title."""
    sample, names = [cells for _, cells in rows], {*map(folded, wanted)}
    named = [len(names.intersection(map(folded, cells))) for cells in sample[:30] if names]
    if max(named, default=0) > len(names) / 2:
        return named.index(max(named))
    if at := _below_notes(rows):
        return at
    filled = [sum(map(bool, cells)) for cells in sample]
    usual = max(Counter(filled).items(), key=lambda item: item[::-1])[0]
    for at, cells in enumerate(sample):
        unnamed_first = not cells[0] and filled[at] == usual - 1 and filled[at] > 1
        if filled[at] > max(2, usual / 2) or filled[at] >= usual or unnamed_first:
            break
    is_data = _looks_like_data(sample[at], sample[at + 1 :])
    # Two names over three columns look like a title, but for the numbers right below them.
    is_short = at and rows[at - 1][0] + 1 == rows[at][0] and 1 < len(sample[at - 1]) == usual - 1
    if is_short and (is_data or any(map(_NUMBER.fullmatch, sample[at]))):
        return at - 1
    if not is_data:
        return at
    raise InputError(
        f"{unit} {rows[at][0]} looks like data, not like column names. Set `header_row` to "
        f"the number of the header's {unit}, or to 0 if there is none."
    )


def _below_notes(rows: list[Row]) -> int:
    """Where names stand below comments, or below notes that end in a blank row or have
    another width. 0 if they do not."""
    sample = [cells for _, cells in rows]
    at = next((at for at, cells in enumerate(sample) if not cells[0].startswith("#")), 0)
    is_as_wide = at + 1 < len(sample) and len(sample[at + 1]) - len(sample[at]) in (0, 1)
    if at and is_as_wide and not _looks_like_data(sample[at], sample[at + 1 :]):
        return at
    usual = Counter(map(len, sample)).most_common(1)[0][0]
    for at in range(1, min(30, len(rows) - 2)):
        is_first_as_wide = len(sample[at]) == usual and usual not in map(len, sample[:at])
        if is_first_as_wide or rows[at - 1][0] + 1 < rows[at][0] == rows[at + 1][0] - 1:
            columns = _columns(sample[at], sample[at + 1 :])
            verdicts = [[*map(fits, cells, columns)] for cells in sample[: at + 1]]
            if True not in verdicts[at] and verdicts[at].count(False) > 1:
                is_data = [False not in row and len(row) == len(columns) for row in verdicts]
                is_header = at == 1 and all(sample[0]) and len(sample[0]) == len(columns)
                return 0 if any(is_data) or is_header else at
    return 0


def _columns(cells: list[str], below: list[list[str]]) -> list[list[str]]:
    below = [row for row in below if row != cells]  # a header may be repeated
    return [[row[at] for row in below if at < len(row) and row[at]] for at in range(len(cells))]


def _looks_like_data(cells: list[str], below: list[list[str]]) -> bool:
    if cells == [str(position) for position in range(len(cells))]:  # pandas' default names
        return False
    like_data, numbers = [], []
    columns = _columns(cells, below)
    # Free text says nothing, so a label beside it decides.
    telling = [pair for pair in zip(cells, columns, strict=True) if fits(*pair) is not None]
    if len(telling) == 1 and len(below) > 5 and telling[0][0] in telling[0][1]:
        return True
    for cell, column in zip(cells, columns, strict=True):
        if _NUMBER.fullmatch(cell):
            like_data.append("number")
            numbers.append((cell, column))
        elif cell:
            like_data.append("word" if _is_like(cell, column) else "")
    if sum(map(bool, like_data)) <= len(like_data) / 2:
        return False
    if (like_data[0] and like_data[-1]) or "word" in like_data:
        return True
    # Names may be numbers, as wavelengths are, but those are in order or unlike their column.
    values = [_size(cell) for cell, _ in numbers]
    steps = [later - value for value, later in pairwise(values)]
    in_order = steps == [1] or (len(steps) > 1 and (min(steps) > 0 or max(steps) < 0))
    is_counted = in_order and all(value % 1 == 0 for value in values)
    return not is_counted and sum(_is_near(*pair) for pair in numbers) > len(numbers) / 2


def _is_like(word: str, column: list[str]) -> bool:
    """Whether the word recurs in its column, or differs from most of it only in its digits."""
    shape = _DIGITS.sub("0", word)
    return word in column or sum(_DIGITS.sub("0", c) == shape for c in column) > len(column) / 2


def _is_near(number: str, column: list[str]) -> bool:
    values = [_size(cell) for cell in column if _NUMBER.fullmatch(cell)]
    if not values:
        return False
    span = max(values) - min(values)
    return min(values) - span <= _size(number) <= max(values) + span


def _size(number: str) -> float:
    """Roughly the number, before the decimal mark is known."""
    found = re.match(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?", number.replace(",", ".").replace("−", "-"))
    return float(found[0]) if found else 0.0
