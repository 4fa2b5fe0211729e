"""What each release stored is still drawn whole. released/0.1 is a tiny run of that version."""

import shutil
import subprocess
from pathlib import Path

import pytest
from project import CONFIG, PROJECT

from dichotomies.pipeline.redrawing import redraw
from dichotomies.pipeline.stored_run import open_matching_run
from dichotomies.pipeline.verification import verify
from dichotomies.studies.registry import STUDIES

FIRST = Path(__file__).with_name("released") / "0.1"


def assert_drawn(stored, target):
    studies = open_matching_run(stored)["studies"]
    redraw(stored, target, CONFIG["style"])
    page = (target / "report.html").read_text(encoding="utf-8")
    assert len(studies) == 5 and all(STUDIES[name].title in page for name in studies)
    assert "not those of the run" not in page


def test_a_run_of_the_first_release_is_drawn_and_its_papers_verify(tmp_path, no_pictures):
    assert_drawn(FIRST, tmp_path / "drawn")
    verify(FIRST, None, 0, (said := []).append)
    assert any(line.startswith("best-of-k/scores") for line in said)


@pytest.mark.parametrize("commit", ["69f8436", "22de342"], ids=["0.2", "0.3"])
def test_the_reference_of_a_release_is_drawn(commit, tmp_path, no_pictures):
    archive = tmp_path / "reference.zip"
    command = ["git", "archive", "--output", archive, commit, "results/reference"]
    if subprocess.run(command, cwd=PROJECT).returncode:
        pytest.skip("needs the project's history")
    shutil.unpack_archive(archive, tmp_path)
    assert_drawn(tmp_path / "results/reference", tmp_path / "drawn")
