"""The page on comparing a method, from the idea to a reviewer's check."""

import re
import shutil

import pandas as pd
from running import BIN, PROJECT, planned, run

PAGE = (PROJECT / "docs/extending.md").read_text(encoding="utf-8")
STEPS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)


def test_an_idea_becomes_a_table_and_a_bundle_that_a_stranger_verifies(tmp_path):
    module, config, compare, bundle, review = (code for _, code in STEPS)
    author, reviewer = tmp_path / "author", tmp_path / "reviewer"
    results = author / "results/peeling"
    author.mkdir()
    (author / "mine.py").write_text(module)
    (author / "mine.yaml").write_text(config)
    run(["sh", "-ec", compare + bundle], author)
    table = (results / "best-of-k/table2_accuracy.tex").read_text()
    assert "Peeling" in table and "ECOC" in table
    for study in ("best-of-k", "mental-images"):
        methods = pd.concat(map(pd.read_csv, results.glob(f"{study}/[sf]*[sr].csv")))["method"]
        assert {"peel[share=0.25]", "peel[share=0.5]", "ecoc"} <= set(methods)

    (author / "mine.yaml").write_text(config.replace("code_size: 2", "code_size: 3"))
    jobs = planned(run([BIN / "dichotomies", "-n", "--configfile", "mine.yaml"], author))
    assert "best_of_k_method" in jobs and not {"best_of_k_cells", "mental_study"} & set(jobs)

    (reviewer / "results/peeling").mkdir(parents=True)
    shutil.copy(results / "bundle.zip", reviewer / "results/peeling")
    output = run(["sh", "-ec", review], reviewer)
    assert (reviewer / "results/redrawn/best-of-k/table2_accuracy.tex").read_text() == table
    assert re.search(r"stored cells: (\d+) of \1 equal", output)
    assert "peel" not in "".join(re.findall("Not checked.*", output))
