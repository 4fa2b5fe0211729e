"""What the play-off and the search cost, as ratios of CPU time in one run.

    python benchmarks/playoff.py [growth] [linear] [rbf] [counts | FILE.svm]

`linear` and `rbf` read aloi-27d and banking77 from data/downloads, which `snakemake many_classes`
fills. `counts` fits the word counts in a LIBSVM file, or else those of banking77's first questions.
"""

import pickle
import sys
import warnings
from functools import partial
from pathlib import Path
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from dichotomies import CompiledLogistic, DichotomyEnsembleClassifier, DichotomyEnsembleClassifierCV
from dichotomies.studies.many_classes import problems
from dichotomies.studies.many_classes.methods import FILES

ensemble = partial(DichotomyEnsembleClassifier, heuristic="kmeans", random_state=0)


def seconds(call, *arguments, times=1):
    return min(repeat(partial(call, *arguments), timer=process_time, number=1, repeat=times))


def downloaded(name):
    return [Path("data/downloads", file) for file in FILES[f"many-classes/{name}"]]


def split_of(name):
    return problems.READERS[name](*downloaded(name))[0].split


def growth():
    """The play-off beside its ten trees, at 1,000 and 10,000 generated classes."""
    for classes in (20, 1_000, 10_000):  # the first loads the compiled code
        rng, y = np.random.default_rng(0), np.arange(10 * classes) % classes
        X = rng.normal(size=(classes, 20))[y] + rng.normal(0, 0.7, (len(y), 20))
        plain, played = ensemble("logistic"), ensemble("logistic", playoff=10)
        trees, both = seconds(plain.fit, X, y), seconds(played.fit, X, y)
        print(
            f"{classes:,} classes: the play-off takes {both / trees - 1:.2f} times the trees' "
            f"{trees:.1f} s, keeps {len(played.forest_.playoff.pairs) / classes:.1f} pairs a "
            f"class, and has {(len(pickle.dumps(played)) - len(pickle.dumps(plain))) / 1e6:.1f} MB"
        )


def linear():
    """A batch through ten geometric trees and a logistic play-off, against a flat linear model."""
    for name in ("aloi-27d", "banking77"):
        X, y, X_test, _ = split_of(name)
        flat = LogisticRegression(max_iter=1).fit(X, y)  # its weights do not affect the time
        for playoff in (None, 10):
            model = ensemble(CompiledLogistic(300), pooling="geometric", playoff=playoff).fit(X, y)
            ours, theirs = (seconds(each.predict, X_test, times=7) for each in (model, flat))
            print(f"{name}, playoff={playoff}: {ours / theirs:.1f} times the flat model's time")


def rbf():
    """Prediction with an RBF play-off on aloi-27d, against the SVC whose pairs it holds."""
    X, y, X_test, _ = split_of("aloi-27d")
    options = {"pooling": "geometric", "playoff": 20, "playoff_estimator": SVC(C=300)}
    models = ensemble(CompiledLogistic(3000), **options).fit(X, y), SVC(C=300).fit(X, y)
    for rows in (1000, 1):
        ours, theirs = (seconds(model.predict, X_test[:rows], times=3) for model in models)
        print(f"{rows} rows: {theirs / ours:.0f} times as fast as the SVC's {theirs:.3f} s")


def counts(file=None):
    """The self-tuning ensemble on word counts and their TF-IDF, against LogisticRegressionCV."""
    if file:
        X, y = load_svmlight_file(file)
    else:
        questions = pd.read_csv(downloaded("banking77")[0])[:3000]
        X, y = CountVectorizer().fit_transform(questions["text"]), questions["category"]
    X, X_test, y, y_test = train_test_split(X, y, stratify=y, random_state=0)
    DichotomyEnsembleClassifierCV().fit(X[:300], y[:300])  # loads the compiled code
    weighted = [*map(TfidfTransformer().fit(X).transform, (X, X_test))]
    for form, (rows, new), flat in (
        ("counts", (X, X_test), LogisticRegression(max_iter=1000)),
        ("TF-IDF", weighted, LogisticRegressionCV()),
    ):
        for model in (DichotomyEnsembleClassifierCV(random_state=0), flat):
            time = seconds(model.fit, rows, y)
            print(f"{form}, {type(model).__name__}: {time:.1f} s, {model.score(new, y_test):.3f}")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    parts = {part.__name__: part for part in (growth, linear, rbf, counts)}
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts.get(name, partial(counts, name))()
