import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from users_files import saved

from dichotomies import read_dataset
from dichotomies.datasets.dataset import Dataset, grouped_folds
from dichotomies.datasets.own import prepare_own
from dichotomies.errors import DataWarning, InputError
from dichotomies.models.encoding import encode
from dichotomies.tables.limits import LIMITS
from dichotomies.tables.matrix import Features, learn_plan, to_matrix

pytestmark = pytest.mark.filterwarnings("ignore::dichotomies.errors.DataWarning")

MIXED = """site,x,code,wet,day,note,y
p,1.5,01,TRUE,2031-01-02,red leaves fall,a
p,-999,02,FALSE,,red bark,b
q,4,,TRUE,2031-03-04 12:00,,a
r,8,01,,2031-01-01,Leaves fall early,b
"""
OPTIONS = {"group_by": "site", "missing": [-999], "categorical": ["code"], "text": ["note"]}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("mixed"), MIXED)
    prepare_own("a", OPTIONS, path, 2).save(path.with_suffix(".npz"))
    dataset = Dataset.load(path.with_suffix(".npz"))
    return path, dataset, json.loads(json.dumps(dataset.encoding() | {"sparse": False}))


def all_rows(dataset, **options):
    return dataset.split(
        np.zeros(len(dataset.y), bool), gaps="schema" in dataset.facts, **options
    ).X_train


def test_the_schema_says_what_became_of_each_column(mixed):
    dataset = mixed[1]
    schema = dataset.facts["schema"]
    kinds = [(column["name"], column["kind"]) for column in schema["columns"]]
    assert dict(kinds) == dict(x="number", code="category", wet="category", day="date", note="text")
    assert schema["left_out"] == [{"name": "site", "reason": "it names the groups"}]
    assert dataset.groups.tolist() == [0, 0, 1, 2]
    assert all_rows(dataset).shape[1] - 2 == dataset.width == 10  # two columns have gaps
    assert all_rows(dataset)[1, :6].tolist() == [4, 0, 1, 1, 0, 22281]


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
        lambda path: pd.read_csv(path, dtype="category"),
        lambda path: pd.read_csv(path).convert_dtypes(),
        lambda path: pd.read_csv(path, dtype_backend="pyarrow"),
        lambda path: pd.read_csv(path).astype(object).set_axis([7, 7, 1, 0]),
        lambda path: pd.read_csv(path, parse_dates=["day"], date_format="ISO8601"),
        lambda path: pd.read_csv(path).iloc[:, :0:-1].rename(columns=str.upper),
        lambda path: read_dataset(path, **OPTIONS)[0],
    ],
)
@pytest.mark.filterwarnings("error:.*unseen")
def test_a_table_is_encoded_like_the_training_rows_however_it_was_read(mixed, read):
    path, dataset, encoding = mixed
    np.testing.assert_array_equal(encode(read(path), encoding), all_rows(dataset))
    np.testing.assert_array_equal(encode(read(path)[2:3], encoding), all_rows(dataset)[2:3])


def test_an_unseen_category_counts_as_missing(mixed):
    table = pd.read_csv(mixed[0])
    with pytest.warns(DataWarning, match=r"'code' .* unseen in training, in 2 of 4 rows.*'7'\."):
        unseen = encode(table.assign(code=[7, 2, 7, 1]), mixed[2])
    np.testing.assert_array_equal(unseen, encode(table.assign(code=[None, 2, None, 1]), mixed[2]))


@pytest.mark.filterwarnings("error")
def test_a_category_that_pandas_takes_for_missing_is_told(tmp_path):
    path = saved(tmp_path, "pain,x,y\nNone,1,a\nmild,2,b\n")
    encoding = prepare_own("a", {}, path, 2).encoding()
    with pytest.warns(DataWarning, match="'None' in training.*keep_default_na=False"):
        encode(pd.read_csv(path), encoding)
    assert encode(pd.read_csv(path, keep_default_na=False), encoding)[0].tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.drop(columns="wet"), "needs a column named 'wet'"),
        (lambda table: table.rename(columns={"y": "x"}), "two columns are named 'x'"),
        (lambda table: table.to_numpy(), "needs a DataFrame"),
        (lambda table: table.assign(x=[1, "many", 3, 4]), "position 1 has 'many' in column 'x'"),
        (lambda table: table.assign(x=np.inf), "infinite"),
        (lambda table: table.assign(x="1,234"), "thousands. Convert the column"),
        (lambda table: table.assign(day=20311302), "no date"),
        (lambda table: table.assign(day="2/1/2031"), "the day, the month"),
    ],
)
def test_an_unfit_table_is_refused(mixed, change, cause):
    with pytest.raises(InputError, match=cause):
        encode(change(pd.read_csv(mixed[0])), mixed[2])


def test_words_are_learned_from_the_training_rows_alone(mixed):
    dataset, test = mixed[1], np.array([False, True, False, False])
    texts = np.array(dataset.texts[0])
    plain = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2).fit(texts[~test])
    split = dataset.split(test, sparse=True)
    assert "red" not in plain.vocabulary_ and split.X_test.shape == (1, 7)
    np.testing.assert_allclose(
        split.X_train[:, 4:].toarray(), plain.transform(texts[~test]).toarray()
    )


cells = st.sampled_from([np.nan, 0, 1, 2.5, -3])


@given(
    st.lists(st.tuples(cells, cells, cells), min_size=2),
    st.lists(st.booleans(), min_size=3, max_size=3),
)
def test_dense_and_sparse_matrices_equal_a_plain_encoding(rows, one_hot):
    values, half = np.array(rows), len(rows) // 2
    blocks = []
    for column, is_category in zip(values.T, one_hot, strict=True):
        seen = column[:half][~np.isnan(column[:half])]
        if not len(seen):
            blocks.append(np.zeros(len(column)))
        elif is_category:
            blocks.append(column[:, None] == np.unique(seen))
        else:
            blocks.append(np.where(np.isnan(column), np.median(seen), column))
    plan, plain = learn_plan(Features(values[:half]), one_hot), np.column_stack(blocks)
    np.testing.assert_array_equal(to_matrix(Features(values), plan, False), plain)
    np.testing.assert_array_equal(to_matrix(Features(values), plan, True).toarray(), plain)


def test_the_limits_count_the_stored_values_of_wide_data(tmp_path, monkeypatch):
    path = saved(tmp_path, "c,y\n" + "".join(f"k{n},{n % 2}\n" for n in range(600)))
    monkeypatch.setitem(LIMITS, "cells", 1200)
    monkeypatch.setitem(LIMITS, "columns", 10)
    dataset = prepare_own("a", {"feature": ["c"]}, path)
    assert (dataset.is_sparse, dataset.width, dataset.stored_values) == (True, 600, 600)
    assert all_rows(dataset, sparse=True).nnz == 600
    with pytest.raises(InputError, match="360,000 cells exceed"):
        all_rows(dataset)


@pytest.mark.parametrize("first", [0, 1])
def test_a_wide_libsvm_file_is_stored_and_encoded_sparsely(tmp_path, first):
    path = saved(tmp_path, f"a {first}:3\nb 1001:4\n")
    prepare_own("a", {}, path, 2).save(tmp_path / "a.npz")
    dataset = Dataset.load(tmp_path / "a.npz")
    X = all_rows(dataset, sparse=True)
    assert (dataset.is_sparse, X.shape, X[0, 0], X[1, -1]) == (True, (2, 1002 - first), 3, 4)
    for table in (X, read_dataset(path)[0], pd.DataFrame({1001: [0, 4], first: [3, 0], "y": "a"})):
        assert (encode(table, dataset.encoding() | {"sparse": True}) != X).nnz == 0


def test_data_of_format_1_opens(tmp_path):
    header = {"name": "old", "classes": ["a", "b"], "facts": {"source": "own", "sha256": ""}}
    flags, values = np.array([False, True]), np.array([[1, 0], [np.nan, 1]])
    arrays = dict(values=values, y=[0, 1], nominal=flags, one_hot=flags, given_folds=[])
    np.savez(tmp_path / "old.npz", format_version=1, header=json.dumps(header), **arrays)
    dataset = Dataset.load(tmp_path / "old.npz")
    assert (dataset.width, dataset.is_sparse, sorted(dataset.folds(2))) == (3, False, [0, 1])
    assert all_rows(dataset).tolist() == [[1, 1, 0], [1, 0, 1]]


def test_an_earlier_release_cannot_overlook_the_groups(mixed):
    with np.load(mixed[0].with_suffix(".npz")) as stored:
        assert stored["format_version"] == 2


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1),
    st.integers(2, 6),
    st.integers(0, 9),
)
def test_groups_stay_whole_and_fill_every_fold(rows, count, seed):
    y, groups = np.array(rows).T
    folds = grouped_folds(y, groups, count, seed)
    assert all(len(set(folds[groups == group])) == 1 for group in groups)
    assert set(folds) == set(range(min(count, len(set(groups)))))


def test_grouped_folds_share_out_each_class_and_follow_the_seed():
    groups = np.repeat(np.arange(60), np.arange(60) + 5)
    y = groups % 3
    first, second = (grouped_folds(y, groups, 5, seed) for seed in (0, 1))
    assert pd.crosstab(first, y, normalize="columns").to_numpy() == pytest.approx(0.2, abs=0.03)
    assert pd.crosstab(first, second).gt(0).to_numpy().sum() > 15
