"""The `dichotomies` command: Snakemake on the workflow that comes with the package."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml
from platformdirs import user_cache_path

from dichotomies.errors import InputError
from dichotomies.files import write_text
from dichotomies.own import data_command, predict_command, watching
from dichotomies.seeds import seed_for
from dichotomies.studies.study import PROJECT

# Collecting garbage less often saves a quarter of its start.
_SNAKEMAKE = "import gc; gc.set_threshold(50_000); from snakemake.cli import main; main()"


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
    data_command.add_flags(parser)
    return parser


def _command_config(ours: argparse.Namespace, settings: dict[str, Any]) -> Path:
    """The flags as a config, outside results/, which a dry run must leave alone."""
    command = {"settings": settings, "overwrite": ours.overwrite}
    text = yaml.safe_dump(settings | {"command": command})
    path = Path(ours.directory or "", f".snakemake/dichotomies/{seed_for(text):x}.yaml").absolute()
    write_text(path, text)
    return path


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
    _check_writable(
        Path(ours.directory or ""), "The working folder", "Name another with --directory FOLDER"
    )
    _check_writable(
        user_cache_path("snakemake", "snakemake"),
        "Snakemake's cache",
        "Set XDG_CACHE_HOME to a folder that can",
    )
    settings = data_command.settings(parser, ours)
    configs = [PROJECT / f"config/{name}.yaml" for name in ("demo", "quick") if getattr(ours, name)]
    if ours.data is not None:
        configs += [PROJECT / "config/own.yaml"]
    if ours.data is not None or ours.overwrite:
        configs += [_command_config(ours, settings)]
    configs += ours.configfile

    where = ["--cores", "all"]
    if ours.profile:
        bundled = PROJECT / "workflow/profiles" / ours.profile
        is_bundled = bundled.is_dir() and not Path(ours.profile).exists()
        where = ["--profile", str(bundled) if is_bundled else ours.profile]
    if ours.verbose and ours.data is None:
        where += ["--verbose"]
    if ours.directory:
        where += ["--directory", ours.directory]
    # Later arguments win, and --configfile comes last because it would swallow a target.
    arguments = [*where, "--snakefile", str(PROJECT / "Snakefile"), *others]
    return [*arguments, "--configfile", *map(str, configs)] if configs else arguments


def main() -> None:
    argv = sys.argv[1:]
    if any(argument.partition("=")[0] == "--predict" for argument in argv):
        return predict_command.main(argv)
    try:
        arguments = snakemake_arguments(argv)
    except InputError as error:
        sys.exit(f"dichotomies: {error}")
    except OSError as error:
        sys.exit(f"dichotomies: {error}. Name another working folder with --directory FOLDER.")
    command = [sys.executable, "-P", "-c", _SNAKEMAKE, *arguments]
    ours, others = _parser().parse_known_args(argv)
    if ours.data is not None:
        files = filter(Path.is_file, map(Path, arguments[arguments.index("--configfile") + 1 :]))
        configs = [yaml.safe_load(file.read_bytes()) for file in files]
        *_, run = (config["run"] for config in configs if "run" in (config or {}))
        sys.exit(watching.run(command, others, Path(ours.directory or ""), run, ours.verbose))
    if sys.platform == "win32":  # where execv returns at once
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for Snakemake to handle
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
