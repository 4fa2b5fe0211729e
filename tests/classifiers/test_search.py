"""The self-tuning ensemble."""

import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, make_scorer, roc_auc_score
from sklearn.model_selection import GroupKFold, cross_validate
from sklearn.utils.estimator_checks import parametrize_with_checks

from dichotomies import (
    CompiledLogistic,
    DichotomyEnsembleClassifierCV,
    load_model,
    save_model,
    tuning,
)
from dichotomies.core.scaling import Scaling
from dichotomies.learners import logistic
from dichotomies.learners.base import Problem, Start
from dichotomies.nodes import Nodes

X, codes = make_classification(
    900, 8, n_informative=6, n_classes=9, n_clusters_per_class=1, random_state=0
)
LABELS = np.array([*"abcdefghi"])
y = LABELS[codes]


@parametrize_with_checks(
    [DichotomyEnsembleClassifierCV(n_trees=2, Cs=[3], playoffs=[3], poolings=["geometric"])],
    expected_failed_checks=lambda model: {
        f"check_sample_weight_equivalence_on_{form}_data": "repeated rows fall into other folds"
        for form in ("dense", "sparse")
    },
)
def test_the_search_is_a_scikit_learn_classifier(estimator, check):
    check(estimator)


def test_the_search_needs_no_scaling_takes_lone_classes_and_is_calibrated(tmp_path):
    labels = np.where(np.arange(600) == 0, "lone", y[:600])
    a, b = (
        DichotomyEnsembleClassifierCV(n_trees=3, random_state=0).fit(X[:600] * unit, labels)
        for unit in (1, 10.0 ** np.arange(-4, 4))
    )
    np.testing.assert_allclose(
        a.predict_proba(X), b.predict_proba(X * 10.0 ** np.arange(-4, 4)), atol=1e-3
    )
    assert a.best_score_ == a.cv_results_["mean_test_score"].max() and "lone" in a.classes_
    save_model(a, tmp_path / "a.skops")
    assert (load_model(tmp_path / "a.skops").predict_proba(X) == a.predict_proba(X)).all()
    sure = DichotomyEnsembleClassifierCV(Cs=[1e4], n_trees=3, random_state=0).fit(X[:90], y[:90])
    calibrated = log_loss(y[90:], sure.predict_proba(X[90:]))
    sure.temperature_, sure.even_share_ = 1, 0
    assert calibrated < 0.7 * log_loss(y[90:], sure.predict_proba(X[90:]))


@pytest.mark.parametrize(
    ("form", "weights"),
    [(np.asarray, None), (np.asarray, 1 + np.arange(600) % 2), (sparse.csr_array, None)],
)
def test_a_warm_start_gives_the_scores_of_a_cold_one(form, weights, monkeypatch):
    def scores(Cs):
        search = DichotomyEnsembleClassifierCV(
            Cs=Cs,
            n_trees=2,
            playoffs=[None, 3],
            playoff_estimators=[None],
            scoring="neg_log_loss",
            random_state=0,
        )
        return search.fit(form(X[:600] / 30), y[:600], weights).cv_results_["mean_test_score"]

    starts, problem = [], Nodes._problem
    monkeypatch.setattr(
        Nodes,
        "_problem",
        lambda own, a, b: starts.append((tuple(a), tuple(b)) in own.warm) or problem(own, a, b),
    )
    cold = np.concatenate([scores([C]) for C in (3, 300, 0.1)])
    assert not any(starts)
    starts.clear()
    np.testing.assert_allclose(scores([3, 300, 0.1]), cold, rtol=1e-3)
    assert np.mean(starts) > 0.5


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_node_that_starts_at_its_optimum_needs_no_more_steps(form, monkeypatch):
    learner = Nodes(CompiledLogistic(30), form(X), np.unique(y, return_inverse=True)[1]).learner
    node = Problem(np.array([0, 2, 1, 3, 4]), 2, seed=0)
    optimum = learner.fit(node)
    monkeypatch.setattr(logistic, "MAX_STEPS", 1)
    monkeypatch.setattr(logistic, "MAX_SWEEPS", 1)
    with pytest.warns(ConvergenceWarning):
        learner.fit(node)
    with warnings.catch_warnings(action="error"):
        again = learner.fit(node._replace(start=Start(optimum.model, 1.0)))
    np.testing.assert_allclose(again.fitted, optimum.fitted, atol=1e-3)


def test_rows_that_weigh_nothing_reach_neither_the_choice_nor_the_calibration():
    weights, wrong = np.arange(400) % 4 > 0, np.roll(y[:400], 1)
    cv = [(range(200), range(200, 400))]
    a, b = (
        DichotomyEnsembleClassifierCV(n_trees=1, cv=cv, random_state=0).fit(X[:400], own, weights)
        for own in (y[:400], np.where(weights, y[:400], wrong))
    )
    np.testing.assert_array_equal(a.predict_proba(X), b.predict_proba(X))


def test_the_search_stays_unsure_between_classes_that_it_always_told_apart():
    rows = np.r_[np.linspace(-2, -1, 15), np.linspace(1, 2, 15)][:, None]
    search = DichotomyEnsembleClassifierCV(random_state=0).fit(rows, rows[:, 0] > 0)
    assert search.best_score_ == 1
    assert 0.5 < search.predict_proba([[0.1]])[0, 1] < 0.8 < search.predict_proba([[2]])[0, 1] < 1


@pytest.mark.parametrize(
    "options",
    [
        {"Cs": []},
        {"Cs": 3},
        {"Cs": [1, 0]},
        {"poolings": "mean"},
        {"playoffs": [1, 5]},
        {"playoff_estimators": "rbf"},
    ],
)
def test_bad_lists_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))[:-1]):
        DichotomyEnsembleClassifierCV(**options).fit(X, y)


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)])
@pytest.mark.filterwarnings("ignore:y_pred contains")
def test_the_search_holds_out_whole_groups(cv):
    rng, subject = np.random.default_rng(0), np.arange(240) // 8
    rows, labels = rng.normal(size=(30, 40))[subject], subject % 3
    search = DichotomyEnsembleClassifierCV(
        n_trees=1, cv=cv, scoring="balanced_accuracy", random_state=0
    )
    assert search.fit(rows, labels, groups=subject).best_score_ < 0.7
    assert search.set_params(cv=None).fit(rows, labels).best_score_ > 0.95


def quick(**options):
    return DichotomyEnsembleClassifierCV(**{"n_trees": 2, "random_state": 0} | options)


@pytest.mark.parametrize("duellist", [None, "rbf"])
def test_a_constant_column_has_no_effect(duellist):
    rows = np.column_stack([np.tile(X[:, :2], (6, 1)), np.full(5400, 0.1)])
    model = quick(Cs=[30], playoffs=[3], playoff_estimators=[duellist], cv=[])
    expected = model.fit(rows, np.tile(X[:, 0] // 2, 6).astype(int)).predict_proba(rows[:50])
    for changed in (
        rows[:50].astype(np.float32),
        rows[:50] + np.array([0, 0, 0.01]),
        rows[:50] * [1, 1, 99],
    ):
        np.testing.assert_allclose(model.predict_proba(changed), expected, atol=1e-4)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_rare_words_are_not_blown_up(form):
    rng, topics = np.random.default_rng(0), np.arange(600) % 4
    counts = rng.poisson(0.03, (600, 1000))
    counts[:, :4] = rng.poisson(20 + 12 * np.eye(4)[topics])
    model = quick().fit(form(counts[:200]), topics[:200])
    flat = LogisticRegression(max_iter=1000).fit(counts[:200], topics[:200])
    assert model.best_params_["scaling"] == "common"
    assert model.score(counts[200:], topics[200:]) > flat.score(counts[200:], topics[200:]) - 0.03


def test_sparse_columns_of_different_units_get_their_own_scales():
    rows = sparse.csr_array(X[:300] * [1, 1, 1, 1, 1, 1, 1, 1e5])
    assert quick(Cs=[30]).fit(rows, y[:300]).best_params_["scaling"] == "largest"


def test_a_score_of_nan_loses():
    calls = iter(range(100))

    def scorer(model, rows, truth):
        return model.score(rows, truth) if next(calls) >= 3 else np.nan

    options = {"Cs": [1e-6, 30], "poolings": ["mean"], "playoffs": [None]}
    assert quick(scoring=scorer, **options).fit(X, y).best_params_["C"] == 30
    with pytest.warns(UserWarning, match="Every held-out score is NaN"):
        assert quick(scoring=lambda *_: np.nan, **options).fit(X, y).best_params_["C"] == 1e-6


def test_class_weights_count_as_sample_weights_do():
    by_class = quick(Cs=[3], class_weight={"a": 9, "b": 0}).fit(X[:300], y[:300])
    by_row = quick(Cs=[3]).fit(X[:300], y[:300], np.select([y == "a", y == "b"], [9, 0], 1)[:300])
    assert by_class.best_score_ == by_row.best_score_
    np.testing.assert_array_equal(by_class.predict_proba(X), by_row.predict_proba(X))


@pytest.mark.parametrize(
    "scoring",
    [
        *("roc_auc_ovr", "roc_auc_ovo", "top_k_accuracy", "neg_brier_score", "neg_log_loss"),
        make_scorer(roc_auc_score, response_method="predict_proba", multi_class="ovr"),
    ],
)
def test_probabilities_are_scored_though_rare_classes_are_not_held_out(scoring):
    labels = np.array(["lone", "pair", "pair", *y[3:150]])
    search = quick(Cs=[3], poolings=["mean"], playoffs=[None], scoring=scoring).fit(X[:150], labels)
    assert (
        -np.log(11) < search.best_score_ < 0 if "neg" in str(scoring) else search.best_score_ > 0.6
    )


def test_groups_are_routed_to_a_splitter_that_asks_for_them():
    search, groups = quick(Cs=[3], playoffs=[None], cv=GroupKFold(3)), np.arange(300) // 10
    expected = clone(search).fit(X[:200], y[:200], groups=groups[:200]).best_score_
    with config_context(enable_metadata_routing=True):
        split, params = [(np.arange(200), np.arange(200, 300))], {"groups": groups}
        found = cross_validate(
            search, X[:300], y[:300], cv=split, params=params, return_estimator=True
        )
    assert found["estimator"][0].best_score_ == expected


def test_the_kernel_is_chosen_where_it_helps_and_is_affordable(monkeypatch):
    rings = np.hypot(*X[:400, :2].T).astype(int).clip(max=2)
    model = quick().fit(X[:300, :2], rings[:300])
    assert model.best_params_["playoff_estimator"].kernel == "rbf"
    assert model.score(X[300:400, :2], rings[300:]) > 0.9
    heavy = quick(Cs=[3]).fit(X[:300, :2], rings[:300], np.full(300, 1e4))
    assert heavy.best_params_["playoff_estimator"].C < 1
    monkeypatch.setattr(tuning, "MAX_PAIR_ROWS", 100)
    tried = quick(Cs=[3]).fit(X[:300, :2], rings[:300]).cv_results_["params"]
    assert {setting["playoff_estimator"] for setting in tried} == {None}
    assert quick(Cs=[3], playoff_estimators=["rbf"]).fit(X[:300, :2], rings[:300]).best_score_ > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["standard", "common"])
def test_a_constant_column_has_a_scale_under_any_weights(kind):
    for weights in np.random.default_rng(0).uniform(0.1, 20, (50, 200)):
        scale = Scaling.fit(kind, np.full((200, 1), 0.48), weights).scale
        assert np.isfinite(scale).all() and (kind == "common" or scale == 1)
