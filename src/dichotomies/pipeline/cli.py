"""The `dichotomies` command: Snakemake on the workflow that comes with the package."""

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import unicodedata
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml
from platformdirs import user_cache_path

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.errors import InputError
from dichotomies.files import atomic
from dichotomies.own import run_folder
from dichotomies.own.options import CHOICE_OPTIONS, READER_OPTIONS, flag
from dichotomies.pipeline import console
from dichotomies.seeds import seed_for
from dichotomies.studies.study import PROJECT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dichotomies",
        description="Run both papers in full, or choose a model for your data, into ./results.",
        epilog="To use a saved model: dichotomies --predict FILE --model MODEL --output OUT.csv; "
        "see dichotomies --predict --help. Other arguments, such as --cores 4, --dry-run or a "
        "target like redraw or verify, go to Snakemake.",
        allow_abbrev=False,
    )
    version = f"dichotomies {metadata.version('dichotomies')}"
    parser.add_argument("--version", "-v", action="version", version=version)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--demo", action="store_true", help="a short run that needs no network")
    what.add_argument("--quick", action="store_true", help="the papers' data with few repeats")
    what.add_argument("--data", metavar="FILE", help="your own file, or an OpenML id")
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--profile", help="slurm, generic, or a Snakemake profile of your own")
    parser.add_argument("--directory", "-d", metavar="FOLDER", help="work there, and not here")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the results of another file or target"
    )
    parser.add_argument("--verbose", action="store_true", help="with --data, show Snakemake's log")
    reader = parser.add_argument_group("reading --data")
    choice = parser.add_argument_group("choosing a model for --data")
    choice.add_argument("--run", metavar="NAME", help="write results/NAME (default: own-<file>)")
    for group, options in ((reader, READER_OPTIONS), (choice, CHOICE_OPTIONS)):
        for name, settings in options.items():
            group.add_argument(flag(name), **settings)
    return parser


def dataset_name(path: Path) -> str:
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
    name, spec = dataset_name(path), options | {"path": given}
    Catalogue(PROJECT / "config/datasets.yaml").files(f"own/{name}", {name: spec})
    try:  # the run's first job judges the size by the configured folds
        spec["target"] = prepare_own(name, spec, path, folds=2).facts["schema"]["target"]
    except InputError as error:
        named = [option for option in READER_OPTIONS if f"`{option}`" in str(error)]
        raise InputError(
            f"{error} (Here: {', '.join(map(flag, named))}.)" if named else error
        ) from None
    return name, spec


def _own_settings(ours: argparse.Namespace) -> dict[str, Any]:
    """Check the user's file, and give the config that runs it."""
    options, choice = (_given(ours, names) for names in (READER_OPTIONS, CHOICE_OPTIONS))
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


def _command_config(ours: argparse.Namespace) -> Path:
    """The flags as a config, outside results/, which a dry run must leave alone."""
    settings = {} if ours.data is None else _own_settings(ours)
    command = {"settings": settings, "overwrite": ours.overwrite}
    text = yaml.safe_dump(settings | {"command": command})
    path = Path(ours.directory or "", f".snakemake/dichotomies/{seed_for(text):x}.yaml").absolute()
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
    return path


def _check_run(run: str) -> None:
    from dichotomies.pipeline.config import KEPT_FOLDERS

    if not re.fullmatch(r"\w[\w.-]{0,99}", run, re.ASCII):
        raise InputError(f"--run {run!r}: use up to 100 of A-Z, a-z, 0-9, '_', '.' and '-'.")
    if run.lower() in KEPT_FOLDERS:
        raise InputError(f"--run {run}: results/{run} is taken. Choose another name.")


def _given(ours: argparse.Namespace, names: Any) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(ours, name)) is not None}


def _check_writable(folder: Path, what: str, way_round: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = f"{what} {folder.absolute()} cannot be written ({error.strerror})"
        raise InputError(f"{cause}. {way_round}.") from None


def snakemake_arguments(argv: list[str]) -> list[str]:
    parser = _parser()
    ours, others = parser.parse_known_args(argv)
    if ours.data is None:
        for name in _given(ours, [*READER_OPTIONS, *CHOICE_OPTIONS, "run"]):
            parser.error(f"{flag(name)} goes with --data")
    _check_writable(
        Path(ours.directory or ""), "The working folder", "Name another with --directory FOLDER"
    )
    _check_writable(
        user_cache_path("snakemake", "snakemake"),
        "Snakemake's cache",
        "Set XDG_CACHE_HOME to a folder that can",
    )
    configs = [PROJECT / f"config/{name}.yaml" for name in ("demo", "quick") if getattr(ours, name)]
    if ours.data is not None:
        configs += [PROJECT / "config/own.yaml"]
    if ours.data is not None or ours.overwrite:
        configs += [_command_config(ours)]
    configs += ours.configfile

    where = ["--cores", "all"]
    if ours.profile:
        bundled = PROJECT / "workflow/profiles" / ours.profile
        is_bundled = bundled.is_dir() and not Path(ours.profile).exists()
        where = ["--profile", str(bundled) if is_bundled else ours.profile]
    if ours.data is not None:  # so few jobs need no longer span, which would delay the end
        where += ["--max-jobs-per-timespan", "100/1s"]
    elif ours.verbose:
        where += ["--verbose"]
    if ours.directory:
        where += ["--directory", ours.directory]
    # Later arguments win, and --configfile comes last because it would swallow a target.
    arguments = [*where, "--snakefile", str(PROJECT / "Snakefile"), *others]
    return [*arguments, "--configfile", *map(str, configs)] if configs else arguments


def main() -> None:
    argv = sys.argv[1:]
    if any(argument.partition("=")[0] == "--predict" for argument in argv):
        from dichotomies.own import predict_command

        return predict_command.main(argv)
    try:
        arguments = snakemake_arguments(argv)
    except InputError as error:
        sys.exit(f"dichotomies: {error}")
    except OSError as error:
        sys.exit(f"dichotomies: {error}. Name another working folder with --directory FOLDER.")
    command = [sys.executable, "-m", "snakemake", *arguments]
    ours = _parser().parse_known_args(argv)[0]
    if ours.data is not None:
        configs = [
            yaml.safe_load(Path(f).read_bytes())
            for f in arguments[arguments.index("--configfile") + 1 :]
            if Path(f).is_file()
        ]
        run = [config["run"] for config in configs if isinstance(config, dict) and "run" in config][
            -1
        ]
        sys.exit(console.run_with_advice(command, Path(ours.directory or ""), run, ours.verbose))
    if sys.platform == "win32":  # where execv returns at once
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for Snakemake to handle
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
