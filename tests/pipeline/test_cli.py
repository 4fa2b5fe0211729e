import numpy as np
import pandas as pd
import pytest
from conftest import CONFIG
from running import BIN, PROJECT, run

from dichotomies.errors import InputError
from dichotomies.pipeline import cli
from dichotomies.pipeline import config as settings

LABELS = ["<b>é</b>", "$(touch x)", "01", "it's; 50%"]


def test_a_users_file_gets_a_report(tmp_path):
    rng, y = np.random.default_rng(0), np.arange(62) % 3
    y[:2] = 3  # fewer rows than folds
    table = pd.DataFrame({"kind": np.array(LABELS)[y], "size": y + rng.normal(0, 0.2, 62)})
    table["colour"] = rng.choice(["red", "blue", ""], 62)
    name = "my $(touch x) 'data'.csv"
    table.to_csv(tmp_path / name, sep=";", decimal=",", index=False, encoding="utf-8-sig")
    small = ["best_of_k={k: [1, 5], learners: [cart]}", "mental_images={grid: {levels: [32]}}"]
    command = [BIN / "dichotomies", "--data", name, "--target", "kind", "--config", *small]
    assert "fewer rows than" in run(command, tmp_path)

    (results,) = (tmp_path / "results").iterdir()
    scores = pd.read_csv(results / "own/scores.csv")
    assert set(scores["method"]) == {"Bo1", "Bo5", "RPND", "rDAB_r", "H_rDAB_r"}
    assert scores[scores["learner"] == "cart"]["accuracy"].mean() > 0.85
    assert set(pd.read_csv(results / "own/confusion.csv", dtype=str)["truth"]) == set(LABELS)
    page = (results / "report.html").read_text()
    assert "&lt;b&gt;é" in page
    assert "<b>é" not in page
    assert not (tmp_path / "x").exists()


def test_a_bad_file_gets_one_line_and_no_run(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,a\n2,b\n")
    command = [BIN / "dichotomies", "--data", "a.csv", "--target", "z"]
    (line,) = run(command, tmp_path, succeeds=False).splitlines()
    assert all(word in line for word in ("a.csv", "'z'", "'x'", "'y'"))
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_other_arguments_pass_through():
    arguments = cli.snakemake_arguments(
        ["--configfile", "a.yaml", "--demo", "-n", "beyond", "--profile", "slurm"]
    )
    assert arguments[:2] == ["--profile", str(PROJECT / "workflow/profiles/slurm")]
    assert arguments[4:] == [
        "-n",
        "beyond",
        "--configfile",
        str(PROJECT / "config/demo.yaml"),
        "a.yaml",
    ]


@pytest.mark.parametrize(
    ("section", "change", "cause"),
    [
        ("best_of_k", {"seed": 3}, "best_of_k: .*'seed' was unexpected"),
        ("best_of_k", {"readings": {"engine": "gpu"}}, "best_of_k.readings.engine"),
        ("best_of_k", {"datasets": ["openml/zoos"]}, "no dataset 'openml/zoos'"),
        ("best_of_k", {"datasets": ["own/mine"]}, "not described under own.datasets"),
        ("mental_images", {"datasets": ["keel/iris", "builtin/iris"]}, "two datasets named iris"),
        ("own", {"datasets": {"../up": {"path": "a.csv"}}}, "own.datasets"),
    ],
)
def test_a_bad_setting_is_named(section, change, cause):
    with pytest.raises(InputError, match=cause):
        settings.checked(CONFIG | {section: CONFIG[section] | change}, PROJECT)


def test_a_file_for_the_alzheimer_row_joins_the_second_paper():
    named = CONFIG | {"mental_images": CONFIG["mental_images"] | {"alzheimer": "a.csv"}}
    config = settings.checked(named, PROJECT)
    assert config["mental_images"]["datasets"][-1] == "own/alzheimer"
    assert settings.own_datasets(config) == {"alzheimer": {"path": "a.csv"}}
