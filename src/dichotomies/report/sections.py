"""Writing a study's tables and figures, and the description from which the report is made."""

import json
import re
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import matplotlib

from dichotomies.files import atomic
from dichotomies.report.model import Figure, Table
from dichotomies.report.outputs import ANALYSIS, SECTION
from dichotomies.report.plots import STYLE
from dichotomies.report.rendering import render, write_text
from dichotomies.report.stored import Run
from dichotomies.report.text import inert
from dichotomies.studies.registry import STUDIES

DPI = 150
_MOST_PIXELS = 16_000  # on a side; a tree of hundreds of classes is very tall


def draw_study(study: str, folder: Path, config: dict[str, Any], published: Path) -> None:
    module = import_module(f"dichotomies.studies.{STUDIES[study].package}.section")
    blocks = []
    with matplotlib.rc_context(STYLE):
        for block in module.section(Run(folder, config, published)):
            described = {"kind": type(block).__name__.lower()}
            if isinstance(block, Table | Figure):
                numbered = re.match(r"(table|figure)(\d+)", block.name)
                stem = f"{study}/{block.name}" if numbered else f"{study}/{ANALYSIS}/{block.name}"
                label = f"{numbered[1].title()} {numbered[2]}." if numbered else ""
                described |= {"stem": stem, "label": label, "caption": block.caption}
                write = _write_table if isinstance(block, Table) else _write_figure
                blocks.append(described | write(block, f"{folder}/{stem}"))
            else:
                blocks.append(described | asdict(block))
    write_text(folder / study / SECTION, json.dumps(blocks))


def _write_table(table: Any, stem: str) -> dict[str, Any]:
    numbers = table.numbers.map(inert).rename(columns=inert)
    write_text(Path(f"{stem}.csv"), numbers.to_csv(index=False, float_format="%.8g"))
    for suffix in ("md", "tex"):
        render(f"table.{suffix}", Path(f"{stem}.{suffix}"), table=table)
    compared = any(panel.beside for panel in table.panels)
    return {"panels": list(map(asdict, table.panels)), "marking": table.marking * compared}


def _write_figure(figure: Any, stem: str) -> dict[str, Any]:
    drawing = figure.drawing
    width, height = drawing.get_size_inches()
    with atomic(f"{stem}.png") as scratch:
        drawing.savefig(scratch, dpi=min(DPI, _MOST_PIXELS / height))
    drawing.set_layout_engine("none")  # laid out once, for both formats
    with atomic(f"{stem}.pdf") as scratch:
        drawing.savefig(scratch, metadata={"CreationDate": None})
    return {"inches": width}
