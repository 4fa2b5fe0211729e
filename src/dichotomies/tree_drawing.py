"""A picture of a dichotomy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dichotomies.tree import Dichotomy


def draw_tree(tree: "Dichotomy", ax: Any = None, notes: Sequence[str] | None = None) -> Any:
    """The root is on the left and each class has a line of its own, so long labels fit."""
    if notes is not None and len(notes) != len(tree.merges):
        raise ValueError(
            f"The tree has {len(tree.merges)} splits, but there are {len(notes)} notes."
        )
    waiting = list(notes or [])  # the last is the first merge's
    lines = [note.splitlines() for note in waiting if note]
    if ax is None:
        from matplotlib import pyplot as plt

        depth = tree.reduce(lambda _: 0, lambda a, b: 1 + max(a, b))
        longest = max((len(line) for note in lines for line in note), default=0)
        width = max(5, 1.5 + depth * (0.3 + 0.065 * longest)) if lines else 5
        spacing = max(0.3, 0.1 + 0.14 * max(map(len, lines), default=0))
        size = width, 0.6 + spacing * len(tree.classes)
        ax = plt.figure(figsize=size, layout="constrained").subplots()
    order = tree.reduce(lambda label: [label], lambda a, b: a + b)
    line_of = {label: line for line, label in enumerate(order)}

    def leaf(label: Any) -> tuple[float, float]:
        place = (0, line_of[label])
        ax.annotate(
            str(label), place, (5, 0), textcoords="offset points", va="center", parse_math=False
        )
        return place

    def join(a: tuple[float, float], b: tuple[float, float]) -> tuple[float, float]:
        x, y = min(a[0], b[0]) - 1, (a[1] + b[1]) / 2
        dot = {"marker": "o", "markevery": [2], "markersize": 6, "mfc": "C0", "mec": "C0"}
        ax.plot([a[0], x, x, x, b[0]], [a[1], a[1], y, b[1], b[1]], color="0.35", lw=1.2, **dot)
        if waiting and (note := waiting.pop()):
            style = {"va": "center", "fontsize": 8, "color": "C0", "parse_math": False}
            ax.annotate(note, (x, y), (6, 0), textcoords="offset points", **style)
        return x, y

    root_x = tree.reduce(leaf, join)[0]
    ax.set(xlim=(root_x - 0.3, 0.05), ylim=(len(order) - 0.5, -0.5))
    ax.set_axis_off()
    return ax
