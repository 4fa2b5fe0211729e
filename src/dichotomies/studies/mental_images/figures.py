"""The figure of Coda et al."""

import math
from collections.abc import Iterator

import pandas as pd

from dichotomies.report import plots
from dichotomies.report.model import Figure
from dichotomies.report.stored import Run


def figure1_mental_images(run: Run) -> Iterator[Figure]:
    images = run.read("mental-images/images")
    shown = pictures(images)
    side = math.isqrt(len(shown))
    rows = side if side**2 == len(shown) else 1
    height = min(plots.page_width() / shown.shape[1], 2) + plots.lines(5.5)
    drawing, axes = plots.canvas(height, columns=shown.shape[1])
    drawing.set_layout_engine("compressed")
    for ax, (label, picture) in zip(axes, shown.items(), strict=True):
        image = ax.imshow(picture.to_numpy().reshape(rows, -1), cmap="Greys", vmin=0, vmax=1)
        ax.set(title=plots.short(f"Class {label}"), xticks=[], yticks=[])
    drawing.colorbar(image, ax=axes, location="bottom", shrink=0.6, aspect=30, label="Intensity")
    caption = (
        f"Mental images of {images['dataset'].iloc[0]}. The darker a feature, the more of its bits "
        "were on."
    )
    yield Figure("figure1_mental_images", caption, drawing)


def pictures(images: pd.DataFrame) -> pd.DataFrame:
    """Features × classes."""
    return images.pivot_table("intensity", "feature", "class")[images["class"].unique()]
