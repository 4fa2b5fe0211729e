"""A table or a figure as files."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib

from dichotomies.files import atomic, guarded, write_text
from dichotomies.report.model import Figure, Table
from dichotomies.report.rendering import render

_MOST_PIXELS = 16_000  # on a side; a tree of hundreds of classes is very tall
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save_table(table: Table, folder: Path, stem: str, style: dict[str, Any]) -> Table:
    numbers = table.numbers.map(guarded).rename(columns=guarded)
    write_text(folder / f"{stem}.csv", numbers.to_csv(index=False, float_format="%.8g"))
    shown = table
    if not style.get("printed_values"):
        ours = [replace(panel, paper=[], marks=[]) for panel in table.panels if not panel.is_papers]
        shown = replace(table, panels=ours)
    label = "tab:" + re.sub(r"[^A-Za-z0-9_.-]", "-", f"{Path(stem).parts[0]}-{table.name}")
    wide = style.get("span_columns")
    render("table.md", folder / f"{stem}.md", table=shown)
    render("table.tex", folder / f"{stem}.tex", table=shown, label=label, span_columns=wide)
    return replace(table, stem=stem, suffixes=["csv", "tex", "md"])


def save_figure(figure: Figure, folder: Path, stem: str, formats: list[str]) -> Figure:
    """The pages show the PNG, so it is always written."""
    drawing, dpi = figure.drawing, matplotlib.rcParams["savefig.dpi"]
    width, height = drawing.get_size_inches()
    dpi = min(drawing.dpi if dpi == "figure" else dpi, _MOST_PIXELS / max(width, height))
    suffixes = list(dict.fromkeys(["png", *formats]))
    for suffix in suffixes:
        with atomic(folder / f"{stem}.{suffix}") as scratch:
            drawing.savefig(scratch, dpi=dpi, metadata=_UNDATED.get(suffix))
        drawing.set_layout_engine("none")  # laid out once, for all formats
    return replace(figure, stem=stem, suffixes=suffixes, inches=float(width), drawing=None)
