"""The report's first figure: each paper's main effect beside ours."""

from pathlib import Path
from typing import Any

import pandas as pd

from dichotomies.report import plots
from dichotomies.report.model import Figure
from dichotomies.report.saving import save_figure
from dichotomies.report.style import styled

STEM = "overview"


def draw_overview(folder: Path, effects: list[tuple], style: dict[str, Any]) -> Figure:
    """Each effect is a label, the paper's value, and ours with the ends of its interval."""
    ours = pd.DataFrame(effects, columns=["row", "paper", "value", "low", "high"])
    theirs = pd.DataFrame({"row": ours["row"], "value": ours["paper"], "kind": "The paper reports"})
    caption = (
        "The main claims. Right of zero, the paper's method is ahead. Lines are 95% intervals."
    )
    with styled(style | {"width": min(style["width"], 5)}):  # it has half of the page
        points = pd.concat([ours.assign(kind="We measure"), theirs])
        drawing = plots.dots(points, "Mean improvement over the datasets", spacing=3.2, size=7)
        return save_figure(Figure(STEM, caption, drawing), folder, STEM, [])
