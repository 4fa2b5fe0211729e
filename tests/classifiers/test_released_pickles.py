"""Models that versions 0.1 and 0.3 stored, with their answers. See the scripts in released/."""

import gzip
import lzma
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

from dichotomies import load_model, save_model

RELEASED = Path(__file__).with_name("released")
STORED = pickle.loads(gzip.decompress((RELEASED / "models.pickle.gz").read_bytes()))
OF_0_3 = pickle.loads(lzma.decompress((RELEASED / "0.3.pickle.xz").read_bytes()))
X, Y = pd.DataFrame(STORED["X"]), STORED["y"]
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.mark.parametrize("case", STORED["cases"], ids=range(len(STORED["cases"])))
def test_they_open_whole_and_a_new_fit_gives_their_answers(case):
    old, new = pickle.loads(case["fitted"]), pickle.loads(case["unfitted"]).fit(X, Y)
    assert vars(old).keys() <= vars(new).keys() <= {*vars(old), *dir(type(old))}
    assert repr(clone(old)) == repr(new)
    for model, tolerance in ((old, 1e-12), (pickle.loads(pickle.dumps(old)), 1e-12), (new, 1e-4)):
        assert model.predict(X[:20] + 0.3).tolist() == case["predict"]
        if case["proba"]:
            np.testing.assert_allclose(
                model.predict_proba(X[:20] + 0.3), case["proba"], atol=tolerance
            )
    if hasattr(new, "estimator"):
        assert repr(old.estimators_) == repr(new.estimators_)
        np.testing.assert_array_equal(old.predict_top_k(X, 1)[0], new.predict_top_k(X, 1)[0])


def test_their_importances_are_declared_as_estimates():
    old = pickle.loads(STORED["cases"][1]["fitted"])
    with pytest.warns(UserWarning, match="Fit again"):
        assert old.feature_importances_.sum() == pytest.approx(1)


@pytest.mark.parametrize("way", ["pickle", "saved"])
@pytest.mark.parametrize("name", OF_0_3["cases"])
def test_a_model_of_0_3_answers_as_it_did_also_when_it_is_stored_again(name, way, tmp_path):
    case, path = OF_0_3["cases"][name], tmp_path / "model.skops"
    if way == "pickle":
        old = pickle.loads(case[way])
        again = pickle.loads(pickle.dumps(old))
    else:
        path.write_bytes(case[way])
        save_model(old := load_model(path), path)
        again = load_model(path)
    form = sparse.csr_array if name.startswith("sparse") else np.asarray
    rows = form(np.array(OF_0_3["X"][:10]) * 1.1)
    for model in (old, again):
        assert model.predict(rows).tolist() == case["answers"]["predict"]
        for method in case["answers"].keys() - {"predict"}:
            found = getattr(model, method)(rows)
            np.testing.assert_allclose(found, case["answers"][method], rtol=1e-9, atol=1e-12)
        if "explained" in case:
            steps = model.explain(rows[[0]])
            assert [step.probability for step in steps] == pytest.approx(case["explained"])
            assert model.predict_top_k(rows, 2)[0][:, 0].tolist() == case["answers"]["predict"]
        assert repr(clone(model)) == repr(clone(pickle.loads(case["pickle"])))
