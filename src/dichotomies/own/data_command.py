"""`dichotomies --data`: from the flags and the user's file to the config that runs it."""

import argparse
import os
import re
import shlex
import sys
import unicodedata
from pathlib import Path
from typing import Any

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.errors import InputError
from dichotomies.own import run_folder
from dichotomies.own.options import CHOICE_OPTIONS, READER_OPTIONS, flag
from dichotomies.seeds import seed_for
from dichotomies.studies.study import PROJECT


def add_flags(parser: argparse.ArgumentParser) -> None:
    reader = parser.add_argument_group("reading --data")
    choice = parser.add_argument_group("choosing a model for --data")
    choice.add_argument("--run", metavar="NAME", help="write results/NAME (default: own-<file>)")
    for group, options in ((reader, READER_OPTIONS), (choice, CHOICE_OPTIONS)):
        for name, settings in options.items():
            group.add_argument(flag(name), **settings)


def settings(parser: argparse.ArgumentParser, ours: argparse.Namespace) -> dict[str, Any]:
    """Check the user's file, and give the config that runs it."""
    options, choice, named = (
        {name: value for name in names if (value := getattr(ours, name)) is not None}
        for names in (READER_OPTIONS, CHOICE_OPTIONS, ["run"])
    )
    if ours.data is None:
        for name in options | choice | named:
            parser.error(f"{flag(name)} goes with --data")
        return {}
    folder = Path(ours.directory or "")
    if ours.run is not None:
        _check_run(ours.run)
    if "test" in options:
        options["test"] = str(Path(options["test"]).expanduser().absolute())
    if ours.data.isdecimal() and not Path(ours.data).exists():
        name, spec = f"openml-{ours.data}", options | {"openml_id": int(ours.data)}
    else:
        name, spec = _checked_file(ours.data, options, folder)
    run = ours.run or run_folder.folder_for(name, spec, folder, ours.overwrite)
    if not ours.run and run != f"own-{name}":
        print(f"The results for this file and target go to results/{run}.", file=sys.stderr)
    return {"run": run, "own": {"datasets": {name: spec}, **choice}}


def _dataset_name(path: Path) -> str:
    """The file's name in ASCII. A number stands for what is lost, so that names stay apart."""
    plain = unicodedata.normalize("NFKD", path.stem)
    name = re.sub(r"\W+", "-", plain.encode("ascii", "ignore").decode()).strip("-")
    if name and len(name) <= 60 and all(c.isascii() or not c.isalnum() for c in plain):
        return name
    return f"{name[:60] or 'data'}-{seed_for(ascii(plain)) % 16**6:06x}"


def _checked_file(data: str, options: dict[str, Any], folder: Path) -> tuple[str, dict[str, Any]]:
    """The name and settings of a user's file, if it can be read with these options."""
    from dichotomies.datasets.own import prepare_own  # pandas is slow to import

    path = Path(data).expanduser().absolute()
    # Snakemake would take braces in the name of a folder above for a wildcard.
    given = str(path)
    if "{" in str(path.parent):
        given = os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
    if re.search(r"\{.*\}", str(Path(given).parent)):
        raise InputError(
            f"{path}: Snakemake takes the braces in its folder's name for a wildcard. Move the "
            f"file, or work in that folder with --directory {shlex.quote(str(path.parent))}."
        )
    name, spec = _dataset_name(path), options | {"path": given}
    Catalogue(PROJECT / "config/datasets.yaml").files(f"own/{name}", {name: spec})
    try:  # the run's first job judges the size by the configured folds
        spec["target"] = prepare_own(name, spec, path, folds=2).facts["schema"]["target"]
    except InputError as error:
        named = [option for option in READER_OPTIONS if f"`{option}`" in str(error)]
        raise InputError(
            f"{error} (Here: {', '.join(map(flag, named))}.)" if named else error
        ) from None
    return name, spec


def _check_run(run: str) -> None:
    from dichotomies.pipeline.config import KEPT_FOLDERS  # which is slow to import

    if not re.fullmatch(r"\w[\w.-]{0,99}", run, re.ASCII):
        raise InputError(f"--run {run!r}: use up to 100 of A-Z, a-z, 0-9, '_', '.' and '-'.")
    if run.lower() in KEPT_FOLDERS:
        raise InputError(f"--run {run}: results/{run} is taken. Choose another name.")
