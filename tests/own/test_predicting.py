import signal
import warnings

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from users_files import (
    CASES,
    CLEAN,
    GERMAN,
    LABELS,
    NEEDING_AN_OPTION,
    ROWS,
    SPELLINGS,
    in_chunks,
    saved,
    workbook,
)

from dichotomies import load_model, read_dataset
from dichotomies.datasets.own import prepare_own
from dichotomies.models.saved import save_table_model
from dichotomies.own import predicting, writing
from dichotomies.own.predict_command import main
from dichotomies.tables.limits import LIMITS

pytestmark = pytest.mark.filterwarnings("ignore::dichotomies.errors.DataWarning")


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def trained(folder, content, learner=None, **options):
    dataset = prepare_own("a", options, saved(folder, content, "training.txt"), 2)
    X, y, _, _ = dataset.split(dataset.y < 0, sparse=dataset.is_sparse, gaps=True)
    fitted = (learner or LogisticRegression(C=100, solver="newton-cg")).fit(X, y)
    encoding = dataset.encoding()
    save_table_model(folder / "model.skops", fitted, encoding, dataset.classes, {"method": "a"}, X)
    return folder / "model.skops"


def predict(model, path, *flags, output="out.csv"):
    output = path.with_name(output)
    with warnings.catch_warnings(action="error"):  # the command words its warnings itself
        main(["--predict", str(path), "--model", str(model), "--output", str(output), *flags])
    if output.suffix == ".csv":
        return pd.read_csv(output, dtype=str, keep_default_na=False)
    return output


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("model"), CLEAN)


@pytest.fixture(scope="module")
def clean(model):
    return predict(model, saved(model.parent, CLEAN))


def test_the_command_agrees_with_python(model, clean):
    loaded, table = load_model(model), pd.read_csv(model.with_name("training.txt"))
    assert list(clean) == ["prediction", *(f"probability_{label}" for label in sorted(LABELS))]
    assert clean["prediction"].tolist() == loaded.predict(table).tolist()
    assert clean.iloc[:, 1:].map(float).to_numpy().tolist() == loaded.predict_proba(table).tolist()
    assert {"01", "NA", "None"} <= set(clean["prediction"])


@pytest.mark.parametrize("name", sorted({*SPELLINGS} - {"blank rows.csv", "total.csv"}))
def test_every_spelling_gives_the_clean_result(tmp_path, capsys, model, clean, name):
    assert predict(model, saved(tmp_path, SPELLINGS[name], name)).equals(clean)
    assert bool(capsys.readouterr().err) == ("weights" in name)


@pytest.mark.parametrize(("content", "setting", "value"), NEEDING_AN_OPTION)
def test_the_message_names_the_flag_that_helps(tmp_path, model, clean, content, setting, value):
    path = saved(tmp_path, content)
    with pytest.raises(SystemExit, match=f"data.csv: .*--{setting}"):
        predict(model, path)
    assert predict(model, path, f"--{setting}={''.join(value)}").equals(clean)


def test_a_sheet_and_a_missing_header_can_be_named(tmp_path, model, clean):
    path = saved(tmp_path, workbook(old=ROWS[:3], new=ROWS), "a.xlsx")
    with pytest.raises(SystemExit, match="--sheet"):
        predict(model, path)
    assert predict(model, path, "--sheet", "new").equals(clean)
    path = saved(tmp_path, CLEAN.partition("\n")[2])
    with pytest.raises(SystemExit, match="--header-row"):
        predict(model, path)
    assert predict(model, path, "--header-row", "0").equals(clean)


@pytest.mark.parametrize(
    "content",
    [
        "size,colour\n-2,dark blue\n",
        "extra;COLOUR ;Size\nx;dark blue;-2,0\n",
        "a,note,as,full,as,a,header\nsize,colour,kind\n-2,dark blue,\n",
    ],
)
def test_columns_are_found_by_name(tmp_path, model, clean, content):
    assert predict(model, saved(tmp_path, content)).iloc[0].tolist() == clean.iloc[1].tolist()


def test_empty_rows_keep_their_place(tmp_path, capsys, model, clean):
    answers = predict(model, saved(tmp_path, "size,colour\n1.5,red\n,\n\n3,red\n,\n"))
    assert answers.iloc[[0, 2]].to_numpy().tolist() == clean.iloc[[0, 4]].to_numpy().tolist()
    assert len(answers) == 3 and "1 of 3 rows have no known value" in capsys.readouterr().err


def test_a_totals_row_and_an_empty_column_are_told(tmp_path, capsys, model):
    assert len(predict(model, saved(tmp_path, "id,size,colour\na,1,\nTotal,1,\n"))) == 2
    told = capsys.readouterr().err
    assert (
        "begins with 'Total'" in told
        and "no values, so the training data fill in: 'colour'" in told
    )


def test_chunks_and_limits_make_no_difference(tmp_path, capsys, monkeypatch, model):
    path = saved(tmp_path, GERMAN + "1,234;green;\n1;pink;\n2;green;\n")
    whole = predict(model, path, "--keep", "size")
    in_chunks(monkeypatch, 3)
    monkeypatch.setattr(predicting, "_BATCH_VALUES", 60)
    for limit in LIMITS.keys() - {"cells"}:
        monkeypatch.setitem(LIMITS, limit, 1)
    monkeypatch.setitem(LIMITS, "cells", 10)
    chunked = predict(model, path, "--keep", "size")
    assert chunked.iloc[:, :2].equals(whole.iloc[:, :2])
    assert chunked.iloc[:, 2:].map(float).to_numpy() == pytest.approx(whole.iloc[:, 2:].map(float))
    first, second = capsys.readouterr().err.splitlines()
    assert first == second and "in 3 of 8 rows. They count as missing: 'green', 'pink'." in first


def test_a_later_chunk_cannot_change_the_decimal_mark(tmp_path, monkeypatch, model):
    in_chunks(monkeypatch, 1)
    path = saved(tmp_path, "size;colour\n1.234;red\n1,5;red\n")
    with pytest.raises(SystemExit, match=r"line 3 has '1,5'.*--decimal"):
        predict(model, path)
    assert predict(model, path, "--decimal", ",")["prediction"][0] == "None"


def test_a_point_is_doubted_if_training_had_decimal_commas(tmp_path):
    model = trained(tmp_path, GERMAN)
    with pytest.raises(SystemExit, match=r"decimals or for thousands\. Set --decimal"):
        predict(model, saved(tmp_path, "size;colour\n1.234;red\n"))


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (
            "size,kind\n1,a\n",
            [],
            "needs a column named 'colour', but the columns are 'size', 'kind'",
        ),
        ("size\n1\n", [], "needs a column named 'colour'"),
        ("size,colour\n", [], "no rows"),
        ("", [], "no rows"),
        (CLEAN + "1,red\n", [], "line 7 has 2"),
        (CLEAN + "much,red,\n", [], "line 7 has 'much' in column 'size'"),
        (CLEAN, ["--keep", "id"], "--keep names 'id', but the columns are"),
        (CLEAN.replace("kind", "prediction"), ["--keep", "prediction"], "the output has too"),
        ("1\n2\n", ["--header-row", "0", "--separator", ","], "1 columns and no header"),
    ],
)
@pytest.mark.parametrize("output", ["out.csv", "out.xlsx"])
def test_a_failure_leaves_the_old_output(
    tmp_path, monkeypatch, model, content, flags, cause, output
):
    in_chunks(monkeypatch, 4)
    old, path = saved(tmp_path, "old", output), saved(tmp_path, content)
    with pytest.raises(SystemExit, match=f"^dichotomies: .*data.csv: .*{cause}"):
        predict(model, path, *flags, "--overwrite", output=output)
    assert old.read_text() == "old" and set(tmp_path.iterdir()) == {old, path}


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("data.csv", "would replace an input"),
        ("a.xls", "must end in"),
        ("dir.csv", "cannot be written"),
    ],
)
def test_an_unfit_output_is_refused(tmp_path, model, output, cause):
    (tmp_path / "dir.csv").mkdir()
    path = saved(tmp_path, CLEAN)
    with pytest.raises(SystemExit, match=cause):
        predict(model, path, output=output)
    assert path.read_text(encoding="utf-8") == CLEAN and len([*tmp_path.iterdir()]) == 2


def test_being_terminated_leaves_no_file(tmp_path, monkeypatch, model):
    monkeypatch.setattr(
        predicting, "_about_last_row", lambda _: signal.raise_signal(signal.SIGTERM)
    )
    with pytest.raises(SystemExit, match="Nothing was written"):
        predict(model, saved(tmp_path, CLEAN))
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]


def test_help_needs_no_file(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--predict", "--help"])
    assert "--keep COLUMN" in capsys.readouterr().out


def test_text_stays_text_in_every_output(tmp_path):
    labels = ["=1+1", "007", "#N/A", 'a "b", c']
    table = pd.DataFrame({"=id": ["001", "-999", "", "=A1"], "x": [*"pqrs"], "y": labels})
    model = trained(tmp_path, table.to_csv(index=False), LinearSVC(), ignore="=id", missing=[-999])
    expected = [["=id", "prediction"], *table[["=id", "y"]].to_numpy().tolist()]
    path = saved(tmp_path, table[["=id", "x"]].to_csv(index=False))
    for output in ("o.csv", "o.tsv", "o.csv.gz", "o.parquet", "o.xlsx"):
        predict(model, path, "--keep", "=id", "--verbatim", output=output)
    read = {"dtype": str, "keep_default_na": False}
    for found in (
        pd.read_csv(tmp_path / "o.csv", **read),
        pd.read_table(tmp_path / "o.tsv", **read),
        pd.read_csv(tmp_path / "o.csv.gz", **read),
        pd.read_parquet(tmp_path / "o.parquet").fillna(""),
    ):
        assert [list(found), *found.to_numpy().tolist()] == expected
    rows = list(openpyxl.load_workbook(tmp_path / "o.xlsx").active)
    assert [[cell.value or "" for cell in row] for row in rows] == expected
    assert {cell.data_type for row in rows for cell in row if cell.value} == {"s"}


def test_what_a_sheet_cannot_hold_goes_to_a_csv(tmp_path, monkeypatch, model):
    path = saved(tmp_path, CLEAN.replace("None", "\x1b[0m"))
    with pytest.raises(SystemExit, match=r"cannot hold .* Write a \.csv"):
        predict(model, path, "--keep", "kind", output="o.xlsx")
    monkeypatch.setattr(writing, "_SHEET_ROWS", 5)
    with pytest.raises(SystemExit, match=r"ends at row 5\. Write a \.csv"):
        predict(model, path, output="o.xlsx")
    assert predict(model, path, "--keep", "kind")["kind"][3] == "\x1b[0m"


def test_a_file_without_a_header_may_lack_the_target(tmp_path):
    model = trained(tmp_path, "a,1,9\nb,9,1\n", header_row=0, target="column 1")
    for content, flags in [
        ("a,9,1\na,1,9\n", []),
        ("9 1\n1 9\n", []),
        ("column 3,column 2\n1,9\n9,1\n", ["--header-row", "1"]),
    ]:
        assert predict(model, saved(tmp_path, content), *flags)["prediction"].tolist() == ["b", "a"]


def test_one_column_needs_no_separator(tmp_path):
    model = trained(tmp_path, "x,y\n1,a\n2,a\n9,b\n")
    assert predict(model, saved(tmp_path, "x\n1,5\n\n8,5\n"))["prediction"].tolist() == [*"aab"]


def test_free_text(tmp_path):
    rows = "note,y\nmy card is lost,card\nnew card please,card\nsend money,pay\nmoney sent,pay\n"
    model = trained(tmp_path, rows, text=["note"])
    path = saved(tmp_path, 'note\nMoney, now\n"a stolen\ncard"\n')
    assert predict(model, path)["prediction"].tolist() == ["pay", "card"]


@pytest.mark.parametrize("last", [3, 2000])
def test_libsvm_rows_may_lack_labels_and_features(tmp_path, last):
    model = trained(tmp_path, f"+1 1:1\n-1 2:1\n0 {last}:1\n")
    path = saved(tmp_path, "2:1\n1:1 5000:7\n")
    assert predict(model, path)["prediction"].tolist() == ["-1", "+1"]
    path = tmp_path / "training.txt"
    in_python = load_model(model).predict(read_dataset(path)[0]).tolist()
    assert predict(model, path)["prediction"].tolist() == in_python == ["+1", "-1", "0"]
    with pytest.raises(SystemExit, match="line 1 has the index 0"):
        predict(model, saved(tmp_path, "+1 0:1\n"))
    with pytest.raises(SystemExit, match="needs"):
        predict(model, saved(tmp_path, CLEAN))


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.glob("*.[cdt]*")))
def test_a_training_file_is_predicted_as_it_was_read(tmp_path, name):
    options = {"header_row": 0} if name.startswith(("id_first", "doubled")) else {}
    model = trained(tmp_path, (CASES / name).read_bytes(), **options)
    expected = load_model(model).predict_proba(read_dataset(CASES / name, **options)[0])
    answers = predict(model, tmp_path / "training.txt")
    assert answers.iloc[:, 1:].map(float).to_numpy() == pytest.approx(expected)


ids = st.text("ab ,;'\"=é\n01.", max_size=5).filter(lambda text: text == text.strip())


@given(st.lists(ids, min_size=1, max_size=4), st.sampled_from(",;\t|"))
@settings(max_examples=15)
def test_kept_cells_come_back_unchanged_and_in_order(model, kept, separator):
    table = pd.DataFrame({"id": kept, "size": 1, "colour": "red"})
    path = saved(model.parent, table.to_csv(sep=separator, index=False))
    assert predict(model, path, "--keep", "id", "--verbatim")["id"].tolist() == kept


def test_a_csv_holds_no_formula_and_kept_cells_keep_their_spaces(tmp_path, capsys, model):
    cells = ["=1+1", "@SUM(A1)", "-2+3", " padded ", "-1.5", "-", "+1e3"]
    path = saved(tmp_path, "id,size,colour\n" + "".join(f"{cell},1,red\n" for cell in cells))
    written = predict(model, path, "--keep", "id")["id"].tolist()
    assert written == [f"'{cell}" for cell in cells[:3]] + cells[3:]
    assert "--verbatim" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.csv.gz", "o.parquet", "o.xlsx"])
def test_only_earlier_predictions_are_replaced(tmp_path, model, name):
    path, output = saved(tmp_path, CLEAN), tmp_path / name
    writing.write_table(output, [pd.DataFrame({"size": ["1"], "prediction": ["by hand"]})])
    before = output.read_bytes()
    with pytest.raises(SystemExit, match="--overwrite"):
        predict(model, path, output=name)
    assert output.read_bytes() == before
    predict(model, path, "--overwrite", output=name)
    predict(model, path, "--keep", "size", output=name)
    assert len(read_dataset(output, "prediction")[1]) == len(LABELS)


@pytest.mark.parametrize("edit", [("01", "NA"), ("\n", ",seen\n")])
def test_predictions_that_a_person_has_edited_are_kept(tmp_path, model, edit):
    predict(model, path := saved(tmp_path, CLEAN))
    head, _, rows = (tmp_path / "out.csv").read_text().partition("\n")
    output = saved(tmp_path, edited := f"{head}\n{rows.replace(*edit)}", "out.csv")
    with pytest.raises(SystemExit, match="--overwrite"):
        predict(model, path)
    assert output.read_text() == edited


def test_a_later_chunk_cannot_change_the_order_of_day_and_month(tmp_path, monkeypatch):
    model = trained(
        tmp_path, "day,y\n13/01/2020,winter\n13/07/2020,summer\n", DecisionTreeClassifier()
    )
    in_chunks(monkeypatch, 1)
    path = saved(tmp_path, "day,n\n01/08/2020,1\n08/13/2020,2\n")
    with pytest.raises(SystemExit, match=r"line 3 .* no date like 24/12/2031"):
        predict(model, path)
    assert predict(model, path, "--date-order", "mdy")["prediction"].tolist() == [
        "winter",
        "summer",
    ]


def test_a_spreadsheets_stored_shares_are_not_taken_for_percentages(tmp_path):
    model = trained(tmp_path, "rate,y\n0%,low\n2%,low\n80%,high\n")
    with pytest.raises(SystemExit, match="a hundred times as much"):
        predict(model, saved(tmp_path, workbook(new=[["id", "rate"], ["a", 0.8]]), "a.xlsx"))
    for cell, label in [("0.8%", "low"), ("80", "high")]:
        assert predict(model, saved(tmp_path, f"rate\n{cell}\n"))["prediction"][0] == label


def test_a_workbook_of_predictions_with_a_sheet_added_is_kept(tmp_path, model):
    book = openpyxl.load_workbook(output := predict(model, saved(tmp_path, CLEAN), output="o.xlsx"))
    book.create_sheet("notes")
    book.save(output)
    with pytest.raises(SystemExit, match="--overwrite"):
        predict(model, tmp_path / "data.csv", output="o.xlsx")


@pytest.mark.parametrize("output", ["nofolder/../data.csv", "input.csv", "model.csv"])
def test_no_input_is_replaced_by_any_name(tmp_path, model, output):
    path = saved(tmp_path, CLEAN)
    (tmp_path / "input.csv").hardlink_to(path)
    (tmp_path / "model.csv").symlink_to(model)
    flags = ["--predict", path, "--model", model, "--output", tmp_path / output, "--overwrite"]
    with pytest.raises(SystemExit, match="would replace an input"):
        main([*map(str, flags)])


def test_the_output_keeps_its_mode_and_follows_a_link(tmp_path, model, clean):
    (private := tmp_path / "private").touch(0o600)
    (tmp_path / "out.csv").symlink_to(private)
    assert predict(model, saved(tmp_path, CLEAN)).equals(clean)
    assert (tmp_path / "out.csv").is_symlink() and private.stat().st_mode & 0o777 == 0o600


def test_new_numbers_are_read_and_checked_by_what_training_knows(tmp_path, capsys):
    rows = "".join(f"{1000 + 400 * n},{'small' if n < 10 else 'large'}\n" for n in range(20))
    model = trained(tmp_path, "price,y\n" + rows)
    path = saved(tmp_path, "price,id\n1.531,a\n8.531,b\n")
    with pytest.raises(SystemExit, match=r"line 2 has '1.531'.*--decimal"):
        predict(model, path)
    assert predict(model, path, "--decimal", ",")["prediction"].tolist() == ["small", "large"]
    predict(model, saved(tmp_path, "price,id\n900,a\n8700,b\n"))
    assert not capsys.readouterr().err
    for other_unit in ("1.5", "153100"):
        predict(model, saved(tmp_path, f"price,id\n{other_unit},a\n"))
        assert "'price' ran from 1000 to 8600 in training" in capsys.readouterr().err


def test_the_score_is_printed_when_the_file_has_the_target(tmp_path, capsys, model, clean):
    predict(model, saved(tmp_path, CLEAN))
    right = (clean["prediction"] == LABELS).sum()
    assert f"5 rows with a value for 'kind', {right} are predicted right" in capsys.readouterr().out
    predict(model, saved(tmp_path, "size,colour\n1,red\n"))
    assert "accuracy" not in capsys.readouterr().out
