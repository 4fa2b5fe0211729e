"""Any usual spelling gives what ISO dates and plain numbers give, in training and afterwards."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from users_files import saved

from dichotomies import load_model, read_dataset
from dichotomies.datasets.own import prepare_own
from dichotomies.errors import InputError
from dichotomies.models.encoding import encode

pytestmark = pytest.mark.filterwarnings("ignore::dichotomies.errors.DataWarning")
AWKWARD = Path(__file__).with_name("awkward")
TIMES = pd.to_datetime(["2023-01-29 14:05", "2022-12-02 00:30", "1999-03-04 12:00"])
EPOCH = datetime.date(1970, 1, 1)


def file_of(folder, cells):
    table = pd.DataFrame({"c": cells, "y": np.resize(["a", "b"], len(cells))})
    return saved(folder, table.to_csv(index=False))


def read(folder, cells, **options):
    return read_dataset(file_of(folder, cells), **options)[0]["c"].tolist()


def predictor(folder, cells, **options):
    encoding = prepare_own("a", options, file_of(folder, cells), 2).encoding()
    return lambda *new: encode(pd.DataFrame({"c": new}), encoding)[:, 0].tolist()


@pytest.mark.parametrize(
    "spelling",
    [
        *["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d.%m.%y", "%m/%d/%y", "%Y/%m/%d"],
        *["%Y%m%d", "%Y.%m.%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%d%b%Y", "%A, %B %d, %Y"],
        *["%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S", "%Y/%m/%d %H:%M", "%Y-%m-%d %H:%M:%S UTC"],
        "%a, %d %b %Y %H:%M:%S +0000",
    ],
)
def test_dates_in_any_spelling(tmp_path, spelling):
    times = TIMES if "%M" in spelling else TIMES.normalize()
    days = read(tmp_path, times.astype(str))
    assert read(tmp_path, times.strftime(spelling)) == days
    predict = predictor(tmp_path, times.strftime(spelling))
    assert predict(times[2].strftime(spelling)) == predict(str(times[2])) == days[2:]


@given(st.lists(st.dates(EPOCH, datetime.date(2040, 1, 1)), min_size=2, max_size=4), st.booleans())
@settings(max_examples=8)
def test_a_date_is_read_rightly_or_refused(tmp_path_factory, dates, is_day_first):
    folder, order = tmp_path_factory.mktemp("dates"), "dmy" if is_day_first else "mdy"
    cells = [f"{d.day}/{d.month}/{d.year}" if is_day_first else f"{d:%m/%d/%Y}" for d in dates]
    days = [(date - EPOCH).days for date in dates]
    assert read(folder, cells, date_order=order) == days
    if max(d.day for d in dates) > 12 or all(d.day == d.month for d in dates):
        assert read(folder, cells) == days
    else:
        with pytest.raises(InputError, match="`date_order` to dmy or mdy"):
            read(folder, cells)


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        (["24/01/15", "24/02/28", "24/03/02"], {}, "`date_order` to dmy or ymd"),
        (["13/01/2020", "14/01/2020", "01/15/2020"], {}, "line 4 .* no date like 24/12/2031"),
        (["13/01/2020", "14/01/2020", "01-02-2020"], {}, "line 4 .* no date like"),
        (["01/02/2020", "13/01/2020"], {"date_order": "mdy"}, "line 3 .* like 12/24/2031"),
        (["$5", "$6", "€7"], {}, r"line 2 has '\$5' .* but line 4 has '€7' .* Use one unit"),
        (["5 kg", "300 g", "2 kg"], {}, "Use one unit"),
        (["17%", "0.2", "3%"], {}, "line 3 has '0.2'.* Use one unit"),
        (["€1,250", "€950"], {}, "`decimal`"),
    ],
)
def test_what_is_ambiguous_or_mixed_is_refused(tmp_path, cells, options, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, cells, **options)
    assert read(tmp_path, cells, categorical=["c"]) == cells


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$7,730", "$584", "-$3", "$-4", "0"], [7730, 584, -3, -4, 0]),
        (["($1,200.50)", "$(3.00)", " $-   ", "n/a"], [-1200.5, -3, 0, np.nan]),
        (["1.234,50 €", "-3,5€"], [1234.5, -3.5]),
        (["17.9%", "-2 %", "0", ""], [17.9, -2, 0, np.nan]),
        (["USD 1.50", "2 USD"], [1.5, 2]),
        (["CHF 1'250.50", "CHF 3"], [1250.5, 3]),
        (["₹12,34,567", "₹5"], [1234567, 5]),
        (["5 kg", "1e3kg"], [5, 1000]),
        (["(12)", "7"], [-12, 7]),
        (["20120101", "20121301"], [20120101, 20121301]),
    ],
)
def test_amounts(tmp_path, cells, numbers):
    np.testing.assert_array_equal(read(tmp_path, cells), numbers)
    assert predictor(tmp_path, cells)(cells[0]) == numbers[:1]


@pytest.mark.parametrize(
    "cells", [["1st", "2nd"], ["2WD", "4WD"], ["1.2.10", "1.3.11"], ["45-67-89", "56-78-90"]]
)
def test_codes_stay_categories(tmp_path, cells):
    assert read(tmp_path, cells) == cells


def test_new_rows_are_held_to_the_training_files_unit_and_order(tmp_path):
    assert predictor(tmp_path, ["5", "7"])("$6") == predictor(tmp_path, ["$5", "$7"])("6") == [6]
    for cells, new, cause in [
        (["$5", "$7"], "€6", r"was in \$ before"),
        (["0.2", "0.7"], "30%", "was in fractions before"),
        (["13.01.2020", "14.01.2020"], "01/02/2020", "pandas.to_datetime"),
        (["01/01/2020", "02/02/2020"], "01/02/2020", "pandas.to_datetime"),
    ]:
        with pytest.raises(InputError, match=cause):
            predictor(tmp_path, cells)(new)
    predict = predictor(tmp_path, ["19700102", "19700103"])
    assert predict(19700105) == predict(19700105.0) == predict(4.0) == [4]


def test_a_spreadsheets_accounts():
    X, _ = read_dataset(AWKWARD / "amounts_dates.csv")
    assert X.iloc[:2].to_numpy().tolist() == [[8330, 0, 23, 18262], [1667, 17.5, 18, 18263]]


def test_a_number_that_stands_for_a_gap_is_named():
    with pytest.warns(UserWarning, match="-200 .* 'ozone', 'damp', 'warm'.*`missing`"):
        X, _ = read_dataset(AWKWARD / "sentinel_dayfirst.csv")
    assert X["day"][:2].tolist() == [18262, 18263]
    X, _ = read_dataset(AWKWARD / "sentinel_dayfirst.csv", missing=["-200"])
    assert X.iloc[0].isna().tolist() == [False, True, True, True] and X.min(axis=None) >= 0


def test_a_model_of_version_0_3_keeps_its_reading():
    """That release took these prices and days for categories, and the codes for numbers."""
    folder = Path(__file__).with_name("released")
    rows = pd.read_csv(folder / "categories-0.3.csv", dtype=str)
    model = load_model(folder / "categories-0.3.skops")
    kinds = [column["kind"] for column in model.encoding["schema"]["columns"]]
    assert kinds == ["category", "category", "number"]
    np.testing.assert_allclose(model.predict_proba(rows)[:, 0], rows["probability"].map(float))
    model.encoding["schema"]["version"] = 3
    with pytest.raises(InputError, match="newer release"):
        model.predict(rows)
