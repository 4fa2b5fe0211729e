"""A table or a figure as files, and as the description from which the pages are made."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import matplotlib

from dichotomies.files import atomic, guarded
from dichotomies.report.model import Figure, Table
from dichotomies.report.panels import floats, side_by_side
from dichotomies.report.rendering import render, write_text

_MOST_PIXELS = 16_000  # on a side; a tree of hundreds of classes is very tall
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save_table(table: Table, folder: Path, stem: str) -> dict[str, Any]:
    numbers = table.numbers.map(guarded).rename(columns=guarded)
    write_text(folder / f"{stem}.csv", numbers.to_csv(index=False, float_format="%.8g"))
    render("table.md", folder / f"{stem}.md", table=table)
    label = "tab:" + re.sub(r"[^A-Za-z0-9_.-]", "-", f"{Path(stem).parts[0]}-{table.name}")
    render(
        "table.tex", folder / f"{stem}.tex", table=table, label=label, floats=floats(table.panels)
    )
    compared = any(panel.beside for panel in table.panels)
    return {
        "panels": [asdict(side_by_side(panel)) for panel in table.panels],
        "marking": table.marking * compared,
        "folded": table.folded,
    }


def save_figure(figure: Figure, folder: Path, stem: str, formats: list[str]) -> dict[str, Any]:
    """The pages show the PNG, so it is always written."""
    drawing, dpi = figure.drawing, matplotlib.rcParams["savefig.dpi"]
    width, height = drawing.get_size_inches()
    dpi = min(drawing.dpi if dpi == "figure" else dpi, _MOST_PIXELS / max(width, height))
    for suffix in dict.fromkeys(["png", *formats]):
        with atomic(folder / f"{stem}.{suffix}") as scratch:
            drawing.savefig(scratch, dpi=dpi, metadata=_UNDATED.get(suffix))
        drawing.set_layout_engine("none")  # laid out once, for all formats
    return {"inches": width, "opening": figure.opening}
