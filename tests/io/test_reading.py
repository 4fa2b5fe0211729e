import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from dichotomies import read_dataset
from dichotomies.errors import InputError
from dichotomies.io.limits import LIMITS
from dichotomies.io.table import read_table

CLEAN = "size,colour,kind\n1.5,red,01\n-2,dark blue,NA\n,red,1.0\n1234.25,,None\n3,red,é ü\n"
LABELS = ["01", "NA", "1.0", "None", "é ü"]
FEATURES = pd.DataFrame(
    {
        "size": [1.5, -2, np.nan, 1234.25, 3],
        "colour": pd.Categorical(["red", "dark blue", "red", None, "red"]),
    }
)
GERMAN = CLEAN.replace(",", ";").replace("1.5", "1,5").replace("1234.25", "1234,25")
ARFF_HEADER = (
    "@relation r\n@attribute size real\n@attribute colour {red,'dark blue'}\n"
    "@attribute kind {01,NA,1.0,None,'é ü'}\n@data\n"
)
ARFF = ARFF_HEADER + "1.5,red,01\n-2,'dark blue',NA\n?,red,1.0\n1234.25,?,None\n3,red,'é ü'\n"
KEEL = (
    "@Relation r\r\n@Attribute kind{01, NA, 1.0, None, é ü}\r\n@attribute size real[-2,1234.25]\r\n"
    "@attribute unused integer [0, 1]\r\n@attribute colour {red, dark blue}\r\n"
    "@inputs size, Colour\r\n@output kind\r\n\r\n@data\r\n01, 1.5, 0, red\r\n"
    "NA, -2.0, 1.0, dark blue\r\n\r\n1.0, <null>, 0, red\r\nNone, 1234.25, 0, ?\r\né ü, 3, 0, red"
)


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(folder / "data.xlsx")
    return folder / "data.xlsx"


def assert_clean(path, **options):
    X, y = read_dataset(path, **options)
    assert_frame_equal(X, FEATURES)
    assert (y.name, y.tolist()) == ("kind", LABELS)


SPELLINGS = {
    "clean.csv": CLEAN,
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "decimal commas.csv": GERMAN,
    "quoted decimal commas.csv": CLEAN.replace("1.5", '"1,5"').replace("1234.25", '"1234,25"'),
    "thousands.csv": CLEAN.replace("1234.25", '"1,234.25"'),
    "thousands points.csv": GERMAN.replace("1234", "1.234"),
    "thousands spaces.csv": GERMAN.replace("1234", "1\u00a0234"),
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "unicode text.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "blank rows.csv": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "title.csv": "Trees; a survey\nSaved by,Ann\n\n" + CLEAN,
    "padded title.csv": "Trees, a survey;;\n" + GERMAN,
    "spaces.csv": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "quotes.csv": "".join('"' + '", "'.join(r.split(",")) + '"\n' for r in CLEAN.splitlines()),
    "separator line.csv": "sep=;\n" + GERMAN,
    "final separator.csv": CLEAN.replace("\n", ",\n"),
    "row names.csv": "".join(f"{n or ''},{r}\n" for n, r in enumerate(CLEAN.splitlines())),
    "marks.csv": CLEAN.replace("\n,red", "\nn/a,red").replace(",,", ",?,").replace("-2", "−2"),
    "total.csv": CLEAN + "Total,,\n",
    "clean.arff": ARFF,
    "comments.arff": "% it's a test\n" + ARFF.replace("\n", " % note\n").replace("'", '"'),
    "tabs.arff": ARFF.replace(",", "\t").replace("@attribute ", "@ATTRIBUTE\t"),
    "wrapped.arff": ARFF.replace("{01,NA,", "{01,\n  NA,\n"),
    "string.arff": ARFF.replace("{red,'dark blue'}", "string"),
    "sparse with weights.arff": ARFF_HEADER + "{0 1.5}\n{0 -2, 1 'dark blue', 2 NA}, {2}\n"
    "{0 ?,2 1.0}\n1234.25,?,None,{0.5}\n{0 3, 2 'é ü'}\n",
    "keel.dat": KEEL,
    "keel.zip": zipped({"a/keel.dat": KEEL, "__MACOSX/a/._keel.dat": "", "a/names.txt": "notes"}),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_result(tmp_path, name):
    assert_clean(saved(tmp_path, SPELLINGS[name], name))


@pytest.mark.parametrize(
    ("content", "setting", "value"),
    [
        (CLEAN.encode("cp1252"), "encoding", "cp1252"),
        (CLEAN.encode("utf-16-le"), "encoding", "utf-16-le"),
        (CLEAN.replace(",", ":"), "separator", ":"),
        (CLEAN.replace("\n,red", "\nlost,red"), "missing", ["lost"]),
        ("one,full,line,of,notes\n" + CLEAN, "header_row", 2),
    ],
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


def test_a_file_without_a_header_loses_no_row(tmp_path):
    path = saved(tmp_path, "1,2,a\n3,4,b\n5,6,a\n")
    with pytest.raises(InputError, match=r"line 1 looks like data.*`header_row`"):
        read_dataset(path)
    assert read_dataset(path, header_row=0)[0]["column 1"].tolist() == [1, 3, 5]


@pytest.mark.parametrize("header", ["400,410,kind", "0,1,2"])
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


def test_relational_attributes_can_be_left_out(tmp_path):
    bag = "@attribute bag relational\n@attribute inner real\n@end bag\n"
    path = saved(tmp_path, f"{bag}@attribute x real\n@attribute y real\n@data\n'1\\n2',3,0\n?,4,1")
    with pytest.raises(InputError, match="'bag' holds nested data"):
        read_dataset(path)
    assert read_dataset(path, ignore=["bag"])[0].to_dict("list") == {"x": [3, 4]}


def test_excel(tmp_path):
    rows = [[None, *row.split(",")] for row in CLEAN.splitlines()]
    rows[1][1], rows[2][1] = 1.5, -2
    assert_clean(workbook(tmp_path, notes=[["About"], ["this"]], data=[["Trees"], [], *rows]))
    path = workbook(tmp_path, old=rows[:3], new=rows)
    with pytest.raises(InputError, match=r"'old', 'new'\. Set `sheet`"):
        read_dataset(path)
    with pytest.raises(InputError, match="the sheets are"):
        read_dataset(path, sheet="newer")
    assert_clean(path, sheet="new")


def test_parquet(tmp_path):
    FEATURES.assign(kind=LABELS).set_axis([9, 3, 4, 1, 0]).to_parquet(tmp_path / "data.parquet")
    assert_clean(tmp_path / "data.parquet")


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
    arff = f"@attribute x real\n@attribute kind {{{','.join(quoted)}}}\n@data\n"
    arff += "".join(f"{x},{label}\n" for (x, _), label in zip(rows, quoted, strict=True))
    for content in (delimited.getvalue(), arff):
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
