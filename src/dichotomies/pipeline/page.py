"""The report, as one self-contained HTML page and as Markdown."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any

from dichotomies.pipeline.provenance import closing_blocks, provenance
from dichotomies.report.outputs import SECTION
from dichotomies.report.rendering import render, write_text
from dichotomies.studies.registry import STUDIES


def write_report(folder: Path, config: dict[str, Any], studies: list[str], project: Path) -> None:
    facts = provenance(folder, config, studies, project)
    sections = [
        _section(study, STUDIES[study].title, json.loads((folder / study / SECTION).read_bytes()))
        for study in STUDIES
        if study in studies
    ]
    sections.append(_section("provenance", "Time and provenance", closing_blocks(facts)))

    def embedded(stem: str) -> str:
        return "data:image/png;base64," + b64encode((folder / f"{stem}.png").read_bytes()).decode()

    write_text(folder / "provenance.json", json.dumps(facts, indent=2) + "\n")
    for name in ("report.md", "report.html"):
        render(name, folder / name, run=config["run"], sections=sections, embedded=embedded)


def _section(name: str, title: str, blocks: list[dict[str, Any]]) -> dict[str, Any]:
    """Claims, and the notices that qualify them, move to the top of the report."""
    claims = [block for block in blocks if block["kind"] == "claim"]
    notices = [block for block in blocks if block["kind"] == "notice" and claims]
    body = [block for block in blocks if block not in claims and block not in notices]
    return {"name": name, "title": title, "claims": claims, "notices": notices, "blocks": body}
