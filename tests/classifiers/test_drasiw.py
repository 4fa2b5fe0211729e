import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations, cycle, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from dichotomies import DRASiWClassifier, HierarchicalDRASiWClassifier, NestedDichotomyClassifier
from dichotomies.drasiw import memory
from dichotomies.drasiw.encoding import TrainingSet
from dichotomies.drasiw.informative import discriminants
from dichotomies.drasiw.splits import ScoreReading, SplitSearch
from dichotomies.errors import InputError
from dichotomies.kernels import ram

both = pytest.mark.parametrize("Model", [DRASiWClassifier, HierarchicalDRASiWClassifier])
with_options = pytest.mark.parametrize(
    "options", [{}, {"encoding": "discriminant", "bleaching": "vote", "rams": 50}]
)
seeds = st.integers(0, 10**6)


def blobs(seed, classes, rows=60, features=3):
    """Overlapping classes of unequal sizes, with repeated values and a constant feature."""
    rng = np.random.default_rng(seed)
    y = np.r_[np.arange(classes), (rng.random(rows) ** 2 * classes).astype(int)]
    X = (rng.normal(size=(classes, features))[y] + rng.normal(size=(len(y), features))).round(1)
    return np.c_[X, np.ones(len(y))], y


def plain_bits(row, X, levels):
    bits = []
    for x, low, high in zip(row, X.min(axis=0), X.max(axis=0), strict=True):
        level = int(levels * (x - low) / (high - low)) if high > low else 0
        bits += [i < level for i in range(levels)]
    return bits


def plain_addresses(row, X, model):
    bits, order = plain_bits(row, X, model.levels), model.permutation_
    widths = np.ravel(model.bits)
    return [
        (start, *(bits[order[(start + i) % len(order)]] for i in range(width)))
        for start, width in zip(range(0, len(order), max(widths)), cycle(widths))
    ]


def plain_bleaching(counters, sizes, bleaching):
    def leads(values, margin):
        second, best = sorted([0, *values])[-2:]
        return best - second >= margin * best

    t, leaders = 1, []
    while True:
        alive = [[v for v in row if v >= t] for row in counters]
        R = [len(row) for row in alive]
        if not any(R):
            return leaders[0 if bleaching == "classic" else -1] if leaders else np.argmax(sizes)
        leaders.append(np.argmax(R))
        if leads(R, Fraction(1, 100)):
            return np.argmax(R)
        F = [sum(row) / size for row, size in zip(alive, sizes, strict=True)]
        if bleaching == "rdab" and leads(F, Fraction(1, 10)):
            return np.argmax(F)
        tied = [row for row in alive if max(R) - len(row) < Fraction(max(R), 100)]
        t = t + 1 if bleaching == "classic" else max(map(min, tied)) + 1


def plain_predictions(model, X, y, queries):
    rams = [Counter() for _ in model.classes_]
    for row, label in zip(X, y, strict=True):
        rams[label].update(plain_addresses(row, X, model))

    def winner(groups, addresses):
        counters = [[sum(rams[k][a] for k in group) for a in addresses] for group in groups]
        sizes = [np.isin(y, list(group)).sum() for group in groups]
        return groups[plain_bleaching(counters, sizes, model.bleaching)]

    for row in queries:
        addresses = plain_addresses(row, X, model)
        if isinstance(model, DRASiWClassifier):
            group = winner([{k} for k in model.classes_], addresses)
        else:
            group = set(model.classes_)
            for first, second in model.structure_.splits():
                if first | second == group:
                    group = winner([first, second], addresses)
        yield min(group)


@both
@pytest.mark.parametrize("bleaching", ["rdab", "dab", "classic"])
@given(
    seed=seeds,
    classes=st.integers(1, 6),
    bits=st.sampled_from([1, 2, 3, 7, 16, 17, 33, 64, 65, 150, (2, 20, 5)]),
    levels=st.sampled_from([1, 3, 10, 70]),
)
def test_compiled_equals_plain(Model, bleaching, seed, classes, bits, levels):
    X, y = blobs(seed, classes, rows=40)
    queries = np.r_[X[:4], np.random.default_rng(seed).normal(0, 2, (10, X.shape[1]))]
    model = Model(bits, levels, bleaching, random_state=seed).fit(X, y)
    assert model.predict(queries).tolist() == list(plain_predictions(model, X, y, queries))


def test_compiled_equals_plain_on_more_rows_than_one_chunk():
    X, y = blobs(0, 3, rows=ram.CHUNK + 50)
    model = DRASiWClassifier(bits=5, levels=4, random_state=0).fit(X, y)
    assert model.predict(X)[::20].tolist() == list(plain_predictions(model, X, y, X[::20]))


@given(seeds, st.sampled_from([3, (2, 9)]), st.integers(1, 40))
def test_votes_equal_plain(seed, bits, rams):
    X, y = blobs(seed, 4, rows=30)
    model = DRASiWClassifier(bits, 8, "vote", seed, rams=rams).fit(X, y)
    addresses = np.array([list(map(hash, plain_addresses(row, X, model))) for row in X])
    assert addresses.shape == (len(X), rams)
    for own, probabilities in zip(addresses, model.predict_proba(X), strict=True):
        parts = np.array([(addresses[y == k] == own).mean(axis=0) for k in range(4)])
        votes = (parts / parts.sum(axis=0)).sum(axis=1)
        assert probabilities == pytest.approx(softmax(8 * votes / votes.max()))


def test_informative_encoding_finds_the_feature_that_matters():
    X = np.random.default_rng(0).lognormal(0, 3, (600, 12))
    y = X[:, 5] > 1
    linear, informative = (
        DRASiWClassifier(encoding=encoding, random_state=0).fit(X[:300], y[:300])
        for encoding in ("linear", "informative")
    )
    assert np.mean(informative.permutation_ // 256 == 5) > 0.8
    assert informative.score(X[300:], y[300:]) > 0.95 > linear.score(X[300:], y[300:])


def test_discriminants_span_scikit_learns():
    X, y = load_iris(return_X_y=True)
    theirs = LinearDiscriminantAnalysis().fit_transform(X, y)
    X = np.c_[X * [1, 1e6, 1e-6, 1], X[:, 0], np.ones(150)]
    ours = X @ discriminants(X, y)
    assert np.abs(np.corrcoef(ours.T, theirs.T)[:2, 2:]) == pytest.approx(np.eye(2), abs=0.01)


@pytest.mark.parametrize("encoding", ["linear", "informative", "discriminant"])
def test_constant_features_favour_no_class(encoding):
    model = DRASiWClassifier(encoding=encoding).fit(np.ones((4, 2)), [0, 1, 1, 1])
    assert model.predict_proba([[1, 1]]).tolist() == [[0.5, 0.5]]


def test_mental_images_are_sums_of_bit_vectors():
    X, y = blobs(0, 4)
    model = DRASiWClassifier(levels=9).fit(X, y)
    bits = np.array([plain_bits(row, X, 9) for row in X]).reshape(len(X), -1, 9)
    assert np.array_equal(model.mental_images_, [bits[y == k].sum(axis=0) for k in range(4)])
    assert sorted(model.permutation_) == list(range(4 * 9))


def plain_score(counts, sizes, first, second, reading):
    normalised = reading.images == "normalised"
    shares = counts / sizes[:, None]
    images = shares if normalised else counts

    def jaccard(members):
        union = members.max(axis=0).sum()
        return members.min(axis=0).sum() / union if union else 1

    def similarity(group):
        if reading.similarity == "pooled" or len(group) == 1:
            return jaccard(images[group])
        source = shares > 0.5 if reading.similarity == "binary" else images
        return np.mean([jaccard(source[list(pair)]) for pair in combinations(group, 2)])

    def combined(group):
        if reading.distance == "binary":
            rows = len(group) if normalised else sizes[group].sum()
            return 1 * (2 * images[group].sum(axis=0).round(12) > rows)
        return images[group].mean(axis=0) if normalised else images[group].sum(axis=0)

    if reading.distance == "pairwise":
        distance = np.mean([abs(images[a] - images[b]).sum() for a, b in product(first, second)])
    else:
        distance = abs(combined(first) - combined(second)).sum()
    return (similarity(first) + similarity(second)) / 2 * (1 + distance)


@given(
    seed=seeds,
    classes=st.sampled_from([2, 3, 4, 5, 7, 18]),
    images=st.sampled_from(["raw", "normalised"]),
    similarity=st.sampled_from(["pairwise", "pooled", "binary"]),
    distance=st.sampled_from(["summed", "pairwise", "binary"]),
    group_sizes=st.sampled_from(["halves", "any"]),
)
def test_scores_equal_plain(seed, classes, **reading):
    reading = ScoreReading(**reading)
    rows = TrainingSet.encode(*blobs(seed, classes, features=9), levels=100)
    search = SplitSearch(rows.mental_images(), rows.sizes, reading)
    counts = rows.mental_images().reshape(classes, -1)
    splits = list(search.candidates(list(range(classes))))
    for split in splits[:40]:
        plain = plain_score(counts, rows.sizes, list(split.first), list(split.second), reading)
        assert split.score == pytest.approx(plain)
    chosen = {frozenset(map(frozenset, (s.first, s.second))) for s in splits if s.chosen}
    assert chosen == set(map(frozenset, search.tree.splits()))


@pytest.mark.parametrize(("classes", "count"), [(2, 1), (4, 3), (7, 35), (15, 6435), (16, 6435)])
def test_every_split_into_halves_is_scored(classes, count):
    model = HierarchicalDRASiWClassifier(levels=8).fit(*blobs(0, classes))
    root = [split for split in model.candidate_splits_ if split.depth == 0]
    assert len({frozenset([s.first, s.second]) for s in root}) == len(root) == count
    assert {len(split.first) for split in root} == {classes // 2}
    assert [split.score for split in root if split.chosen] == [max(s.score for s in root)]


def mental_image_tree(X, y):
    return NestedDichotomyClassifier("cart", "mental_images").fit(X, y).structure_


def test_heuristic_separates_two_families_of_classes():
    y = np.repeat(np.arange(40), 5)
    X = np.random.default_rng(0).normal(size=(200, 2)) + np.outer(y % 2, [9, -9])
    assert set(mental_image_tree(X, y).splits()[0][0]) == set(range(0, 40, 2))


def test_tree_is_over_the_codes_that_occur():
    X, y = blobs(0, 5)
    model = HierarchicalDRASiWClassifier().fit(X, 3 * y + 1)
    assert mental_image_tree(X, 3 * y + 1) == model.structure_
    assert model.structure_.classes == (1, 4, 7, 10, 13)


@both
@with_options
def test_scikit_learn_checks(Model, options):
    check_estimator(Model(**options), on_skip=None)


@both
def test_data_frames_text_labels_searches_and_pickle(Model):
    iris = load_iris(as_frame=True)
    y = pd.Series(["a b", "Ünï", "it's"], dtype="str")[iris.target].reset_index(drop=True)
    grid = {f"{Model.__name__.lower()}__bits": np.array([8, 16])}
    search = GridSearchCV(make_pipeline(StandardScaler(), Model(random_state=0)), grid, cv=3)
    search.fit(iris.data, y)
    assert search.best_score_ > 0.9
    restored = pickle.loads(pickle.dumps(search))
    assert np.array_equal(restored.predict(iris.data), search.predict(iris.data))
    assert set(search.predict(iris.data)) == set(y)


@both
@pytest.mark.filterwarnings("ignore:The number of unique classes")
@with_options
def test_hundreds_of_classes_with_one_row_each(Model, options):
    X, y = np.random.default_rng(0).random((300, 8)), np.arange(300)
    assert Model(bits=32, levels=32, random_state=0, **options).fit(X, y).score(X, y) == 1


@both
@with_options
def test_a_prediction_ignores_the_other_rows(Model, options):
    X, y = blobs(1, 5, rows=700)
    model = Model(bits=4, levels=32, random_state=0, **options).fit(X[:100], y[:100])
    alone = [model.predict(row[None])[0] for row in X[::7]]
    assert model.predict(np.r_[X, 1e307 * np.sign(X)])[: len(X) : 7].tolist() == alone


@given(seeds, st.sampled_from(["rdab", "dab", "classic", "vote"]), st.sampled_from([1, 4, 64]))
def test_the_prediction_is_the_most_probable_class(seed, bleaching, bits):
    X, y = blobs(seed, 4, rows=100)
    model = DRASiWClassifier(bits, 16, bleaching, random_state=seed).fit(X[:40], y[:40])
    probabilities = model.predict_proba(X)
    assert np.array_equal(probabilities.argmax(axis=1), model.predict(X))
    assert probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "shape", "message"),
    [
        ({"bits": 0}, (4, 2), "bits must be"),
        ({"bits": 2.5}, (4, 2), "bits must be"),
        ({"bits": ()}, (4, 2), "bits must be"),
        ({"rams": 10**9}, (4, 2), "rams must be"),
        ({"encoding": "none"}, (4, 2), "encoding must be"),
        ({"bits": 1025}, (4, 2), "from 1 to 1,024"),
        ({"levels": 10**9}, (4, 2), "levels must be"),
        ({"bleaching": "none"}, (4, 2), "bleaching must be"),
        ({"levels": 30000}, (4, 200), "bits per row, but the limit"),
        ({"levels": 20000}, (200, 200), "pixels of mental images"),
    ],
)
def test_bad_settings_are_refused(settings, shape, message):
    with pytest.raises(InputError, match=message):
        DRASiWClassifier(**settings).fit(np.zeros(shape), np.arange(shape[0]) // 2)


def test_too_many_counters_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "MAX_COUNTERS", 100)
    with pytest.raises(InputError, match="more than 100 counters"):
        DRASiWClassifier().fit(*blobs(0, 3))


def test_a_range_that_overflows_is_refused():
    with pytest.raises(InputError, match="too wide"):
        DRASiWClassifier().fit([[-1e307], [1e307]], [0, 1])
