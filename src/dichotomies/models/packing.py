"""Long lists as a few arrays, since skops spends a millisecond on every object that it stores.

A file names `Packed` and a key of `_UNPACK`, so both belong to the format of saved models.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

_FEW = 8  # fewer items are stored one by one
_JSON_TYPES = {str, int, float, bool, type(None)}
_SEQUENCES = (list, tuple, frozenset)
_UNPACK: dict[str, Callable[..., object]] = {
    "json": json.loads,
    "scalars": list,
    "tuple": tuple,
    "dict": lambda keys, values: dict(zip(keys, values, strict=True)),
    "objects": lambda items: np.fromiter(items, object, len(items)),
    "arrays": lambda joined, ends: [joined[a:b] for a, b in pairwise(ends)],
    "sequences": lambda kind, joined, ends: [kind(joined[a:b]) for a, b in pairwise(ends)],
    "records": lambda kind, *columns: [kind(*row) for row in zip(*columns, strict=True)],
    "shared": lambda distinct, positions: [distinct[at] for at in positions],
}


class Packed:
    """skops rebuilds this by calling the class, and the call gives back the original value."""

    arguments: tuple[object, ...]

    def __new__(cls, form: str, *parts: Any) -> Any:
        if form in ("sequences", "records") and not (parts[0] in _SEQUENCES or _fields(parts[0])):
            raise TypeError(f"{parts[0]!r} is never packed.")  # so a file calls nothing else
        return _UNPACK[form](*parts)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Packed, self.arguments


def _stand_in(*arguments: object) -> Packed:
    (result := object.__new__(Packed)).arguments = arguments
    return result


def _fields(kind: type) -> Sequence[str]:
    """Those of our own records, which their constructors take in this order."""
    if not isinstance(kind, type) or not kind.__module__.startswith("dichotomies."):
        return ()
    if issubclass(kind, BaseEstimator):  # its fields are its parameters, without what it learned
        return ()
    return [f.name for f in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", ())


def packed(value: Any) -> object:
    """What to hand skops in place of `value`, which stays as it is."""
    kind = type(value)
    if kind is list:
        return _packed_list(value)
    if kind is tuple:
        return _stand_in("tuple", _packed_list([*value])) if len(value) > 1 else value
    if kind is dict:
        # skops would read the keys False and None back as text.
        if len(value) > _FEW**2 or any(type(key) is not str for key in value):
            return _stand_in("dict", _packed_list([*value]), _packed_list([*value.values()]))
        return {key: packed(each) for key, each in value.items()}
    if kind is np.ndarray and value.dtype == object and value.ndim == 1:
        return _stand_in("objects", _packed_list([*value]))
    is_known = kind.__module__.startswith(("sklearn.", "dichotomies."))
    if is_known and isinstance(value, BaseEstimator):
        names: Sequence[str] = [*vars(value)]
    elif not (is_dataclass(kind) and (names := _fields(kind))):
        return value
    copy = object.__new__(kind)
    vars(copy).update({name: packed(vars(value)[name]) for name in names})
    return copy


def _packed_list(items: list[Any]) -> object:
    kinds = {*map(type, items)}
    kind = next(iter(kinds)) if len(kinds) == 1 else object
    if len(items) > 1 and kinds <= _JSON_TYPES:
        return _stand_in("json", json.dumps(items))
    if len(items) > 1 and (names := _fields(kind)):
        if len(distinct := {id(item): item for item in items}) < len(items):
            places = {key: at for at, key in enumerate(distinct)}
            positions = np.array([places[id(item)] for item in items])
            return _stand_in("shared", _packed_list([*distinct.values()]), positions)
        columns = (_packed_list([getattr(item, name) for item in items]) for name in names)
        return _stand_in("records", kind, *columns)
    if len(items) > 1 and kind in _SEQUENCES:
        ends = np.cumsum([0, *map(len, items)])
        return _stand_in("sequences", kind, _packed_list([*chain(*items)]), ends)
    if len(items) >= _FEW and issubclass(kind, np.number):
        return _stand_in("scalars", np.array(items))
    if len(items) >= _FEW and kind is np.ndarray:
        forms = {(item.dtype, item.ndim) for item in items}
        if forms == {(items[0].dtype, 1)} and items[0].dtype.kind in "if":
            return _stand_in("arrays", np.concatenate(items), np.cumsum([0, *map(len, items)]))
    return [*map(packed, items)]
