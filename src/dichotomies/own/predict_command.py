"""`dichotomies --predict`: a saved model's answers for a file of new rows."""

import argparse
import gc
import signal
import sys
from pathlib import Path

from dichotomies.errors import InputError
from dichotomies.own.options import READER_OPTIONS, flag, with_flags
from dichotomies.own.watching import say
from dichotomies.tables.options import options_among

_LAYOUT = ("separator", "encoding", "sheet", "header_row", "quote", "skip_rows", "skip_footer")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dichotomies",
        description="Write a saved model's prediction for each row of a file.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--predict", required=True, type=_path, metavar="FILE", help="the new rows")
    add("--model", required=True, type=_path, help="a file under results/<run>/models/")
    add("--output", required=True, type=_path, help="a .csv, .tsv, .csv.gz, .xlsx or .parquet file")
    repeatable: dict = {"action": "append", "default": []}
    add("--keep", metavar="COLUMN", help="is copied to the output; repeatable", **repeatable)
    add("--trust", metavar="NAME", help="code that the model may run; repeatable", **repeatable)
    add("--overwrite", action="store_true", help="replace a file that is not as we wrote it")
    add("--verbatim", action="store_true", help="write a CSV's cells exactly, even formulas")
    add = parser.add_argument_group("reading FILE").add_argument
    for name in (*_LAYOUT, "decimal", "date_order", "missing"):
        add(flag(name), **READER_OPTIONS[name])
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _run(arguments: argparse.Namespace) -> None:
    # Imported here, so that --help and a mistyped flag do not wait for pandas and scikit-learn.
    from dichotomies.models.saved import load_model
    from dichotomies.own.output import replacing_output
    from dichotomies.own.predicting import Predictions

    output = arguments.output
    with replacing_output(output, [arguments.predict, arguments.model], arguments.overwrite):
        if arguments.trust:  # a user's learner may live in the working folder
            sys.path.append(str(Path.cwd()))
        if not hasattr(model := load_model(arguments.model, arguments.trust), "encoding"):
            raise InputError(
                f"{arguments.model}: it knows no file's columns. Use load_model in Python."
            )
        gc.freeze()  # or each chunk's many rows set the collector going through all the libraries
        found = Predictions(model, arguments.predict, options_among(vars(arguments)))
        found.write(output, arguments.verbatim)
    for warning in found.warnings():
        say(f"WARNING: {with_flags(warning)}", sys.stderr)
    written = f"Wrote {found.rows:,} prediction{'s' * (found.rows != 1)} to {output}."
    say(f"{written} {found.score()}".strip(), sys.stdout)


def main(argv: list[str]) -> None:
    # After --predict, argparse would miss a file's name before it saw the wish for help.
    arguments = _parser().parse_args(["--help"] if {"-h", "--help"} & {*argv} else argv)
    # Being terminated then removes the half-written file, as Ctrl-C does.
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(arguments)
    except InputError as error:
        sys.exit(f"dichotomies: {with_flags(str(error))}")
    except KeyboardInterrupt:
        sys.exit("dichotomies: interrupted. Nothing was written.")
    finally:
        signal.signal(signal.SIGTERM, handler)
