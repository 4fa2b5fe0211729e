"""Time an exported ensemble against Python, and saving and loading against scikit-learn's peers.

python benchmarks/exporting.py [onnx] [saving]

All times are CPU seconds on one thread, the least of three runs.
"""

import multiprocessing
import pickle
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits


def seconds(function, *arguments):
    def once():
        start = time.process_time()
        function(*arguments)
        return time.process_time() - start

    return min(once() for _ in range(3))


def blobs(classes, rows, columns=32):
    rng, y = np.random.default_rng(0), np.arange(rows) % classes
    return rng.normal(size=(classes, columns))[y] + 1.2 * rng.normal(size=(rows, columns)), y


def serve(content, X):
    """In a new process: the time, the MB that a session and its answers take, and the answers."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    before = psutil.Process().memory_info().rss
    Path("/proc/self/clear_refs").write_text("5")  # Linux then measures the peak anew
    session = onnxruntime.InferenceSession(content, options)
    taken = seconds(session.run, None, {"X": X})
    peak = 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return taken, (peak - before) / 1e6, session.run(None, {"X": X})


def onnx():
    from dichotomies import DichotomyEnsembleClassifier, to_onnx

    X, y = blobs(300, 7500)
    geometric = {"pooling": "geometric", "playoff": 10}
    cases = {
        "logistic, mean": ("logistic", {}),
        "logistic, geometric, play-off": ("logistic", geometric),
        "logistic, geometric, RBF play-off": ("logistic", geometric | {"playoff_estimator": "rbf"}),
        "CART, mean": ("cart", {}),
        "CART, geometric, play-off": ("cart", geometric),
    }
    print(
        "| 10 trees of 300 classes, 1,500 rows | Python | ONNX | Ratio | MB | Labels that differ |"
    )
    for name, (learner, options) in cases.items():
        model = DichotomyEnsembleClassifier(learner, heuristic="kmeans", random_state=0, **options)
        new = X[6000:]
        content = to_onnx(model.fit(X[:6000], y[:6000]), new).SerializeToString()
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            taken, memory, (labels, _) = pool.apply(serve, (content, new))
        ours, wrong = seconds(model.predict_proba, new), (labels != model.predict(new)).sum()
        print(
            f"| {name} | {ours:.3f} | {taken:.3f} | {taken / ours:.1f} | {memory:.0f} | {wrong} |"
        )


def saving():
    import skops.io
    from sklearn.base import clone
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    import dichotomies as d

    flat, forest = OneVsRestClassifier(LogisticRegression()), RandomForestClassifier(10)
    peers = [
        (d.CompiledLogistic(), LogisticRegression()),
        (d.CompiledCart(), DecisionTreeClassifier()),
        (d.NestedDichotomyClassifier("logistic"), flat),
        (d.BestOfKClassifier("logistic", k=2), flat),
        (d.RandomPairClassifier("logistic"), flat),
        (d.LocalSearchClassifier("logistic", budget=2), flat),
        (d.DichotomyEnsembleClassifier("cart", heuristic="kmeans"), forest),
        (d.DichotomyEnsembleClassifierCV(Cs=[30], playoffs=[12], cv=2), SVC()),
        (d.DRASiWClassifier(), forest),
        (d.HierarchicalDRASiWClassifier(), forest),
    ]
    print("| Model | Classes | Save | Load | MB | Peer | skops: save, load | pickle: save, load |")
    for classes, rows in ((5, 200), (200, 4000)):
        X, y = blobs(classes, rows)
        for ours, peer in peers:
            labels = y if ours.__sklearn_tags__().classifier_tags.multi_class else y % 2
            ours, peer = clone(ours).fit(X, labels), clone(peer).fit(X, labels)
            with tempfile.TemporaryDirectory() as folder:
                path, theirs = Path(folder, "ours"), Path(folder, "theirs")
                save, load = seconds(d.save_model, ours, path), seconds(d.load_model, path)
                dump = seconds(skops.io.dump, peer, theirs)
                read = seconds(skops.io.load, theirs, skops.io.get_untrusted_types(file=theirs))
                size = path.stat().st_size / 1e6
            pickled = seconds(pickle.dumps, peer), seconds(pickle.loads, pickle.dumps(peer))
            print(
                f"| {type(ours).__name__} | {classes} | {save:.4f} | {load:.4f} | {size:.1f} | "
                f"{type(peer).__name__} | {dump:.4f}, {read:.4f} | "
                f"{pickled[0]:.4f}, {pickled[1]:.4f} |"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:] or ["onnx", "saving"]:
            {"onnx": onnx, "saving": saving}[part]()
