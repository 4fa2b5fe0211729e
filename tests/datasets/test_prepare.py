from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dichotomies.datasets.builtin import led24
from dichotomies.datasets.catalogue import Catalogue
from dichotomies.datasets.dataset import Dataset, stratified_folds
from dichotomies.datasets.fingerprints import fingerprint, inventory
from dichotomies.datasets.own import prepare_own
from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.tables.limits import LIMITS

PROJECT = Path(__file__).parents[2]
CATALOGUE = Catalogue(PROJECT / "config" / "datasets.yaml")
ROWS = ["1,red,10", "2,blue,9", ",red,10", "100,green,9", "-0.0,,2", "4,red,2"]


def own(folder, rows, header="x,colour,kind", folds=2, **spec):
    path = folder / "own.csv"
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return prepare_own("own", {"path": str(path), **spec}, path, folds)


def pinned(dataset, mirror=None):
    entry = CATALOGUE.entry(dataset)
    path = mirror / dataset.split("/")[0] / entry["file"] if mirror else None
    return prepare(dataset, CATALOGUE.recipe(dataset, {}), path)


def test_encoding_and_imputation_see_training_rows_alone(tmp_path):
    dataset = own(tmp_path, ROWS)
    assert dataset.classes == ["2", "9", "10"]
    split = dataset.split(np.array([False, False, True, True, False, False]))
    assert split.X_train.tolist() == [[1, 0, 1], [2, 1, 0], [0, 0, 0], [4, 0, 1]]
    assert split.X_test.tolist() == [[1.5, 0, 1], [100, 0, 0]]


def test_the_fingerprint_follows_the_content_alone(tmp_path):
    original = own(tmp_path, ROWS)
    edition = own(tmp_path, [row.replace("-0.0", "0") for row in ROWS[::-1]], "a,b,c")
    assert fingerprint(edition) == fingerprint(original)
    for changed in ("1.001,red,10", "1,blue,10", "1,red,9"):
        assert fingerprint(own(tmp_path, [changed, *ROWS[1:]])) != fingerprint(original)
    folds = np.array([0, 0, 0, 1, 1, 1])
    assert fingerprint(edition, folds[::-1]) == fingerprint(original, folds)
    assert fingerprint(edition, folds) != fingerprint(original, folds)


def test_a_saved_dataset_loads_and_has_the_same_bytes_each_time(tmp_path):
    dataset = own(tmp_path, ROWS)
    dataset.save(tmp_path / "a.npz")
    Dataset.load(tmp_path / "a.npz").save(tmp_path / "b.npz")
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.integers(2, 10), st.integers(0, 9))
def test_folds_are_even_in_size_and_in_each_class(labels, count, seed):
    y = np.array(labels)
    folds = stratified_folds(y, count, seed)
    for rows in [folds, *(folds[y == label] for label in set(labels))]:
        assert np.ptp(np.bincount(rows, minlength=count)) <= 1


def test_the_inventory_says_which_folds_were_used(tmp_path):
    dataset = replace(own(tmp_path, ROWS), given_folds=np.array([0, 0, 0, 1, 1, 1]))
    dataset.save(tmp_path / "a.npz")
    (two,), (three,) = (
        inventory(Dataset.load(tmp_path / "a.npz"), fold_count=count, references=[""])
        for count in (2, 3)
    )
    assert (two["folds"], three["folds"]) == ("given", "stratified")
    assert two["folds_sha256"] != three["folds_sha256"]
    assert (two["classes"], two["columns_with_class"], two["instances"]) == (3, 3, 6)


@pytest.mark.parametrize(
    ("cell", "warning"),
    [
        (lambda n: n**3, "looks like a row id"),
        ("{} rooms".format, "is taken as 12 categories"),
        (lambda n: ("red", "RED")[n % 3 == 0], "has separate categories that look alike"),
        (lambda n: "", "has no values"),
    ],
)
def test_doubtful_columns_are_kept_with_a_warning(tmp_path, cell, warning):
    dataset = own(tmp_path, [f"{cell(n)},{n / 7},{'ab'[n % 2]}" for n in range(12)], "c,x,kind")
    assert dataset.values.shape == (12, 2)
    (found,) = dataset.facts["warnings"]
    assert f"column 'c' {warning}" in found


@pytest.mark.parametrize("cell", [str, "sample-{}".format, lambda n: n % 2])
def test_an_id_or_a_copy_of_the_target_is_left_out(tmp_path, cell):
    dataset = own(tmp_path, [f"{cell(n)},{n / 7},{'ab'[n % 2]}" for n in range(12)], "c,x,kind")
    assert dataset.values.shape == (12, 1) and "'c' is left out" in dataset.facts["warnings"][0]


def test_small_and_lookalike_classes_are_kept_with_a_warning(tmp_path):
    dataset = own(tmp_path, [*ROWS, "5,red,9.0"])
    assert dataset.classes == ["10", "2", "9", "9.0"]
    text = " ".join(dataset.facts["warnings"])
    assert "fewer rows than the 2 folds, so their scores are rough: '9.0'" in text
    assert "separate classes: '9', '9.0'" in text


def test_data_that_cannot_be_trained_on_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="6 rows cannot fill 7 folds"):
        own(tmp_path, ROWS, folds=7)
    monkeypatch.setitem(LIMITS, "columns", 3)
    with pytest.raises(InputError, match=r"own.csv: 4 columns .* 'colour' alone has 3 categories"):
        own(tmp_path, ROWS)


def test_led24_has_its_stated_noise():
    bits, digits = led24()
    assert bits[digits == 8, :7].mean() == pytest.approx(0.9, abs=0.02)
    assert np.flatnonzero(bits[digits == 1, :7].mean(axis=0) > 0.5).tolist() == [2, 5]
    assert bits[:, 7:].mean() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("dataset", CATALOGUE.datasets)
def test_the_catalogue_describes_its_datasets(request, dataset):
    mirror = None if dataset.startswith("builtin/") else request.getfixturevalue("mirror")
    prepared, entry = pinned(dataset, mirror), CATALOGUE.entry(dataset)
    assert [*prepared.values.shape, len(prepared.classes)] == list(entry["shape"].values())
    assert bool(len(prepared.given_folds)) == entry.get("file", "").endswith("-5-fold.zip")
    if reference := entry.get("reference_folds_sha256"):
        assert fingerprint(prepared, prepared.folds(5 if "keel/" in dataset else 10)) == reference


def test_the_catalogue_has_the_shapes_in_the_first_paper():
    for row in pd.read_csv(PROJECT / "data/published/best_of_k_table1_datasets.csv").itertuples():
        entry = CATALOGUE.entry(
            f"{'builtin' if row.dataset == 'led24' else 'openml'}/{row.dataset}"
        )
        assert [*entry["shape"].values()] == [
            row.instances,
            row.columns_with_class - 1,
            row.classes,
        ]


def test_nominal_columns_are_encoded_as_documented(mirror):
    def width(dataset, one_hot):
        return dataset.split(np.arange(len(dataset.y)) == 0, one_hot).X_test.shape[1]

    krkopt, vowel, zoo = (pinned(f"openml/{name}", mirror) for name in ("krkopt", "vowel", "zoo"))
    assert [width(krkopt, way) for way in ("none", "catalogue", "all")] == [6, 23, 40]
    assert krkopt.values[0].tolist() == [0, 1, 1, 3, 2, 2]  # a1, b3, c2: ranks keep their values
    assert (width(vowel, "catalogue"), width(zoo, "catalogue")) == (29, 17)
    assert set(pinned("openml/mfeat-pixel", mirror).values[:, 0]) == {0, 1, 2, 3, 5, 6}


def test_a_path_that_snakemake_would_misread_is_refused():
    assert CATALOGUE.files("own/a", {"a": {"path": "it's $5 é.csv"}}) == ["it's $5 é.csv"]
    with pytest.raises(InputError, match="braces"):
        CATALOGUE.files("own/a", {"a": {"path": "run {a}.csv"}})
