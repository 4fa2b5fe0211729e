"""The study `optimum`: its rows against the classifiers, and its sentences against made-up rows."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from in_process import finish, run_jobs
from project import CONFIG

from dichotomies import Dichotomy, NestedDichotomyClassifier
from dichotomies.datasets.dataset import Dataset
from dichotomies.errors import InputError
from dichotomies.pipeline import loaded_code
from dichotomies.pipeline.verification import verify
from dichotomies.report.stored import Run
from dichotomies.report.style import styled
from dichotomies.studies.optimum import batches, experiment, section

STUDY = ["optimum"]


def chain(nodes, rng):
    return Dichotomy.from_splitter(nodes.classes, lambda classes: classes[:1])


def config_with(datasets=("builtin/wine",), **changes):
    config = deepcopy(CONFIG) | {"run": "small"}
    config["best_of_k"] |= {"datasets": [*datasets], "folds": 2}
    small = {"k": [1, 3], "heuristics": ["centroid"], "seeds": 2, "random_trees": 12}
    config["optimum"] |= small | changes
    return config


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loaded_code, "loaded_modules", lambda *_: {})


def test_the_rows_are_the_classifiers_and_a_users_heuristic_joins_by_itself(here):
    run_jobs(config := config_with(), STUDY)
    config["heuristics"] = {"chain": f"{__name__}.chain"}
    trained = [job.name for job in run_jobs(config, STUDY) if "optimum_" in job.name[:8]]
    assert trained == ["optimum_cells/builtin/wine/chain/seed0-1_fold0-1"]

    scores, random = (pd.read_csv(f"results/small/optimum/{n}.csv") for n in ("scores", "density"))
    counts = {"optimal": 2, "centroid": 2, "Bo1": 4, "Bo3": 4, "RPND": 4, "chain": 4}
    assert scores["method"].value_counts().to_dict() == counts
    wine = Dataset.load("results/small/prepared/builtin/wine.npz")
    for fold, rows in scores.groupby("fold"):
        X, y, X_test, y_test = wine.split(wine.folds(2) == fold)
        rivals = random.loc[random["fold"] == fold, "accuracy"]
        assert rows.set_index("method").loc["optimal", "loss"] == rows["loss"].min()
        for row in rows.drop_duplicates("structure").itertuples():
            tree = Dichotomy.from_newick(row.structure, wine.classes.index)
            model = NestedDichotomyClassifier("logistic", tree).fit(X, y)
            penalty = sum((n.coef_**2).sum() + n.intercept_[0] ** 2 for n in model.estimators_) / 2
            log_loss = -np.log(model.predict_proba(X)[np.arange(len(y)), y]).sum()
            assert row.loss == pytest.approx(penalty + log_loss)
            assert row.accuracy == pytest.approx(model.score(X_test, y_test))
            assert row.exceedance == pytest.approx((rivals > row.accuracy).sum() / 12)


def test_verify_samples_every_method_and_the_section_is_drawn(here):
    folder = finish(config := config_with(), STUDY)
    verify(folder, None, 0, (said := []).append)
    assert said[:2] == [
        "optimum/scores: 5 of 16 cells, 0 differ",
        "optimum/density: 10 of 24 cells, 0 differ",
    ]
    with styled(config["style"]):
        blocks = [*section.section(Run(folder, config, Path()))]
    assert "12 random trees in each fold, 24 in all" in str(blocks)
    assert {"methods", "density", "accuracy_against_time"} < {
        getattr(b, "name", "") for b in blocks
    }


@pytest.mark.parametrize(
    ("change", "is_excused"),
    [
        ({"loss": 100.00001}, True),
        ({"accuracy": 0.9, "exceedance": 0.1}, True),
        ({"accuracy": 1.0}, False),
        ({"loss": 100.1}, False),
        ({"exceedance": 0.1}, False),
        ({"structure": "(b,(a,c));"}, False),
    ],
)
def test_only_rounding_excuses_a_difference(change, is_excused):
    ten_test_rows = Dataset("d", [], None, None, None, None, np.arange(20) % 2, {})
    now = {"method": "RPND", "fold": 0, "structure": "(a,(b,c));"}
    now |= {"accuracy": 0.8, "loss": 100.0, "exceedance": 0.5}
    batch = next(batches.cells(config_with()))
    assert experiment.differs_by_rounding(ten_test_rows, batch, now | change, now) == is_excused


def test_datasets_out_of_reach_are_left_out_or_refused():
    assert {*CONFIG["best_of_k"]["datasets"]} - {*batches.datasets_of(CONFIG)} == {
        "openml/letter",
        "openml/krkopt",
    }
    for change, cause in [
        ({"datasets": ["openml/letter"]}, "more than 16 classes"),
        ({"datasets": ["openml/nothing"]}, "neither in the catalogue"),
        ({"datasets": ["openml/yeast", "keel/yeast"]}, "name of another"),
        ({"heuristics": ["centriod"]}, "no heuristic 'centriod'"),
    ]:
        with pytest.raises(InputError, match=cause):
            batches.check(CONFIG | {"optimum": CONFIG["optimum"] | change})


@pytest.mark.parametrize(
    ("lead", "sentences"),
    [
        (-0.02, ["−0.020 [−0.020, −0.020]", "also has the highest mean", "on 8 of 8"]),
        (0.02, ["+0.020 [", "lower mean test accuracy than RPND", "it is less accurate than RPND"]),
    ],
)
def test_the_findings_follow_from_the_rows(lead, sentences):
    methods = {"optimal": (0, 1), "RPND": (lead, 3), "Bo20": (-0.1, 2), "Bo5": (-0.2, 4)}
    scores = pd.DataFrame(
        {"dataset": str(d), "method": method, "fold": 0, "accuracy": 0.5 + d / 20 + gap}
        | {"loss": (1 + d) * ratio, "exceedance": 0.1, "cpu_seconds": 1.0}
        for d in range(8)
        for method, (gap, ratio) in methods.items()
    )
    means = section.by_dataset(scores)
    text = section.left_on_the_table(section.over_datasets(means), 8).text
    text += section.generalisation(means, {method: method for method in methods}).text
    for sentence in ["Best-of-20's tree has 2.00 [", "RPND's tree has 3.00 [", *sentences]:
        assert sentence in text
