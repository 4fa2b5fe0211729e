"""A run's report, put together from its studies' sections."""

import json
from pathlib import Path
from typing import Any

from dichotomies.pipeline.provenance import PROVENANCE, provenance
from dichotomies.report.closing import closing_section
from dichotomies.report.outputs import SECTION
from dichotomies.report.pages import Section, write_pages
from dichotomies.report.rendering import write_text
from dichotomies.studies.registry import STUDIES


def write_report(folder: Path, config: dict[str, Any], studies: list[str], project: Path) -> None:
    facts = provenance(folder, config, studies, project)
    write_text(folder / PROVENANCE, json.dumps(facts, indent=2) + "\n")
    assemble(folder, facts)


def assemble(folder: Path, facts: dict[str, Any], source: str = "") -> None:
    sections = [
        Section.of(name, study.title, json.loads((folder / name / SECTION).read_bytes()))
        for name, study in STUDIES.items()
        if name in facts["studies"]
    ]
    write_pages(folder, facts["config"]["run"], sections, closing_section(facts), source)
