"""The command's console, round a stand-in for Snakemake."""

import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest

from dichotomies.own import watching
from dichotomies.pipeline import console, job_server

WORKS = f"import os, pathlib; pathlib.Path(os.environ['{console.COUNTS}']).write_text('2 5');"


@pytest.fixture
def watch(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    monkeypatch.setattr(job_server, "serving", lambda *arguments: nullcontext({}))
    for folder in ("results/a", "logs/a"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "results/a/report.html").touch()

    def run(code, *flags):
        command = [sys.executable, "-c", f"import sys; print('its log', file=sys.stderr); {code}"]
        return watching.run(command, [*flags], tmp_path, "a", False), *capsys.readouterr()

    return run


def test_output_to_a_file_has_lines_of_progress(tmp_path, monkeypatch, watch):
    monkeypatch.setattr(console, "SECONDS_BETWEEN_LINES", 0)
    code, out, err = watch(WORKS)
    assert code == 0 and "2 of 5 jobs" in err and "its log" not in err and "Report: " in out
    assert (tmp_path / "logs/a/snakemake.log").read_text() == "its log\n"


def test_a_failure_is_told_from_the_jobs_own_log(watch):
    code, out, err = watch(
        WORKS + "open('logs/a/b.log', 'w').write('ERROR: Set `target`.'); exit(3)"
    )
    assert (code, out, err.splitlines()[0]) == (3, "", "ERROR: Set --target.")


def test_an_interrupted_run_blames_no_job(watch, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda kind, handler: kind == signal.SIGINT and handler())
    code, _, err = watch(WORKS + "open('logs/a/b.log', 'w').write('ERROR: By chance.'); exit(1)")
    assert code == 1 and err.startswith("Interrupted.") and "ERROR" not in err


def test_without_jobs_the_results_stand_unless_snakemake_was_asked_something(watch):
    assert watch("", "--cores", "2")[1].startswith("Nothing to be done")
    assert watch("", "-n") == (0, "", "its log\n")
    assert watch("exit(1)") == (1, "", "its log\n")


def test_a_reader_that_has_left_gets_a_quiet_end():
    code = "import sys; from dichotomies.own.watching import say; input(); say('a', sys.stdout)"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as child:
        child.stdout.close()
        assert (child.communicate(b"\n")[1], child.returncode) == (b"", 0)
