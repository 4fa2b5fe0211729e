"""Newick text for trees whose labels may hold any character."""

import re
from collections.abc import Callable
from typing import Any

_BARE = r"[^\s()\[\]':;,]+"
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TOKEN = re.compile(
    rf"(?P<skip>\s+|\[[^\]]*\]|:\s*(?P<length>{_BARE}))"
    rf"|'(?P<quoted>(?:[^']|'')*)'|(?P<bare>{_BARE})|(?P<mark>.)"
)


def quote(label: object) -> str:
    """A label as Newick. Underscores are quoted because other readers turn them into spaces."""
    text = str(label)
    is_bare = re.fullmatch(_BARE, text) and "_" not in text
    return text if is_bare else "'" + text.replace("'", "''") + "'"


def parse(text: str, label: Callable[[str], object]) -> Any:
    """Nested lists of labels. Comments, branch lengths and names of inner nodes are dropped."""
    open_groups: list[list[Any]] = [[]]
    previous = "("
    for token in _TOKEN.finditer(text):
        if token["length"] and not _NUMBER.fullmatch(token["length"]):
            raise ValueError(
                f"Not Newick: {token['length']!r} after a colon is no branch length. Put a label "
                "that holds a colon in single quotes."
            )
        if token["skip"]:
            continue
        kind = token["mark"] or "label"
        expects_subtree = previous in ("(", ",")
        if kind == "(" and expects_subtree:
            open_groups.append([])
        elif kind == "label" and expects_subtree:
            open_groups[-1].append(label(token["bare"] or token["quoted"].replace("''", "'")))
        elif kind in (",", ")") and not expects_subtree and len(open_groups) > 1:
            if kind == ")":
                group = open_groups.pop()
                open_groups[-1].append(group)
        elif not (
            (kind == "label" and previous == ")")
            or (kind == ";" and not expects_subtree and len(open_groups) == 1)
        ):
            raise ValueError(
                f"Not Newick: unexpected {token[0]!r} at character {token.start() + 1}."
            )
        previous = kind
    if len(open_groups) > 1 or not open_groups[0]:
        raise ValueError("Not Newick: the text ends before the tree is complete.")
    return open_groups[0][0]
