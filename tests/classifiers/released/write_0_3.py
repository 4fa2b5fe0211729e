"""Wrote 0.3.pickle.xz, under version 0.3.0. Running it under a later one defeats its purpose."""

import lzma
import pickle
import tempfile
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dichotomies as d

TAXONOMY = {"a": ("plant", "tree"), "b": ("plant", "tree"), "c": "plant", "d": (), "e": ()}


def models():
    def ensemble(learner, **options):
        return d.DichotomyEnsembleClassifier(learner, n_trees=2, random_state=0, **options)

    def search(**options):
        return d.DichotomyEnsembleClassifierCV(n_trees=2, random_state=0, **options)

    both = {
        "logistic": d.CompiledLogistic(3),
        "cart": d.CompiledCart(),
        "given tree": d.NestedDichotomyClassifier("cart", (("a", "e"), ("b", ("c", "d")))),
        "best of k": d.BestOfKClassifier("logistic", 3, random_state=0, taxonomy=TAXONOMY),
        "mean": ensemble("logistic"),
        "play-off": ensemble("logistic", pooling="geometric", playoff=3, class_weight={"b": 0}),
        "cart play-off": ensemble("cart", playoff=3, taxonomy=TAXONOMY),
        "search": search(playoffs=[3], taxonomy=TAXONOMY),
    }
    dense = {
        "hard": d.RandomPairClassifier("logistic", random_state=0, prediction="hard"),
        "margin": d.RandomPairClassifier("logistic", random_state=0, prediction="margin"),
        "local search": d.LocalSearchClassifier("cart", random_state=0, budget=3),
        "geometric": ensemble("cart", pooling="geometric", k=3),
        "plain search": search(poolings=["mean"], playoffs=[None], class_weight="balanced"),
        "stock play-off": ensemble(LogisticRegression(), playoff=2),
        "stock forest": d.RandomPairClassifier(RandomForestClassifier(1), random_state=0),
        "stock pipeline": make_pipeline(StandardScaler(), ensemble("logistic")),
        "drasiw": d.DRASiWClassifier(4, 8, "vote", 0, encoding="informative", rams=5),
        "hierarchical": d.HierarchicalDRASiWClassifier(4, 8, random_state=0),
    }
    return both | dense | {f"sparse {name}": model for name, model in both.items()}


def saved(model):
    """The file's members, uncompressed, so that what the cases share is stored once."""
    d.save_model(model, path := Path(tempfile.mkdtemp(), "model.skops"))
    with ZipFile(path) as old, ZipFile(content := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    return content.getvalue()


def main():
    rng, codes = np.random.default_rng(0), np.arange(60) % 5
    X = np.maximum(rng.normal(size=(5, 4))[codes] + rng.normal(size=(60, 4)), 0).round(2)
    y, cases = np.array([*"abcde"])[codes], {}
    for name, model in models().items():
        form = sparse.csr_array if name.startswith("sparse") else np.asarray
        is_binary = isinstance(model, d.CompiledLogistic | d.CompiledCart)
        model.fit(form(X), y < "c" if is_binary else y)
        new = form(X[:10] * 1.1)
        answers = {
            method: np.asarray(getattr(model, method)(new)).tolist()
            for method in ("predict", "predict_proba", "decision_function")
            if hasattr(model, method)
        }
        if getattr(model, "taxonomy", None):
            answers["predict_group_proba"] = model.predict_group_proba(new).tolist()
        cases[name] = {"pickle": pickle.dumps(model), "saved": saved(model), "answers": answers}
        if hasattr(model, "explain"):
            cases[name]["explained"] = [step.probability for step in model.explain(new[[0]])]
    stored = pickle.dumps({"X": X.tolist(), "y": y.tolist(), "cases": cases})
    Path(__file__).with_name("0.3.pickle.xz").write_bytes(lzma.compress(stored))


if __name__ == "__main__":
    main()
