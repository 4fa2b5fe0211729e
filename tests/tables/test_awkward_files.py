"""Files as surveys, loggers and spreadsheets write them. Each case has 24 rows and 3 classes."""

import re
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from users_files import saved

from dichotomies import read_dataset
from dichotomies.errors import InputError
from dichotomies.files import guarded, read_rows, unguarded, write_rows
from dichotomies.report import stored
from dichotomies.tables import records
from dichotomies.tables.limits import LIMITS

pytestmark = pytest.mark.filterwarnings("ignore::dichotomies.errors.DataWarning")
CASES = Path(__file__).with_name("awkward")
TREES = pd.DataFrame({"girth": [0.5, 1.5, 2.5] * 4, "tree": ["ash", "elm", "oak"] * 4})


def read(name, **options):
    return read_dataset(CASES / name, "tree" if name.endswith(".xlsx") else None, **options)


def is_whole(name, **options):
    X, y = read(name, **options)
    return y.value_counts().tolist() == [8, 8, 8] and X.notna().all(axis=None)


@pytest.mark.parametrize(
    "name",
    [
        "comment_lines.csv",
        "notes_above_header.csv",
        "merged_labels.xlsx",
        "units_row.xlsx",
        "records.jsonl",
        "fasttext.txt",
    ],
)
def test_it_is_read_as_it_is(name):
    assert is_whole(name)


@pytest.mark.parametrize(
    ("name", "advice", "options"),
    [
        ("unquoted_text.tsv", r"line \d+ .*`quote` to none", {"quote": "none"}),
        ("thousands_dots.csv", "line 2 .*`decimal`", {"decimal": ","}),
        ("survey_export.csv", "line 2 .*`skip_rows` to 2", {"skip_rows": 2}),
        ("total_row.xlsx", "row 26 .*`skip_footer` to 1", {"skip_footer": 1}),
        ("footer_note.csv", "line 27 .*`skip_footer` to 1", {"skip_footer": 1}),
        ("text_no_header.tsv", "line 1 .*`header_row` .* to 0", {"header_row": 0}),
        ("repeated_names.csv", "'remark'.*`ignore`", {"ignore": ["remark"]}),
    ],
)
def test_the_refusals_advice_works(name, advice, options):
    with pytest.raises(InputError, match=advice):
        read(name)
    assert is_whole(name, **options)


@pytest.mark.parametrize("name", ["uncomputed_formulas.xlsx", "uncached_formula.xlsx"])
def test_a_formula_without_a_result_is_refused(name):
    with pytest.raises(InputError, match=r"cell [A-Z]\d+ .*recalculate"):
        read_dataset(CASES / name)


def test_far_too_many_cells_are_refused_before_they_are_made(tmp_path):
    with pytest.raises(InputError, match=r"Row 1048576 has a cell in column 16384"):
        read_dataset(CASES / "stray_corner.xlsx")
    with pytest.raises(InputError, match="500,000 columns exceed"):
        read_dataset(saved(tmp_path, ("1," * 499_999 + "a\n") * 3))


@pytest.mark.parametrize("name", ["repeated_header.csv", "two_blocks.csv"])
def test_tables_below_each_other_are_one(name):
    with pytest.warns(UserWarning, match=r"line \d+ repeats the header"):
        X, y = read(name)
    assert (X.shape, y.value_counts().tolist()) == ((30, 3), [10, 10, 10])


def test_notes_and_units_round_a_header_that_spaces_align():
    with pytest.raises(InputError, match=r"line 5 has 3.*`skip_rows` to 1"):
        read("notes_above_spaces.txt")
    X, y = read("notes_above_spaces.txt", skip_rows=1)
    assert (X.iloc[0].tolist(), y.name) == ([10, 6.9, 3.9, 86.9], "sky")


@pytest.mark.parametrize("kind", ["arff", "csv"])
def test_lines_that_are_no_rows_do_not_count_as_cells(tmp_path, monkeypatch, kind):
    names = [f"w{n}" for n in range(30)]
    arff = "".join(f"@attribute {name} real\n" for name in names) + "@data\n" + "{29 1}\n{}\n" * 5
    spaced = "\n\n\n".join([",".join(names), *["0," * 29 + label for label in "01" * 5]])
    monkeypatch.setitem(LIMITS, "cells", 300)
    assert read_dataset(saved(tmp_path, arff if kind == "arff" else spaced))[0].shape == (10, 29)


@pytest.mark.parametrize("chunk", [1, 1000])
def test_keys_and_lists_count_wherever_they_first_stand(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(records, "_CHUNK_LINES", chunk)
    lines = '{"x": 1, "y": "a"}\n{"x": 2, "town": "Oslo", "y": "b"}\n{"x": 3, "z": 1, "y": "a"}\n'
    assert read_dataset(saved(tmp_path, lines, "a.jsonl"))[1].name == "y"
    with pytest.raises(InputError, match="'town' holds nested data"):
        read_dataset(saved(tmp_path, lines + '{"town": [], "y": "a"}', "a.jsonl"))


def test_two_stray_quotes_do_not_join_rows(tmp_path):
    path = saved(tmp_path, 'text\ty\n"so they say\ta\nfine\tb\nit is 5"\ta\nbad\tb\n')
    with pytest.raises(InputError, match="line 2 opens a quote"):
        read_dataset(path)
    assert len(read_dataset(path, quote="none")[1]) == 4
    assert len(read_dataset(path, quote='"')[1]) == 2


def test_a_last_row_that_only_looks_like_a_total_can_be_kept(tmp_path):
    path = saved(tmp_path, TREES.to_csv(index=False) + "3.5,average\n")
    with pytest.raises(InputError, match="or to 0 if it is data"):
        read_dataset(path)
    assert read_dataset(path, skip_footer=0)[1].iloc[-1] == "average"


def test_merged_features_are_filled_and_a_merged_title_is_not(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Plots"], ["a", "b", "y"], [1, 2, "p"], [None, 3, "q"], [4, None, "p"]):
        book.active.append(row)
    for area in ("A1:C1", "A3:A4", "A5:B5"):
        book.active.merge_cells(area)
    book.save(tmp_path / "a.xlsx")
    assert read_dataset(tmp_path / "a.xlsx")[0].to_dict("list") == {"a": [1, 1, 4], "b": [2, 3, 4]}


@pytest.mark.parametrize("index", [range(10, 22), [*"abcdefghijkl"]])
def test_parquet_with_a_named_index_and_binary_labels(tmp_path, index):
    table = TREES.assign(tree=TREES["tree"].str.encode("utf-8")).set_axis(
        pd.Index(index, name="id")
    )
    table.to_parquet(tmp_path / "a.parquet")
    X, y = read_dataset(tmp_path / "a.parquet", group_by="id")
    assert X.assign(tree=y).reset_index(drop=True).to_dict() == TREES.to_dict()
    assert X.index.tolist() == [*map(str, index)]


def test_a_parquet_folder_keeps_its_partitions_labels(tmp_path):
    TREES.replace({"ash": "01", "elm": "a/b"}).to_parquet(tmp_path / "a", partition_cols=["tree"])
    X, y = read_dataset(tmp_path / "a")
    assert X["girth"].groupby(y).sum().to_dict() == {"01": 2, "a/b": 6, "oak": 10}


@pytest.mark.parametrize("empty", [0, 1])
def test_a_part_of_a_parquet_folder_may_have_no_values_in_a_column(tmp_path, empty):
    pd.DataFrame({"x": [None], "y": ["a"]}).to_parquet(tmp_path / f"{empty}.parquet")
    pd.DataFrame({"x": [0.1], "y": ["b"]}).to_parquet(tmp_path / f"{1 - empty}.parquet")
    assert read_dataset(tmp_path)[0]["x"].dropna().tolist() == [0.1]


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_become_categories(tmp_path, monkeypatch, suffix):
    table = pd.DataFrame({"girth": [0.5, 1, 2], "soil": [1, 2, 1], "y": [1, 2, 2]})
    labels = {"soil": {1: "clay", 2: "sand"}, "y": {1: "ash"}}
    path = tmp_path / f"a.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(table, str(path), variable_value_labels=labels)
    X, y = read_dataset(path)
    assert X.to_dict("list") == {"girth": [0.5, 1, 2], "soil": ["clay", "sand", "clay"]}
    assert y.tolist() == ["ash", "2", "2"]
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(InputError, match=re.escape("dichotomies[spss-stata]")):
        read_dataset(path)


def test_an_old_stata_file_is_read_in_its_own_encoding(tmp_path):
    table = pd.DataFrame({"x": [1.0, 2.0], "y": ["é", "ü"]})
    table.to_stata(tmp_path / "a.dta", version=114, write_index=False)
    assert read_dataset(tmp_path / "a.dta")[1].tolist() == ["é", "ü"]


def test_a_long_text_and_a_short_time_zone(tmp_path):
    rows = f"text,time,y\n{'word ' * 40_000},1970-01-02 00:00:00+00,a\nb,1970-01-03 01:00+01,b\n"
    X, _ = read_dataset(saved(tmp_path, rows), text=["text"])
    assert X["time"].tolist() == [1, 2] and len(X["text"][0]) == 199_999


@given(st.text("'=+-@ \t1a.", max_size=5))
def test_a_guarded_cell_comes_back_and_starts_no_formula(cell):
    assert unguarded(guarded(cell)) == cell
    assert not re.match(r"\s*[=@]|[+-].*a", guarded(cell))


@given(st.text("'=+-@ \t\n1a.", min_size=1, max_size=5))
def test_any_cell_of_a_stored_table_comes_back(tmp_path_factory, cell):
    write_rows(path := tmp_path_factory.getbasetemp() / "cell.csv", rows := [{"truth": cell}])
    assert read_rows(path) == rows


def test_stored_tables_hold_no_formula_and_give_the_label_back(tmp_path):
    write_rows(path := tmp_path / "a.csv", rows := [{"truth": "=1+1", "score": "-0.5"}])
    assert path.read_text() == "truth,score\n'=1+1,-0.5\n"
    assert read_rows(path) == rows and stored.read_table(path)["truth"][0] == "=1+1"
