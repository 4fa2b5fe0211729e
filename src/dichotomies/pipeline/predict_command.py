"""`dichotomies --predict`: a saved model's answers for a file of new rows."""

import argparse
import re
import signal
import sys
from pathlib import Path

from dichotomies.errors import InputError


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
    add = parser.add_argument_group("reading FILE").add_argument
    add("--separator", help=r"the character between columns, or \t")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--encoding", help="such as cp1252 (default: UTF-8, or what a byte-order mark says)")
    add("--sheet", help="the sheet of an Excel file")
    add("--header-row", type=int, metavar="N", help="the row with the names; 0 for none")
    add("--missing", metavar="TEXT", help="also marks a missing value; repeatable", **repeatable)
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _run(arguments: argparse.Namespace) -> None:
    # Imported here, so that --help and a mistyped flag do not wait for pandas and scikit-learn.
    from dichotomies.models.predicting import predict_file
    from dichotomies.models.saved import load_model
    from dichotomies.tables.cells import Layout
    from dichotomies.tables.writing import check_suffix

    output = arguments.output
    check_suffix(output)
    for source in (arguments.predict, arguments.model):
        if output.exists() and source.exists() and output.samefile(source):
            raise InputError(f"{output}: the output would replace an input. Choose another name.")
    if arguments.trust:  # a user's learner may live in the working folder
        sys.path.append(str(Path.cwd()))
    rows, warnings = predict_file(
        load_model(arguments.model, arguments.trust),
        arguments.predict,
        output,
        Layout(arguments.encoding, arguments.separator, arguments.header_row, arguments.sheet),
        arguments.decimal,
        arguments.missing,
        arguments.keep,
    )
    for warning in warnings:
        print(f"WARNING: {warning}", file=sys.stderr)
    print(f"Wrote {rows:,} {'prediction' if rows == 1 else 'predictions'} to {output}.")


def _with_flags(message: str) -> str:
    """The readers name an option as the config and `read_dataset` do."""
    options = r"`(separator|decimal|encoding|sheet|header_row|missing|keep)`"
    return re.sub(options, lambda match: f"--{match[1].replace('_', '-')}", message)


def main(argv: list[str]) -> None:
    # After --predict, argparse would miss a file's name before it saw the wish for help.
    arguments = _parser().parse_args(["--help"] if {"-h", "--help"} & {*argv} else argv)
    # Being terminated then removes the half-written file, as Ctrl-C does.
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(arguments)
    except InputError as error:
        sys.exit(f"dichotomies: {_with_flags(str(error))}")
    except KeyboardInterrupt:
        sys.exit("dichotomies: interrupted. Nothing was written.")
    finally:
        signal.signal(signal.SIGTERM, handler)
