"""Trees that keep given groups of classes together, and answers in terms of those groups."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from numbers import Real

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from dichotomies.kernels.node_predict import TIE
from dichotomies.nodes import Nodes
from dichotomies.tree import Dichotomy, Label, Nested
from dichotomies.validation.inputs import Table
from dichotomies.validation.targets import Taxonomy

Path = tuple[Hashable, ...]  # a class's groups, the widest first


def paths_of(taxonomy: Taxonomy, labels: list[Label]) -> list[Path]:
    if taxonomy is None:
        return [()] * len(labels)
    if not isinstance(taxonomy, Mapping):
        raise ValueError(
            f"taxonomy must be a dict from labels to their groups, not {taxonomy!r:.60}."
        )
    if missing := [label for label in labels if label not in taxonomy]:
        raise ValueError(f"taxonomy lacks the labels {missing[:10]}. Give one in no group ().")
    given = [taxonomy[label] for label in labels]
    return [tuple(path) if isinstance(path, tuple | list) else (path,) for path in given]


def members(paths: Mapping[Label, Path]) -> dict[Path, list[Label]]:
    """Each group's classes."""
    found = defaultdict(list)
    for label, path in paths.items():
        for depth in range(1, len(path) + 1):
            found[path[:depth]].append(label)
    return found


def within(
    paths: Sequence[Path], nodes: Nodes, choose: Callable[[Nodes], list[Dichotomy]]
) -> list[Dichotomy]:
    """`choose` arranges each group's children, as if each child were one class."""
    if not any(paths):
        return choose(nodes)
    groups = {(): nodes.classes} | members(dict(enumerate(paths)))
    parents = [*paths, *(group[:-1] for group in groups if group)]
    widest = max(Counter(parents).values())
    built: dict[Path, list[Nested]] = {}  # a group's subtrees as nested pairs, one for each tree
    for group in sorted(groups, key=len, reverse=True):
        leaves = [label for label in groups[group] if paths[label] == group]
        deeper = [paths[label] for label in groups[group] if paths[label] != group]
        below = dict.fromkeys(path[: len(group) + 1] for path in deeper)
        parts = [[label] for label in leaves] + [groups[child] for child in below]
        subtrees = [[label] for label in leaves] + [built.pop(child) for child in below]
        if len(parts) == 1:
            built[group] = subtrees[0]
            continue
        trees = choose(nodes.merged(parts, widest))
        built[group] = [
            _grafted(tree, [each[at % len(each)] for each in subtrees])
            for at, tree in enumerate(trees)
        ]
    return [Dichotomy.from_nested(nested) for nested in built[()]]


def _grafted(tree: Dichotomy, subtrees: list[Nested]) -> Nested:
    return tree.reduce(subtrees.__getitem__, lambda a, b: (a, b))


def group_names(paths: Mapping[Label, Path], tree: Dichotomy) -> list[list[str]]:
    """For each of `tree.splits()`, the groups that hold just its classes."""
    named = defaultdict(list)
    for group, labels in members({label: paths[label] for label in tree.classes}).items():
        named[frozenset(labels)].append(str(group[-1]))
    return [named[a | b] for a, b in tree.splits()]


def check_kept(paths: Sequence[Path], tree: Dichotomy) -> None:
    groups = members(dict(enumerate(paths)))
    subtrees = {a | b for a, b in tree.splits()} if groups else set()
    for group, labels in groups.items():
        if len(labels) > 1 and frozenset(labels) not in subtrees:
            raise ValueError(f"The given tree cuts across the taxonomy's group {group}.")


class CoarseMixin:
    classes_: np.ndarray
    _paths: list[Path]
    predict_proba: Callable[..., np.ndarray]

    def _groups(self) -> dict[Path, list[int]]:
        check_is_fitted(self)
        return members(dict(enumerate(self._paths)))

    @property
    def groups_(self) -> list[Path]:
        """The taxonomy's groups, such as `("plant", "tree")`, as `predict_group_proba` has them."""
        return [*self._groups()]

    def _summed(self, shares: np.ndarray) -> np.ndarray:
        groups = [*self._groups().values()]
        starts, classes = np.cumsum([0, *map(len, groups)]), [c for group in groups for c in group]
        shape = len(groups), shares.shape[1]
        belongs = sparse.csr_array((np.ones(len(classes)), classes, starts), shape)
        return (belongs @ shares.T).T

    def predict_group_proba(self, X: Table) -> np.ndarray:
        """For each of `groups_`, the summed probability of its classes."""
        return self._summed(self.predict_proba(X))

    def predict_coarse(self, X: Table, confidence: float = 0.9) -> list[Path]:
        """For each row, the narrowest group or class whose probability reaches `confidence`.

        An answer is a path, such as `("plant", "tree", "oak")` or `("plant",)`, or `()` if nothing
        reaches it. Narrow means few classes, and the more probable of two wins.
        """
        if not (isinstance(confidence, Real) and 0 <= float(confidence) <= 1):
            raise ValueError(f"confidence must be between 0 and 1, not {confidence!r}.")
        shares, groups = self.predict_proba(X), self._groups()
        labels = self.classes_.tolist()
        answers = [(*path, label) for path, label in zip(self._paths, labels, strict=True)]
        answers += [*reversed(groups), ()]  # of two with the same classes, the deeper comes first
        sizes = np.array([1] * len(labels) + [*map(len, reversed(groups.values())), len(answers)])
        shares = np.hstack([shares, self._summed(shares)[:, ::-1], np.ones((len(shares), 1))])
        costs = np.where(shares >= confidence * (1 - TIE), 2 * sizes - shares, np.inf)
        return [answers[at] for at in costs.argmin(axis=1)]
