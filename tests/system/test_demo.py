"""The whole path, from the command to the report."""

import re

import pandas as pd
import pytest
from project import CONFIG
from running import BIN, PROJECT, planned, run

DEMO = [BIN / "dichotomies", "--demo", "--cores", "2"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run(DEMO, folder)
    return folder


def test_the_demo_makes_every_table_and_figure(folder):
    results = folder / "results/demo"
    for study, figures in {"best-of-k": 4, "mental-images": 1}.items():
        for kind, count, suffixes in [("figure", figures, "pdf png"), ("table", 3, "csv md tex")]:
            for number in range(1, count + 1):
                found = sorted(
                    path.suffix[1:] for path in (results / study).glob(f"{kind}{number}*")
                )
                assert found == suffixes.split()
    page = (results / "report.html").read_text()
    assert re.search(r"not the papers(&#39;|'|’) data", page)
    assert not re.search(r'src="(?!data:)', page)


def test_the_demo_scores_every_cell(folder):
    scores = pd.read_csv(folder / "results/demo/best-of-k/scores.csv")
    assert list(scores) == ["dataset", "learner", "method", "seed", "fold", "accuracy", "structure"]
    assert len(scores.drop_duplicates(list(scores)[:5])) == len(scores) == 4 * 2 * 4 * 3 * 5
    means = scores[scores["learner"] == "logistic"].groupby("dataset")["accuracy"].mean()
    assert 0.68 < means["led24"] < 0.76  # the best possible is 0.74
    assert means["digits"] > 0.9
    table = pd.read_csv(folder / "results/demo/best-of-k/table2_accuracy.csv")
    assert list(table) == list(
        pd.read_csv(PROJECT / "data/published/best_of_k_table2_accuracy.csv")
    )


def test_a_second_call_has_nothing_to_do(folder):
    assert "Nothing to be done" in run(DEMO, folder)


def test_optional_studies_reuse_the_main_run(folder):
    jobs = planned(run([*DEMO, "--dry-run", "beyond", "sensitivity"], folder))
    assert {
        "compare",
        "best_of_k_variant",
        "draw_beyond",
        "draw_sensitivity",
        "report_page",
    } <= set(jobs)
    assert not {"best_of_k_cells", "mental_study", "prepare"} & set(jobs)


def test_a_folder_named_like_a_study_does_not_switch_it_on(tmp_path):
    assert "compare" not in planned(run([*DEMO, "--dry-run", "--directory", "beyond"], tmp_path))


def test_beyond_runs_every_method(folder):
    small = [f"{paper}={{datasets: [builtin/wine]}}" for paper in ("best_of_k", "mental_images")]
    run([*DEMO, "beyond", "--config", *small], folder)
    scores = pd.read_csv(folder / "results/demo/beyond/scores.csv")
    assert set(scores["method"]) == set(CONFIG["beyond"]["methods"])
    assert scores.groupby("method")["accuracy"].mean().min() > 0.6
    assert len(pd.read_csv(folder / "results/demo/beyond/drasiw.csv")) > 0
    assert "Beyond the papers" in (folder / "results/demo/report.html").read_text()


def test_a_few_methods_of_beyond_run_without_the_papers(tmp_path):
    chosen = ["beyond={only: [RPND, multinomial]}", "best_of_k={datasets: [builtin/wine]}"]
    jobs = planned(run([*DEMO, "beyond", "--config", *chosen], tmp_path))
    assert not {"best_of_k_cells", "mental_study", "mental_beyond"} & set(jobs)
    scores = pd.read_csv(tmp_path / "results/demo/beyond/scores.csv")
    assert set(scores["method"]) == {"RPND", "multinomial"}
    assert "multinomial" in (tmp_path / "results/demo/report.html").read_text()
