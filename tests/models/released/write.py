"""Wrote the files here: run at 69f8436, from its tests folder, under each scikit-learn.

The expected answers are those of the fitted model itself, before it was saved.
"""

import json
import sys
import tempfile
from pathlib import Path

import sklearn
from dichotomies.datasets.encoding import learn_encoding
from own_data import config, prepared
from sklearn.ensemble import RandomForestClassifier

from dichotomies import NestedDichotomyClassifier
from dichotomies.own import fitting
from dichotomies.own.methods import methods
from dichotomies.studies.own.saved import save_model

folder = Path(sys.argv[1], sklearn.__version__)
dataset = prepared(Path(tempfile.mkdtemp()), ignore=["site"])
X, known = fitting.all_rows(dataset), methods(config())
chosen = {
    "forest": known["forest"]["random forest"] | {"options": {"n_estimators": 2}},
    "boosting": known["boosting"]["gradient boosting"] | {"options": {"max_iter": 2}},
    "multinomial": known["logistic-scaled"]["multinomial"],
    "majority": known["none"]["majority class"],
    "scaled-tree": known["logistic-scaled"]["RPND"],
    "drasiw": known["drasiw"]["H_rDAB_r"],
}
models = {name: fitting.fit(m, 0, X, dataset.y, dataset.groups) for name, m in chosen.items()}
models["forest-nodes"] = NestedDichotomyClassifier(RandomForestClassifier(1)).fit(X, dataset.y)
expected = {}
for name, model in models.items():
    about = learn_encoding(dataset), dataset.classes, {"method": name}, X
    save_model(folder / f"{name}.skops", model, *about)
    answer = model.predict_proba if hasattr(model, "predict_proba") else model.predict
    expected[name] = {"labels": [dataset.classes[code] for code in model.predict(X[:12])]}
    if hasattr(model, "predict_proba"):
        expected[name]["first"] = answer(X[:12])[:, dataset.classes.index("10")].tolist()
(folder / "expected.json").write_text(json.dumps(expected) + "\n")
