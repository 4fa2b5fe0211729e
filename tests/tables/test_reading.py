import csv
import gzip
import io
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from users_files import (
    ARFF,
    CASES,
    CLEAN,
    FEATURES,
    GERMAN,
    LABELS,
    NEEDING_AN_OPTION,
    ROWS,
    SPELLINGS,
    in_chunks,
    saved,
    workbook,
    zipped,
)

from dichotomies import read_dataset
from dichotomies.errors import InputError
from dichotomies.own.options import READER_OPTIONS
from dichotomies.tables import header, libsvm
from dichotomies.tables.formats import reading_memory_mb
from dichotomies.tables.limits import LIMITS
from dichotomies.tables.table import read_table

pytestmark = pytest.mark.filterwarnings("ignore::dichotomies.errors.DataWarning")


def assert_clean(path, **options):
    X, y = read_dataset(path, **options)
    assert_frame_equal(X, FEATURES)
    assert (y.name, y.tolist()) == ("kind", LABELS)


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(tmp_path, name):
    assert_clean(saved(tmp_path, SPELLINGS[name], name))


@pytest.mark.parametrize(
    ("content", "setting", "value"),
    [*NEEDING_AN_OPTION, ("one,full,line,of,notes\n" + CLEAN, "header_row", 2)],
)
def test_the_message_names_the_setting_that_helps(tmp_path, content, setting, value):
    path = saved(tmp_path, content)
    with pytest.raises(InputError, match=f"data.csv: .*`{setting}`"):
        read_dataset(path)
    assert_clean(path, **{setting: value})


@pytest.mark.parametrize(
    ("number", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_a_mark_that_may_be_for_thousands_is_not_guessed(tmp_path, number, point, comma):
    path = saved(tmp_path, f"x;y\n{number};a\n950;b\n")
    with pytest.raises(InputError, match=f"line 2 has '{number}' in column 'x'.*`decimal`"):
        read_dataset(path)
    assert read_dataset(path, decimal=".")[0].x[0] == point
    assert read_dataset(path, decimal=",")[0].x[0] == comma


@pytest.mark.parametrize(
    "content",
    [
        "1,2,a\n3,4,b\n5,6,a\n",
        "Ann,0.41,7.2,1\nBo,0.52,6.1,2\nCy,0.3,7.7,1\n",
        "1.5,2.5,oak\n1.1,2.9,elm\n1.9,2.2,ash\n",
        "2031-01-02,red,5\n2031-01-03,blue,6\n2031-01-04,grey,5\n",
        (CASES / "id_first_no_header.csv").read_text(),
        (CASES / "doubled_tabs.txt").read_text(),
    ],
)
def test_a_file_without_a_header_loses_no_row(tmp_path, content):
    path = saved(tmp_path, content)
    with pytest.raises(InputError, match=r"line 1 looks like data.*`header_row`"):
        read_dataset(path)
    assert read_dataset(path, header_row=0)[1].size == len(content.splitlines())


@pytest.mark.parametrize("header", ["400,410,kind", "0,1,2", "kind,1,2", "kind,400.5,401"])
def test_names_may_be_numbers(tmp_path, header):
    X, y = read_dataset(saved(tmp_path, f"{header}\n1,2,0\n3,4,1\n"))
    assert [*X, y.name] == header.split(",")


def test_columns_can_be_chosen_and_retyped(tmp_path):
    path = saved(tmp_path, "id,kind,zip,x\n1,a,01,-999.0\n2,b,1,2.5\n")
    X, y = read_dataset(path, "kind", ignore="id", categorical=["zip"], missing=[-999])
    assert_frame_equal(X, pd.DataFrame({"zip": pd.Categorical(["01", "1"]), "x": [np.nan, 2.5]}))
    assert y.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "content",
    [
        "t,y\n1970-01-03,a\n1970-01-01 12:00,b\n",
        "@attribute t date \"dd/MM/yyyy 'at' HH\"\n@attribute y string\n@data\n"
        "'03/01/1970 at 00',a\n'01/01/1970 at 12',b\n",
    ],
)
def test_dates_become_days(tmp_path, content):
    assert read_dataset(saved(tmp_path, content))[0].t.tolist() == [2, 0.5]


def test_the_folds_and_the_classes_order_can_be_named(tmp_path):
    path = saved(tmp_path, "id,t,x,y\np1-a,3,0.5,lo\np1-b,1,1.5,hi\np2-a,2,2.5,lo\n")
    X, y = read_dataset(path, group_by="id", group_pattern=r"p\d", class_order=["lo", "hi"])
    assert (X.index.tolist(), y.cat.codes.tolist()) == (["p1", "p1", "p2"], [0, 1, 0])
    X, y = read_dataset(path, order_by="t", ignore=["id"])
    assert (X.to_dict(), y.tolist()) == ({"x": {1: 1.5, 2: 2.5, 3: 0.5}}, ["hi", "lo", "lo"])
    assert "t" in read_dataset(path, order_by="t", feature=["t"])[0]


def test_the_library_takes_every_option_of_the_command():
    assert {*signature(read_dataset).parameters} == {"path", *READER_OPTIONS} - {"test"}


def test_parquets_numbers_can_be_labels_groups_and_categories(tmp_path):
    table = pd.DataFrame({"g": [7, 8, 9], "c": pd.array([1, None, 2]), "y": [1.0, 2.5, np.nan]})
    path = saved(tmp_path, table.assign(x=[-9, 1.5, 2]).to_parquet(), "a.parquet")
    X, y = read_dataset(path, "y", group_by="g", categorical=["c"], missing=[-9])
    assert y.to_dict() == {"7": "1.0", "8": "2.5"}
    assert X.stack().dropna().tolist() == ["1", 1.5]


def test_relational_attributes_can_be_left_out(tmp_path):
    bag = "@attribute bag relational\n@attribute inner real\n@end bag\n"
    path = saved(tmp_path, f"{bag}@attribute x real\n@attribute y real\n@data\n'1\\n2',3,0\n?,4,1")
    with pytest.raises(InputError, match="'bag' holds nested data"):
        read_dataset(path)
    assert read_dataset(path, ignore=["bag"])[0].to_dict("list") == {"x": [3, 4]}


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = saved(tmp_path, workbook(old=ROWS[:3], new=ROWS), "data.xlsx")
    with pytest.raises(InputError, match=r"'old', 'new'\. Set `sheet`"):
        read_dataset(path)
    with pytest.raises(InputError, match="the sheets are"):
        read_dataset(path, sheet="newer")
    assert_clean(path, sheet="new")


def test_an_old_workbook_gives_dates_whole_labels_and_gaps_for_errors():
    X, y = read_dataset(CASES / "clean.xls", sheet="hidden")
    assert_frame_equal(X, pd.DataFrame({"day": [2.0, 4], "n": [7, np.nan]}))
    assert y.tolist() == ["1", "2"]


@pytest.mark.parametrize("name", ["blank rows.csv", "row names.csv", "keel.dat", "clean.parquet"])
def test_chunks_make_no_difference(tmp_path, monkeypatch, name):
    in_chunks(monkeypatch, 2)
    monkeypatch.setattr(header, "SAMPLE_ROWS", 3)
    assert_clean(saved(tmp_path, SPELLINGS[name], name))


TREES = {"girth": [4.1, 5.2, 6.3, 4.4], "height": [7.2, 6.1, 5.4, 7.5]}


@pytest.mark.parametrize(
    ("name", "options", "features", "labels"),
    [
        ("header_one_short.csv", {}, TREES, "ash elm oak ash"),
        ("spaces.data", {}, {name: values[:3] for name, values in TREES.items()}, "ash elm oak"),
        (
            "doubled_tabs.txt",
            {"header_row": 0},
            {"column 1": TREES["girth"], "column 2": TREES["height"]},
            "1 2 3 1",
        ),
        (
            "text_row_names.csv",
            {},
            {"rain": [*TREES["girth"], 5.5, 6.6], "sun": [*TREES["height"], 6.6, 5.7]},
            "north south west north south west",
        ),
        (
            "libsvm.txt",
            {},
            {
                "1": [0.5, 0.2, 0.8, 0.6, 0.1],
                "2": [0.1, 0.9, 0.4, 0.2, 0.8],
                "3": [0.7, 0.3, 0.6, 0.5, 0.2],
            },
            "1 2 3 1 2",
        ),
    ],
)
def test_files_of_other_programs(name, options, features, labels):
    X, y = read_dataset(CASES / name, **options)
    assert (X.to_dict("list"), y.tolist()) == (features, labels.split())


@pytest.mark.parametrize(
    "content",
    [
        "x y\n4,5 a\n6,25 b\n",
        "x,y\nr1,4.5,a\nr2,6.25,b\n",
        "x\ty\n17\t4.5\ta\n3\t6.25\tb\n",
        "x  y\n4.5\ta\n6.25 b\n",
    ],
)
def test_two_columns_are_enough_to_find_the_layout(tmp_path, content):
    X, y = read_dataset(saved(tmp_path, content))
    assert (X.to_dict("list"), y.tolist()) == ({"x": [4.5, 6.25]}, ["a", "b"])


def test_tabs_round_empty_cells_are_not_merged(tmp_path):
    X, _ = read_dataset(saved(tmp_path, "1\t\ta\n\t2\tb\n"), header_row=0)
    assert X.fillna(0).to_numpy().tolist() == [[1, 0], [0, 2]]


@pytest.mark.parametrize("chunk", [1, 1000])
def test_libsvm_keeps_its_labels_and_its_zeros(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(libsvm, "CHUNK_CELLS", chunk)
    X, y = read_dataset(saved(tmp_path, "# note\n+1 qid:3 0:5 # a\n-1\n\n+1 2:1e-9\n"))
    assert X.to_dict("list") == {"0": [5, 0, 0], "1": [0, 0, 0], "2": [0, 0, 1e-9]}
    assert y.tolist() == ["+1", "-1", "+1"]


def test_a_wide_libsvm_file_stays_sparse(tmp_path, monkeypatch):
    path = saved(tmp_path, "a 2:3\nb 1001:4\n")
    monkeypatch.setitem(LIMITS, "cells", 10)
    X, _ = read_dataset(path)
    assert (X.shape, X.sparse.to_coo().nnz) == ((2, 1001), 2)
    assert (X["2"].tolist(), X["1001"].tolist()) == ([3, 0], [0, 4])
    monkeypatch.setitem(LIMITS, "sparse columns", 1000)
    with pytest.raises(InputError, match="1,001 sparse columns exceed"):
        read_dataset(path)


def test_times_of_day_are_not_libsvm(tmp_path):
    X, _ = read_dataset(saved(tmp_path, "kind at\na 10:30\nb 11:45\n"), "kind")
    assert X["at"].tolist() == ["10:30", "11:45"]


def test_accents_are_one_letter_however_they_are_stored(tmp_path):
    X, y = read_dataset(saved(tmp_path, "e\u0301,y\né,e\u0301\ne\u0301,é\nb,b\n"))
    assert (X["é"].tolist(), y.tolist()) == (["é", "é", "b"], ["e\u0301", "e\u0301", "b"])


def test_the_memory_for_a_packed_file_follows_its_content(tmp_path):
    plain = b"0,0,a\n" * 500_000
    table = pd.DataFrame({"a": np.zeros(500_000), "b": 0, "c": 0})
    files = {"a.csv": plain, "a.csv.gz": gzip.compress(plain), "a.parquet": table.to_parquet()}
    assert {reading_memory_mb(saved(tmp_path, files[name], name)) for name in files} == {1120}


def test_a_compressed_file_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes in a file", 1000)
    with pytest.raises(InputError, match="bytes in a file exceed"):
        read_dataset(saved(tmp_path, gzip.compress(CLEAN.encode() * 100), "a.csv.gz"))


def test_keel_folds_come_from_the_test_parts(tmp_path):
    header = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n"
    members = {f"r-10-{n}tst.dat": f"{header}{n},a\n{n},b" for n in range(10, 0, -1)}
    table = read_table(saved(tmp_path, zipped(members | {"r-10-1tra.dat": ""}), "r.zip"))
    assert table.folds.tolist() == (table.X.x - 1).tolist() == sorted([*range(10)] * 2)
    del members["r-10-4tst.dat"]
    with pytest.raises(InputError, match="one whole set of folds"):
        read_table(saved(tmp_path, zipped(members), "r.zip"))


CONTINUOUS = "x,y\n" + "".join(f"{n},{n / 7}\n" for n in range(30))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "x,y\n1,a\n2,a\n", "only one class, 'a'"),
        ("a.csv", CONTINUOUS, "'y' looks continuous"),
        ("a.csv", CLEAN + "1,red\n", "3 columns, but line 7 has 2"),
        ("a.csv", GERMAN + "1,5;red;01;9\n", "3 columns, but line 7 has 4"),
        ("a.csv", CLEAN.replace("-2", "-Inf"), "line 3 has '-Inf' in column 'size'.*infinite"),
        ("a.csv", CLEAN.replace("-2", "1e999"), "infinite"),
        ("a.csv", GERMAN.replace("1,5", "1.5"), "Write all numbers one way"),
        ("a.csv", CLEAN.replace(",NA", ',"NA'), "line 3 opens a quote"),
        ("a.csv", CLEAN.replace("colour", "size"), "two columns are named 'size'"),
        ("a.csv", "a,b;c\n1,2;x\n3,4;y\n", "could separate.*`separator`"),
        ("a.csv", "x,y\n", "no rows"),
        ("a.csv", "", "no rows"),
        ("a.arff", ARFF + "1,green,01\n", "line 11 has 'green'.*does not declare"),
        ("a.arff", ARFF + "1,red\n", "3 attributes, but line 11 has 2"),
        ("a.arff", ARFF + "{7 1}\n", "line 11 is not a sparse row"),
        ("a.arff", ARFF.replace("size", "the size"), "line 2 .* needs quotes"),
        ("a.arff", "<html>", "no @data"),
        ("a.zip", zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "holds 'a.csv', 'b.csv'"),
        ("a.zip", zipped({"a.csv": CLEAN})[:-30], "not a readable"),
        ("a.xlsx", zipped({"a.csv": CLEAN}), "not a readable"),
        ("a.parquet", CLEAN, "not a readable"),
        ("a.xls", CLEAN, "rename it to .csv"),
        ("a.xls", SPELLINGS["clean.xls"][:900], "not a readable workbook"),
        ("a.ods", CLEAN, "save it as .csv"),
        ("a.csv.gz", SPELLINGS["clean.csv.gz"][:-12], "not a readable"),
        ("a.csv.gz", CLEAN, "Not a gzipped file"),
        ("a.csv", "x,y\n4,1,a\n5,2,b\n", "2 columns, but line 2 has 3"),
        ("a.csv", "x,w\n4.1,1,a\n5.2,2,b\n", "2 columns, but line 2 has 3"),
        ("a.csv", CLEAN.replace("red", "r\0", 1), "line 2 has a NUL"),
        ("a.txt", "1 1:2\n2 1:3\n1 2:1 1:4\n", "line 3 is not in LIBSVM's format"),
        ("a.txt", "1 1:2\n2 1:inf\n", "line 2 .*infinite"),
        ("a.txt", "1 1:2\n2,3 1:1\n", "line 2 has several labels"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_unfit_files_are_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_dataset(saved(tmp_path, content, name))


def test_an_unknown_target_lists_the_columns(tmp_path):
    with pytest.raises(InputError, match=r"'species'.*'size', 'colour', 'kind'"):
        read_dataset(saved(tmp_path, CLEAN), "species")


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: cannot be read"):
        read_dataset(tmp_path / "gone.csv")


def test_numbers_are_classes_if_the_user_says_so(tmp_path):
    assert read_dataset(saved(tmp_path, CONTINUOUS), categorical=["y"])[1].nunique() == 30


@pytest.mark.parametrize("limit", sorted({*LIMITS} - {"sparse columns"}))
def test_each_limit_is_enforced(tmp_path, monkeypatch, limit):
    monkeypatch.setitem(LIMITS, limit, 1)
    with pytest.raises(InputError, match=f"{limit} exceed the limit of 1"):
        read_dataset(saved(tmp_path, zipped({"a.csv": CLEAN}), "a.zip"))


texts = st.text("ab ,;'\"\\%{}?é\n01.", min_size=1, max_size=6).filter(lambda t: t == t.strip())
numbers = st.floats(-1e30, 1e30)


@given(st.lists(st.tuples(numbers, texts), min_size=2, max_size=5, unique_by=lambda row: row[1]))
def test_values_and_labels_survive_csv_and_arff(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("round-trip")
    delimited = io.StringIO()
    csv.writer(delimited).writerows([("x", "kind"), *rows])
    quoted = ["'" + repr(text + '"')[1:-2] + "'" for _, text in rows]
    weka = f"@attribute x real\n@attribute kind {{{','.join(quoted)}}}\n@data\n"
    weka += "".join(f"{x},{label}\n" for (x, _), label in zip(rows, quoted, strict=True))
    for content in (delimited.getvalue(), weka):
        X, y = read_dataset(saved(folder, content), decimal=".")
        assert list(zip(X.x, y, strict=True)) == rows


@given(st.lists(st.sampled_from(["1", "-2.5", "3e2", " 4 "]), min_size=2, max_size=2))
def test_plain_arff_lines_read_as_tokenized_ones_do(tmp_path_factory, values):
    folder = tmp_path_factory.mktemp("plain")
    header = "@attribute a real\n@attribute b real\n@attribute y {p,q r}\n@data\n"
    plain, commented = (
        read_dataset(saved(folder, header + f"{','.join(values)},p{end}\n,1, q r {end}"))
        for end in ("", " % forces the tokenizer")
    )
    assert plain[0].equals(commented[0]) and plain[1].equals(commented[1])
