import json
import shutil

from running import BIN, PROJECT, run

DICHOTOMIES = [BIN / "dichotomies", "--cores", "2"]


def test_redraw_needs_no_data_and_follows_the_style(tmp_path):
    output = run([*DICHOTOMIES, "redraw", "--config", "style={formats: [svg], dpi: 40}"], tmp_path)
    redrawn = tmp_path / "results/redrawn"
    assert str(redrawn / "report.html") in output and not (tmp_path / "data").exists()
    figures = {file.suffix for file in redrawn.glob("best-of-k/figure3*")}
    assert figures == {".png", ".svg"}
    table = "best-of-k/table2_accuracy.md"
    assert (redrawn / table).read_bytes() == (PROJECT / "docs/replication" / table).read_bytes()

    newer = shutil.copytree(PROJECT / "results/reference", tmp_path / "a {newer} run")
    facts = json.loads((newer / "provenance.json").read_bytes())
    (newer / "provenance.json").write_text(json.dumps(facts | {"format_version": 99}))
    output = run([*DICHOTOMIES, "redraw", "--config", f"stored={newer}"], tmp_path, succeeds=False)
    assert "has format 99, which is newer" in output and (redrawn / table).exists()


def test_a_reduced_run_is_refused_publication_before_any_job(tmp_path):
    output = run([*DICHOTOMIES, "publish", "--demo"], tmp_path, succeeds=False)
    assert "Only a full run goes to results/reference" in output and "Traceback" not in output
    assert not (tmp_path / "results").exists()
