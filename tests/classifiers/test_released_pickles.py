"""Models that version 0.1.0 pickled, with its answers. released/write.py made them."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

STORED = pickle.loads(
    gzip.decompress((Path(__file__).parent / "released/models.pickle.gz").read_bytes())
)
X, Y = pd.DataFrame(STORED["X"]), STORED["y"]
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.mark.parametrize("case", STORED["cases"], ids=range(len(STORED["cases"])))
def test_they_open_whole_and_a_new_fit_gives_their_answers(case):
    old, new = pickle.loads(case["fitted"]), pickle.loads(case["unfitted"]).fit(X, Y)
    assert vars(old).keys() == vars(new).keys()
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
