import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from project import CATALOGUE, CONFIG, PROJECT

from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.pipeline.verification import verify
from dichotomies.report.stored import stored_file
from dichotomies.studies.best_of_k import retraining
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.beyond.experiment import compare
from dichotomies.studies.beyond.plans import plans
from dichotomies.studies.mental_images import retraining as second_paper
from dichotomies.studies.mental_images.experiment import run_sensitivity

REFERENCE = PROJECT / "results/reference"


@pytest.fixture(scope="module")
def led24_cells():
    scores = pd.read_csv(REFERENCE / "best-of-k/scores.csv.gz")
    return scores.query("dataset == 'led24' and fold == 3 and seed == 7").reset_index(drop=True)


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """Verifies a reference that has just these cells, with no dataset at hand."""
    monkeypatch.delenv("DICHOTOMIES_MIRROR", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "best-of-k").mkdir()
    for name in ("provenance.json", "best-of-k/datasets.csv"):
        shutil.copy(REFERENCE / name, tmp_path / name)

    def run(cells, said):
        cells.to_csv(tmp_path / "best-of-k/scores.csv", index=False)
        verify(tmp_path, CATALOGUE, None, 0, said.append)

    return run


@pytest.mark.parametrize("mirror", ["", "."], ids=["no mirror", "one that lacks the files"])
def test_led24_verifies_without_any_download(offline, led24_cells, tmp_path, monkeypatch, mirror):
    monkeypatch.setenv("DICHOTOMIES_MIRROR", mirror)
    offline(led24_cells, said := [])
    assert said[-1] == "Checked 14 of 14 stored cells: 14 of 14 equal"
    assert said[-3].startswith("Not checked: 14 datasets, which this machine lacks")
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("learner", ["cart", "logistic"])
@pytest.mark.parametrize("change", ["one row", "a fraction of a row", "another tree"])
def test_an_altered_cell_fails(offline, led24_cells, learner, change):
    cells = led24_cells.query("learner == @learner and method in ['Bo1', 'Bo5']").copy()
    first, second = cells.index
    if change == "another tree":
        cells.loc[second, "structure"] = "(0,(1,(2,(3,(4,(5,(6,(7,(8,9)))))))));"
    else:
        cells.loc[first, "accuracy"] += 1 / 500 if change == "one row" else 1e-6
    with pytest.raises(InputError, match="not reproduced"):
        offline(cells, said := [])
    assert said[-1].endswith("1 of 2 equal")


def test_only_close_calls_may_change_a_logistic_cell(led24_cells, monkeypatch):
    led24 = prepare("builtin/led24", CATALOGUE.recipe("builtin/led24", {}))
    cells = led24_cells.query("method == 'Bo1'").assign(accuracy=lambda c: c["accuracy"] + 1 / 500)
    monkeypatch.setattr(retraining, "CLOSE_CALL", 0.1)
    outcomes = retraining.retrained(led24, cells, CONFIG["best_of_k"])
    assert [equal for _, equal in outcomes] == [False, True]  # CART, then logistic regression


def test_the_second_paper_verifies_and_notices_an_altered_score(mirror):
    wine = keel_wine(mirror)
    scores = pd.read_csv(REFERENCE / "mental-images/scores.csv")
    cells = scores.query("dataset == 'wine' and selection == 'nested' and fold == 2")
    settings = json.loads((REFERENCE / "provenance.json").read_bytes())["config"]["mental_images"]
    altered = cells.assign(f1=cells["f1"] + np.array([0, 1e-6]))
    assert [equal for _, equal in second_paper.retrained(wine, altered, settings)] == [True, False]


def keel_wine(mirror):
    return prepare("keel/wine", CATALOGUE.recipe("keel/wine", {}), mirror / "keel/wine-5-fold.zip")


def assert_among(rows, table, keys, score):
    stored = pd.read_csv(stored_file(REFERENCE, table)).set_index(keys)[score]
    ours = pd.DataFrame(rows).set_index(keys)[score]
    np.testing.assert_allclose(ours, stored.loc[ours.index], rtol=0, atol=1e-12)


@pytest.mark.parametrize("learner", ["cart", "logistic", "drasiw"])
def test_a_sample_of_beyond_equals_the_reference(learner, mirror):
    zoo = prepare("openml/zoo", CATALOGUE.recipe("openml/zoo", {}), mirror / "openml/zoo.arff")
    plan = plans(CONFIG)["openml/zoo", learner]
    # scikit-learn's own trees break ties differently from one version to the next.
    methods = [
        replace(m, seeds=1) for m in plan.methods if learner != "cart" or m.kind.takes == "nodes"
    ]
    rows = compare(zoo, plan._replace(methods=methods))["scores"]
    assert_among(
        rows, "beyond/scores", ["dataset", "learner", "method", "seed", "fold"], "accuracy"
    )


def test_a_sample_of_sensitivity_equals_the_reference(mirror):
    led24 = prepare("builtin/led24", CATALOGUE.recipe("builtin/led24", {}))
    readings = CONFIG["best_of_k"]["readings"] | {"prediction": "hard"}
    cells = score_cells(led24, "cart", ["Bo10", "RPND"], [0, 1], [4], 10, readings)
    rows = [cell | {"variant": "hard"} for cell in cells]
    keys = ["variant", "dataset", "learner", "method", "seed", "fold"]
    assert_among(rows, "sensitivity/best_of_k", keys, "accuracy")

    second, variants = CONFIG["mental_images"], {"dab": {"bleaching": "dab"}}
    rows = run_sensitivity(keel_wine(mirror), second["grid"], second["readings"], variants)
    keys = ["variant", "dataset", "selection", "system", "fold"]
    assert_among(rows, "sensitivity/mental_images", keys, "f1")
