"""The numbered tables and figures: what they show, what their captions say, and how they print."""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import PROJECT, PUBLISHED, full_config, make_up

from dichotomies.errors import InputError
from dichotomies.report.model import Claim, Command, Paragraph, Summary
from dichotomies.report.pages import Section, write_pages
from dichotomies.report.stored import Run
from dichotomies.report.style import styled
from dichotomies.report.text import number
from dichotomies.studies import drawing
from dichotomies.studies.best_of_k import figures, section, tables
from dichotomies.studies.mental_images import figures as mental_figures
from dichotomies.studies.mental_images import section as mental_section
from dichotomies.studies.mental_images import tables as mental_tables
from dichotomies.studies.sensitivity import chain_section

REFERENCE = PROJECT / "results/reference"


@pytest.fixture
def run(tmp_path):
    """Our results are the paper's, with a further heuristic."""
    config = full_config()
    names = ["openml/letter", "openml/segment", "openml/vowel"]
    config["best_of_k"] |= {"datasets": names, "k": [1, 5, 100], "seeds": 3, "heuristics": ["mine"]}
    make_up(tmp_path, config, ["best-of-k"])
    return Run(tmp_path, config, PUBLISHED)


def one(function, run, **style):
    run.config["style"] |= style
    with styled(run.config["style"]):
        return next(function(run))


def rewrite(run, table, change):
    change(run.read(table)).to_csv(run.folder / f"{table}.csv", index=False)


def test_captions_count_the_rows_and_not_the_config(run):
    rewrite(run, "best-of-k/scores", lambda rows: rows.query("method != 'mine' or seed < 2"))
    rewrite(run, "best-of-k/times", lambda rows: rows.query("kind != 'RPND' or tree < 7"))
    run.config["best_of_k"] |= {"seeds": 50, "folds": 10}
    accuracy = one(tables.table2_accuracy, run).caption
    assert "in 2-fold" in accuracy and "over 3 seeds (2 for mine)." in accuracy
    assert "20 trees (7 for RPND)" in one(tables.table3_seconds, run).caption


@pytest.mark.parametrize(
    ("setting", "mean", "words"),
    [
        ({"idle_machine": False}, 2, "CPU time"),
        ({"idle_machine": True}, 1, "wall"),
        ({}, 1, "wall"),
    ],
)
def test_times_come_from_the_clock_that_the_caption_names(run, setting, mean, words):
    rewrite(run, "best-of-k/times", lambda rows: rows.assign(seconds=1.0, cpu_seconds=2.0))
    run.config["best_of_k"].pop("idle_machine", None)
    run.config["best_of_k"] |= setting
    table = one(tables.table3_seconds, run)
    assert table.numbers["mean"].to_numpy() == pytest.approx(mean)
    assert words in table.caption and words in one(figures.figure4_time_ratio, run).caption


def test_figure_3_differs_from_the_papers_only_if_its_rows_do(run):
    assert "agrees with the paper's" in one(figures.figure3_accuracy_difference, run).caption
    lead = "accuracy = accuracy + 0.1 * (method == 'RPND')"
    rewrite(run, "best-of-k/scores", lambda rows: rows.eval(lead))
    assert "differs from the paper's" in one(figures.figure3_accuracy_difference, run).caption


@pytest.mark.parametrize(
    ("described", "chain", "control", "words"),
    [
        (7, 17, 11, "probably comes from a fault"),
        (16, 17, 11, "nothing points to a fault"),
        (7, 9, 3, "does not explain"),
        (7, 17, 16, "does not explain"),
    ],
)
def test_a_fault_is_blamed_only_if_the_chain_alone_matches(described, chain, control, words):
    forms = ["as described", "chain", chain_section.CONTROL]
    errors = pd.DataFrame({"within": [described, chain, control], "count": 18}, forms)
    assert words in chain_section.summary(errors).text


def test_the_headline_and_the_tests_count_the_same_wins(run):
    leads = {"letter": 0.0005, "segment": 0.01, "vowel": -0.01}
    rewrite(
        run,
        "best-of-k/scores",
        lambda rows: rows.assign(accuracy=0.5 + rows.dataset.map(leads) * (rows.method == "mine")),
    )
    with styled(run.config["style"]):
        blocks = list(section.section(run))
    assert "for mine (ahead on 1 of 3" in " ".join(b.text for b in blocks if type(b) is Summary)
    tests = next(block for block in blocks if getattr(block, "name", "") == "tests").numbers
    assert set(tests.query("comparison == 'mine'")["wins"]) == {1}


@pytest.mark.parametrize(
    ("learner", "k"), [("cart", [1]), ("cart", [5, 100]), ("logistic", [3]), ("logistic", [10])]
)
def test_a_reduced_run_has_figures_or_says_that_it_lacks_them(tmp_path, learner, k):
    config = full_config()
    config["best_of_k"] |= {
        "datasets": ["openml/letter"],
        "learners": [learner],
        "k": k,
        "seeds": 1,
    }
    make_up(tmp_path, config, ["best-of-k"])
    blocks = section.section(Run(tmp_path, config, PUBLISHED))
    claims = [block for _, block in zip(range(16), blocks, strict=False) if type(block) is Claim]
    assert len(claims) >= 12 and not any("nan" in f"{c.ours} {c.brief}" for c in claims)


@given(st.floats(-1, 1), st.sampled_from([".3f", "+.2f", ".0%"]), st.sampled_from([0, 0.01, 2 / 3]))
def test_rounding_never_crosses_a_limit(offset, form, limit):
    for value in (limit + offset, limit + offset / 1000):
        text = number(value, form, [limit]).replace("−", "-")
        shown = float(text.rstrip("%")) / (100 if "%" in text else 1)
        assert abs(value - limit) < 1e-9 or np.sign(shown - limit) == np.sign(value - limit)
    assert number(0.6662, ".0%", [2 / 3]) == "66.6%" and number(0.7, ".0%", [2 / 3]) == "70%"


def test_style_chooses_what_is_shown_and_changes_no_value(run):
    whole = one(tables.table2_accuracy, run).numbers
    chosen = {"datasets": ["vowel", "openml/letter"], "learners": ["cart"], "k": [100]}
    table = one(tables.table2_accuracy, run, **chosen)
    (panel,) = table.panels
    assert panel.header == ["dataset", "Bo100", "RPND", "mine"]
    assert [row[0] for row in panel.rows] == ["vowel", "letter"]
    assert len(table.numbers.merge(whole)) == len(table.numbers) == 6
    figure = one(figures.figure3_accuracy_difference, run)
    assert "with CART" in figure.caption and len(figure.drawing.axes[0].patches) == 4
    assert len(one(figures.figure2_density, run).drawing.axes) == 1


def test_the_average_is_of_the_datasets_shown():
    run = Run(REFERENCE, full_config(), PUBLISHED)
    table = one(mental_tables.table3_f1, run, datasets=["iris", "wine", "letter"])
    panel, nested = table.panels[0], table.numbers.query("selection == 'nested'")
    assert [row[0] for row in panel.rows] == ["iris", "wine", "(average)", "(maximum)"]
    assert panel.rows[2][2] == number(nested["f1_flat"].mean(), ".4f")
    assert panel.paper[2][2] == number((0.9599 + 0.9837) / 2, ".4f")


@pytest.mark.parametrize("choice", [{"datasets": ["leter"]}, {"learners": ["bayes"]}, {"k": [7]}])
def test_a_choice_that_the_run_lacks_is_refused(run, choice):
    run.config["style"] |= choice
    with pytest.raises(InputError, match=f"style.{next(iter(choice))}: this run has no"):
        drawing.draw_printed(run, "best-of-k", "table2_accuracy", run.folder)


def test_one_figure_gets_its_own_height(run):
    run.config["style"] |= {"heights": {"best_of_k_figure1": 1.5}, "dpi": 20, "formats": []}
    for name, pixels in (("figure1_example", 30), ("figure2_density", 76)):
        drawing.draw_printed(run, "best-of-k", name, run.folder)
        header = (run.folder / f"best-of-k/{name}.png").read_bytes()
        assert int.from_bytes(header[20:24]) == pixels


def test_a_numbered_one_is_not_drawn_twice(run, no_pictures):
    drawing.draw_printed(run, "best-of-k", "table1_datasets", run.folder)
    (file := run.folder / "best-of-k/table1_datasets.md").write_text("kept")
    drawing.draw_study(replace(run, notices=["Spoiled."]), "best-of-k", run.folder)
    page = (run.folder / "best-of-k/README.md").read_text(encoding="utf-8")
    assert file.read_text() == "kept" and "**Table 1.**" in page and "> Spoiled." in page


def test_grey_bars_differ_by_more_than_their_shade(run):
    bars = one(figures.figure4_time_ratio, run, palette="gray").drawing.axes[0].patches[::3]
    hatches = [bar.get_hatch() or "" for bar in bars]
    assert len(bars) == 4 and all(map(str.__ne__, hatches, hatches[1:]))
    assert min(bar.get_facecolor()[0] for bar in bars) > 0.5  # the black intervals show


@pytest.mark.parametrize("width", [3.4, 7])
@pytest.mark.parametrize(
    "function",
    [figures.figure1_example, figures.figure4_time_ratio, mental_figures.figure1_mental_images],
)
def test_nothing_is_cut_off(function, width):
    run = Run(REFERENCE, full_config(), PUBLISHED)
    with styled(run.config["style"] | {"width": width}):
        figure = next(function(run)).drawing
        figure.draw_without_rendering()
        box = figure.get_tightbbox()
    assert min(box.p0) >= 0 and (box.p1 <= figure.get_size_inches()).all()


def test_latex_can_span_both_columns_and_hold_the_printed_values(run, tmp_path):
    config = full_config()
    config["style"] |= {"span_columns": True, "printed_values": True}
    for name in ("table1_root_splits", "table3_f1"):
        drawing.draw_printed(Run(REFERENCE, config, PUBLISHED), "mental-images", name, tmp_path)
    drawing.draw_printed(Run(REFERENCE, config, PUBLISHED), "best-of-k", "table3_seconds", tmp_path)
    text = "".join(file.read_text(encoding="utf-8") for file in tmp_path.glob("*/*.tex"))
    assert r"\begin{table*}" in text and r"\begin{table}" not in text
    assert "(0.7100)" in text and "its 0 to 6 are our 2, 4" in text
    assert r"1.090 $\times$ 10$^{1}$$^{0}$" in text and not re.search(r"\de[+-]\d", text)
    if shutil.which("pdflatex"):
        start = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        (tmp_path / "all.tex").write_text(f"{start}\n{text}\\end{{document}}", encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        assert b"Float too large" not in log and b"Overfull" not in log


def test_every_verdict_links_to_its_evidence(redrawn):
    html = (redrawn / "report.html").read_text(encoding="utf-8")
    rows = re.findall(r'<details id="claim-.*?</summary>', html, re.DOTALL)
    variants = re.findall(r"<dt>With .*?</dd>", html, re.DOTALL)
    assert len(rows) == 29 and len(variants) == 8
    assert all('<a href="#' in each for each in rows + variants)
    figure3 = re.search(r'<figure id="best-of-k/figure3.*?</figure>', html, re.DOTALL)[0]
    assert 'href="#sensitivity/analysis/accuracy_against_chain"' in figure3
    assert 'href="best-of-k/figure3_accuracy_difference.pdf"' in figure3


def test_a_section_brings_its_own_terms_and_commands(tmp_path):
    own = [Summary("Advice."), Command("predict <a> b")]
    sections = [Section("own", "Yours", own), Section("beyond", "More", [Paragraph("Text.")])]
    for count in (1, 2):
        write_pages(tmp_path, "run", sections[:count], Section("provenance", "End", []))
        html, text = (
            (tmp_path / f"report.{e}").read_text(encoding="utf-8") for e in ("html", "md")
        )
        assert "<code>predict &lt;a&gt; b</code>" in html and "\n\n    predict <a> b\n" in text
        assert "Recall" in html and ("Mental image" in html) == (count == 2)


@pytest.mark.parametrize("timed", [[], ["RPND", "mine"]])
def test_reused_methods_have_no_time_and_no_verdict_on_it(run, timed):
    rewrite(run, "best-of-k/times", lambda rows: rows[rows["kind"].isin(timed)])
    table = one(tables.table3_seconds, run)
    assert "leaves out Bo1, Bo5" in table.caption and not any(p.paper for p in table.panels)
    assert len(one(figures.figure4_time_ratio, run).drawing.axes[0].patches) == 3 * bool(timed)
    with styled(run.config["style"]):
        verdicts = {b.id: b.verdict for b in section.section(run) if type(b) is Claim}
    assert verdicts["time_ratio"] == verdicts["speedup"] == "cannot be checked"


def test_a_further_method_stands_beside_the_nested_selection(tmp_path):
    config = full_config()
    config["mental_images"]["datasets"] = ["keel/iris", "keel/wine"]
    make_up(tmp_path, config, ["mental-images"])
    run = Run(tmp_path, config, PUBLISHED)
    mine = run.read("mental-images/scores").query("selection == 'nested' and system == 'flat'")
    mine = mine.assign(system="mine", learner="drasiw", method="mine", f1=0.999)
    rewrite(run, "mental-images/scores", lambda rows: pd.concat([rows, mine]))
    table = one(mental_tables.table3_f1, run)
    assert table.panels[1].header[:3] == ["dataset", "flat", "hierarchical"]
    assert table.panels[1].best == [[0, 3], [1, 3], [2, 3]]
    assert table.numbers.iloc[:, -1].dropna().tolist() == pytest.approx([0.999] * 2)
    with styled(config["style"]):
        found = {getattr(block, "name", ""): block for block in mental_section.section(run)}
    assert found["further_tests"].numbers["wins"].tolist() == [2, 2]
