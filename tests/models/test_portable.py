"""Saved models under this scikit-learn. The system tests repeat this file under other versions."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from own_data import table
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from dichotomies import RandomPairClassifier, load_model, save_model

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.InconsistentVersionWarning")
RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.skops")), ids=lambda p: str(p)[-24:])
def test_a_released_model_predicts_as_it_did_and_can_be_fitted_again(path, tmp_path):
    expected = json.loads(path.with_name("expected.json").read_bytes())[path.stem]
    save_model(load_model(path), tmp_path / "again.skops")
    for model in (load_model(path), load_model(tmp_path / "again.skops")):
        assert model.predict(table()[:12]).tolist() == expected["labels"]
        if "first" in expected:
            np.testing.assert_allclose(model.predict_proba(table()[:12])[:, 0], expected["first"])
    assert len(clone(model).fit(table(), table()["kind"]).predict(table())) == len(table())


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("model", "form"),
    [
        (RandomForestClassifier(5, min_samples_leaf=2), "gaps"),
        (ExtraTreesClassifier(5), "sparse"),
        (DecisionTreeClassifier(), "dense"),
        (HistGradientBoostingClassifier(max_iter=4), "gaps"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "dense"),
        (make_pipeline(MaxAbsScaler(), LogisticRegression()), "sparse"),
        (make_pipeline(StandardScaler(), SVC(break_ties=True)), "dense"),
        (DummyClassifier(), "dense"),
        (RandomPairClassifier("logistic", engine="sklearn"), "dense"),
    ],
)
def test_arrays_answer_as_the_original_does(tmp_path, model, form, classes):
    X, y = make_classification(240, 6, n_informative=4, n_classes=classes, random_state=0)
    X = {"gaps": np.where(X > 1.5, np.nan, X), "sparse": sparse.csr_array(X * (X > 0))}.get(form, X)
    model = clone(model).fit(X[:120], np.array([*"dcba"])[y[:120]])
    save_model(model, tmp_path / "a.skops")
    loaded = load_model(tmp_path / "a.skops")
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    for method in ("predict_proba", "decision_function"):
        assert hasattr(loaded, method) == hasattr(model, method)
        if hasattr(model, method):
            np.testing.assert_allclose(
                getattr(loaded, method)(X), getattr(model, method)(X), atol=1e-12
            )
    with ZipFile(tmp_path / "a.skops") as archive:
        schema = archive.read("schema.json").decode()
    assert {*re.findall(r'"sklearn\.(\w+)', schema)} <= {"pipeline", "preprocessing"}
    if not isinstance(model, DummyClassifier):  # which takes any rows
        with pytest.raises(ValueError, match=r"columns|features"):
            loaded.predict(X[:, :3])
