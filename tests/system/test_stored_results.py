"""Drawing and publishing with the reference, and with no dataset."""

import json
import re
import shutil

from running import BIN, PROJECT, planned, run

from dichotomies.pipeline.provenance import checksums
from dichotomies.studies.registry import STUDIES

DICHOTOMIES = [BIN / "dichotomies", "--cores", "2"]
IMPORTING = """
module theirs:
    snakefile: "{project}/Snakefile"
    config: {{"stored": "reference"}}
    {more}

use rule * from theirs as nd_*

rule paper:
    input: rules.nd_best_of_k_figure2.output[0]
    output: "figure.pdf"
    shell: "cp {{input}} {{output}}"
"""


def test_one_table_is_drawn_from_the_reference_and_again_after_a_change(tmp_path):
    command = [*DICHOTOMIES, "best_of_k_table2", "--config", "stored=reference"]
    assert planned(run(command, tmp_path)) == {"best_of_k_table2": 1}
    table = tmp_path / "results/redrawn/best-of-k/table2_accuracy.md"
    published = PROJECT / "docs/replication/best-of-k" / table.name
    assert table.read_bytes() == published.read_bytes() and not (tmp_path / "data").exists()
    run([*command, "style={datasets: [zoo]}"], tmp_path)
    assert "zoo" in table.read_text() and "krkopt" not in table.read_text()

    newer = shutil.copytree(PROJECT / "results/reference", tmp_path / "a {newer} run")
    facts = json.loads((newer / "provenance.json").read_bytes())
    (newer / "provenance.json").write_text(json.dumps(facts | {"format_version": 99}))
    output = run([*DICHOTOMIES, "redraw", "--config", f"stored={newer}"], tmp_path, succeeds=False)
    assert "has format 99, which is newer" in output and table.exists()


def test_every_target_says_in_a_line_what_it_makes(tmp_path):
    output = run([*DICHOTOMIES, "--list-target-rules"], tmp_path)
    assert not re.findall(r"^\w+$", output.partition("all (")[2], re.MULTILINE)
    described = dict(re.findall(r"^(\w+) \((.+)\)$", output, re.MULTILINE))
    numbered = [(f"{s.target}_{p.number}", p.title) for s in STUDIES.values() for p in s.printed]
    assert len(numbered) == 11
    assert all(described[name].startswith(title) for name, title in numbered)


def test_another_workflow_imports_ours_and_asks_for_one_figure(tmp_path):
    command = [BIN / "snakemake", "--cores", "1", "paper"]
    (tmp_path / "Snakefile").write_text(IMPORTING.format(project=PROJECT, more=""))
    assert planned(run(command, tmp_path)) == {"nd_best_of_k_figure2": 1, "paper": 1}
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert "Nothing to be done" in run(command, tmp_path)
    (tmp_path / "Snakefile").write_text(IMPORTING.format(project=PROJECT, more='prefix: "nd"'))
    assert "cannot be imported with a prefix" in run(command, tmp_path, succeeds=False)


def test_a_table_is_published_but_a_reduced_run_is_refused_before_any_job(tmp_path):
    output = run([*DICHOTOMIES, "publish", "--demo"], tmp_path, succeeds=False)
    assert "Only a full run goes to results/reference" in output and "Traceback" not in output
    assert not (tmp_path / "results").exists()

    # Drawing the other studies again would show nothing more.
    reference = shutil.copytree(PROJECT / "results/reference", tmp_path / "results/reference")
    theirs = json.loads((reference / "provenance.json").read_bytes())
    for study in ("beyond", "many-classes", "optimum"):
        shutil.rmtree(reference / study)
        del theirs["studies"][study]
    theirs["checksums"] = checksums(reference, theirs["studies"])
    (reference / "provenance.json").write_text(json.dumps(theirs))

    quick = "style={formats: [svg], dpi: 30}"
    run([*DICHOTOMIES, "publish", "--config", "publish=[sensitivity/sampler]", quick], tmp_path)
    ours = json.loads((reference / "provenance.json").read_bytes())
    assert ours["checksums"] == theirs["checksums"]
    made = ours["studies"]["sensitivity"]["tables"]
    assert made["sampler"]["commit"] == ours["commit"] != made["chain"]["commit"]
    figures = (tmp_path / "docs/replication/best-of-k").glob("figure3*")
    assert {file.suffix for file in figures} == {".png", ".svg"}
