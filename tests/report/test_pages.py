import csv
import json
import os
import re
import shutil
import subprocess
from html import unescape
from importlib import import_module

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import PROJECT, PUBLISHED, comparison, full_config, make_up

from dichotomies.errors import InputError
from dichotomies.files import write_rows
from dichotomies.pipeline import publishing
from dichotomies.pipeline.origin import checkout
from dichotomies.pipeline.page import write_report
from dichotomies.pipeline.provenance import closing_blocks, time_per_rule
from dichotomies.report import sections
from dichotomies.report.outputs import list_benchmarks
from dichotomies.report.plots import STYLE
from dichotomies.report.stored import Run, read_table
from dichotomies.report.text import inert, markdown
from dichotomies.studies.registry import STUDIES

PAPERS = ["best-of-k", "mental-images"]
LABELS = ["NA", "01", "<script>x</script>", r"$\nope$ 5% & _", "=1+1", "[a|b]*", "Ωé"]


def build(folder, config, studies, **options):
    make_up(folder, config, studies, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sections, "DPI", 40)
        for study in studies:
            sections.draw_study(study, folder, config, PUBLISHED)
    write_report(folder, config, studies, PROJECT)
    return folder


def page(folder, suffix="md"):
    return (folder / f"report.{suffix}").read_text(encoding="utf-8")


def blocks(folder, config, study):
    """A study's blocks by name, without saving any figure."""
    module = import_module(f"dichotomies.studies.{study.replace('beyond', 'comparison')}.section")
    with matplotlib.rc_context(STYLE):
        found = module.section(Run(folder, config, PUBLISHED))
        return {getattr(block, "name", None) or str(block): block for block in found}


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    config = full_config() | {"mirror": "/secret/mirror"}
    config["own"]["datasets"] = {"mine": {"path": "/secret/mine.csv"}}
    return build(tmp_path_factory.mktemp("full"), config, PAPERS), config


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """One dataset, learner, K and seed, with labels that are awkward everywhere."""
    config = full_config()
    config["best_of_k"] |= {"datasets": ["own/NA"], "learners": ["cart"], "k": [3], "seeds": 1}
    config["mental_images"] |= {"datasets": ["builtin/iris"], "splits_dataset": "builtin/iris"}
    config["mental_images"]["figure"]["classes"] = LABELS[:4]
    config["own"]["datasets"] = {"01": {"path": "x.csv"}}
    studies = [*PAPERS, "own", "sensitivity"]
    return build(tmp_path_factory.mktemp("tiny"), config, studies, labels=LABELS), config


def test_every_declared_file_is_written_and_no_other(full, tiny):
    for folder, _ in (full, tiny):
        for study in PAPERS:
            written = {f.name for f in (folder / study).iterdir() if re.match("table|fig", f.name)}
            assert written == set(STUDIES[study].drawn())


def test_csv_tables_have_the_columns_of_their_published_twins(full):
    for study, name, extra, rows in [
        ("best-of-k", "table1_datasets", [], 15),
        ("best-of-k", "table2_accuracy", [], 210),
        ("best-of-k", "table3_seconds", [], 210),
        ("mental-images", "table3_f1", ["selection"], 75),
    ]:
        ours = read_table(full[0] / study / f"{name}.csv")
        twin = read_table(PUBLISHED / f"{study.replace('-', '_')}_{name}.csv")
        assert list(ours) == [*twin, *extra]
        assert list(ours.select_dtypes("number")) == list(twin.select_dtypes("number"))
        assert len(ours.dropna()) == rows


def test_a_full_run_opens_with_verdicts_and_states_its_gaps(full):
    text = page(full[0])
    assert text.index("## Verdicts") < text.index("120 of 120 cells") < text.index("Figure 1")
    assert "too small" not in text and "differ from those" not in text
    assert len(re.findall(r"not legible(?= \|)", text)) == 72 + 2 * 7
    assert "marketing (seeded folds" in text
    table = (full[0] / "mental-images/table3_f1.md").read_text(encoding="utf-8")
    assert table.count("| alzheimer |  | not public |") == 3
    assert re.search(r"\(average\) \|  \| 0\.765", table)
    assert not re.search(r'(src|href)="(?!data:|#)', page(full[0], "html"))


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
    assert text.count("not the papers' data") == 3
    assert "as published" not in text and "| published |" not in text and "nan" not in text.split()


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


def test_only_formulas_are_defused():
    assert [inert(cell) for cell in ("-1", "+2.5", -3, "a=b")] == ["-1", "+2.5", -3, "a=b"]
    assert all(inert(cell) == f"'{cell}" for cell in ("-1+A1", "@SUM(1)", " =1", "\t1"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_compile(full, tiny, tmp_path):
    files = [*full[0].rglob("*.tex"), *tiny[0].rglob("*.tex")]
    body = "\\clearpage\n".join(file.read_text(encoding="utf-8") for file in files)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout[-1500:]
    assert b"Float too large" not in result.stdout and b"Overfull" not in result.stdout


def test_beyond_needs_none_of_the_papers_datasets(tmp_path):
    (tmp_path / "beyond").mkdir()
    comparison({"mine": "own"}).to_csv(tmp_path / "beyond/scores.csv", index=False)
    write_rows(tmp_path / "beyond/drasiw.csv", [])
    found = blocks(tmp_path, full_config(), "beyond")
    assert list(found["reach"].numbers) == ["model", "against", "own"]
    assert found["ranking_own"].numbers["accuracy"].is_monotonic_decreasing


def test_time_counts_only_the_jobs_of_the_current_config(full, tmp_path):
    files = [
        tmp_path / "results/run/benchmarks/train/openml" / name
        for name in ("zoo.tsv", "yeast.tsv", "old.tsv")
    ]
    files[0].parent.mkdir(parents=True)
    for file, memory in zip(files, ("-", 50, 99), strict=True):
        file.write_text(f"s\th:m:s\tmax_rss\tcpu_time\n30\t0:00:30\t{memory}\t20\n")
    record = tmp_path / "results/run/records/train/openml/zoo.json"
    record.parent.mkdir(parents=True)
    record.write_text('{"cpu_seconds": 29}')
    list_benchmarks(tmp_path / "results/run/benchmarks", [None, *files[:2]])
    rules = time_per_rule(tmp_path / "results/run")
    facts = json.loads((full[0] / "provenance.json").read_text()) | {"rules": rules}
    rows = closing_blocks(facts)[0]["panels"][0]["rows"]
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


def test_publishing_copies_a_full_run_without_machine_paths(full, tmp_path):
    folder, config = full
    target = tmp_path / "replication"
    (target / "stale").mkdir(parents=True)
    publishing.publish(folder, config, PAPERS, target)
    assert {file.name for file in target.iterdir()} == {*PAPERS, "README.md", "provenance.json"}
    scores = read_table(target / "best-of-k/scores.csv.gz")
    assert scores.equals(read_table(folder / "best-of-k/scores.csv"))
    images = re.findall(r"!\[.*?\]\((.*?)\)", (target / "README.md").read_text(encoding="utf-8"))
    assert images and all((target / image).exists() for image in images)
    facts = (target / "provenance.json").read_text()
    assert "/secret" not in facts and str(PROJECT) not in facts
    assert len(json.loads(facts)["datasets"]["mental-images"]) == 25


def test_a_refused_run_leaves_the_published_one_alone(full, tiny, tmp_path, monkeypatch):
    target = tmp_path / "replication"
    (target / "kept").mkdir(parents=True)
    monkeypatch.setattr(publishing, "MOST_BYTES", 1000)
    for run, studies, message in [
        (tiny, PAPERS, "seeds is 1, not 50"),
        (full, PAPERS[:1], "mental_images.datasets is empty"),
        (full, PAPERS, "the limit is 1,000"),
    ]:
        with pytest.raises(InputError, match=message):
            publishing.publish(*run, studies, target)
    assert list(tmp_path.rglob("*")) == [target, target / "kept"]
