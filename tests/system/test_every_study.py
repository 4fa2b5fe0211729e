"""One tiny run of every study, from the command to the report, and what is done with it then."""

import re

import pandas as pd
import pytest
import yaml
from edits import tiny_config
from project import CONFIG
from running import BIN, PROJECT, planned, run

from dichotomies.studies.registry import STUDIES

OPTIONAL = [study.target for study in STUDIES.values() if not study.is_configured]
DICHOTOMIES = [BIN / "dichotomies", "--cores", "2"]
WINE = {"datasets": ["builtin/wine"]}
TINY = tiny_config(
    own={"datasets": {}},
    best_of_k=WINE | {"learners": ["logistic"], "k": [1, 5], "folds": 3, "batch": {"seeds": 9}},
    mental_images=WINE | {"grid": {"bits": [4, 8], "levels": [16]}},
    sensitivity={"chain": {"liblinear": ["builtin/wine"]}, "yardstick": {"permutations": 3}},
    beyond={"seeds": 1, "confirmation": []},
    many_classes=WINE | {"methods": ["tuned", "kmeans3", "multinomial", "svm"], "seeds": 1},
)


def dichotomies(folder, *arguments, **options):
    return run([*DICHOTOMIES, *arguments, "--configfile", "tiny.yaml"], folder, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY))
    dichotomies(folder, "all", *OPTIONAL)
    return folder


@pytest.fixture
def results(folder):
    return folder / "results/tiny"


def test_it_makes_every_table_and_figure(results):
    for study, figures in {"best-of-k": 4, "mental-images": 1}.items():
        for kind, count, suffixes in [("figure", figures, "pdf png"), ("table", 3, "csv md tex")]:
            for number in range(1, count + 1):
                files = (results / study).glob(f"{kind}{number}*")
                assert sorted(file.suffix[1:] for file in files) == suffixes.split()
    page = (results / "report.html").read_text()
    assert not re.search(r'src="(?!data:)', page)
    assert all(study.title in page for name, study in STUDIES.items() if name != "own")


def test_it_scores_every_cell(results):
    scores = pd.read_csv(results / "best-of-k/scores.csv")
    assert list(scores) == ["dataset", "learner", "method", "seed", "fold", "accuracy", "structure"]
    assert len(scores.drop_duplicates(list(scores)[:5])) == len(scores) == 3 * 3 * 3
    assert scores["accuracy"].mean() > 0.9
    table = pd.read_csv(results / "best-of-k/table2_accuracy.csv")
    assert list(table) == list(
        pd.read_csv(PROJECT / "data/published/best_of_k_table2_accuracy.csv")
    )
    beyond = pd.read_csv(results / "beyond/scores.csv")
    assert set(beyond["method"]) == set(CONFIG["beyond"]["methods"])
    assert beyond.groupby("method")["accuracy"].mean().min() > 0.6


def test_the_table_of_rpnd_has_the_stored_means(results):
    (row,) = pd.read_csv(results / "sensitivity/analysis/printed_rpnd.csv").itertuples()
    table2 = pd.read_csv(results / "best-of-k/table2_accuracy.csv", index_col="method")
    scores = pd.read_csv(results / "sensitivity/chain.csv")
    means = scores.groupby(["solver", "form"])["accuracy"].mean()
    assert len(scores) == 2 * 2 * 3 * 3
    assert pd.isna(row.printed)
    assert row.described == pytest.approx(table2["mean"]["RPND"])
    assert row.chain == pytest.approx(means["default", "chain"])
    assert row.fresh_liblinear == pytest.approx(means["liblinear", "fresh"])


def test_the_report_judges_only_what_needs_no_data(results):
    section = (results / "sensitivity/README.md").read_text(encoding="utf-8")
    for part in ("accuracy_against_chain.png", "yardstick.png", "row by row", "Other readings"):
        assert part in section
    report = (results / "report.md").read_text(encoding="utf-8")
    rows = [line for line in report.splitlines() if line.startswith(("|", "- With"))]
    chained = [row for row in rows if "the faulty chain" in row]
    assert chained and not any("holds" in row or "does not hold" in row for row in chained)
    assert any("draws every tree equally often" in row and "holds" in row for row in rows)


def test_a_second_call_has_nothing_to_do_and_another_k_trains_only_its_cells(folder):
    assert "Nothing to be done" in dichotomies(folder)
    jobs = planned(dichotomies(folder, "--dry-run", "--config", "best_of_k={k: [1, 5, 7]}"))
    assert jobs["best_of_k_cells"] == 1 and "draw_sensitivity" in jobs
    assert not {"rpnd_chain", "mental_study", "compare", "prepare", "best_of_k_times"} & {*jobs}


def test_verify_samples_every_table_but_the_times(folder):
    output = dichotomies(folder, "verify", "--config", "stored=results/tiny")
    tables = {
        f"{name}/{table.name}"
        for name, study in STUDIES.items()
        for table in study.tables
        if table.values and table.is_kept and name != "own"
    }
    empty = {"many-classes/trees", "many-classes/domains"}  # only clinc150 has them
    assert {*re.findall(r"^(\S+): .* cells, 0 differ", output, re.MULTILINE)} == tables - empty


def test_a_run_that_reuses_it_trains_only_a_new_heuristic(folder, results):
    settings = ["run=next", "reuse=results/tiny", "best_of_k={heuristics: [centroid]}"]
    files = [f"results/next/{paper}/scores.csv" for paper in ("best-of-k", "mental-images")]
    jobs = planned(dichotomies(folder, *files, "--config", *settings))
    assert (
        jobs["best_of_k_cells"] == jobs["best_of_k_cells_reuse"] == jobs["mental_study_reuse"] == 1
    )
    first, second = (pd.read_csv(folder / file) for file in files)
    assert first.query("method != 'centroid'").equals(pd.read_csv(results / "best-of-k/scores.csv"))
    assert second.equals(pd.read_csv(results / "mental-images/scores.csv"))


def test_a_few_methods_of_beyond_run_without_the_papers(tmp_path):
    chosen = ["beyond={only: [RPND, multinomial]}", "best_of_k={datasets: [builtin/wine]}"]
    jobs = planned(run([*DICHOTOMIES, "--demo", "beyond", "--config", *chosen], tmp_path))
    assert jobs["compare"] == 2
    assert not {"best_of_k_cells", "mental_study", "mental_beyond"} & set(jobs)
    scores = pd.read_csv(tmp_path / "results/demo/beyond/scores.csv")
    assert set(scores["method"]) == {"RPND", "multinomial"}
    assert "multinomial" in (tmp_path / "results/demo/report.html").read_text()


def test_a_folder_named_like_a_study_does_not_switch_it_on(tmp_path):
    jobs = planned(run([*DICHOTOMIES, "--demo", "--dry-run", "--directory", "beyond"], tmp_path))
    assert "best_of_k_cells" in jobs and "compare" not in jobs
