"""What `dichotomies --data` shows in place of Snakemake's log: progress, and then the advice."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import TextIO

from tqdm import tqdm

from dichotomies.files import read_rows
from dichotomies.own.options import with_flags
from dichotomies.pipeline import console, job_server

# With any other of its flags, Snakemake may have been asked a question, as by --dry-run.
_WORKING_FLAGS = ("-c", "-j", "--cores", "--jobs", "--config")


def say(text: str, stream: TextIO) -> None:
    """A reader that has left, as `head` does, is no reason to stop or to complain."""
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def run(command: list[str], flags: list[str], here: Path, name: str, verbose: bool) -> int:
    """Run Snakemake, to which the user has passed `flags`, and give its exit code."""
    results, logs, start = here / "results" / name, here / "logs" / name, time.time()
    is_plain = all(flag.startswith(_WORKING_FLAGS) for flag in flags if flag.startswith("-"))
    interrupted = Event()
    with TemporaryDirectory() as scratch:
        counts, log = Path(scratch, "counts"), Path(scratch, "log")
        environment = os.environ | {console.COUNTS: str(counts)}
        with log.open("wb") as file, ExitStack() as server:
            stderr = None if verbose else file
            if is_plain:  # from here, its imports go on while Snakemake starts
                environment |= server.enter_context(job_server.serving(here, stderr))
            child = subprocess.Popen(command, stderr=stderr, env=environment)
            # Ctrl-C reaches Snakemake too, which tidies up.
            signal.signal(signal.SIGINT, lambda *_: interrupted.set())
            _wait(child, counts, verbose)
        text = log.read_text(errors="replace").rstrip()
        if (has_worked := counts.exists()) and not verbose:
            logs.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(log, logs / "snakemake.log")
    if interrupted.is_set() and child.returncode:
        say("Interrupted. The same command goes on from the jobs that have finished.", sys.stderr)
    elif has_worked and child.returncode and not verbose:
        say(with_flags(_errors(logs, start)) or "\n".join(text.splitlines()[-15:]), sys.stderr)
        say(f"The run failed. Its log is {logs / 'snakemake.log'}.", sys.stderr)
    elif not has_worked and is_plain and not child.returncode:
        say("Nothing to be done: the results are up to date.", sys.stdout)
    elif not has_worked and text:
        say(text, sys.stderr)
    if (has_worked or is_plain) and not child.returncode and (results / "report.html").exists():
        _print_advice(results)
    return child.returncode


def _wait(child: subprocess.Popen[bytes], counts: Path, verbose: bool) -> None:
    """Behind a bar or, where that cannot be drawn, a line now and then."""
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    start = last = time.monotonic()
    done = total = 0
    with tqdm(bar_format="{desc}", leave=False, disable=verbose or None) as bar:
        while child.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(1)
            with suppress(OSError, ValueError):  # no job has ended yet
                done, total = map(int, counts.read_text().split())
            now = time.monotonic()
            line = f"Starting, {tqdm.format_interval(now - start)} so far"
            if total:
                line = tqdm.format_meter(
                    done, total, now - start, bar_format=console.BAR, ascii=True
                )
            bar.set_description_str(line)
            if bar.disable and now - last >= console.SECONDS_BETWEEN_LINES:
                say(f"Progress: {line}", sys.stderr)
                last = now


def _errors(logs: Path, start: float) -> str:
    """What this run's jobs, and a scheduler that refused them, wrote into their logs."""
    found = []
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime >= start - 1 and log.name != "snakemake.log":
            lines = log.read_text(errors="replace").splitlines()
            if log.name == "sbatch.log":
                lines = [f"ERROR: SLURM refused a job: {line}" for line in lines if line]
            found += [line for line in lines if line.startswith("ERROR: ")]
    return "\n".join(dict.fromkeys(found))


def _print_advice(results: Path) -> None:
    file = results / "own/advice.csv"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    for row in read_rows(file) if file.exists() else []:
        warnings = [f"Warning: {line}" for line in row["warnings"].splitlines()]
        for paragraph in [*row["text"].splitlines(), *warnings]:
            plain = "".join(c if c.isprintable() else " " for c in with_flags(paragraph))
            if sys.stdout.isatty():
                plain = textwrap.fill(plain, 100, break_on_hyphens=False, break_long_words=False)
            say(plain + "\n", sys.stdout)
        if (model := results / "models" / f"{row['dataset']}.skops").exists():
            say(f"Model:  {model}", sys.stdout)
    say(f"Report: {results / 'report.html'}", sys.stdout)
