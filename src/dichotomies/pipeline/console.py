"""What a run shows while it works: its progress, a scheduler's refusals, and the advice."""

import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from dichotomies.files import read_rows
from dichotomies.own.options import with_flags

SECONDS_BETWEEN_LINES = 30
BAR = "{desc}{percentage:3.0f}% |{bar:24}| {n} of {total} jobs, {elapsed} so far"
_REFUSALS = "DICHOTOMIES_REFUSALS"


class Progress(logging.Handler):
    """Now and then turns Snakemake's count of finished jobs into a line that --quiet keeps."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__()
        self._say, self._start = say, time.monotonic()
        self._last = self._start

    def emit(self, record: logging.LogRecord) -> None:
        done, total, now = vars(record).get("done"), vars(record).get("total"), time.monotonic()
        if done and total and now - self._last >= SECONDS_BETWEEN_LINES:
            self._last, bar = now, BAR + ", about {remaining} left"
            self._say(
                tqdm.format_meter(
                    done, total, now - self._start, prefix="Progress: ", bar_format=bar, ascii=True
                )
            )


def note_refusals(wrappers: Path, log: Path) -> None:
    """Snakemake drops sbatch's message for a batch of jobs, so a wrapper copies it to `log`."""
    if sbatch := shutil.which("sbatch"):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("")
        os.environ.setdefault("DICHOTOMIES_SBATCH", sbatch)
        os.environ[_REFUSALS] = str(log.absolute())
        os.environ["PATH"] = f"{wrappers}{os.pathsep}{os.environ['PATH']}"


def refusals() -> list[str]:
    lines = Path(os.environ.get(_REFUSALS, os.devnull)).read_text(errors="replace").splitlines()
    return [f"SLURM refused a job: {line}" for line in dict.fromkeys(lines) if line]


def run_with_advice(command: list[str], here: Path, run: str, verbose: bool) -> int:
    """Run Snakemake behind a progress bar, with its log in a file, and end with the advice."""
    lines, bar = [], None
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches Snakemake, which tidies up
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        for line in child.stderr or []:
            lines.append(line)
            if verbose:
                sys.stderr.write(line)
            elif (total := re.fullmatch(r"total +(\d+)\n", line)) and bar is None:
                bar = tqdm(total=int(total[1]), bar_format=BAR, leave=False, disable=None)
            elif (done := re.match(r"(\d+) of \d+ steps", line)) and bar is not None:
                bar.update(int(done[1]) - bar.n)
    if bar is not None:
        bar.close()
    text = "".join(lines)
    is_report = "The report is" in text or re.search("^Nothing to be done", text, re.MULTILINE)
    if "Execute " in text:
        (log := here / "logs" / run / "snakemake.log").parent.mkdir(parents=True, exist_ok=True)
        log.write_text(text, encoding="utf-8")
        if child.returncode:
            errors = dict.fromkeys(re.findall(r"^(?:ERROR: |SLURM refused).*", text, re.MULTILINE))
            print(with_flags("\n".join(errors)) or "".join(lines[-15:]), file=sys.stderr)
            print(f"The run failed. Its log is {log}.", file=sys.stderr)
    elif is_report and not child.returncode:
        print("Nothing to be done: the results are up to date.")
    elif not verbose:  # a dry run, a refusal, or another of Snakemake's answers
        sys.stderr.write(text)
    if is_report and not child.returncode:
        _print_advice(here / "results" / run)
    return child.returncode


def _print_advice(results: Path) -> None:
    file = results / "own/advice.csv"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    for row in read_rows(file) if file.exists() else []:
        warnings = [f"Warning: {line}" for line in row["warnings"].splitlines()]
        for paragraph in [*row["text"].splitlines(), *warnings]:
            plain = "".join(c if c.isprintable() else " " for c in with_flags(paragraph))
            print(
                textwrap.fill(plain, 100, break_on_hyphens=False, break_long_words=False)
                if sys.stdout.isatty()
                else plain,
                end="\n\n",
            )
        if (model := results / "models" / f"{row['dataset']}.skops").exists():
            print(f"Model:  {model}")
    print(f"Report: {results / 'report.html'}")
