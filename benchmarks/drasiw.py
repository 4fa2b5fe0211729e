"""DRASiW against wisardpkg 1.6.3: fit and predict one fold, with the same bits in the same RAMs.

wisardpkg is no dependency of the project. To install it:

    pip install pybind11 setuptools wheel && pip install --no-build-isolation wisardpkg==1.6.3
"""

from time import process_time

import numpy as np

from dichotomies import DRASiWClassifier
from dichotomies.datasets.dataset import Dataset, Split
from dichotomies.drasiw.encoding import Thermometer

DATASETS = ("keel/optdigits", "keel/penbased", "keel/shuttle")
BITS, LEVELS = 16, 256  # the classifier's defaults
CHUNK = 500  # rows at a time: as Python lists, all of shuttle's bits would take a gigabyte
LEAST_AGREEMENT = 0.97  # the peer bleaches only exact ties, and we also those within 1%


def _ours(split: Split) -> tuple[float, DRASiWClassifier, np.ndarray]:
    start = process_time()
    model = DRASiWClassifier(BITS, LEVELS, "classic", random_state=0)
    predicted = model.fit(split.X_train, split.y_train).predict(split.X_test)
    return process_time() - start, model, predicted


def _peer(split: Split, permutation: np.ndarray) -> tuple[float, float, np.ndarray]:
    """Seconds in all, seconds inside wisardpkg's own calls, and the predictions."""
    import wisardpkg

    def chunks(X: np.ndarray):
        codes = thermometer.encode(X).T
        for first in range(0, len(X), CHUNK):
            bits = codes[first : first + CHUNK, :, None] > np.arange(LEVELS, dtype=np.int16)
            yield first, bits.reshape(len(bits), -1).view(np.uint8).tolist()

    def timed(call, *arguments):
        before = process_time()
        result = call(*arguments)
        inside.append(process_time() - before)
        return result

    start, inside, predicted = process_time(), [], []
    thermometer = Thermometer.fit(split.X_train, LEVELS)
    model = wisardpkg.Wisard(BITS, bleachingActivated=True, indexes=permutation.tolist())
    labels = split.y_train.astype(str).tolist()
    for first, rows in chunks(split.X_train):
        timed(model.train, rows, labels[first : first + CHUNK])
    for _, rows in chunks(split.X_test):
        predicted += timed(model.classify, rows)
    return process_time() - start, sum(inside), np.array(predicted).astype(int)


def measure(datasets: dict[str, Dataset]) -> list[dict]:
    """One row per dataset, in CPU seconds. Our time includes encoding, and the peer's does not."""
    rows = []
    for dataset in datasets.values():
        split = dataset.split(dataset.folds(5) == 0)
        runs = (_ours(split) for _ in range(6))
        _, model, ours = next(runs)  # the first run loads the compiled code
        seconds = float(np.median([run[0] for run in runs]))
        with_encoding, peer_seconds, theirs = _peer(split, model.permutation_)
        agreement = np.mean(ours == theirs)
        if agreement < LEAST_AGREEMENT:
            raise RuntimeError(f"{dataset.name}: only {agreement:.1%} of the predictions agree.")
        rows.append(
            {
                "work": "DRASiW fit and predict",
                "dataset": dataset.name,
                "peer": "wisardpkg 1.6.3",
                "ours_seconds": seconds,
                "peer_seconds": peer_seconds,
                "note": f"n={BITS}, z={LEVELS}; {agreement:.2%} of predictions agree; accuracy "
                f"{np.mean(ours == split.y_test):.4f} against {np.mean(theirs == split.y_test):.4f}"
                f"; building the peer's bit lists takes {with_encoding - peer_seconds:.1f} s more",
            }
        )
    return rows
