"""How well a tree over clinc150's classes recovers their ten domains."""

from collections import Counter
from collections.abc import Mapping
from math import comb
from typing import Any

from dichotomies.tree import Dichotomy


def purity(tree: Dichotomy, domain: Mapping[Any, str]) -> float:
    """Dendrogram purity, which is 1 if every domain is a subtree.

    For two classes of one domain, take that domain's share of the smallest subtree that holds
    both. This is the mean over all such pairs.
    """
    total = 0.0
    for sides in tree.splits():
        first, second = (Counter(domain[label] for label in side) for side in sides)
        size = first.total() + second.total()
        total += sum(first[d] * second[d] * (first[d] + second[d]) / size for d in first)
    return total / sum(comb(n, 2) for n in Counter(domain[c] for c in tree.classes).values())


def leaves(tree: Dichotomy) -> list[Any]:
    """The classes from left to right, so that every subtree is a stretch."""
    return tree.reduce(lambda label: [label], list.__add__)
