"""Ways to build a tree. Each file here defines `build(nodes, rng) -> Dichotomy`."""

import reprlib
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from dichotomies.errors import InputError
from dichotomies.nodes import NeedsNumbers, Nodes
from dichotomies.tree import BadTree, Dichotomy

Build = Callable[[Nodes, np.random.Generator], Dichotomy]

NAMES = [module.name for module in iter_modules(__path__)]


def _fault(tree: object, classes: list[int]) -> str | None:
    if not isinstance(tree, Dichotomy):
        return f"it returned {reprlib.repr(tree)}"
    if unknown := set(tree.classes) - set(classes):
        return f"its tree has the unknown classes {reprlib.repr(sorted(unknown, key=str))}"
    if lacking := set(classes) - set(tree.classes):
        return f"its tree lacks classes {reprlib.repr(sorted(lacking))}"
    try:  # the kernels check no index, and a Dichotomy can be put together by hand
        is_numbered = all(type(label) is int for label in tree.classes)
        whole = is_numbered and tree == Dichotomy.from_nested(tree.to_nested())
    except (LookupError, TypeError, ValueError):
        whole = False
    return None if whole else "its tree is malformed: build it with from_nested or from_splitter"


def run(heuristic: object, nodes: Nodes, rng: np.random.Generator, name: str = "") -> Dichotomy:
    """Build a tree with the file of this name, or with the function that was given."""
    if callable(heuristic):
        build, qualified = heuristic, getattr(heuristic, "__qualname__", None)
        name = name or (f"{build.__module__}.{qualified}" if qualified else repr(build))
    elif heuristic in NAMES:
        name, build = str(heuristic), import_module(f"{__name__}.{heuristic}").build
    else:
        raise ValueError(f"Unknown heuristic {heuristic!r}. Choose from {', '.join(NAMES)}.")
    try:
        tree = build(nodes, rng)
    except NeedsNumbers as error:
        raise InputError(
            f"The heuristic {name} needs numbers, but {error} Encode X before the classifier, or "
            'choose a heuristic that asks only the learner, such as "random_pair".'
        ) from None
    except BadTree as error:
        raise InputError(f"The heuristic {name} built a bad tree: {error}") from error
    if callable(heuristic) and (fault := _fault(tree, nodes.classes)):
        raise InputError(
            f"The heuristic {name} must return a Dichotomy over nodes.classes, but {fault}."
        )
    return tree
