import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from own_data import LABELS, config, method, plan, prepared, table
from sklearn.metrics import log_loss, precision_recall_fscore_support

from dichotomies import load_model
from dichotomies.datasets.fingerprints import inventory
from dichotomies.errors import InputError
from dichotomies.files import read_rows, write_rows
from dichotomies.own import figures, predict_command
from dichotomies.own.dependence_checks import examined
from dichotomies.own.experiment import compare, own_folds
from dichotomies.own.final_model import conclude
from dichotomies.own.methods import Settings
from dichotomies.own.section import section
from dichotomies.report.labels import figure_labels
from dichotomies.report.model import Command, Notice, Paragraph, Summary
from dichotomies.report.pages import Section
from dichotomies.report.stored import Run
from dichotomies.tree import Dichotomy


def concluded(folder, frame, names, saved=None, metric="accuracy", **options):
    """The tables for one dataset, on which CART's `names` are ranked against the majority."""
    settings = config(heuristics=["centroid"])
    settings["own"] |= {"method": saved, "metric": metric}
    frame.to_csv(folder / "mine.csv", index=False)
    dataset = examined("mine", options, folder / "mine.csv", 3)
    chosen = [method("cart", name, settings) for name in names] + [method("none", "majority class")]
    dataset.save(folder / "mine.npz")
    tables = compare(dataset, plan(*chosen)) | {
        "datasets": inventory(dataset, fold_count=3, references=[""]),
        "left_out": [{"dataset": "mine", "learner": "cart", "method": "Bo9", "reason": "Slow."}],
    }
    write_rows(folder / "own/scores.csv", tables["scores"])
    own = Settings(folds=3, max_minutes=0, metric=metric, method=saved)  # the fewest resamples
    files = [folder / "own/scores.csv"], str(folder / "mine.skops")
    tables |= conclude(dataset, *files, chosen, own, options)
    for name, rows in tables.items():
        write_rows(folder / f"own/{name}.csv", rows)
    return Run(folder, settings, folder)


def blocks(*arguments, **options):
    return list(section(concluded(*arguments, **options)))


def advised(folder):
    return pd.read_csv(folder / "own/advice.csv").iloc[0]


def texts(found, kind):
    return [block.text for block in found if isinstance(block, kind)]


def named(found, name):
    return next(block for block in found if getattr(block, "name", "") == name)


@pytest.fixture(scope="module")
def learnable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnable")
    frame = table().assign(blank=np.nan, note="x")
    return folder, blocks(folder, frame, ["RPND"], target="kind", group_by="site", ignore=["note"])


def test_the_report_opens_with_the_advice_and_accounts_for_the_file(learnable):
    _, found = learnable
    assert isinstance(found[0], Summary)
    assert found[0].text.startswith(
        "To predict “kind” in mine.csv, use RPND (cart), which is a tree"
    )
    assert "For a new “site” it has" in found[0].text
    assert found[1].text.endswith("saved as models/mine.skops.")
    assert "The tree below is the saved model, RPND (cart)." in texts(found, Paragraph)
    assert any("'blank'" in text for text in texts(found, Notice))
    assert "Left out: Bo9 (cart). Slow." in texts(found, Paragraph)
    became = dict(named(found, "columns_mine").numbers.to_numpy())
    assert sorted(named(found, "columns_mine").numbers["column"]) == sorted(
        [*table(), "blank", "note"]
    )
    assert became["site"].startswith("12 groups")
    assert became["note"].startswith("left out")
    assert f"{table()['size'].isna().sum()} missing" in became["size"]


def test_the_report_gives_the_command_that_predicts_and_explains_its_own_words(learnable):
    (command,) = texts(learnable[1], Command)
    flags = predict_command._parser().parse_args(shlex.split(command)[1:])
    assert flags.model == Path("results", config()["run"], "models/mine.skops")
    terms = set(Section("own", "", learnable[1]).terms)
    assert {"RPND", "Log-loss"} <= terms and not {"Best-of-K", "Steps"} & terms


def test_drawing_a_users_report_loads_none_of_the_slow_packages():
    code = "import sys, dichotomies.studies.drawing, dichotomies.own.section; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pandas" in loaded and not {"scipy.stats", "seaborn", "sklearn", "numba"} & set(loaded)


def test_precision_and_recall_are_scikit_learns(learnable):
    folder, found = learnable
    pairs = Run(folder, {}, folder).read("own/confusion").query("method == 'RPND'")
    ours = named(found, "classes_mine").numbers.set_index("class").loc[LABELS]
    expected = precision_recall_fscore_support(
        pairs["truth"], pairs["predicted"], labels=LABELS, sample_weight=pairs["rows"]
    )
    np.testing.assert_allclose(ours[["precision", "recall"]].T, expected[:2])
    ticks = named(found, "confusion_mine").drawing.axes[0].get_yticklabels()
    assert [tick.get_text() for tick in ticks] == ["#1 9", "#2 10", "#3 NA", "#4"]
    assert ours.loc["鸢尾", "in figures"] == "#4"


def test_noise_gets_no_recommendation_and_an_unstable_tree(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=90), "kind": list("abcde") * 18})
    found = blocks(tmp_path, frame, ["RPND", "Bo3"], test="unseen.csv")
    assert not texts(found, Command)
    assert "test file is not scored" in advised(tmp_path)["warnings"]
    assert found[0].text.startswith("No method predicts “kind” in mine.csv clearly better")
    assert pd.isna(advised(tmp_path)["method"]) and not (tmp_path / "mine.skops").exists()
    assert any("not stable: 0 of its 4 splits" in text for text in texts(found, Notice))


def test_a_warning_that_names_an_option_comes_with_its_flag(tmp_path):
    frame = pd.DataFrame(
        {
            "sex": ["f", "m", "NA"] * 10,
            "x": np.arange(30) % 2 + np.sin(range(30)) / 9,
            "y": [*"ab"] * 15,
        }
    )
    found = blocks(tmp_path, frame, ["RPND"])
    assert any("`missing`" in text for text in texts(found, Notice))
    assert any("--missing NA" in text for text in texts(found, Paragraph))


def test_a_clear_hierarchy_is_stable_and_a_named_method_is_reported(tmp_path):
    y = np.arange(90) % 3
    x = np.where(y == 2, 9, 0) + np.random.default_rng(0).normal(size=90)
    frame = pd.DataFrame({"x": x, "kind": np.array(list("abc"))[y]})
    found = blocks(tmp_path, frame, ["centroid"], "majority class")
    assert any("is stable: all its 2 splits" in text for text in texts(found, Paragraph))
    assert "Your choice, majority class, is fitted" in found[-1 + len(texts(found, Summary))].text
    assert "never predicted" in found[0].text
    assert any("is not the saved model" in text for text in texts(found, Paragraph))
    assert named(found, "classes_mine_saved").numbers["recall"].sum() == 1


def test_results_of_format_1_are_drawn_without_a_word_of_a_model(learnable, tmp_path):
    for name in ("scores", "confusion", "trees", "datasets"):
        rows = read_rows(learnable[0] / f"own/{name}.csv")
        rows = [row for row in rows if row.get("learner") != "none"]
        rows = [{key: row[key] for key in row if key != "balanced_accuracy"} for row in rows]
        write_rows(tmp_path / f"own/{name}.csv", rows)
    found = list(section(Run(tmp_path, config(), tmp_path)))
    assert found[0].text.startswith("On mine the best method is RPND (cart), with an accuracy of")
    assert texts(found, Notice) == ["Whether this tree of classes is stable was not measured."]


def test_each_split_is_drawn_with_its_own_share():
    tree = Dichotomy.from_nested((("a", "b"), "c"))
    ax = figures.tree(tree, [0.9, 0.2], {label: label for label in "abc"}).axes[0]
    places = {text.get_text(): text.xy for text in ax.texts}
    assert (places["90%"][0], places["20%"]) == (-2, (-1, 0.5))
    assert [line.get_linestyle() for line in ax.lines] == ["--", "-"]


@pytest.mark.parametrize(
    "labels", [["山鸢尾", "变色鸢尾"], [f"{'a' * 30}{middle}{'z' * 30}" for middle in "12"]]
)
def test_labels_stay_apart_in_figures(labels):
    with matplotlib.rc_context({"font.family": ["DejaVu Sans"]}):
        shown = figure_labels(labels)
        assert [text[:2] for text in shown.values()] == ["#1", "#2"]
        assert figure_labels(["é", "данные"]) == {"é": "é", "данные": "данные"}


def test_the_confusion_matrix_copes_with_hundreds_of_classes():
    labels = [f"class {i}" for i in range(300)]
    counts = pd.DataFrame(np.eye(300, dtype=int), labels, labels)
    ax = figures.confusions(counts, {label: label for label in labels}).axes[0]
    assert ax.collections[0].get_array().shape == (300, 300)
    assert len(ax.get_yticklabels()) <= 60 and not ax.texts


CASES = Path(__file__).with_name("cases")


def case(folder, name, **options):
    concluded(folder, pd.read_csv(CASES / f"{name}.csv"), ["RPND"], **options)
    return advised(folder)


@pytest.mark.parametrize(
    ("name", "options", "folding", "said"),
    [
        ("noise_groups", {"group_by": "subject"}, "groups", "chance, which is 0.250"),
        ("hidden_group", {}, "groups", "the start of “SampleID”"),
        ("series", {}, "order", "rows later in “date”"),
        ("sorted_id", {}, "shuffled", "none is advised"),
        ("coded_target", {}, "order", "“entered”"),
    ],
)
def test_what_only_seems_learnable_gets_no_advice(tmp_path, name, options, folding, said):
    advice = case(tmp_path, name, **options)
    assert advice["folding"] == folding and said in advice["text"]
    assert pd.isna(advice["method"]) and advice["score"] < 0.6
    assert not (tmp_path / "mine.skops").exists()
    if name in ("hidden_group", "series"):
        assert advice["shuffled_score"] > advice["score"] + 0.25


@pytest.mark.parametrize(
    ("name", "columns"), [("leak", "“Genotype” and “Treatment”"), ("subtype", "“subtype”")]
)
def test_the_advice_opens_with_columns_that_give_the_class_away(tmp_path, name, columns):
    advice = case(tmp_path, name)
    assert columns in advice["text"].splitlines()[0]
    assert advice["folding"] == "shuffled" and advice["score_without_giveaways"] < 0.4


def test_a_user_can_keep_a_column_and_name_the_folds(tmp_path):
    assert case(tmp_path, "sorted_id", feature=["id"], folding="shuffled")["score"] > 0.9
    assert case(tmp_path, "hidden_group", folding="shuffled")["score"] > 0.9
    assert case(tmp_path, "hidden_group", group_by="SampleID", group_pattern=r"\d+")["score"] < 0.6


def test_amounts_are_numbers_in_the_test_file_too(tmp_path):
    advice = case(tmp_path, "amounts", test=str(CASES / "amounts_test.csv"))
    assert min(advice["score"], advice["test_score"]) > 0.7 and pd.isna(advice["warnings"])


def test_a_gap_is_a_signal_and_its_column_matters_most(tmp_path):
    assert case(tmp_path, "gaps")["score"] > 0.87
    importance = pd.read_csv(tmp_path / "own/importance.csv").set_index("column")["importance"]
    assert importance.idxmax() == "vigour" and {*importance.index} == {"vigour", "height"}
    splits = pd.read_csv(tmp_path / "own/split_importance.csv")
    assert splits.loc[splits.groupby("split")["importance"].idxmax(), "column"].tolist() == [
        "vigour",
        "height",
    ]


def test_calibration_lowers_the_log_loss_on_a_test_file_and_changes_no_label(tmp_path):
    def noisy(seed):
        rng = np.random.default_rng(seed)
        return pd.DataFrame({"x": rng.normal(y := np.arange(600) % 3, 0.6), "kind": y})

    (new := noisy(1)).to_csv(tmp_path / "new.csv", index=False)
    concluded(tmp_path, noisy(0), ["RPND"], test=str(tmp_path / "new.csv"))
    model, truth = load_model(tmp_path / "mine.skops"), new["kind"].astype(str)
    assert advised(tmp_path)["test_score"] == pytest.approx(model.score(new, truth))
    calibrated = model.predict_proba(new)
    assert (model.classes_[calibrated.argmax(axis=1)] == model.predict(new)).all()
    model.calibration_ = None
    assert log_loss(truth, calibrated) < 1 < 3 < log_loss(truth, model.predict_proba(new))


def test_ordered_classes_keep_their_order_and_are_scored_in_steps(tmp_path):
    order = ["low", "medium", "high"]
    x = np.random.default_rng(0).normal(y := np.arange(150) % 3, 0.4)
    frame = pd.DataFrame({"x": x, "kind": np.array(order)[y]})
    found = blocks(tmp_path, frame, ["RPND"], metric="steps", class_order=["low, medium,high"])
    assert named(found, "classes_mine").numbers["class"].tolist() == order
    pairs = pd.read_csv(tmp_path / "own/confusion.csv").query("method == 'RPND'")
    steps = (pairs["truth"].map(order.index) - pairs["predicted"].map(order.index)).abs()
    assert advised(tmp_path)["score"] == pytest.approx(
        np.average(steps, weights=pairs["rows"]), abs=0.02
    )
    assert advised(tmp_path)["chance"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"group_pattern": "a"}, "needs `group_by`"),
        ({"group_by": "site", "group_pattern": "x"}, "matches nothing in '0'"),
        ({"group_by": "site", "group_pattern": "("}, "no regular expression"),
        ({"group_by": "site", "order_by": "noise"}, "each decide the folds"),
        ({"order_by": "size"}, "in every row"),
        ({"class_order": ["9", "10"]}, "each class once"),
        ({"feature": ["sise"]}, "`feature` names 'sise'"),
    ],
)
def test_folds_that_cannot_be_made_are_refused(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        prepared(tmp_path, **options)


def test_ordered_folds_test_only_what_follows_also_inside_a_fold(tmp_path):
    dataset = prepared(tmp_path, order_by="site")
    folds = [*own_folds(dataset, 3)]
    for fold in [*folds, *folds[0].inner(5)]:
        assert dataset.order[fold.train].max() < dataset.order[fold.test].min()
    assert len(folds) == 3
