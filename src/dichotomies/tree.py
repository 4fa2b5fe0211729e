"""The tree over the classes, and the uniform sampler."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from dichotomies import newick

if TYPE_CHECKING:
    from matplotlib.axes import Axes

T = TypeVar("T")
Label = Any  # of a class: whatever the user's y holds
Nested = Any  # a label, or a pair of these
Merges = tuple[tuple[int, int], ...]


class BadTree(ValueError):
    """What was given is not a full binary tree over distinct classes."""


def _order(label: Label) -> tuple[bool, Label]:
    return (False, label) if isinstance(label, (int, Real)) else (True, str(label))


def _plain(labels: Iterable[Label]) -> list[Label]:
    labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
    if len(set(labels)) < len(labels):
        raise BadTree("Each class must appear only once in a dichotomy.")
    return labels


def _canonical(leaves: Sequence[int], joins: Iterable[Sequence[int]]) -> Merges:
    """The one form of a tree. Its nodes have any numbers, and `leaves` are in the classes' order.

    A join is a node and its two children, and comes after theirs.
    """
    place = {leaf: position for position, leaf in enumerate(leaves)}
    size, first, ranked = dict.fromkeys(leaves, 1), place.copy(), []
    for node, a, b in joins:
        if first[b] < first[a]:
            a, b = b, a
        size[node], first[node] = size[a] + size[b], first[a]
        ranked.append((size[node], first[a], node, a, b))
    merges = []
    for _, _, node, a, b in sorted(ranked):
        merges.append((place[a], place[b]))
        place[node] = len(place)
    return tuple(merges)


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

    classes: tuple[Label, ...]
    # Merge i joins two earlier nodes into node len(classes) + i; the leaves are nodes 0, 1, ...
    # Small subtrees come first. Being flat, a tree of any depth needs no recursion.
    merges: Merges

    @classmethod
    def _joined(cls, leaves: Mapping[int, Label], joins: Iterable[Sequence[int]]) -> Self:
        labels = dict(zip(leaves, _plain(leaves.values()), strict=True))
        order = sorted(labels, key=lambda leaf: _order(labels[leaf]))
        return cls(tuple(labels[leaf] for leaf in order), _canonical(order, joins))

    @classmethod
    def _grow(cls, root: T, children: Callable[[T], Sequence[T]]) -> Self:
        """Expand `root` from the top: `children` gives two subtrees, or a leaf's one label."""
        nodes, leaves, joins = [root], {}, []
        for position, node in enumerate(nodes):
            below = children(node)
            if len(below) == 1:
                leaves[position] = below[0]
            else:
                joins.append((position, len(nodes), len(nodes) + 1))
                nodes.extend(below)
        return cls._joined(leaves, reversed(joins))

    @classmethod
    def from_nested(cls, nested: Nested) -> Self:
        """Read nested pairs, such as `(3, (1, (2, 4)))`."""

        def children(node: Nested) -> Sequence[Nested]:
            if not isinstance(node, tuple | list):
                return [node]
            if len(node) != 2:
                raise BadTree(f"An inner node needs two children, but one has {len(node)}.")
            return node

        return cls._grow(nested, children)

    @classmethod
    def from_splitter(
        cls, classes: Iterable[Label], split: Callable[[list[Label]], Iterable[Label]]
    ) -> Self:
        """Build from the top. `split` gets two or more classes and returns those of one side."""

        def children(group: list[Label]) -> Sequence[list[Label]]:
            if len(group) == 1:
                return group
            side = set(split(group))
            if not side or not side < set(group):
                raise BadTree(f"{side} does not split {group} in two.")
            return [[c for c in group if c in side], [c for c in group if c not in side]]

        return cls._grow(list(classes), children)

    @classmethod
    def from_newick(cls, text: str, label: Callable[[str], Label] = str) -> Self:
        """Read Newick text. It has no types, so pass `label=int` for numbered classes."""
        return cls.from_nested(newick.parse(text, label))

    def reduce(self, leaf: Callable[[Label], Any], join: Callable[[Any, Any], Any]) -> Any:
        """Combine values from the leaves up to the root."""
        values = dict(enumerate(map(leaf, self.classes)))
        for node, (a, b) in enumerate(self.merges, len(self.classes)):
            values[node] = join(values.pop(a), values.pop(b))
        return values.popitem()[1]

    def to_nested(self) -> Nested:
        """The tree as nested pairs."""
        return self.reduce(lambda label: label, lambda a, b: (a, b))

    def to_newick(self) -> str:
        """The tree as Newick text."""
        return self.reduce(newick.quote, "({},{})".format) + ";"

    def splits(self) -> list[tuple[frozenset[Label], frozenset[Label]]]:
        """The two sets of classes at each inner node, root first and parents before children."""
        below = [frozenset([label]) for label in self.classes]
        for a, b in self.merges:
            below.append(below[a] | below[b])
        return [(below[a], below[b]) for a, b in reversed(self.merges)]

    def relabel(self, labels: Mapping[Label, Label] | Sequence[Label] | np.ndarray) -> Self:
        """The same tree with each class `c` renamed to `labels[c]`."""
        joins = [(node, *pair) for node, pair in enumerate(self.merges, len(self.classes))]
        return self._joined({leaf: labels[c] for leaf, c in enumerate(self.classes)}, joins)

    def restrict(self, labels: Mapping[Label, Label]) -> Self:
        """Like `relabel`, but the classes that `labels` does not name are pruned."""
        kept = self.reduce(labels.get, lambda a, b: b if a is None else a if b is None else (a, b))
        if kept is None:
            raise ValueError("None of the tree's classes is left.")
        return self.from_nested(kept)

    def draw(self, ax: "Axes | None" = None, notes: Sequence[str] | None = None) -> Any:
        """Draw the tree on matplotlib axes, and return them. `notes` label the `splits()`."""
        from dichotomies.tree_drawing import draw_tree  # no training job needs matplotlib

        return draw_tree([*map(str, self.classes)], self.merges, ax, notes)

    def __str__(self) -> str:
        return self.reduce(repr, "({}, {})".format)

    def __repr__(self) -> str:
        return f"Dichotomy.from_nested({self})"


def sample_dichotomy(
    classes: Iterable[Hashable],
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
) -> Dichotomy:
    """Draw one of the (2c − 3)!! trees over c classes, each with the same probability.

    This is Furnas's edge insertion: each class in turn is attached to a random edge, counting
    one edge above the root.

    >>> len(sample_dichotomy("abcde", random_state=0).splits())
    4
    """
    labels = sorted(_plain(classes), key=_order)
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
    joins, slots = [], [links[0]]
    for slot in slots:
        if slot % 2:
            slots += (pair := links[slot : slot + 2])
            joins.append((slot, *pair))
    return Dichotomy(tuple(labels), _canonical(range(0, 2 * count, 2), reversed(joins)))
