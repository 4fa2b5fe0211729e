"""Whose model and report a run's folder holds, so that no other file or target replaces them."""

import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import yaml

from dichotomies.errors import InputError
from dichotomies.files import write_text
from dichotomies.pipeline.records import content_hash
from dichotomies.studies.study import Config

SOURCES, KEPT_CONFIG = "sources.json", "config.yaml"
SOURCES_VERSION = 1


def folder_for(name: str, spec: Config, here: Path, overwrite: bool) -> str:
    """The run that this file and target already have, or else the first free name."""
    usual = f"own-{name}"
    numbered = here.glob(f"results/{usual}-[0-9]*")
    for folder in [here / "results" / usual, *sorted(numbered)]:
        if name in _held(folder) and not _conflict(folder, {name: spec}, here):
            return folder.name
    runs = (f"{usual}-{number}" if number > 1 else usual for number in count(1))
    return next(run for run in runs if overwrite or not _has_results(here / "results" / run))


def check(config: Config) -> None:
    folder = Path("results", config["run"])
    if config["command"].get("overwrite"):
        return
    if conflict := _conflict(folder, config["own"]["datasets"], Path()):
        raise InputError(
            f"{folder} holds the results for {conflict}, which this run would replace. Name "
            "another run, delete that folder, or give the dichotomies command --overwrite."
        )


def claim(config: Config) -> None:
    """Called when jobs are about to run, and so never in a dry run."""
    folder = Path("results", config["run"])
    if datasets := config["own"]["datasets"]:
        sources = {name: _source(spec, Path()) for name, spec in datasets.items()}
        kept = {"format_version": SOURCES_VERSION, "datasets": _held(folder) | sources}
        write_text(folder / SOURCES, json.dumps(kept | {"reported": [*sources]}))
    if settings := config["command"].get("settings"):
        write_text(folder / KEPT_CONFIG, yaml.safe_dump(settings))


def _source(spec: Config, here: Path) -> Config:
    """A file is known by any of its marks, so that it may be edited, or moved with the project."""
    if "path" not in spec:
        marks = [f"OpenML's dataset {spec['openml_id']}"]
    else:
        path = (here / Path(spec["path"]).expanduser()).resolve()
        marks = [str(path), content_hash(path) or str(path)]
        with suppress(ValueError):  # on another drive
            marks.append(os.path.relpath(path, here.resolve()))
    return {"marks": marks, "target": spec.get("target")}


def _has_results(folder: Path) -> bool:
    return (folder / "report.html").exists() or any(folder.glob("models/*.skops"))


def _stored(folder: Path) -> Config:
    """What `claim` wrote. Version 0.2 left only the command's config."""
    if not _has_results(folder):
        return {}
    with suppress(OSError, ValueError):
        return json.loads((folder / SOURCES).read_bytes())
    with suppress(OSError, LookupError, TypeError, yaml.YAMLError):
        specs = yaml.safe_load((folder / KEPT_CONFIG).read_bytes())["own"]["datasets"]
        sources = {name: _source(spec, folder.parents[1]) for name, spec in specs.items()}
        return {"datasets": sources, "reported": [*sources]}
    return {}


def _held(folder: Path) -> dict[str, Config]:
    return _stored(folder).get("datasets", {})


def _conflict(folder: Path, datasets: dict[str, Config], here: Path) -> str | None:
    """The earlier file and target whose model, or whose whole report, `datasets` would replace."""
    held, reported = _held(folder), _stored(folder).get("reported", [])
    replaced = [] if {*reported} & {*datasets} else reported
    for name in held.keys() & datasets.keys():
        old, new = held[name], _source(datasets[name], here)
        targets = _targets(folder / f"models/{name}.skops", old["target"], new["target"])
        if len(targets) > 1 or not {*old["marks"]} & {*new["marks"]}:
            replaced = [name]
    if not replaced:
        return None
    old = held[replaced[0]]
    return old["marks"][0] + (f" with the target {old['target']!r}" if old["target"] else "")


def _targets(model: Path, *given: Any) -> set[str]:
    """The different targets among those given, where None is the last column."""
    last = None
    with suppress(OSError, LookupError, ValueError, BadZipFile), ZipFile(model) as archive:
        schema = json.loads(archive.read("dichotomies.json"))["encoding"]["schema"]
        last = schema["target"] if given[0] is None else schema["file_columns"][-1]
        exact = {str(last if target is None else target) for target in given}
        if exact <= {*schema["file_columns"]}:  # two columns may differ in case alone
            return exact
    return {str(last if target is None else target).casefold() for target in given}
