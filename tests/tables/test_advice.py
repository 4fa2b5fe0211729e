"""Each doubt about the data is told, and following the advice removes it."""

import warnings

import numpy as np
import pandas as pd
import pytest
from users_files import CASES, saved

from dichotomies import read_dataset
from dichotomies.datasets.own import prepare_own
from dichotomies.errors import InputError

ROWS = 60


def doubts(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        read_dataset(path, **options)
    return [str(warning.message).removeprefix(f"{path}: ") for warning in caught]


def with_column(folder, cell, name="c"):
    """A sound table with one more column, whose cell in row n is `cell(n)`."""
    table = {name: [cell(n) for n in range(ROWS)], "x": np.arange(ROWS) / 7, "y": [*"abc"] * 20}
    return saved(folder, pd.DataFrame(table).to_csv(index=False))


def shuffled(n):
    return n * 37 % ROWS


@pytest.mark.parametrize(
    ("cell", "doubt", "options"),
    [
        (str, "row id", {"ignore": ["c"]}),
        ("sample-{}".format, "row id", {"ignore": ["c"]}),
        (lambda n: ("NA", "clay")[n % 2], "the category 'NA'", {"missing": ["NA"]}),
        (
            lambda n: f"2031-01-{n % 9 + 1:02}" if n else "lost",
            "'lost' among its dates",
            {"missing": ["lost"]},
        ),
        (lambda n: "ND" if n % 3 else n / 2, "'ND' among its numbers", {"missing": ["ND"]}),
        (lambda n: f"{n % 7} rooms", "such as '0 rooms'. If these are amounts", {"ignore": ["c"]}),
        (lambda n: f"{n % 3 + 1} janv. 2024", "If these are dates", {"categorical": ["c"]}),
        (lambda n: f"1/2/24 1{n % 3}:15 EST", "If these are dates", {"ignore": ["c"]}),
        (lambda n: n % 7 + 0.5 if n else 999, "999 lies far", {"missing": ["999"]}),
        (str, "row id", {"feature": ["c"]}),
        (lambda n: n // 5, "looks like a group", {"folding": "blocks"}),
        ("the leaves fell on day number {}".format, "free text", {"text": ["c"]}),
        (lambda n: f"storm {n // 5}", "looks like a group", {"group_by": "c"}),
        (lambda n: n // 5, "looks like a group", {"group_by": "c"}),
        (lambda n: f"s{shuffled(n) // 3}", "looks like a group", {"group_by": "c"}),
        (lambda n: n % 15, "looks like a group", {"group_by": "c"}),  # each has one label
    ],
)
def test_a_doubtful_column(tmp_path, cell, doubt, options):
    path = with_column(tmp_path, cell)
    (told,) = doubts(path)
    assert "'c'" in told and doubt in told
    assert f"`{next(iter(options))}`" in told or {*options} <= {"feature", "folding"}
    assert doubts(path, **options) == []


@pytest.mark.parametrize(
    "cell",
    [
        lambda n: ("None", "mild", "severe")[n % 3],
        lambda n: ("1st", "2nd", "3rd")[n % 3],
        lambda n: f"A{n % 7}",
        lambda n: "+-"[n % 2],
        lambda n: 20 + shuffled(n) // 4,
        lambda n: n % 3 * 10 + shuffled(n) // 12,  # a measurement that tells the label
        lambda n: f"2031-01-{n // 5 + 1:02}",
    ],
)
def test_a_sound_column_raises_no_doubt(tmp_path, cell):
    assert doubts(with_column(tmp_path, cell)) == []


@pytest.mark.parametrize("options", [{}, {"ignore": ["Subject ID"]}])
def test_a_group_is_known_by_its_name_even_if_it_is_ignored(tmp_path, options):
    path = with_column(tmp_path, lambda n: shuffled(n) // 10, "Subject ID")
    (told,) = doubts(path, **options)
    assert "'Subject ID' looks like a group: its 6 values fill 60 rows" in told
    X, y = read_dataset(path, group_by="Subject ID", **options)
    assert list(X) == ["x"] and X.index.equals(y.index) and X.index[:2].tolist() == ["0", "3"]


def test_duplicates_count_unless_they_share_a_group(tmp_path):
    rows = "".join(f"{n},{n % 18},{n % 18 / 7},{'ab'[n % 2]}\n" for n in range(24))
    path = saved(tmp_path, "row,g,x,y\n" + rows)
    assert any(
        "6 of 24 rows are duplicates" in told and "`group_by`" in told for told in doubts(path)
    )
    assert doubts(path, group_by="g", ignore=["row"]) == []
    assert "duplicates" in doubts(path, group_by="row")[0]


def test_odd_groups_are_told(tmp_path):
    path = with_column(tmp_path, lambda n: "one" if n % 3 == 0 else "Aa"[n % 2])
    assert [told.rpartition(": ")[2] for told in doubts(path, group_by="c")] == [
        "'a'.",
        "'a', 'A'.",
    ]


@pytest.mark.parametrize(
    ("cell", "options", "cause"),
    [
        (lambda n: n or None, {"group_by": "c"}, "line 2 has no value in column 'c'.* 1 lack one"),
        (str, {"group_by": "y"}, "'y' is the target, and is named by `group_by`"),
        (str, {"group_by": "d"}, "`group_by` names 'd', but the columns are 'c', 'x', 'y'"),
        (lambda n: n % 4, {"group_by": "c"}, "4 groups in 'c' cannot fill 5 folds. Lower .* to 4"),
        ("w{}".format, {"text": ["c"]}, "no word occurs in two rows of column 'c'"),
    ],
)
def test_unfit_groups_and_texts_are_refused(tmp_path, cell, options, cause):
    with pytest.raises(InputError, match=cause):
        prepare_own("a", options, with_column(tmp_path, cell))


def test_fewer_folds_suit_few_groups(tmp_path):
    dataset = prepare_own("a", {"group_by": "c"}, with_column(tmp_path, lambda n: n % 4), 4)
    assert np.bincount(dataset.folds(4)).tolist() == [15] * 4


def test_the_na_that_r_writes_stays_with_a_warning():
    path = CASES / "r_na_category.csv"
    with pytest.warns(UserWarning) as caught:
        X, y = read_dataset(path)
    assert ("NA" in set(y), "NA" in set(X["soil"]), len(y)) == (True, True, 7)
    assert sum("'NA'" in str(w.message) and "`missing`" in str(w.message) for w in caught) == 2
    assert {warning.filename for warning in caught} == {__file__}
    with pytest.warns(UserWarning) as caught:
        X, y = read_dataset(path, missing=["NA"])
    assert (set(y), X["soil"].isna().sum()) == ({"ash", "elm", "oak"}, 2)
    assert not any("'NA'" in str(warning.message) for warning in caught)


def test_the_library_and_the_command_give_the_same_warnings():
    (told,) = doubts(path := CASES / "dates_with_one_unknown.csv")
    assert "'unknown'" in told
    assert prepare_own("a", {}, path).facts["warnings"] == [told]


@pytest.mark.parametrize(
    ("content", "option", "value"),
    [
        ("x,w,y\n1,1,a\n2,2,b\nmany,3,a\n", "categorical", ["x"]),
        ("x,w,y\n1,1,a\n2,2,b\nmany,3,a\n", "ignore", ["x"]),
        ("x;w;y\n1,5;2.1;a\n2,5;3.1;b\n", "categorical", ["w"]),
        ("x;w;y\n1,5;2.1;a\n2,5;3.1;b\n", "ignore", ["w"]),
        ("t,y\n2031-01-01,a\n0000-00-00,b\n", "missing", ["0000-00-00"]),
        ("a,b;c\n1,2;x\n3,4;y\n", "separator", ";"),
        ("y,x\na,1\nb,1\n", "target", "y"),
        ("y,x\n" + "".join(f"{n % 2},{n}.5\n" for n in range(9)), "target", "y"),
        ("y,x\n" + "".join(f"{n % 2},{n}.5\n" for n in range(9)), "categorical", ["x"]),
        ("y,x\n" + "".join(f"{n % 2},k{n}\n" for n in range(1001)), "target", "y"),
        ("@attribute a real\n@attribute b real\n@outputs a, b\n@data\n1,2\n3,4", "target", "a"),
        ("p\tq\tr\n" + "1\t2\ta\n" * 200 + "3\t\t4\tb\n", "separator", " "),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore::dichotomies.errors.DataWarning")
def test_a_refusals_advice_works(tmp_path, content, option, value):
    path = saved(tmp_path, content)
    with pytest.raises(InputError, match=f"`{option}`"):
        read_dataset(path)
    assert read_dataset(path, **{option: value})[1].nunique() >= 2
