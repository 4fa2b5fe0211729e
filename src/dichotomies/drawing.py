"""A picture of a dichotomy."""

from typing import TYPE_CHECKING, Any

from matplotlib import pyplot as plt

if TYPE_CHECKING:
    from dichotomies.tree import Dichotomy


def draw_tree(tree: "Dichotomy", ax: Any = None) -> Any:
    """The root is on the left and each class has a line of its own, so long labels fit."""
    if ax is None:
        ax = plt.subplots(figsize=(5, 0.6 + 0.3 * len(tree.classes)), layout="constrained")[1]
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
        ax.plot([a[0], x, x, b[0]], [a[1], a[1], b[1], b[1]], color="0.35", linewidth=1.2)
        ax.plot(x, y, "o", color="C0", markersize=6)
        return x, y

    root_x = tree.reduce(leaf, join)[0]
    ax.set(xlim=(root_x - 0.3, 0.05), ylim=(len(order) - 0.5, -0.5))
    ax.set_axis_off()
    return ax
