"""Drawing a study: each numbered table or figure by itself, and then the rest with its page."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from dichotomies.errors import InputError
from dichotomies.report.model import (
    Block,
    Exhibit,
    Figure,
    Notice,
    Printed,
    Table,
    from_json,
    to_json,
)
from dichotomies.report.outputs import ANALYSIS, SECTION, description
from dichotomies.report.pages import Section, write_study_page
from dichotomies.report.rendering import write_text
from dichotomies.report.saving import save_figure, save_table
from dichotomies.report.stored import Run, plain_name
from dichotomies.report.style import styled
from dichotomies.studies.protocol import PROTOCOL
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import Config


def draw_printed(
    study: str,
    name: str,
    folder: Path,
    config: Config,
    published: Path,
    target: Path | None = None,
    *,
    notices: Iterable[str] = (),
) -> None:
    """Draw one of a paper's tables or figures, such as "table2_accuracy", into `target`."""
    run, target = Run(folder, config, published, tuple(notices)), target or folder
    check_choice(config)
    home, number, saved = target / study, name.partition("_")[0], []
    module = import_module(f"{STUDIES[study].package}.{number.rstrip('0123456789')}s")
    height = (config["style"].get("heights") or {}).get(f"{STUDIES[study].target}_{number}")
    with styled(config["style"]):
        for block in getattr(module, name)(run):
            if height:
                block.drawing.set_figheight(height)
            saved.append(_saved(block, run, study, target))
    for file in _files(_described(home, name), home) - _files(saved, home):
        file.unlink(missing_ok=True)
    write_text(home / description(name), to_json(saved))


def draw_study(
    study: str,
    folder: Path,
    config: Config,
    published: Path,
    target: Path | None = None,
    *,
    notices: Iterable[str] = (),
) -> None:
    """Draw all that is not yet drawn into `target`, which is by default the results' `folder`."""
    run, target = Run(folder, config, published, tuple(notices)), target or folder
    blocks: list[Block] = [Notice(text) for text in run.notices]
    with styled(config["style"]):
        for block in import_module(f"{STUDIES[study].package}.section").section(run):
            if isinstance(block, Printed):
                files = _files(_described(target / study, block.name), target / study)
                if not files or not all(file.exists() for file in files):
                    draw_printed(
                        study, block.name, folder, config, published, target, notices=run.notices
                    )
                blocks += _described(target / study, block.name)
            elif isinstance(block, Table | Figure):
                blocks.append(_saved(block, run, study, target))
            else:
                blocks.append(block)
    write_text(target / study / SECTION, to_json(blocks))
    # A stored run is drawn as a whole, but a running one may not have its other studies yet.
    finished = [name for name in STUDIES if target != folder and (folder / name).is_dir()]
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


def _saved(block: Table | Figure, run: Run, study: str, target: Path) -> Block:
    if Path(block.name).name != block.name:
        raise InputError(f"{block.name!r} cannot be the name of a file.")
    stem = f"{study}/{block.name}" if block.label else f"{study}/{ANALYSIS}/{block.name}"
    block = replace(block, caption=" ".join([block.caption, *run.notices]))
    if isinstance(block, Table):
        return save_table(block, target, stem, run.config["style"])
    return save_figure(block, target, stem, run.config["style"]["formats"])


def _described(folder: Path, name: str) -> list[Block]:
    file = folder / description(name)
    return from_json(file.read_bytes()) if file.exists() else []


def _files(blocks: list[Block], folder: Path) -> set[Path]:
    exhibits = (block for block in blocks if isinstance(block, Exhibit))
    return {folder / Path(f"{each.name}.{end}").name for each in exhibits for end in each.suffixes}
