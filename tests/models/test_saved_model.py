import json
import pickle
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import sklearn
from matplotlib.figure import Figure
from own_data import LABELS, config, method, prepared, table
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from dichotomies import Dichotomy, load_model
from dichotomies.errors import InputError
from dichotomies.evaluation.validation import fit
from dichotomies.models import saved
from dichotomies.own.experiment import whole_of
from dichotomies.own.methods import methods, seed_of

METHODS = methods(config())


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return prepared(tmp_path_factory.mktemp("data"), group_by="site")


def keep(dataset, folder, learner, name, among=METHODS):
    whole, chosen = whole_of(dataset), next(each for each in among if each.key == (learner, name))
    about = (
        dataset.encoding(),
        dataset.classes,
        {"method": f"{name} ({learner})"},
        whole.split.X_train,
    )
    saved.save_table_model(folder / "model.skops", fit(chosen, whole, seed_of(0)).model, *about)
    return folder / "model.skops"


@pytest.mark.parametrize(
    ("learner", "name"),
    [
        each.key
        for each in METHODS
        if each.key[0] != "logistic" and each.name != "local search"  # these hold nothing new
    ],
)
def test_every_method_is_saved_and_takes_the_users_columns(dataset, tmp_path, learner, name):
    chosen = method(learner, name)
    if learner in ("forest", "boosting"):
        chosen = replace(chosen, options={"n_estimators" if learner == "forest" else "max_iter": 3})
    model = load_model(keep(dataset, tmp_path, learner, name, [chosen]))
    whole = whole_of(dataset)
    X, direct = whole.split.X_train, fit(chosen, whole, seed_of(0)).model
    new = table()[["colour", "noise", "size"]].assign(extra="x")
    assert list(model.predict(new)) == [dataset.classes[code] for code in direct.predict(X)]
    assert hasattr(model, "predict_proba") == hasattr(direct, "predict_proba")
    if hasattr(direct, "predict_proba"):
        ours = pd.DataFrame(model.predict_proba(new), columns=model.classes_)[dataset.classes]
        np.testing.assert_allclose(ours, direct.predict_proba(X))


@pytest.mark.parametrize(
    ("learner", "name"),
    [("cart", "RPND"), ("none", "tuned ensemble"), ("logistic-scaled", "multinomial")],
)
def test_a_model_of_sparse_text_is_saved(tmp_path, learner, name):
    frame = table(1200)[["kind"]]
    frame.insert(0, "note", [f"w{row // 2} about k{row % 4}" for row in range(1200)])
    dataset = prepared(tmp_path, frame, text=["note"])
    assert dataset.is_sparse
    model = load_model(keep(dataset, tmp_path, learner, name))
    assert list(model.predict(pd.DataFrame({"note": ["about k3", "about k1"]}))) == ["鸢尾", "9"]


def test_a_loaded_model_is_a_scikit_learn_classifier(tmp_path):
    frame = table().replace({"kind": {"NA": "2", "鸢尾": "01"}})  # sorted apart as numbers and text
    path = keep(prepared(tmp_path, frame, ignore=["site"]), tmp_path, "logistic-scaled", "RPND")
    model = load_model(path)
    assert log_loss(frame["kind"], model.predict_proba(frame)) < 0.6
    assert model.score(frame, frame["kind"]) > 0.85
    assert cross_val_score(model, frame, frame["kind"], cv=2, error_score="raise").min() > 0.7
    assert model.facts_["method"] == "RPND (logistic-scaled)"
    assert {"dichotomies", "scikit-learn", "skops"} <= set(model.facts_["versions"])


def doubled(X):
    return 2 * X


def with_function():
    return make_pipeline(FunctionTransformer(doubled), GaussianNB())


def with_lambda():
    return make_pipeline(FunctionTransformer(lambda X: X), GaussianNB())


def chain(nodes, rng):
    return Dichotomy.from_splitter(nodes.classes, lambda classes: classes[:1])


def theirs(factory):
    defined = {
        "learners": {"mine": {"estimator": f"{__name__}.{factory}"}},
        "heuristics": {"chain": f"{__name__}.chain"},
    }
    return methods(config(learners=["mine", "cart"]) | defined)


def test_a_users_learner_needs_consent_and_her_heuristic_does_not(dataset, tmp_path):
    path = keep(dataset, tmp_path, "mine", "RPND", theirs("with_function"))
    with pytest.raises(InputError, match=f"--trust {__name__}.doubled to"):
        load_model(path)
    assert set(load_model(path, trust=[f"{__name__}.doubled"]).predict(table())) == set(LABELS)
    path = keep(dataset, tmp_path, "cart", "chain", theirs("with_function"))
    assert set(load_model(path).predict(table())) == set(LABELS)


def test_a_learner_that_cannot_be_saved_leaves_no_file(dataset, tmp_path):
    with pytest.raises(InputError, match=r"RPND \(mine\) cannot be saved.*--method"):
        keep(dataset, tmp_path, "mine", "RPND", theirs("with_lambda"))
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_usable_model_is_refused(dataset, tmp_path):
    path = keep(dataset, tmp_path, "cart", "RPND")
    whole = path.read_bytes()
    for content in (b"", whole[:-200], whole[:60] + bytes(50) + whole[110:], pickle.dumps([1])):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"model\.skops: it is damaged, or no model"):
            load_model(path)
    with ZipFile(path, "w") as archive:
        archive.writestr(saved.HEADER, json.dumps({"format": saved.MODEL_FORMAT + 1}))
    with pytest.raises(InputError, match="newer release"):
        load_model(path)
    with pytest.raises(InputError, match="No such file"):
        load_model(tmp_path / "absent.skops")


def test_any_flipped_bit_gives_the_same_model_or_one_line(dataset, tmp_path):
    path = keep(dataset, tmp_path, "cart", "RPND")
    whole, expected = path.read_bytes(), load_model(path).predict(table()).tolist()
    for at in range(len(whole) - 400, len(whole), 3):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :])
        try:
            assert load_model(path).predict(table()).tolist() == expected
        except InputError as error:
            assert "damaged" in str(error)


def test_a_users_learner_that_cannot_be_rebuilt_names_the_version(dataset, tmp_path, monkeypatch):
    path = keep(dataset, tmp_path, "mine", "RPND", theirs("with_function"))
    monkeypatch.setattr(GaussianNB, "__setstate__", lambda self, state: state["renamed"])
    with pytest.raises(InputError, match=f"saved with scikit-learn {sklearn.__version__}"):
        load_model(path, trust=[f"{__name__}.doubled"])


def test_a_loaded_tree_explains_and_draws_itself_in_the_files_words(dataset, tmp_path):
    model, rows = load_model(keep(dataset, tmp_path, "logistic-scaled", "RPND")), table()
    steps = model.explain(rows[:1], "9")
    assert steps[0].taken | steps[0].other == {*LABELS} and steps[-1].taken == {"9"}
    assert steps[-1].product == pytest.approx(
        model.predict_proba(rows[:1])[0, [*model.classes_].index("9")]
    )
    ax = model.draw(rows, rows["kind"], features=5, ax=Figure().subplots())
    words = {line for text in ax.texts for line in text.get_text().splitlines()}
    assert {*LABELS, "size", "colour = red", "size is missing"} < words
    assert not hasattr(load_model(keep(dataset, tmp_path, "none", "majority class")), "draw")
