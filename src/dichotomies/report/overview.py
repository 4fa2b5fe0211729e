"""The report's first figure: each paper's main effect beside ours."""

from pathlib import Path
from typing import Any

from dichotomies.report import plots
from dichotomies.report.model import Figure
from dichotomies.report.saving import save_figure
from dichotomies.report.style import styled

STEM = "overview"


def draw_overview(folder: Path, effects: list[Any], style: dict[str, Any]) -> dict[str, Any]:
    """Each effect is a label, the paper's value, and ours with the ends of its interval."""
    with styled(style):
        drawing, (ax,) = plots.canvas(1.3 + 0.55 * len(effects))
        labels, paper, ours, low, high = zip(*effects, strict=True)
        lines = range(len(effects))
        ax.axvline(0, color="0.3", linewidth=0.8)
        ax.hlines(lines, low, high, "C0", linewidth=2)
        ax.plot(ours, lines, "o", color="C0", markersize=8, label="We measure")
        ax.plot(paper, lines, "D", color="C1", markersize=7, label="The paper reports")
        ax.set_yticks(lines, labels)
        ax.set(xlabel="Mean improvement over the datasets", ylim=(len(effects) - 0.5, -0.5))
        drawing.legend(loc="outside upper right", ncols=2)
        caption = (
            "The main claims. Right of zero, the paper's method is ahead. Lines are 95% intervals."
        )
        saved = save_figure(Figure(STEM, caption, drawing), folder, STEM, [])
    return {"kind": "figure", "stem": STEM, "label": "", "caption": caption} | saved
