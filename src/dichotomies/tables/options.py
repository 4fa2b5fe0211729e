"""How a file is to be read: one record for the command, a config and `read_dataset`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dichotomies.errors import InputError

CHOICES = {
    "decimal": (".", ","),
    "date_order": ("dmy", "mdy", "ymd"),
    "folding": ("shuffled", "blocks"),
    "quote": ('"', "'", "none"),
}
_COUNTS = ("header_row", "skip_rows", "skip_footer")


class Options(NamedTuple):
    """`read_dataset` explains each."""

    target: str | None = None
    group_by: str | None = None
    group_pattern: str | None = None
    order_by: str | None = None
    folding: str | None = None
    feature: Sequence[str] = ()
    class_order: Sequence[str] = ()
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    skip_rows: int | None = None
    skip_footer: int | None = None
    quote: str | None = None
    missing: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    ignore: Sequence[str] = ()
    wanted: Sequence[str] = ()  # in a file of rows to predict: the columns that the model needs
    keep: Sequence[str] = ()  # and those that are copied, with any spaces round their cells


def options_among(settings: Mapping[str, Any]) -> Options:
    """YAML reads -999 as a number, and one text is easily given in place of a list."""
    found: dict[str, Any] = {}
    for name, default in Options._field_defaults.items():
        if (value := settings.get(name)) is None:
            continue
        if name in CHOICES and value not in CHOICES[name]:
            raise InputError(f"`{name}` must be {' or '.join(map(repr, CHOICES[name]))}.")
        if name in _COUNTS and value < 0:
            raise InputError(f"`{name}` cannot be negative.")
        if default == ():
            found[name] = [value] if isinstance(value, str) else [*map(str, value)]
        else:
            found[name] = value if name in _COUNTS else str(value)
    return Options(**found)
