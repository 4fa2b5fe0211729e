"""Checks of a classifier's parameters, whose messages say what would be allowed."""

from collections.abc import Sequence
from math import inf
from numbers import Integral, Real

from dichotomies.errors import InputError


def check_choice(name: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        others = ", ".join(f'"{each}"' for each in allowed[:-1])
        raise InputError(f'{name} must be {others} or "{allowed[-1]}", not {value!r}.')


def check_count(name: str, value: object, most: float = inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        limits = "of at least 1" if most == inf else f"from 1 to {most:,}"
        raise InputError(f"{name} must be a whole number {limits}, not {value!r}.")


def checked_number(name: str, value: object, zero_allowed: bool = False) -> float:
    if isinstance(value, Real) and (0 < float(value) < inf or (zero_allowed and value == 0)):
        return float(value)
    least = "of at least 0" if zero_allowed else "above 0"
    raise InputError(f"{name} must be a finite number {least}, not {value!r}.")
