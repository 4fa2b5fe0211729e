import sys

from running import run

SCRIPT = """
import logging
from dichotomies.pipeline.jobs import logged

with logged("job.log"):
    for message in ["stopped short", "stopped short", "too few rows"]:
        logging.warning(message)
"""


def test_a_repeated_warning_is_shown_once_and_logged_each_time(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    shown = run([sys.executable, "script.py"], tmp_path)
    assert shown.splitlines() == ["WARNING: stopped short", "WARNING: too few rows"]
    assert (tmp_path / "job.log").read_text().count("stopped short") == 2
