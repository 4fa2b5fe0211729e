"""Every table and figure, and the report, from a run's stored results alone."""

import json
from pathlib import Path
from typing import Any

from dichotomies.errors import InputError
from dichotomies.files import replacing
from dichotomies.pipeline.bundle import unpacked
from dichotomies.pipeline.origin import origin
from dichotomies.pipeline.provenance import PROVENANCE, provenance
from dichotomies.pipeline.report_settings import with_defaults
from dichotomies.pipeline.stored_run import damaged, open_run
from dichotomies.report.model import from_json
from dichotomies.report.outputs import SECTION
from dichotomies.report.pages import Section, write_pages
from dichotomies.report.provenance_section import closing_section, measured_by
from dichotomies.report.rendering import write_text
from dichotomies.studies.registry import STUDIES


def redraw(stored: Path, target: Path, style: dict[str, Any], project: Path, jobs: int = 1) -> None:
    """The target is replaced as a whole, and only once all has been drawn."""
    if any(target.glob("*/origin.json")) or stored.resolve().is_relative_to(target.resolve()):
        raise InputError(f"Drawing would replace the results in {target}. Move them elsewhere.")
    with replacing(target) as staged:
        draw_stored(unpacked(stored), staged, style, project, jobs)


def draw_stored(
    stored: Path, target: Path, style: dict[str, Any], project: Path, jobs: int = 1
) -> None:
    from joblib import Parallel, delayed

    facts = open_run(stored)
    config = with_defaults(facts["config"]) | {"style": style}
    published = project / "data/published"
    Parallel(min(jobs, len(facts["studies"])))(
        delayed(_draw)(study, stored, config, published, target) for study in facts["studies"]
    )
    source = f"Drawn from stored results, which were measured by {measured_by(facts)}."
    assemble(target, facts | origin(project), style, source)


def _draw(study: str, stored: Path, config: dict[str, Any], published: Path, target: Path) -> None:
    from dichotomies.studies.drawing import draw_study  # the report alone needs no plotting

    try:
        draw_study(study, stored, config, published, target)
    except InputError:
        raise
    except (LookupError, ValueError, TypeError) as error:
        reason = f"{study} cannot be drawn from its tables and config ({error!r:.200})"
        raise damaged(stored, reason) from error


def write_report(folder: Path, config: dict[str, Any], studies: list[str], project: Path) -> None:
    facts = provenance(folder, config, studies, project)
    write_text(folder / PROVENANCE, json.dumps(facts, indent=2) + "\n")
    assemble(folder, facts, config["style"])


def assemble(folder: Path, facts: dict[str, Any], style: dict[str, Any], source: str = "") -> None:
    sections = [
        Section(name, study.title, from_json((folder / name / SECTION).read_bytes()))
        for name, study in STUDIES.items()
        if name in facts["studies"]
    ]
    write_pages(folder, facts["config"]["run"], sections, closing_section(facts), source, style)
