"""Drawing a study: each numbered table or figure by itself, and then the rest with its page."""

import json
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from dichotomies.errors import InputError
from dichotomies.files import write_text
from dichotomies.report.model import Block, Figure, Notice, Printed, Table, from_json, to_json
from dichotomies.report.outputs import ANALYSIS, SECTION, description
from dichotomies.report.pages import Section, write_study_page
from dichotomies.report.saving import save_figure, save_table
from dichotomies.report.stored import Run, plain_name
from dichotomies.report.style import styled
from dichotomies.studies.protocol import PROTOCOL
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import Config


def draw_printed(run: Run, study: str, name: str, target: Path) -> None:
    """Draw one of a paper's tables or figures, such as "table2_accuracy", into `target`."""
    check_choice(run.config)
    style, number = run.config["style"], name.partition("_")[0]
    module = "tables" if name.startswith("table") else "figures"
    function = resolve_name(f"{STUDIES[study].package}.{module}:{name}")
    height = (style.get("heights") or {}).get(f"{STUDIES[study].target}_{number}")
    saved = []
    with styled(style):
        for block in function(run):
            if height:
                block.drawing.set_figheight(height)
            saved.append(_saved(block, run, study, target))
    _remove_earlier_files(target / study / f".{name}.files.json", saved)
    write_text(target / study / description(name), to_json(saved))


def draw_study(run: Run, study: str, target: Path) -> None:
    """Draw the study's section into `target`, with the numbered ones that are not yet there."""
    blocks: list[Block] = [Notice(text) for text in run.notices]
    with styled(run.config["style"]):
        for block in resolve_name(f"{STUDIES[study].package}.section:section")(run):
            if isinstance(block, Printed):
                described = target / study / description(block.name)
                if not described.exists():
                    draw_printed(run, study, block.name, target)
                blocks += from_json(described.read_bytes())
            elif isinstance(block, Table | Figure):
                blocks.append(_saved(block, run, study, target))
            else:
                blocks.append(block)
    write_text(target / study / SECTION, to_json(blocks))
    # A stored run is drawn as a whole, but a running one may not have its other studies yet.
    finished = [name for name in STUDIES if target != run.folder and (run.folder / name).is_dir()]
    write_study_page(target, Section(study, STUDIES[study].title, blocks), finished)


def check_choice(config: Config) -> None:
    """`style` can show only what the run has."""
    for key in ("datasets", "learners", "k"):
        have = [plain_name(item) for paper in PROTOCOL for item in config[paper].get(key, [])]
        if absent := [n for n in config["style"].get(key) or [] if plain_name(n) not in have]:
            raise InputError(
                f"Bad config at style.{key}: this run has no {absent[0]}. "
                f"It has {', '.join(dict.fromkeys(have))}."
            )


def _saved(block: Table | Figure, run: Run, study: str, target: Path) -> Table | Figure:
    if Path(block.name).name != block.name:
        raise InputError(f"{block.name!r} cannot be the name of a file.")
    stem = f"{study}/{block.name}" if block.label else f"{study}/{ANALYSIS}/{block.name}"
    block = replace(block, caption=" ".join([block.caption, *run.notices]))
    if isinstance(block, Table):
        return save_table(block, target, stem, run.config["style"])
    return save_figure(block, target, stem, run.config["style"]["formats"])


def _remove_earlier_files(listed: Path, saved: list[Table | Figure]) -> None:
    """Those of a learner or a format that has gone. Snakemake removes only a job's own outputs."""
    files = {f"{block.name}.{suffix}" for block in saved for suffix in block.suffixes}
    earlier = json.loads(listed.read_bytes()) if listed.exists() else []
    for name in set(earlier) - files:
        listed.with_name(name).unlink(missing_ok=True)
    write_text(listed, json.dumps(sorted(files)))
