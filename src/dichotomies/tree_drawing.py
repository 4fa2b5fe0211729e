"""A picture of a dichotomy."""

from collections.abc import Sequence

from matplotlib import pyplot as plt
from matplotlib.axes import Axes


def _new_axes(leaves: int, depth: int, notes: Sequence[str]) -> Axes:
    lines = [note.splitlines() for note in notes if note]
    longest = max((len(line) for note in lines for line in note), default=0)
    width = max(5, 1.5 + depth * (0.3 + 0.065 * longest)) if lines else 5
    spacing = max(0.3, 0.1 + 0.14 * max(map(len, lines), default=0))
    return plt.figure(figsize=(width, 0.6 + spacing * leaves), layout="constrained").subplots()


def draw_tree(
    labels: Sequence[str],
    merges: Sequence[tuple[int, int]],
    ax: Axes | None,
    notes: Sequence[str] | None,
) -> Axes:
    """The root is on the left and each class has a line of its own, so long labels fit."""
    if notes is not None and len(notes) != len(merges):
        raise ValueError(f"The tree has {len(merges)} splits, but there are {len(notes)} notes.")
    notes, xs = notes or [""] * len(merges), [0] * len(labels)
    below: dict[int, list[int]] = {}
    for node, (a, b) in enumerate(merges, len(labels)):
        below[node] = below.pop(a, [a]) + below.pop(b, [b])
        xs.append(min(xs[a], xs[b]) - 1)
    ax = ax or _new_axes(len(labels), -xs[-1], notes)
    ys = {leaf: float(line) for line, leaf in enumerate(below.get(len(xs) - 1, [0]))}
    text: dict = {"textcoords": "offset points", "va": "center", "parse_math": False}
    dot: dict = {"marker": "o", "markevery": [2], "markersize": 6, "mfc": "C0", "mec": "C0"}
    for leaf, label in enumerate(labels):
        ax.annotate(label, (0, ys[leaf]), (5, 0), **text)
    for node, ((a, b), note) in enumerate(zip(merges, notes[::-1], strict=True), len(labels)):
        x, y = xs[node], ys.setdefault(node, (ys[a] + ys[b]) / 2)
        ax.plot([xs[a], x, x, x, xs[b]], [ys[a], ys[a], y, ys[b], ys[b]], c="0.35", lw=1.2, **dot)
        if note:
            ax.annotate(note, (x, y), (6, 0), fontsize=8, color="C0", **text)
    ax.set(xlim=(xs[-1] - 0.3, 0.05), ylim=(len(labels) - 0.5, -0.5))
    ax.set_axis_off()
    return ax
