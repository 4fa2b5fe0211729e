"""What the play-off costs beside its ten trees, at 1,000 and 10,000 generated classes."""

import pickle
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from dichotomies import DichotomyEnsembleClassifier


def measure(classes: int, playoff: int | None) -> tuple[float, int, int]:
    rng, y = np.random.default_rng(0), np.arange(10 * classes) % classes
    X = rng.normal(size=(classes, 20))[y] + rng.normal(0, 0.7, (len(y), 20))
    model = DichotomyEnsembleClassifier(
        "logistic", heuristic="kmeans", playoff=playoff, random_state=0
    )
    start = process_time()
    model.fit(X, y)
    return (
        process_time() - start,
        len(pickle.dumps(model)),
        len(model._playoff.pairs) if playoff else 0,
    )


with threadpool_limits(1):
    measure(20, 10)  # loads the compiled code
    for classes in (1_000, 10_000):
        (trees, small, _), (both, large, pairs) = measure(classes, None), measure(classes, 10)
        print(
            f"{classes:,} classes: the play-off takes {both / trees - 1:.2f} times the trees' "
            f"{trees:.1f} s, keeps {pairs / classes:.1f} pairs a class, "
            f"and has {(large - small) / 1e6:.1f} MB"
        )
