"""The tree over the classes, and the uniform sampler."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from dichotomies import newick


class BadTree(ValueError):
    """What was given is not a full binary tree over distinct classes."""


def _order(label: Any) -> tuple[bool, Any]:
    return (False, label) if isinstance(label, (int, Real)) else (True, str(label))


@dataclass(frozen=True, repr=False)
class Dichotomy:
    """An immutable full binary tree whose leaves are classes. The order of children is ignored.

    Build one with `from_nested`, `from_newick` or `sample_dichotomy`.

    >>> tree = Dichotomy.from_nested((3, (1, (2, 4))))
    >>> print(tree)
    ((1, (2, 4)), 3)
    >>> tree == Dichotomy.from_newick(tree.to_newick(), label=int)
    True
    """

    classes: tuple[Any, ...]
    # Merge i joins two earlier nodes into node len(classes) + i; the leaves are nodes 0, 1, ...
    # Small subtrees come first. Being flat, a tree of any depth needs no recursion.
    merges: tuple[tuple[int, int], ...]

    @classmethod
    def _from_merges(cls, labels: Iterable[Any], merges: Sequence[Sequence[int]]) -> "Dichotomy":
        """The one canonical form of merges that are listed children first."""
        labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
        count = len(labels)
        if len(set(labels)) < count:
            raise BadTree("Each class must appear only once in a dichotomy.")
        by_label = sorted(range(count), key=lambda leaf: _order(labels[leaf]))
        new_id = [0] * (count + len(merges))
        for position, leaf in enumerate(by_label):
            new_id[leaf] = position
        size, first = [1] * count, new_id[:count]
        for a, b in merges:
            size.append(size[a] + size[b])
            first.append(min(first[a], first[b]))
        ordered: list[tuple[int, int]] = []
        for node in sorted(range(count, len(size)), key=lambda node: (size[node], first[node])):
            a, b = merges[node - count]
            new_id[node] = count + len(ordered)
            ordered.append(
                (new_id[a], new_id[b]) if first[a] < first[b] else (new_id[b], new_id[a])
            )
        return cls(tuple(labels[leaf] for leaf in by_label), tuple(ordered))

    @classmethod
    def _grow(cls, root: Any, children: Callable[[Any], Sequence[Any]]) -> "Dichotomy":
        """Expand `root` from the top: `children` gives two subtrees, or a leaf's one label."""
        nodes, labels, leaves, pairs = [root], [], [], {}
        for position, node in enumerate(nodes):
            below = children(node)
            if len(below) == 1:
                labels.append(below[0])
                leaves.append(position)
            else:
                pairs[position] = (len(nodes), len(nodes) + 1)
                nodes.extend(below)
        ids = {position: i for i, position in enumerate([*leaves, *reversed(pairs)])}
        return cls._from_merges(labels, [(ids[a], ids[b]) for a, b in reversed(pairs.values())])

    @classmethod
    def from_nested(cls, nested: Any) -> "Dichotomy":
        """Read nested pairs, such as `(3, (1, (2, 4)))`."""

        def children(node: Any) -> Sequence[Any]:
            if not isinstance(node, tuple | list):
                return [node]
            if len(node) != 2:
                raise BadTree(f"An inner node needs two children, but one has {len(node)}.")
            return node

        return cls._grow(nested, children)

    @classmethod
    def from_splitter(
        cls, classes: Iterable[Any], split: Callable[[list[Any]], Iterable[Any]]
    ) -> "Dichotomy":
        """Build from the top. `split` gets two or more classes and returns those of one side."""

        def children(group: list[Any]) -> Sequence[Any]:
            if len(group) == 1:
                return group
            side = set(split(group))
            if not side or not side < set(group):
                raise BadTree(f"{side} does not split {group} in two.")
            return [[c for c in group if c in side], [c for c in group if c not in side]]

        return cls._grow(list(classes), children)

    @classmethod
    def from_newick(cls, text: str, label: Callable[[str], Any] = str) -> "Dichotomy":
        """Read Newick text. It has no types, so pass `label=int` for numbered classes."""
        return cls.from_nested(newick.parse(text, label))

    def reduce(self, leaf: Callable[[Any], Any], join: Callable[[Any, Any], Any]) -> Any:
        """Combine values from the leaves up to the root."""
        values = dict(enumerate(map(leaf, self.classes)))
        for node, (a, b) in enumerate(self.merges, len(self.classes)):
            values[node] = join(values.pop(a), values.pop(b))
        return values.popitem()[1]

    def to_nested(self) -> Any:
        """The tree as nested pairs."""
        return self.reduce(lambda label: label, lambda a, b: (a, b))

    def to_newick(self) -> str:
        """The tree as Newick text."""
        return self.reduce(newick.quote, "({},{})".format) + ";"

    def splits(self) -> list[tuple[frozenset[Any], frozenset[Any]]]:
        """The two sets of classes at each inner node, root first and parents before children."""
        below = [frozenset([label]) for label in self.classes]
        for a, b in self.merges:
            below.append(below[a] | below[b])
        return [(below[a], below[b]) for a, b in reversed(self.merges)]

    def relabel(self, labels: Any) -> "Dichotomy":
        """The same tree with each class `c` renamed to `labels[c]`."""
        return self._from_merges([labels[label] for label in self.classes], self.merges)

    def restrict(self, labels: Mapping[Any, Any]) -> "Dichotomy":
        """Like `relabel`, but the classes that `labels` does not name are pruned."""
        kept = self.reduce(labels.get, lambda a, b: b if a is None else a if b is None else (a, b))
        if kept is None:
            raise ValueError("None of the tree's classes is left.")
        return self.from_nested(kept)

    def draw(self, ax: Any = None, notes: Sequence[str] | None = None) -> Any:
        """Draw the tree on matplotlib axes, and return them. `notes` label the `splits()`."""
        from dichotomies.tree_drawing import draw_tree

        return draw_tree(self, ax, notes)

    def __str__(self) -> str:
        return self.reduce(repr, "({}, {})".format)

    def __repr__(self) -> str:
        return f"Dichotomy.from_nested({self})"


def sample_dichotomy(classes: Iterable[Hashable], random_state: Any = None) -> Dichotomy:
    """Draw one of the (2c − 3)!! trees over c classes, each with the same probability.

    This is Furnas's edge insertion: each class in turn is attached to a random edge, counting
    one edge above the root.

    >>> len(sample_dichotomy("abcde", random_state=0).splits())
    4
    """
    labels = sorted(classes, key=_order)
    count = len(labels)
    if count == 0:
        raise ValueError("A dichotomy needs at least one class.")
    # Leaf k is slot 2k and the inner node added with it is slot 2k − 1, whose two children are
    # links 2k − 1 and 2k. Link 0 is the edge above the root.
    links = [0] * (2 * count - 1)
    edges = np.random.default_rng(random_state).random(count - 1).tolist()
    for k, position in enumerate(edges, 1):
        edge = int(position * (2 * k - 1))
        links[2 * k - 1], links[2 * k] = links[edge], 2 * k
        links[edge] = 2 * k - 1
    return Dichotomy._grow(
        links[0], lambda slot: links[slot : slot + 2] if slot % 2 else [labels[slot // 2]]
    )
