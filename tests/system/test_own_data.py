"""A user's file, from the command to predictions."""

import re
import sys
from html import unescape

import numpy as np
import pandas as pd
from running import BIN, PROJECT, planned, run

from dichotomies import load_model

TUTORIAL = (PROJECT / "docs/tutorial.md").read_text(encoding="utf-8")
LABELS = ["<b>é</b>", "$(touch x)", "01", "it's; 50%", "山鸢尾"]


def test_the_tutorial_leads_from_a_grouped_table_to_predictions(tmp_path):
    steps = re.findall(r"```(python|sh)\n(.*?)```", TUTORIAL, re.DOTALL)
    programs = {"python": sys.executable, "sh": "sh"}
    _, advice, _, _, printed = (run([programs[kind], "-c", code], tmp_path) for kind, code in steps)
    assert "Rows that share “plant” resemble each other" in advice
    assert "almost without error" not in advice and len(advice.splitlines()) < 20
    jobs = planned((tmp_path / "logs/leaves/snakemake.log").read_text(encoding="utf-8"))
    assert "own_model" in jobs and "own_compare" not in jobs

    results = tmp_path / "results/leaves"
    (path,) = (results / "models").iterdir()
    assert load_model(path).facts_["method"] == "multinomial (logistic-scaled)"
    page = unescape((results / "report.html").read_text(encoding="utf-8"))
    assert re.search(r"To predict “species” in leaves.csv, use .*new “plant” it has an acc", page)
    assert page.index("To predict") < page.index("<table")
    ranking = pd.read_csv(results / "own/analysis/ranking_leaves.csv")
    assert ranking["accuracy"].is_monotonic_decreasing
    assert {"RBF SVC", "extra trees", "tuned ensemble"} <= set(ranking["method"])

    out = pd.read_csv(tmp_path / "out.csv")
    assert list(out["leaf"]) == list(pd.read_csv(tmp_path / "new.csv")["leaf"])
    assert list(out["prediction"]) == re.findall(r"'(\w+)'", printed)
    truth = np.tile(np.repeat(["alder", "birch", "willow", "oak"], 8), 2)
    assert (out["prediction"] == truth).mean() > 0.6


def test_an_awkward_file_in_an_awkward_folder_gets_a_report_and_a_model(tmp_path):
    folder = tmp_path / "{old} files"
    folder.mkdir()
    rng, y = np.random.default_rng(0), np.arange(82) % 4
    y[:2] = 4  # fewer rows than folds
    table = pd.DataFrame({"kind": np.array(LABELS)[y], "size": y + rng.normal(0, 0.2, 82)})
    table["colour"] = rng.choice(["red", "blue", ""], 82)
    name = "my $(touch x) 'данные'.csv"
    table.to_csv(folder / name, sep=";", decimal=",", index=False, encoding="utf-8-sig")
    small = ["best_of_k={k: [1, 5], learners: [cart]}", "mental_images={grid: {levels: [32]}}"]
    command = [BIN / "dichotomies", "--data", name, "--target", "kind", "--config", *small]
    output = run(command, folder)
    assert output.count("fewer rows than") == 1
    assert "Glyph" not in output

    (results,) = (folder / "results").iterdir()
    scores = pd.read_csv(results / "own/scores.csv")
    of_cart = scores[scores["learner"] == "cart"]
    assert set(of_cart["method"]) == {"Bo1", "Bo5", "RPND", "local search", "best 10 of 20"}
    assert of_cart["accuracy"].mean() > 0.85
    assert set(pd.read_csv(results / "own/confusion.csv", dtype=str)["truth"]) == set(LABELS)
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;é" in page
    assert "<b>é" not in page
    assert name in unescape(page)
    assert not (folder / "x").exists()
    (model,) = (results / "models").iterdir()
    assert load_model(model).score(table, table["kind"]) > 0.85
    assert "Nothing to be done" in run(command, folder)
