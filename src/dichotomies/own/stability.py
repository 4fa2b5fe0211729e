"""How often each split of a tree of classes recurs when the rows are drawn afresh."""

from collections.abc import Sequence

from dichotomies.tree import Dichotomy

STABLE_SHARE = 0.7  # of the resamples; the customary bar for a branch of a phylogeny


def recurrence(tree: Dichotomy, others: Sequence[Dichotomy]) -> list[float]:
    """For each of `tree.splits()`, the share of the other trees that have it.

    A tree that lacks some classes is judged on the rest. It has no say if it lacks a whole side.
    """
    known = [(set(t.classes), set(map(frozenset, t.splits()))) for t in others]
    shares = []
    for first, second in tree.splits():
        votes = [
            frozenset([first & classes, second & classes]) in splits
            for classes, splits in known
            if first & classes and second & classes
        ]
        shares.append(sum(votes) / max(len(votes), 1))
    return shares
