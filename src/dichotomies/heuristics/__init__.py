"""Ways to build a tree. Each file here defines `build(nodes, rng) -> Dichotomy`."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy

NAMES = [module.name for module in iter_modules(__path__)]


def run(heuristic: Any, nodes: Nodes, rng: np.random.Generator) -> Dichotomy:
    """Build a tree with the file of this name, or with the function that was given."""
    if not callable(heuristic):
        if heuristic not in NAMES:
            raise ValueError(f"Unknown heuristic {heuristic!r}. Choose from {', '.join(NAMES)}.")
        heuristic = import_module(f"{__name__}.{heuristic}").build
    tree = heuristic(nodes, rng)
    if not isinstance(tree, Dichotomy) or list(tree.classes) != nodes.classes:
        raise ValueError(f"A heuristic must return a Dichotomy over nodes.classes, not {tree!r}.")
    return tree
