"""Drawing tables, figures and the report: of a run as it goes, or from its stored results alone."""

import json
from pathlib import Path

from dichotomies.errors import InputError
from dichotomies.files import replacing, write_text
from dichotomies.pipeline.bundle import unpacked
from dichotomies.pipeline.origin import origin
from dichotomies.pipeline.planned_rows import as_stored, unplanned
from dichotomies.pipeline.provenance import PROVENANCE, provenance
from dichotomies.pipeline.report_settings import REDRAWN, with_defaults
from dichotomies.pipeline.stored_run import MENDING, damaged, open_run, spoiled
from dichotomies.report.model import from_json
from dichotomies.report.outputs import SECTION
from dichotomies.report.pages import Section, write_pages
from dichotomies.report.provenance_section import Facts, closing_section, measured_by
from dichotomies.report.stored import Run
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import PROJECT, Config

_PUBLISHED = PROJECT / "data/published"


def _reads(study: str, name: str | None) -> list[str]:
    printed = [each.reads for each in STUDIES[study].printed if each.name == name]
    return [f"{study}/{table}" for table in (printed[0] if printed else STUDIES[study].inputs)]


def _draw(run: Run, study: str, name: str | None, target: Path) -> None:
    """One numbered table or figure or, without a `name`, the rest of the study's section."""
    from dichotomies.studies import drawing  # the report alone needs no plotting

    if name:
        drawing.draw_printed(run, study, name, target)
    else:
        drawing.draw_study(run, study, target)


def draw(study: str, folder: str, config: Config, name: str | None = None) -> None:
    if fault := next(unplanned(Path(folder), config, _reads(study, name)), None):
        raise InputError(f"{folder}/{fault}. Delete that file, and run again.")
    _draw(Run(Path(folder), config, _PUBLISHED), study, name, Path(folder))


def _draw_as_stored(
    study: str, name: str | None, stored: Path, facts: Facts, style: Config, target: Path
) -> None:
    config = with_defaults(facts["config"]) | {"style": style}
    if faults := spoiled(stored, facts, _reads(study, None)):
        config = as_stored(stored, config)
    notices = [f"These rows are not those of the run's config: {f}. {MENDING}" for f in faults]
    try:
        _draw(Run(stored, config, _PUBLISHED, notices), study, name, target)
    except InputError:
        raise
    except (LookupError, ValueError, TypeError) as error:
        if faults:
            raise InputError(f"{stored} cannot be drawn, since {faults[0]}. {MENDING}") from error
        reason = f"{study} cannot be drawn from its tables and config ({error!r:.200})"
        raise damaged(stored, reason) from error


def _check_target(stored: Path, target: Path) -> None:
    if any(target.glob("*/origin.json")) or stored.resolve().is_relative_to(target.resolve()):
        raise InputError(f"Drawing would replace the results in {target}. Move them elsewhere.")


def redraw_printed(study: str, name: str, stored: str, style: Config) -> None:
    _check_target(Path(stored), Path(REDRAWN))
    facts = open_run(folder := unpacked(Path(stored)))
    if study not in facts["studies"]:
        raise InputError(f"{stored} has no study {study}, only {', '.join(facts['studies'])}.")
    _draw_as_stored(study, name, folder, facts, style, Path(REDRAWN))


def redraw(stored: Path, target: Path, style: Config, jobs: int = 1) -> None:
    """The target is replaced as a whole, and only once all has been drawn."""
    _check_target(stored, target)
    with replacing(target) as staged:
        draw_stored(unpacked(stored), staged, style, jobs)


def draw_stored(stored: Path, target: Path, style: Config, jobs: int = 1) -> None:
    from joblib import Parallel, delayed  # which one table or figure does without

    facts = open_run(stored)
    Parallel(min(jobs, len(facts["studies"])))(
        delayed(_draw_as_stored)(study, None, stored, facts, style, target)
        for study in facts["studies"]
    )
    source = f"Drawn from stored results, which were measured by {measured_by(facts)}."
    assemble(target, facts | origin(), style, source)


def write_report(folder: str, config: Config, studies: list[str], jobs: list[str]) -> None:
    facts = provenance(Path(folder), config, studies, jobs)
    write_text(Path(folder, PROVENANCE), json.dumps(facts, indent=2) + "\n")
    assemble(Path(folder), facts, config["style"])


def assemble(folder: Path, facts: Facts, style: Config, source: str = "") -> None:
    sections = [
        Section(name, study.title, from_json((folder / name / SECTION).read_bytes()))
        for name, study in STUDIES.items()
        if name in facts["studies"]
    ]
    write_pages(folder, facts["config"]["run"], sections, closing_section(facts), source, style)
