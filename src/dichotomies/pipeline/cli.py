"""The `dichotomies` command: Snakemake on the workflow that comes with the package."""

import argparse
import os
import re
import sys
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.errors import InputError
from dichotomies.files import atomic

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
READER_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "COLUMN", "help": "the column to predict (default: the last)"},
    "separator": {"help": r"the character between columns, or \t"},
    "decimal": {"choices": [".", ","], "metavar": "MARK", "help": "a point or a comma"},
    "encoding": {"help": "such as cp1252 or utf-16 (default: UTF-8)"},
    "sheet": {"help": "the sheet of an Excel file"},
    "header_row": {"type": int, "metavar": "N", "help": "the row with the names; 0 for none"},
    "missing": {"action": "append", "metavar": "TEXT", "help": "marks a missing value; repeatable"},
    "categorical": {
        "action": "append",
        "metavar": "COLUMN",
        "help": "holds categories; repeatable",
    },
    "ignore": {"action": "append", "metavar": "COLUMN", "help": "is no feature; repeatable"},
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dichotomies",
        description="Run both papers in full, or their methods on other data, into ./results.",
        epilog="Other arguments, such as --cores 4, --dry-run or a target, go to Snakemake.",
        allow_abbrev=False,
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--demo", action="store_true", help="a short run that needs no network")
    what.add_argument("--quick", action="store_true", help="the papers' data with few repeats")
    what.add_argument("--data", metavar="FILE", help="your own file, or an OpenML id")
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--profile", help="slurm, generic, or a Snakemake profile of your own")
    reader = parser.add_argument_group("reading --data")
    for name, settings in READER_OPTIONS.items():
        reader.add_argument("--" + name.replace("_", "-"), **settings)
    return parser


def _own_config(data: str, options: dict[str, Any]) -> Path:
    """Check the user's file, and write the config that runs it."""
    if data.isdecimal() and not Path(data).exists():
        name, spec = f"openml-{data}", options | {"openml_id": int(data)}
    else:
        from dichotomies.datasets.prepare import prepare_own  # pandas is slow to import

        path = Path(data).expanduser().absolute()
        letters = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode()
        name, spec = (
            re.sub(r"\W+", "-", letters).strip("-")[:60] or "data",
            options | {"path": str(path)},
        )
        Catalogue(PROJECT / "config/datasets.yaml").files(f"own/{name}", {name: spec})
        prepare_own(name, spec, path)
    config = Path(f"results/own-{name}/config.yaml").absolute()
    with atomic(config) as scratch:
        settings = {"run": f"own-{name}", "own": {"datasets": {name: spec}}}
        scratch.write_text(yaml.safe_dump(settings), encoding="utf-8")
    return config


def snakemake_arguments(argv: list[str]) -> list[str]:
    parser = _parser()
    ours, others = parser.parse_known_args(argv)
    options = {name: value for name in READER_OPTIONS if (value := getattr(ours, name)) is not None}
    if options and ours.data is None:
        parser.error(f"--{next(iter(options)).replace('_', '-')} goes with --data")
    configs = [PROJECT / f"config/{name}.yaml" for name in ("demo", "quick") if getattr(ours, name)]
    if ours.data is not None:
        configs += [PROJECT / "config/own.yaml", _own_config(ours.data, options)]
    configs += ours.configfile

    where = ["--cores", "all"]
    if ours.profile:
        bundled = PROJECT / "workflow/profiles" / ours.profile
        is_bundled = bundled.is_dir() and not Path(ours.profile).exists()
        where = ["--profile", str(bundled) if is_bundled else ours.profile]
    # Later arguments win, and --configfile comes last because it would swallow a target.
    arguments = [*where, "--snakefile", str(PROJECT / "Snakefile"), *others]
    return [*arguments, "--configfile", *map(str, configs)] if configs else arguments


def main() -> None:
    try:
        arguments = snakemake_arguments(sys.argv[1:])
    except InputError as error:
        sys.exit(f"dichotomies: {error}")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *arguments])
