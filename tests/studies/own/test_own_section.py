import matplotlib
import numpy as np
import pandas as pd
import pytest
from own_data import LABELS, config, method, plan, prepared, table
from sklearn.metrics import precision_recall_fscore_support

from dichotomies.datasets.fingerprints import inventory
from dichotomies.files import read_rows, write_rows
from dichotomies.report.labels import figure_labels
from dichotomies.report.model import Notice, Paragraph, Summary
from dichotomies.report.stored import Run
from dichotomies.studies.own import figures
from dichotomies.studies.own.describing import describe
from dichotomies.studies.own.experiment import compare
from dichotomies.studies.own.methods import methods
from dichotomies.studies.own.section import section
from dichotomies.studies.own.stability import resampled_trees
from dichotomies.studies.own.winner import read_scores
from dichotomies.tree import Dichotomy


def blocks(folder, frame, names, saved=("cart", "RPND"), **options):
    """The section for one dataset, on which a job's `names` are ranked against the majority."""
    settings, dataset = config(heuristics=["centroid"]), prepared(folder, frame, **options)
    chosen = [method("cart", name, settings) for name in names] + [method("none", "majority class")]
    dataset.save(folder / "mine.npz")
    tables = compare(dataset, plan(*chosen)) | {
        "described": describe(dataset),
        "datasets": inventory([folder / "mine.npz"], 3, [""]),
        "saved": [{"dataset": "mine", "learner": saved[0], "method": saved[1]}],
        "left_out": [{"dataset": "mine", "learner": "cart", "method": "Bo9", "reason": "Slow."}],
    }
    for name, rows in tables.items():
        write_rows(folder / f"own/{name}.csv", rows)
    scores = read_scores([folder / "own/scores.csv"])
    resampled = resampled_trees(dataset, scores, methods(settings), "accuracy", 5)
    write_rows(folder / "own/resampled.csv", resampled)
    return list(section(Run(folder, settings, folder)))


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
        "To predict “kind” in mine.csv, use RPND (cart): for a new “site”"
    )
    assert "Every other method is measurably worse." in found[0].text
    assert "saved as models/mine.skops, but first read the 2 warnings" in found[0].text
    assert any("'blank'" in text for text in texts(found, Notice))
    assert "Left out: Bo9 (cart). Slow." in texts(found, Paragraph)
    became = dict(named(found, "columns_mine").numbers.to_numpy())
    assert sorted(named(found, "columns_mine").numbers["column"]) == sorted(
        [*table(), "blank", "note"]
    )
    assert became["site"].startswith("12 groups")
    assert became["note"].startswith("left out")
    assert f"{table()['size'].isna().sum()} missing" in became["size"]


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
    found = blocks(tmp_path, frame, ["RPND", "Bo3"], saved=("none", "majority class"))
    assert found[0].text.startswith("No method predicts “kind” in mine.csv measurably better")
    assert any("not stable: 0 of its 4 splits" in text for text in texts(found, Notice))


def test_a_warning_that_names_an_option_comes_with_its_flag(tmp_path):
    frame = pd.DataFrame({"sex": ["f", "m", "NA"] * 10, "x": np.sqrt(range(30)), "y": [*"ab"] * 15})
    for options, expected in (({}, True), ({"missing": ["NA"]}, False)):
        found = blocks(tmp_path, frame, ["RPND"], **options)
        assert any("--missing NA" in text for text in texts(found, Paragraph)) == expected


def test_a_clear_hierarchy_is_stable_and_a_named_method_is_reported(tmp_path):
    y = np.arange(90) % 3
    x = np.where(y == 2, 9, 0) + np.random.default_rng(0).normal(size=90)
    frame = pd.DataFrame({"x": x, "kind": np.array(list("abc"))[y]})
    found = blocks(tmp_path, frame, ["centroid"], ("none", "majority class"))
    assert any("is stable: all its 2 splits" in text for text in texts(found, Paragraph))
    assert "Your choice, majority class, is fitted" in found[0].text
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
