"""Users' learners and heuristics, and the checks before any job."""

import sys
from copy import deepcopy

import pytest
from project import CATALOGUE, CONFIG, PROJECT

from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.pipeline import config as settings
from dichotomies.studies.best_of_k.batches import table2_trees
from dichotomies.studies.best_of_k.cells import score_cells
from dichotomies.studies.best_of_k.timing import time_trees
from dichotomies.studies.beyond.experiment import compare
from dichotomies.studies.beyond.plans import drasiw_options, plans

BAYES = {"estimator": "sklearn.naive_bayes.GaussianNB"}
MODULE = """
from dichotomies import Dichotomy
def chain(nodes, rng): return Dichotomy.from_splitter(nodes.classes, lambda classes: classes[-1:])
def nothing(nodes, rng): pass
def lonely(nodes): pass
def wide():
    from sklearn import decomposition, naive_bayes, pipeline
    return pipeline.make_pipeline(decomposition.PCA(40), naive_bayes.GaussianNB())
"""


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    (tmp_path / "hers.py").write_text(MODULE)
    (tmp_path / "broken.py").write_text("def build(nodes, rng:\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("hers", None)


def checked(**sections):
    config = deepcopy(CONFIG)
    for name, section in sections.items():
        config[name] |= section
    config = settings.checked(config, PROJECT)
    settings.check_before_running(config)
    return config


def method(**options):
    return {"beyond": {"methods": {"mine": {"model": "tree", "options": options}}}}


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ({"learners": {"a": {"estimator": "sklearn.bayes.NB"}}}, "learners.a: .*bayes"),
        ({"learners": {"a": {"estimator": "sklearn.linear_model.Ridge"}}}, "no scikit-learn clas"),
        ({"learners": {"a": BAYES | {"options": {"smooth": 1}}}}, "learners.a: .*'smooth'"),
        ({"learners": {"a": BAYES | {"options": {"var_smoothing": -1}}}}, "a: .*var_smoothing"),
        ({"learners": {"cart": BAYES}}, "learners.cart: that name is built in"),
        ({"learners": {"../a": BAYES}}, "at learners"),
        ({"best_of_k": {"learners": ["bayes"]}}, "best_of_k.learners.0: 'bayes' is not one of"),
        ({"heuristics": {"a": "absent.build"}}, "heuristics.a: .*No module named 'absent'"),
        ({"heuristics": {"a": "hers.bild"}}, "heuristics.a: .*'bild'"),
        ({"heuristics": {"a": "broken.build"}}, "heuristics.a: SyntaxError.*broken.py, line 1"),
        ({"heuristics": {"a": "hers.lonely"}}, r"hers.lonely is no build\(nodes, rng\)"),
        ({"heuristics": {"a": "hers"}}, "hers is no build"),
        ({"heuristics": {"Bo7": "hers.chain"}}, "built in"),
        ({"heuristics": {"multinomial": "hers.chain"}}, "beyond.methods has that name"),
        ({"best_of_k": {"heuristics": ["centriod"]}}, "no heuristic 'centriod'.*centroid"),
        (
            {"heuristics": {"a": {"build": "hers.chain", "options": {"share": 1}}}},
            "takes these options",
        ),
        ({"methods": {"a": {"estimator": "sklearn.linear_model.Ridge"}}}, "methods.a: .*no scikit"),
        ({"methods": {"a": BAYES | {"sweep": {"var_smoothing": [1, -1]}}}}, r"a\[var_smoothing=-1"),
        ({"mental_images": {"methods": ["ecoc"]}}, "no method 'ecoc'.*extra_trees"),
        ({"best_of_k": {"baseline": "Bo7"}}, "baseline: no column 'Bo7'"),
        (
            {"best_of_k": {"readings": CONFIG["best_of_k"]["readings"] | {"prediction": "margin"}}},
            "cart has no decision_function",
        ),
        ({"beyond": {"only": ["RPDN"]}}, "beyond.only: no method 'RPDN'.*RPND"),
        (method(structure="centriod"), "beyond.methods.mine.options: no heuristic"),
        (method(strucure="centroid"), "beyond.methods.mine.options: .*'strucure'"),
        (method(prediction="firm"), "beyond.methods.mine.options: .*firm"),
    ],
)
def test_a_wrong_name_path_or_option_is_refused(sections, cause):
    with pytest.raises(InputError, match=cause):
        checked(**sections)


def test_a_learner_that_needs_wide_data_is_not_refused():
    assert "wide" in checked(learners={"wide": {"estimator": "hers.wide"}})["learners"]


def test_options_typed_on_the_command_line_get_their_types():
    typed = {"C": "1e-2", "max_iter": "50", "fit_intercept": "False", "solver": "lbfgs"}
    learner = {"estimator": "sklearn.linear_model.LogisticRegression", "options": typed}
    options = checked(learners={"a": learner})["learners"]["a"]["options"]
    assert options == {"C": 0.01, "max_iter": 50, "fit_intercept": False, "solver": "lbfgs"}


def test_her_methods_train_on_the_same_folds_and_leave_the_papers_alone():
    config = checked(learners={"bayes": BAYES}, heuristics={"last": "hers.chain"})
    iris = prepare("builtin/iris", CATALOGUE.recipe("builtin/iris", {}))
    rest = ([0], [0, 1], 2, config["best_of_k"]["readings"], config)
    rows = score_cells(iris, "bayes", ["Bo1", "last", "centroid"], *rest)
    assert rows[::3] == score_cells(iris, "bayes", ["Bo1"], *rest)
    assert {row["structure"] for row in rows[1::3]} == {"((setosa,versicolor),virginica);"}
    assert min(row["accuracy"] for row in rows) > 0.8

    times = time_trees(iris, "bayes", 2, "catalogue", {"last": 2}, config)
    assert [(row["learner"], row["kind"]) for row in times] == [("bayes", "last")] * 2

    config["heuristics"]["last"] = "hers.nothing"
    with pytest.raises(InputError, match=r"heuristic last .*returned None"):
        score_cells(iris, "bayes", ["last"], *rest)


def test_a_new_heuristic_adds_jobs_and_changes_none():
    before = checked()
    after = checked(heuristics={"last": "hers.chain"}, best_of_k={"heuristics": ["last"]})
    old, new = (list(table2_trees(c)) for c in (before, after))
    assert [job for job in new if job.cells["method"] != ["last"]] == old != new
    old, new = plans(before), plans(after)
    assert {job: plan for job, plan in new.items() if "+last" not in job[1]} == old != new


def test_one_list_selects_methods_and_leaves_the_papers_out():
    config = checked(
        learners={"bayes": BAYES},
        heuristics={"last": "hers.chain"},
        best_of_k={"learners": ["bayes"], "datasets": ["builtin/iris"], "folds": 2},
        beyond={"only": ["last", "Bo10"], "seeds": 1, "confirmation": []},
    )
    iris = prepare("builtin/iris", CATALOGUE.recipe("builtin/iris", {}))
    jobs = plans(config).values()
    scores = [row for plan in jobs for row in compare(iris, plan)]
    assert [row["method"] for row in scores] == ["Bo10", "Bo10", "last", "last"]
    assert [*drasiw_options(config)] == []
    assert settings.reported_studies(config, ["beyond"], "results/none") == ["beyond"]
    assert "beyond" not in settings.reported_studies(config, [], "results/none")


def test_an_svm_is_a_learner_by_its_margins():
    config = checked(learners={"svm": {"estimator": "sklearn.svm.LinearSVC"}})
    wine = prepare("builtin/wine", CATALOGUE.recipe("builtin/wine", {}))
    readings = config["best_of_k"]["readings"] | {"prediction": "margin"}
    assert score_cells(wine, "svm", ["Bo5"], [0], [0], 2, readings, config)[0]["accuracy"] > 0.8


def test_a_small_file_joins_table_2_in_one_job_and_without_its_own_study(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n")
    own = {"datasets": {"a": {"path": "a.csv"}}}
    config = checked(own=own, best_of_k={"datasets": ["own/a"], "learners": ["cart"]})
    assert [batch.sizes["fold"] for batch in table2_trees(config)] == [10]
    assert "own" not in settings.reported_studies(config, [], "results/none")
