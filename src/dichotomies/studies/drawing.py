"""Drawing a study: its tables, its figures, its page, and its description for the report."""

import json
import re
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

from dichotomies.errors import InputError
from dichotomies.report.model import Figure, Table
from dichotomies.report.outputs import ANALYSIS, SECTION
from dichotomies.report.pages import Block, Section, write_study_page
from dichotomies.report.rendering import write_text
from dichotomies.report.saving import save_figure, save_table
from dichotomies.report.stored import Run
from dichotomies.report.style import styled
from dichotomies.studies.registry import STUDIES

_DRAWN = ".drawn"
_NUMBERED = re.compile(r"(table|figure)(\d+)")  # the paper's own


def draw_study(
    study: str, folder: Path, config: dict[str, Any], published: Path, target: Path | None = None
) -> None:
    """Draw the results in `folder` into `target`, which is by default that same folder."""
    if target is None:
        target = folder
        _clear(folder / study, STUDIES[study].drawn(config))
    module = import_module(f"{STUDIES[study].package}.section")
    with styled(config["style"]):
        blocks = [
            _described(block, study, target, config["style"]["formats"])
            for block in module.section(Run(folder, config, published))
        ]
    write_text(target / study / SECTION, json.dumps(blocks))
    write_study_page(target, Section.of(study, STUDIES[study].title, blocks))


def _clear(folder: Path, wanted: list[str]) -> None:
    """Remove the last drawing's files, some perhaps of a learner or format that has since gone."""
    listed = folder / _DRAWN
    for name in listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []:
        (folder / Path(name).name).unlink(missing_ok=True)
    write_text(listed, "\n".join(wanted))


def _described(block: Any, study: str, folder: Path, formats: list[str]) -> Block:
    kind = {"kind": type(block).__name__.lower()}
    if not isinstance(block, Table | Figure):
        return kind | asdict(block)
    if Path(block.name).name != block.name:
        raise InputError(f"{block.name!r} cannot be the name of a file.")
    numbered = _NUMBERED.match(block.name)
    stem = f"{study}/{block.name}" if numbered else f"{study}/{ANALYSIS}/{block.name}"
    label = f"{numbered[1].title()} {numbered[2]}." if numbered else ""
    if isinstance(block, Table):
        saved = save_table(block, folder, stem)
    else:
        saved = save_figure(block, folder, stem, formats)
    return kind | {"stem": stem, "label": label, "caption": block.caption} | saved
