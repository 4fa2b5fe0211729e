import csv
import json
import math
import os
import re
import shutil
import subprocess
from html import unescape
from importlib import import_module

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import PROJECT, PUBLISHED, comparison, full_config, make_up

from dichotomies.files import guarded, write_rows
from dichotomies.pipeline.origin import checkout
from dichotomies.pipeline.provenance import time_per_rule
from dichotomies.pipeline.redrawing import write_report
from dichotomies.report.model import Panel, Paragraph, Printed, Summary, from_json
from dichotomies.report.pages import Section, write_pages
from dichotomies.report.provenance_section import closing_section
from dichotomies.report.ranking import MEASURES, ranking_table
from dichotomies.report.stored import Run, read_table
from dichotomies.report.style import styled
from dichotomies.report.text import as_shown, markdown, number
from dichotomies.studies import drawing
from dichotomies.studies.many_classes.section import against_rivals
from dichotomies.studies.registry import STUDIES

PAPERS = ["best-of-k", "mental-images"]
LABELS = ["NA", "01", "<script>x</script>", r"$\nope$ 5% & _", "=1+1", "[a|b]*", "Ωé"]


def build(folder, config, studies, **options):
    config["style"] |= {"dpi": 30, "formats": ["png"]}
    make_up(folder, config, studies, **options)
    for study in studies:
        drawing.draw_study(Run(folder, config, PUBLISHED), study, folder)
    write_report(folder, config, studies, [])
    return folder


def page(folder, suffix="md"):
    """In Markdown, the front page and then those of the studies."""
    files = [folder / f"report.{suffix}", *folder.glob(f"*/README.{suffix}")]
    return "".join(file.read_text(encoding="utf-8") for file in files)


def blocks(folder, config, study):
    """A study's blocks by name, without saving any figure."""
    run, found = Run(folder, config, PUBLISHED), []
    with styled(config["style"]):
        for block in import_module(f"dichotomies.studies.{study}.section").section(run):
            if isinstance(block, Printed):
                kind = "tables" if block.name.startswith("table") else "figures"
                found += getattr(import_module(f"dichotomies.studies.{study}.{kind}"), block.name)(
                    run
                )
            else:
                found.append(block)
    return {getattr(block, "name", None) or str(block): block for block in found}


def sentences(found):
    return " ".join(getattr(block, "caption", name) for name, block in found.items())


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """One dataset, K and seed, with names and labels that are awkward everywhere."""
    config = full_config()
    config["best_of_k"] |= {"datasets": ["own/NA"], "learners": ["cart"], "k": [3], "seeds": 1}
    config["best_of_k"]["heuristics"] = LABELS[2:4]
    config["mental_images"] |= {"datasets": ["builtin/iris"], "splits_dataset": "builtin/iris"}
    config["mental_images"]["figure"]["classes"] = LABELS[:4]
    config["own"]["datasets"] = {"01": {"path": "x.csv"}}
    studies = [*PAPERS, "own", "sensitivity"]
    return build(tmp_path_factory.mktemp("tiny"), config, studies, labels=LABELS), config


def test_every_declared_file_is_written_and_no_other(redrawn, tiny):
    for folder, config in ((redrawn, full_config()), tiny):
        for study in PAPERS:
            written = {f.name for f in (folder / study).iterdir() if re.match("table|fig", f.name)}
            assert written == set(STUDIES[study].drawn(config))


def test_the_published_tables_and_pages_are_those_of_the_reference(redrawn):
    advice = "run: snakemake --cores 2 publish --config 'publish=[]'"
    docs = PROJECT / "docs/replication"
    ours, published = (
        {file.relative_to(folder) for file in folder.glob("*/**/*.*") if file.suffix != ".json"}
        for folder in (redrawn, docs)
    )
    assert ours == published, advice
    for name in sorted(ours):
        if name.suffix == ".csv":
            pd.testing.assert_frame_equal(
                read_table(docs / name),
                read_table(redrawn / name),
                rtol=1e-6,
                obj=f"{name}; {advice}",
            )
        elif name.suffix in (".md", ".tex"):
            assert (docs / name).read_bytes() == (redrawn / name).read_bytes(), f"{name}; {advice}"
    fronts = [file.read_bytes() for file in (docs / "README.md", redrawn / "report.md")]
    assert len({front.partition(b"| this report |")[0] for front in fronts}) == 1, advice


def test_csv_tables_have_the_columns_of_their_published_twins(redrawn):
    for study, name, extra, rows in [
        ("best-of-k", "table1_datasets", [], 15),
        ("best-of-k", "table2_accuracy", [], 210),
        ("best-of-k", "table3_seconds", [], 210),
        ("mental-images", "table3_f1", ["selection"], 75),
    ]:
        ours = read_table(redrawn / study / f"{name}.csv")
        twin = read_table(PUBLISHED / f"{study.replace('-', '_')}_{name}.csv")
        assert list(ours) == [*twin, *extra]
        assert list(ours.select_dtypes("number")) == list(twin.select_dtypes("number"))
        assert len(ours.dropna(subset=ours.columns.drop("gain", errors="ignore"))) == rows


def test_a_full_run_opens_with_its_findings_and_states_its_gaps(redrawn):
    text = page(redrawn)
    order = ["measured by commit", "We confirm that", "overview.png", "## Verdicts", "Figure 1."]
    assert sorted(order, key=text.index) == order
    assert "too small" not in text and "differ from those" not in text
    assert not re.search(r"\b(bar|goal):", text)
    first = (redrawn / "best-of-k/README.md").read_text(encoding="utf-8")
    assert len(re.findall(r"\(not legible\)", first)) == 72
    assert "| dataset | Bo1 | Bo5 |" in first
    table = (redrawn / "mental-images/table3_f1.md").read_text(encoding="utf-8")
    assert table.count("| alzheimer |  | not public |") == 3
    html = page(redrawn, "html")
    assert not re.search(r'src="(?!data:)', html)
    for link in re.findall(r'href="(?!data:)(.*?)"', html):
        assert f'id="{link[1:]}"' in html if link[0] == "#" else (redrawn / link).is_file()
    for file in [redrawn / "report.md", *redrawn.glob("*/README.md")]:
        links = re.findall(r"(?<!\\)\]\((.*?)\)", file.read_text(encoding="utf-8"))
        assert links and all((file.parent / link).exists() for link in links)


@pytest.mark.parametrize("studies", [["own"], ["beyond", "own"]])
def test_the_advice_on_a_users_data_comes_first(tmp_path, studies):
    found = [
        Section(name, name, [Paragraph(f"paragraph of {name}"), Summary(f"summary of {name}")])
        for name in studies
    ]
    write_pages(tmp_path, "run", found, Section("provenance", "End", []))
    for suffix in ("md", "html"):
        assert (
            re.search(r"(summary|paragraph) of \w+", page(tmp_path, suffix))[0] == "summary of own"
        )


def test_the_papers_values_are_matched_to_ours_by_label():
    ours = pd.DataFrame({"n": [1, 2], "m": [3, 4], "mine": [5, 6]}, ["a", "b"])
    panel = Panel.of(ours, paper=pd.DataFrame({"m": [40], "n": [20]}, ["b"]))
    assert panel.paper == [["", "", "", ""], ["", "20", "40", ""]]


def test_further_learners_and_heuristics_are_shown_but_judge_nothing(tmp_path):
    config = full_config()
    config["best_of_k"] |= {"datasets": ["openml/zoo", "openml/yeast"], "k": [1, 5], "seeds": 2}
    more = {"learners": ["bayes", "logistic", "CART", "cart"], "heuristics": ["Bold"]}
    wider = config | {"best_of_k": config["best_of_k"] | more}
    make_up(tmp_path, wider, ["best-of-k"])
    scores = read_table(tmp_path / "best-of-k/scores.csv")
    scores.loc[scores["method"] == "Bold", "accuracy"] = 0.999
    scores.to_csv(tmp_path / "best-of-k/scores.csv", index=False)
    plain, found = (blocks(tmp_path, c, "best_of_k") for c in (config, wider))

    assert [n for n in found if n.startswith("Claim")] == [
        n for n in plain if n.startswith("Claim")
    ]
    for name in ("table2_accuracy", "table3_seconds"):
        panels = found[name].panels
        titles = ["(a) CART", "(b) logistic regression", "(c) bayes", "(d) “CART”"]
        assert [panel.title for panel in panels] == titles
        assert [bool(panel.paper) for panel in panels] == [True, True, False, False]
        assert {tuple(panel.header[1:]) for panel in panels} == {("Bo1", "Bo5", "RPND", "Bold")}
    assert found["table2_accuracy"].panels[2].best == [[0, 4], [1, 4]]
    assert "logistic regression" in found["figure3_accuracy_difference"].caption
    assert {name.split(".")[0] for name in STUDIES["best-of-k"].drawn(wider)} <= set(found)
    bars = found["figure3_accuracy_difference_bayes"].drawing.axes[0]
    assert [text.get_text() for text in bars.figure.legends[0].texts] == ["Bo1", "Bo5", "Bold"]
    rpnd = scores.query("learner == 'bayes' and method == 'RPND' and dataset == 'zoo'")["accuracy"]
    bold = [each for each in bars.containers if each.get_label() == "Bold"]
    assert bold[0][0].get_height() == pytest.approx(0.999 - rpnd.mean())
    tests = found["tests"].numbers.set_index(["family", "comparison"])
    assert tests.loc[("bayes, against our RPND", "Bold"), "wins"] == 2


def test_a_learner_that_is_dropped_takes_only_its_own_figures_along(tmp_path, no_pictures):
    config, folder = full_config(), tmp_path / "best-of-k"
    config["best_of_k"] |= {"datasets": ["openml/zoo"], "learners": ["cart", "bayes"], "seeds": 1}
    make_up(tmp_path, config, ["best-of-k"])
    (folder / "figure4_time_ratio_edited.pdf").touch()
    for learners, ends in ((["cart", "bayes"], {"", "_bayes"}), (["cart"], {""})):
        config["best_of_k"]["learners"] = learners
        (folder / ".figure4_time_ratio.json").unlink(missing_ok=True)  # as Snakemake does
        run = Run(tmp_path, config, PUBLISHED)
        drawing.draw_printed(run, "best-of-k", "figure4_time_ratio", tmp_path)
        found = {file.stem.removeprefix("figure4_time_ratio") for file in folder.glob("*.pdf")}
        assert found == {*ends, "_edited"}


@pytest.mark.parametrize(
    ("study", "name", "tables"),
    [
        ("best-of-k", "figure1_example", []),
        ("best-of-k", "figure2_density", ["density"]),
        ("best-of-k", "figure3_accuracy_difference", ["scores"]),
        ("best-of-k", "figure4_time_ratio", ["times"]),
        ("best-of-k", "table1_datasets", ["datasets"]),
        ("best-of-k", "table2_accuracy", ["scores"]),
        ("best-of-k", "table3_seconds", ["times"]),
        ("mental-images", "figure1_mental_images", ["images"]),
        ("mental-images", "table1_root_splits", ["splits"]),
        ("mental-images", "table2_splits", ["splits"]),
        ("mental-images", "table3_f1", ["scores", "datasets"]),
    ],
)
def test_a_numbered_one_needs_only_its_own_tables(tiny, tmp_path, no_pictures, study, name, tables):
    (tmp_path / study).mkdir()
    for table in tables:
        shutil.copy(tiny[0] / study / f"{table}.csv", tmp_path / study)
    drawing.draw_printed(Run(tmp_path, tiny[1], PUBLISHED, ["Spoiled."]), study, name, tmp_path)
    alone, whole = (
        from_json((folder / study / f".{name}.json").read_bytes())[0]
        for folder in (tmp_path, tiny[0])
    )
    assert alone.caption == f"{whole.caption} Spoiled."
    assert getattr(alone, "panels", None) == getattr(whole, "panels", None)


def test_sentences_follow_the_settings_with_none_of_the_papers_learners(tmp_path):
    config = full_config()
    config["best_of_k"] |= {"datasets": ["openml/zoo"], "learners": ["bayes"], "seeds": 1}
    config["best_of_k"]["readings"] |= {"selection": "all_rows", "prediction": "hard"}
    config["mental_images"]["datasets"] = ["keel/iris"]
    config["mental_images"]["readings"] |= {"f1": "weighted", "images": "normalised"}
    make_up(tmp_path, config, PAPERS)
    write_rows(tmp_path / "best-of-k/density.csv", [])
    first = blocks(tmp_path, config, "best_of_k")
    assert "bayes" in first["figure3_accuracy_difference"].caption
    assert "leaks" in first["table2_accuracy"].caption
    assert not re.search("inside each training|products|krkopt was|is shown as", sentences(first))
    second = blocks(tmp_path, config, "mental_images")
    assert "Weighted F1" in sentences(second) and "acro F1" not in sentences(second)
    assert "Raw counts" not in sentences(second)


def test_differences_other_folds_and_the_private_data_are_shown(tmp_path):
    config = full_config()
    config["mental_images"]["datasets"] = ["keel/iris", "own/alzheimer"]
    make_up(tmp_path, config, ["mental-images"])
    scores, datasets = (tmp_path / f"mental-images/{name}.csv" for name in ("scores", "datasets"))
    rows = read_table(scores)
    rows["f1"] -= 0.1 * (rows["dataset"] == "iris") * (rows["system"] == "hierarchical")
    rows.to_csv(scores, index=False)
    read_table(datasets).assign(folds_sha256=["other", "0"]).to_csv(datasets, index=False)
    found = blocks(tmp_path, config, "mental_images")
    panel = found["table3_f1"].panels[0]
    marked = [(panel.rows[row][0], panel.header[column]) for row, column in panel.marks]
    assert marked == [("iris", "hierarchical"), ("iris", "Δr")]
    assert panel.rows[2][0] == "(average)"
    assert float(panel.rows[2][2]) == pytest.approx((0.9599 + 0.49) / 2, abs=0.001)
    assert any("The folds of iris differ" in text for text in found)


def test_a_reduced_run_on_other_data_judges_and_compares_nothing(tiny):
    verdicts = set(re.findall(r'<b class="verdict"[^>]*>([^<]*)', page(tiny[0], "html")))
    assert verdicts == {"too small to judge", "cannot be checked"}
    text = page(tiny[0])
    opening = text.partition("\n## ")[0]
    assert "for Best-of-3 (ahead on" in opening and "too small" not in opening
    assert opening.count("gives no verdicts") == opening.count("not use the papers' data") == 1
    assert "in brackets. " not in text and "| published |" not in text and "nan" not in text.split()


def test_every_variant_is_reported(tiny):
    text = page(tiny[0])
    variants = [*tiny[1]["sensitivity"]["mental_images"], "unshuffled", "all rows (leaks)", "hard"]
    assert [name for name in variants if f"| {markdown(name)} |" not in text] == []


def test_labels_stay_text(tiny):
    html = page(tiny[0], "html")
    assert "<script" not in html and "<script" not in page(tiny[0]).replace(r"\<", "")
    assert set(LABELS) <= set(map(unescape, re.findall(r"<td[^>]*>([^<]*)</td>", html)))
    with (tiny[0] / "own/analysis/errors_01.csv").open(encoding="utf-8") as file:
        written = {row["truth"] for row in csv.DictReader(file)}
    assert written == {*LABELS, "'=1+1"} - {"=1+1"}


@given(st.text())
def test_markdown_escaping_loses_nothing_but_line_breaks(text):
    assert re.sub(r"\\(.)", r"\1", markdown(text)) == " ".join(text.splitlines())
    assert not set(re.sub(r"\\.", "", markdown(text))) & set("|<*_[`$\n")


@given(st.integers(0, 999))
def test_the_last_bit_decides_no_rounding_tie(thousandths):
    tie = (thousandths + 0.5) / 1000
    near = [math.nextafter(tie, 0), tie, math.nextafter(tie, 1)]
    assert {float(number(value)) for value in near} == {as_shown(tie)}


def test_cells_that_look_equal_are_bold_alike():
    index = pd.MultiIndex.from_product([["cart"], ["a", "b"]], names=["learner", "method"])
    measures = {name: [0.6025, 0.603] for name in MEASURES}
    table = pd.DataFrame({"units": 1, **measures, "place": [1, 2]}, index)
    panel = ranking_table("ranking", "", table).panels[0]
    column = panel.header.index("accuracy")
    assert [row[column] for row in panel.rows] == ["0.603", "0.603"]
    assert [0, column] in panel.best and [1, column] in panel.best


def test_only_formulas_are_defused():
    assert [guarded(cell) for cell in ("-1", "+2.5", -3, "a=b")] == ["-1", "+2.5", -3, "a=b"]
    assert all(guarded(cell) == f"'{cell}" for cell in ("-1+A1", "@SUM(1)", " =1", "\t1"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("run", [0, 1])
def test_latex_tables_compile(redrawn, tiny, run, tmp_path):
    files = (redrawn, tiny[0])[run].rglob("*.tex")
    body = "\\clearpage\n".join(file.read_text(encoding="utf-8") for file in files)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout[-1500:]
    assert b"Float too large" not in result.stdout and b"Overfull" not in result.stdout


def test_every_float_has_a_caption_and_its_own_label(redrawn):
    text = "".join(file.read_text(encoding="utf-8") for file in redrawn.rglob("*.tex"))
    labels = set(re.findall(r"\\label\{(.*)\}", text))
    assert text.count(r"\begin{table}") == text.count(r"\caption{") == len(labels)
    table = (redrawn / "best-of-k/table2_accuracy.tex").read_text(encoding="utf-8")
    rows = [line for line in table.splitlines() if line.count(r"$\pm$") == 7]
    assert len(rows) == 30
    for row in rows:
        means = re.findall(r"& (\\textbf\{)?(\.\d+)", row)
        assert {mean for bold, mean in means if bold} == {max(mean for _, mean in means)}


def test_beyond_needs_none_of_the_papers_datasets(tmp_path):
    (tmp_path / "beyond").mkdir()
    comparison({"mine": "own"}).to_csv(tmp_path / "beyond/scores.csv", index=False)
    write_rows(tmp_path / "beyond/drasiw.csv", [])
    found = blocks(tmp_path, full_config(), "beyond")
    assert list(found["reach"].numbers) == ["model", "against", "own"]
    assert found["ranking_own"].numbers["accuracy"].is_monotonic_decreasing


def test_beyond_copes_with_one_method_of_a_users_learner(tmp_path):
    (tmp_path / "beyond").mkdir()
    rows = comparison({"zoo": "held_out", "yeast": "held_out"}).query("learner == 'cart'")
    rows = rows.assign(learner="bayes")
    write_rows(tmp_path / "beyond/drasiw.csv", [])
    for methods in (["flat"], ["RPND", "centroids"]):
        rows[rows["method"].isin(methods)].to_csv(tmp_path / "beyond/scores.csv", index=False)
        found = blocks(tmp_path, full_config(), "beyond")
        assert sorted(found["ranking_held_out"].numbers["method"]) == methods
        assert "prototype of local search had also seen most" in sentences(found)
    assert found["tests_held_out"].numbers[["family", "comparison"]].values.tolist() == [
        ["bayes", "centroids"]
    ]


def test_the_ensemble_meets_each_rival_only_where_both_ran():
    cells = [("toy", "tuned"), ("toy", "rbf_svc"), ("toy", "extra_trees"), ("text", "tuned")]
    means = pd.DataFrame(
        {"accuracy": [0.7, 0.8, 0.7, 0.1], "row_seconds": [1, 30, 2, 1]},
        pd.MultiIndex.from_tuples(cells, names=["dataset", "method"]),
    ).assign(search_seconds=1, calibrated_log_loss=1, kernel=0)
    svc, trees, table = against_rivals(means)
    assert "on 0 of 1 dataset, with a lead of −0.100" in svc.text and "30.0 times" in svc.text
    assert "on 1 of 1 dataset" in trees.text and set(table.numbers["dataset"]) == {"toy"}


def test_time_counts_only_the_jobs_of_the_current_config(tmp_path):
    files = [
        tmp_path / "results/run/benchmarks/train/openml" / name
        for name in ("zoo.tsv", "yeast.tsv", "old.tsv")
    ]
    files[0].parent.mkdir(parents=True)
    for file, seconds, memory in zip(files, (29, 20, 9), ("nan", 50, 99), strict=True):
        file.write_text(f"s\tcpu_time\tmax_rss\n30\t{seconds}\t{memory}\n")
    jobs = ["train/openml/zoo", "train/openml/yeast"]
    rules = time_per_rule(tmp_path / "results/run", jobs)
    facts = json.loads((PROJECT / "results/reference/provenance.json").read_text()) | {
        "rules": rules
    }
    rows = closing_section(facts).blocks[1].panels[0].rows
    assert rows == [["train", "2", "60", "49", "30", "50", "100.0%"]]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_commit_is_that_of_the_project_and_not_of_a_repository_round_it(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    git = ["git", "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for arguments in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "a"]):
        subprocess.run([*git, *arguments], check=True)
    assert len(checkout(tmp_path)["commit"]) == 40 and not checkout(tmp_path)["modified"]
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed/code.py").touch()
    assert checkout(tmp_path)["modified"]
    assert checkout(tmp_path / "installed")["commit"] is None
