"""Wrote models.pickle.gz, under version 0.1.0. Running it under a later one defeats its purpose."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB

import dichotomies as d


def main():
    rng = np.random.default_rng(0)
    codes = np.arange(60) % 4
    X = pd.DataFrame(rng.normal(size=(4, 3))[codes] + rng.normal(size=(60, 3)), columns=list("uvw"))
    y = np.array(list("abcd"))[codes]
    models = [
        kind(learner, random_state=0, **options)
        for kind, options in [
            (d.NestedDichotomyClassifier, {}),
            (d.NestedDichotomyClassifier, {"prediction": "hard"}),
            (d.BestOfKClassifier, {}),
            (d.RandomPairClassifier, {}),
            (d.LocalSearchClassifier, {}),
            (d.DichotomyEnsembleClassifier, {"n_trees": 3}),
        ]
        for learner in ("logistic", "cart", GaussianNB())
    ] + [
        kind(bits=4, levels=8, random_state=0, encoding=encoding)
        for kind in (d.DRASiWClassifier, d.HierarchicalDRASiWClassifier)
        for encoding in ("linear", "discriminant")
    ]
    new = X[:20] + 0.3
    cases = [
        {
            "unfitted": pickle.dumps(model),
            "fitted": pickle.dumps(model.fit(X, y)),
            "predict": model.predict(new).tolist(),
            "proba": model.predict_proba(new).tolist() if hasattr(model, "predict_proba") else None,
        }
        for model in models
    ]
    stored = {"X": X.to_dict("list"), "y": y.tolist(), "cases": cases}
    Path(__file__).with_name("models.pickle.gz").write_bytes(gzip.compress(pickle.dumps(stored)))


if __name__ == "__main__":
    main()
