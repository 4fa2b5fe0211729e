"""How large a dataset may be. docs/files.md lists these limits."""

from dichotomies.errors import InputError

LIMITS = {
    "bytes in a file": 250_000_000,
    "bytes after unpacking": 1_000_000_000,
    "cells": 100_000_000,
    "classes": 1_000,
    "columns": 10_000,
    "sparse columns": 1_000_000,
}


def check_limit(what: str, amount: int, advice: str = "Use a sample of the rows.") -> None:
    if amount > LIMITS[what]:
        raise InputError(f"{amount:,} {what} exceed the limit of {LIMITS[what]:,}. {advice}")


def check_width(columns: int) -> None:
    """Refuse far too many columns at once, before it is known which of them are features."""
    if columns > 20_000:
        check_limit("columns", columns, "Keep fewer columns.")
