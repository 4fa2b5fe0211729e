"""A tiny real run of the target `sensitivity`."""

import pandas as pd
import pytest
from running import BIN, run

TINY = """
run: tiny
best_of_k:
  datasets: [builtin/wine]
  learners: [logistic]
  k: [1, 5]
  seeds: 3
  folds: 3
  timing: {random_trees: 2, rpnd_trees: 1}
  density: {dataset: builtin/wine, trees: 5}
mental_images:
  datasets: [builtin/wine]
  grid: {bits: [4, 8], levels: [16]}
  permutations: 2
  figure: {dataset: builtin/wine, classes: [class_0, class_1]}
  splits_dataset: builtin/wine
sensitivity:
  chain: {liblinear: [builtin/wine]}
  yardstick: {permutations: 3}
"""
COMMAND = [BIN / "dichotomies", "sensitivity", "--cores", "2", "--configfile", "tiny.yaml"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sensitivity")
    (folder / "tiny.yaml").write_text(TINY)
    run(COMMAND, folder)
    return folder / "results/tiny"


def test_the_table_of_rpnd_has_the_stored_means(results):
    (row,) = pd.read_csv(results / "sensitivity/analysis/printed_rpnd.csv").itertuples()
    table2 = pd.read_csv(results / "best-of-k/table2_accuracy.csv", index_col="method")
    scores = pd.read_csv(results / "sensitivity/chain.csv")
    means = scores.groupby(["solver", "form"])["accuracy"].mean()
    assert len(scores) == 2 * 2 * 3 * 3
    assert pd.isna(row.printed)
    assert row.described == pytest.approx(table2["mean"]["RPND"])
    assert row.chain == pytest.approx(means["default", "chain"])
    assert row.fresh_liblinear == pytest.approx(means["liblinear", "fresh"])


def test_the_report_shows_every_part_and_judges_only_what_needs_no_data(results):
    section = (results / "sensitivity/README.md").read_text(encoding="utf-8")
    for part in ("accuracy_against_chain.png", "yardstick.png", "row by row", "Other readings"):
        assert part in section
    report = (results / "report.md").read_text(encoding="utf-8")
    rows = [line for line in report.splitlines() if line.startswith(("|", "- With"))]
    chained = [row for row in rows if "the faulty chain" in row]
    assert len(chained) == 6
    assert not any("holds" in row or "does not hold" in row for row in chained)
    assert any("draws every tree equally often" in row and "holds" in row for row in rows)


def test_the_section_is_drawn_again_when_table_2_changes(results):
    folder = results.parents[1]
    assert "Nothing to be done" in run(COMMAND, folder)
    (folder / "tiny.yaml").write_text(TINY.replace("k: [1, 5]", "k: [1, 5, 7]"))
    plan = run([*COMMAND, "--dry-run"], folder)
    assert "draw_sensitivity" in plan
    assert "rpnd_chain" not in plan
