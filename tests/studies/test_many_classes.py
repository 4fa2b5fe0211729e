"""The study of many classes, without Snakemake."""

import gzip
import hashlib
import json
import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import serving
from problems import problem
from project import CATALOGUE, PROJECT
from sklearn import metrics
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from dichotomies.core.calibration import Calibration
from dichotomies.datasets.catalogue import Catalogue
from dichotomies.datasets.dataset import Dataset
from dichotomies.datasets.downloading import download
from dichotomies.datasets.fetching import Patience
from dichotomies.errors import InputError
from dichotomies.evaluation.validation import cross_validate
from dichotomies.studies.many_classes import experiment, problems
from dichotomies.studies.many_classes.domains import purity
from dichotomies.studies.many_classes.methods import FILES, METHODS, methods_for
from dichotomies.studies.many_classes.pairwise import BatchedSVC
from dichotomies.tree import Dichotomy, sample_dichotomy


def loaded(name, path, content):
    path.write_bytes(content)
    return problems.load(name, [path], [hashlib.sha256(content).hexdigest()])


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    """Eight classes, each with two words of its own among shared ones."""
    rng = np.random.default_rng(0)

    def rows(count):
        return [
            [f"w{rng.integers(9)} c{label}x{rng.integers(2)} w{rng.integers(9)}", f"class {label}"]
            for label in list(range(8)) * count
        ]

    parts = {"train": rows(10), "val": rows(2), "test": rows(3), "oos_test": [["no", "oos"]]}
    path = tmp_path_factory.mktemp("clinc") / "clinc150.json"
    return loaded("clinc150", path, json.dumps(parts).encode())


@pytest.mark.parametrize("method", methods_for("many-classes/clinc150", list(METHODS)))
def test_each_method_learns_text(texts, method):
    tables = experiment.compare("clinc150", texts, method)
    (row,) = tables["scores"]
    assert (row["classes"], row["train_rows"], row["test_rows"]) == (8, 96, 24)
    assert row["top5"] >= row["accuracy"] > 0.8
    assert len(tables["trees"]) == METHODS[method].options.get("n_trees", 10 * (method == "tuned"))


def test_the_measures_are_scikit_learns():
    X, y = problem("plain", 0, classes=9, rows=400)
    test = np.arange(len(y)) >= 300
    numbers = problems._problem(X, y, test)
    (row,) = experiment.compare("toy", numbers, "multinomial")["scores"]
    split = numbers[0].split
    model = LogisticRegression(C=row["value"], max_iter=200).fit(*split[:2])
    p, labels = model.predict_proba(split.X_test), range(9)
    assert row["accuracy"] == model.score(*split[2:])
    assert row["top5"] == metrics.top_k_accuracy_score(y[test], p, k=5, labels=labels)
    assert row["log_loss"] == pytest.approx(metrics.log_loss(y[test], p, labels=labels))
    forest = ExtraTreesClassifier(3).fit(X, y)
    assert experiment.stored_bytes(forest) == pytest.approx(len(pickle.dumps(forest, 5)), rel=0.01)


def test_the_batched_svc_has_the_scores_of_scikit_learns():
    X, y = problem("plain", 0, classes=6, rows=250)
    ours, theirs = (kind(C=3).fit(X, y).decision_function(X) for kind in (BatchedSVC, SVC))
    np.testing.assert_allclose(ours, theirs, atol=1e-12)


def test_further_seeds_keep_the_first_choice():
    X, y = problem("plain", 0, classes=4)
    folds = problems._problem(X, y, np.arange(len(y)) >= 120)
    rows = experiment.compare("toy", folds, "extra_trees", seeds=2)["scores"]
    assert [row["seed"] for row in rows] == [0, 1] and rows[0]["value"] == rows[1]["value"]
    assert rows[0]["bytes"] != rows[1]["bytes"]
    (thinned,) = experiment.compare("aloi-27d", folds, "svm")["scores"]
    assert (thinned["seed"], thinned["train_rows"]) == (0, 120)


def test_no_test_row_reaches_a_fit_or_the_calibration(texts):
    def learned(folds):
        (trial,) = cross_validate([METHODS["svm"]], folds, lambda *numbers: 0)
        return trial.fitted.model.coef_.tolist(), trial.fitted.choice.held_out[0].tolist()

    (rows, y), is_test = texts[0].encode.args, np.isin(range(len(texts[0].y)), texts[0].test)
    other = problems._problem(
        np.where(is_test, "new words", rows), np.where(is_test, 0, y), is_test
    )
    assert learned(texts) == learned(other)


def test_calibration_finds_the_true_temperature():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 2, (4000, 6))
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert Calibration.fit(3 * scores, y).temperature == pytest.approx(3, rel=0.1)


@given(st.lists(st.sampled_from("abc"), min_size=4, max_size=9), st.integers(0, 1000))
def test_purity_is_its_definition(domains, seed):
    tree = sample_dichotomy(range(len(domains)), seed)
    groups = [first | second for first, second in tree.splits()]
    shares = [
        np.mean(
            [domains[c] == domains[a] for c in min((g for g in groups if {a, b} <= g), key=len)]
        )
        for a, b in combinations(tree.classes, 2)
        if domains[a] == domains[b]
    ]
    assert purity(tree, dict(enumerate(domains))) == pytest.approx(np.mean(shares))
    assert purity(Dichotomy.from_nested(((0, 1), (2, 3))), dict(enumerate("aabb"))) == 1


def test_aloi_drops_rare_classes_and_the_columns_that_leak(tmp_path):
    labels = ["img1"] * 10 + ["img2"] * 9 + ["img3"] * 11
    lines = "".join(f"{'0.25 ' * 27}{label} {label}.png Outlier\n" for label in labels)
    found = loaded("aloi-27d", tmp_path / "a.csv.gz", gzip.compress(lines.encode()))
    assert found[0].classes == ["img1", "img3"]
    assert np.array_equal(found[0].encode.args[0], np.full((21, 27), 0.5))


def test_a_class_too_small_to_tune_on_is_refused():
    y, numeric = np.repeat([0, 1, 2], [9, 9, 2]), np.zeros(1, bool)
    dataset = Dataset("toy", list("abc"), y[:, None] * 1.0, y, numeric, numeric, y[:0], {})
    with pytest.raises(InputError, match="three rows in each"):
        problems.of_dataset(dataset)


def test_only_the_pinned_bytes_are_downloaded_or_read(tmp_path, monkeypatch):
    monkeypatch.delenv("DICHOTOMIES_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    catalogue, content = Catalogue(PROJECT / "config/datasets.yaml"), b'{"home": ["lights"]}'
    path, pin = tmp_path / "many-classes/d.json", hashlib.sha256(content).hexdigest()
    with serving() as site:
        catalogue.plain_files = {"many-classes/d.json": {"url": f"{site.url}/d", "sha256": pin}}
        site.answers["/d"] = [content[:-1], content]
        with pytest.raises(InputError, match="wrong content"):
            download(catalogue, path, None, Patience(attempts=1))
        assert not path.exists()
        download(catalogue, path, None, Patience(attempts=1))
    assert problems.domains([path], [pin]) == [{"class": "lights", "domain": "home"}]
    path.write_bytes(b"{}")
    with pytest.raises(InputError, match="Delete the file"):
        problems.domains([path], [pin])


def test_the_real_files_have_their_published_shapes(mirror):
    shapes = {}
    for dataset, files in FILES.items():
        if not (mirror / files[0]).exists():
            pytest.skip("the mirror lacks the files of many_classes")
        pins = [CATALOGUE.plain_files[file]["sha256"] for file in files]
        name = dataset.split("/")[1]
        found = problems.load(name, [mirror / file for file in files], pins)
        shapes[name] = (len(found[0].classes), len(found[0].y))
    assert shapes == {"banking77": (77, 13083), "clinc150": (150, 22500), "aloi-27d": (438, 48492)}
