"""Weka's ARFF format and KEEL's dialect of it, which no library reads."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import Cells, composed, first_of, named_by, text_frames

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_COMMENT = re.compile(rf"(?:^|(?<=[\s,{{]))(?:({_QUOTED})|%.*)|(?<=}})%.*")
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}$|([a-zA-Z]+)\s*(.*))")
_FIELD = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*?)\s*(?=,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*[\d.eE+-]+\s*\}$")
_SPECIAL = re.compile(r"""['"%{?<]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = ("?", "<null>", "")
_DATE_CODES = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "a": "%p"},
    **{"mm": "%M", "ss": "%S", "SSS": "%f", "Z": "%z", "XXX": "%z"},
}
_KINDS = dict.fromkeys(("numeric", "real", "integer"), "number")
_KINDS |= {"string": "category", "date": "date", "relational": "nested"}


class _Attribute(NamedTuple):
    name: str
    kind: str
    values: list[str]  # those that a nominal attribute declares
    detail: str  # a date's format, or KEEL's range


def is_arff(text: str) -> bool:
    first = re.search(r"^[ \t]*([^%\s].*)", text, re.MULTILINE)
    return first is not None and first[1].lower().startswith(("@relation", "@attribute"))


def read_arff(lines: Iterable[str]) -> Iterator[Cells]:
    numbered = enumerate(lines, 1)
    declarations = _declarations(numbered)
    attributes = _attributes(declarations)
    names = [attribute.name for attribute in attributes]
    inputs, outputs = (_listed(declarations, role, names) for role in ("@input", "@output"))
    used = {*inputs, *outputs} if inputs and outputs else {*names}
    left_out = {name: "it is not among the file's @inputs" for name in names if name not in used}
    declared = {a.name: a.kind for a in attributes if a.kind != "date"}
    notes: list[str] = []
    for text in text_frames(names, _rows(numbered, attributes, notes), "line", trim=False):
        for name, kind, values, detail in attributes:
            if kind == "date" and detail:
                text[name] = _iso_dates(text[name], detail)
            if values and len(odd := text[name][~text[name].isin(values)].dropna()):
                raise InputError(f"{first_of(odd)}, a value that the header does not declare.")
        yield Cells(text, declared, outputs, left_out=left_out, warnings=notes)


def _rows(
    lines: Iterable[tuple[int, str]], attributes: list[_Attribute], notes: list[str]
) -> Iterator[tuple[int, list[str | None]]]:
    zeros: list[str | None] = [a.values[0] if a.values else "0" for a in attributes]
    for number, line in lines:
        # Most lines need no tokenizer.
        row = [] if _SPECIAL.search(line) else [v.strip() or None for v in line.split(",")]
        if len(row) != len(attributes) or row == [None]:
            line, weights = _WEIGHT.subn("", _without_comment(line))
            if not line:
                continue
            if weights:
                line = line.rstrip(", \t")
                notes[:] = ["its rows have weights, which are not used."]
            is_sparse = line.startswith("{") and line.endswith("}")
            row = _sparse_row(line, zeros, number) if is_sparse else _row(line, len(zeros), number)
        yield number, row


def _declarations(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str, str]]:
    """The header's (line number, keyword, rest). The lines of data stay in `lines`."""
    found: list[tuple[int, str, str]] = []
    for number, line in lines:
        line = _without_comment(line)
        if match := re.match(r"(@[a-zA-Z]+)\s*(.*)", line):
            if match[1].lower() == "@data":
                return found
            found.append((number, match[1].lower(), match[2]))
        elif line and found:  # a long list of values goes on
            found[-1] = (*found[-1][:2], f"{found[-1][2]} {line}")
    raise InputError("there is no @data line, so this is not a whole ARFF or KEEL file.")


def _attributes(declarations: list[tuple[int, str, str]]) -> list[_Attribute]:
    attributes = []
    depth = 0  # of relational attributes, whose inner attributes are no columns
    for number, keyword, rest in declarations:
        depth -= keyword == "@end"
        if keyword != "@attribute":
            continue
        match = _ATTRIBUTE.match(rest)
        if not match or (match[3] and match[3].lower() not in _KINDS):
            raise InputError(
                f"line {number} does not give an attribute's name and type. "
                "A name with spaces needs quotes."
            )
        kind = _KINDS[match[3].lower()] if match[3] else "category"
        if not depth:
            listed = match[2] or ""
            tokens = (_FIELD if "," in listed else _WORD).findall(listed)
            name, detail = composed(_unquoted(match[1])), _unquoted(match[4] or "")
            attributes.append(_Attribute(name, kind, [*map(_unquoted, tokens)], detail))
        depth += kind == "nested"
    return attributes


def _listed(declarations: list[tuple[int, str, str]], role: str, names: list[str]) -> list[str]:
    """The attributes that KEEL's @inputs or @outputs line lists."""
    found = []
    for number, keyword, rest in declarations:
        if keyword.startswith(role):
            words = [_unquoted(word) for word in _WORD.findall(composed(rest))]
            found += named_by(f"line {number}", words, names)
    return found


def _row(line: str, width: int, number: int) -> list[str | None]:
    tokens = _FIELD.findall(line)
    if len(tokens) != width and len(words := _WORD.findall(line)) == width:
        # Weka also takes tabs and spaces for commas, and allows a comma at the end.
        tokens = words if len(tokens) == 1 or line.endswith(",") else tokens
    if len(tokens) != width:
        raise InputError(f"the header has {width} attributes, but line {number} has {len(tokens)}.")
    return [*map(_value, tokens)]


def _sparse_row(line: str, zeros: list[str | None], number: int) -> list[str | None]:
    """`{position value, ...}`. What is left out is 0, or a nominal attribute's first value."""
    row = zeros.copy()
    words = _WORD.findall(line[1:-1])
    if len(words) % 2 or not all(at.isdecimal() and int(at) < len(row) for at in words[::2]):
        raise InputError(f"line {number} is not a sparse row of the declared attributes.")
    for position, token in zip(words[::2], words[1::2], strict=True):
        row[int(position)] = _value(token)
    return row


def _iso_dates(column: pd.Series, java_format: str) -> pd.Series:
    """The dates in ISO form, or as they are if their format has no counterpart here."""
    parts = re.finditer(r"'([^']*)'|([a-zA-Z])\2*|.", java_format)
    pattern = "".join(part[1] or _DATE_CODES.get(part[0], part[0]) for part in parts)
    try:
        return pd.to_datetime(column, format=pattern, utc=True).dt.strftime("%Y-%m-%dT%H:%M:%S.%f")
    except (ValueError, re.error):
        return column


def _without_comment(line: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", line).strip()


def _value(token: str) -> str | None:
    return None if token in _MISSING else _unquoted(token)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
