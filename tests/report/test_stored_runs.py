import json
import shutil

import pytest
from made_up_results import PROJECT, full_config

from dichotomies.errors import InputError
from dichotomies.files import FORMAT_VERSION, read_rows, write_rows
from dichotomies.pipeline import publishing
from dichotomies.pipeline.origin import record_origin
from dichotomies.pipeline.provenance import checksums
from dichotomies.pipeline.redrawing import redraw
from dichotomies.pipeline.report_settings import to_publish
from dichotomies.pipeline.stored_run import open_run

REFERENCE = PROJECT / "results/reference"


def facts_of(folder):
    return json.loads((folder / "provenance.json").read_bytes())


def rewrite(folder, facts):
    (folder / "provenance.json").write_text(json.dumps(facts))


def part_of_reference(folder, studies, signed=True):
    """Without checksums and the keys added since, it is as the first release stored a run."""
    facts = facts_of(REFERENCE)
    facts["studies"] = {name: facts["studies"][name] for name in studies}
    for name in studies:
        shutil.copytree(REFERENCE / name, folder / name)
    facts["checksums"] = checksums(folder, studies)
    if not signed:
        del facts["checksums"]
        facts["config"] = {
            key: facts["config"][key] for key in ("run", "best_of_k", "mental_images")
        }
        facts["config"]["best_of_k"].pop("heuristics", None)
    rewrite(folder, facts)
    return folder


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_reference_is_whole():
    assert "checksums" in open_run(REFERENCE)


def test_a_folder_of_the_first_release_is_drawn_and_left_unchanged(tmp_path, no_pictures, redrawn):
    stored = part_of_reference(tmp_path / "old", ["mental-images"], signed=False)
    before = contents(stored)
    (tmp_path / "out/stale").mkdir(parents=True)
    redraw(stored, tmp_path / "out", full_config()["style"])
    assert contents(stored) == before and not (tmp_path / "out/stale").exists()
    table = "mental-images/table3_f1.csv"
    assert (tmp_path / "out" / table).read_bytes() == (redrawn / table).read_bytes()
    commit = facts_of(stored)["studies"]["mental-images"]["commit"][:12]
    assert f"measured by commit {commit}" in (tmp_path / "out/report.html").read_text("utf-8")
    with pytest.raises(InputError, match="would replace the results"):
        redraw(REFERENCE, stored, full_config()["style"])


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(
    "damage",
    [
        lambda content: None,
        lambda content: b"",
        lambda content: content[:-4],
        lambda content: b"".join(content.splitlines(True)[:-1]),
        lambda content: b"".join(content.splitlines(True)[:-30]),
        lambda content: content.replace(b",0.9", b",x", 1),
        lambda content: content.replace(b",0.9", b",9", 1),
        lambda content: content.replace(b"f1", b"f2", 1),
        lambda content: bytes(range(256)) + b"\n",
    ],
)
def test_a_damaged_table_is_named_and_nothing_is_replaced(tmp_path, damage, signed):
    stored = part_of_reference(tmp_path / "run", ["mental-images"], signed)
    file = stored / "mental-images/scores.csv"
    content = damage(file.read_bytes())
    file.unlink() if content is None else file.write_bytes(content)
    (tmp_path / "out/kept").mkdir(parents=True)
    with pytest.raises(InputError, match=r"is damaged: mental-images/scores\.csv"):
        redraw(stored, tmp_path / "out", full_config()["style"])
    assert sorted(tmp_path.glob("[!r]*/*")) == [tmp_path / "out/kept"]


def test_a_cut_archive_is_named(tmp_path):
    stored = part_of_reference(tmp_path, ["mental-images"])
    file = stored / "mental-images/trees.csv.gz"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"trees\.csv\.gz cannot be unpacked"):
        open_run(stored)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda facts: facts | {"format_version": FORMAT_VERSION + 1}, "newer than this version"),
        (lambda facts: facts | {"checksums": {"future/scores": ""}}, "does not know"),
        (lambda facts: facts | {"studies": {"beyond": {}}}, "damaged: in provenance.json"),
        (lambda facts: [], "no valid format_version"),
    ],
)
def test_a_newer_or_garbled_record_is_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=r"has no provenance\.json"):
        open_run(tmp_path)
    rewrite(tmp_path, change(facts_of(REFERENCE)))
    with pytest.raises(InputError, match=message):
        open_run(tmp_path)


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A reference of two studies, and a run of one of them. Drawing is tested elsewhere."""

    def draw(stored, target, *_):
        open_run(stored)
        for name in ("report.md", "report.html"):
            (target / name).touch()

    monkeypatch.setattr(publishing, "draw_stored", draw)
    config = full_config() | {"mirror": "/secret/mirror"}
    config["mental_images"]["alzheimer"] = "/secret/patients.csv"
    made = shutil.copytree(REFERENCE / "mental-images", tmp_path / "run/mental-images")
    trees = read_rows(made / "trees.csv.gz")
    write_rows(made / "trees.csv", [row | {"f1": 0.5} for row in trees])
    write_rows(made / "reused.csv", [])
    record_origin(made / "origin.json")
    benchmarks = tmp_path / "run/benchmarks"
    for rule in ("mental_study", "compare"):
        (benchmarks / rule).mkdir(parents=True)
        (benchmarks / rule / "a.tsv").write_text("s\tmax_rss\tcpu_time\n3\t5\t2\n")
    reference = part_of_reference(tmp_path / "results/reference", ["mental-images", "beyond"])

    def publish(*parts):
        publishing.publish(
            tmp_path / "run", config, parts, ["mental_study/a", "compare/a"], tmp_path
        )
        return facts_of(reference)

    return reference, publish


def test_publishing_one_study_keeps_the_others_and_their_provenance(published, tmp_path):
    reference, publish = published
    before, beyond = facts_of(reference), contents(reference / "beyond")
    after = publish("mental-images")
    assert contents(reference / "beyond") == beyond
    assert after["studies"]["beyond"] == before["studies"]["beyond"]
    assert (
        after["studies"]["mental-images"]["commit"]
        == json.loads((tmp_path / "run/mental-images/origin.json").read_bytes())["commit"]
    )
    assert checksums(reference, ["mental-images"]) == checksums(tmp_path / "run", ["mental-images"])
    assert after["rules"]["compare"] == before["rules"]["compare"]
    assert after["rules"]["mental_study"]["seconds"] == 3
    assert "/secret" not in json.dumps(after) and str(PROJECT) not in json.dumps(after)
    assert [file.name for file in (tmp_path / "docs/replication").iterdir()] == ["README.md"]


def test_publishing_one_table_gives_it_its_own_provenance(published, tmp_path):
    reference, publish = published
    before = facts_of(reference)
    after = publish("mental-images/trees")
    changed = [name for name, old in before["checksums"].items() if after["checksums"][name] != old]
    assert changed == ["mental-images/trees"]
    assert list(after["studies"]["mental-images"].pop("tables")) == ["trees"]
    assert after["studies"] == before["studies"]


def test_a_refused_publication_leaves_both_folders_alone(published, tmp_path, monkeypatch):
    (tmp_path / "docs/replication").mkdir(parents=True)
    (tmp_path / "docs/replication/kept").touch()
    before = contents(tmp_path)
    monkeypatch.setattr(publishing, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="the limit is 1,000"):
        published[1]("mental-images")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("parts", "key", "change", "message"),
    [
        (None, "best_of_k", {"seeds": 1}, "best_of_k.seeds is 1, not 50"),
        (None, "mental_images", {"datasets": []}, "mental_images.datasets lacks 25"),
        ("sensitivity", "best_of_k", {"k": [1]}, "best_of_k.k lacks"),
        (["beyond/scores"], "beyond", {"seeds": 2}, "beyond.seeds is not the default"),
        (["own"], "own", {}, "own is no study or table"),
        (["beyond/nope"], "own", {}, "beyond/nope is no study or table"),
    ],
)
def test_only_a_full_run_is_published(parts, key, change, message):
    config = full_config() | {"publish": parts}
    config[key] |= change
    with pytest.raises(InputError, match=message):
        to_publish(config, ["best-of-k"])


def test_a_users_data_is_never_published_and_one_paper_needs_only_its_own_protocol():
    config, reported = full_config(), ["best-of-k", "mental-images", "own", "beyond"]
    assert to_publish(config, reported) == ["best-of-k", "mental-images", "beyond"]
    config["best_of_k"]["datasets"] = []
    assert to_publish(config | {"publish": "mental_images"}, []) == ["mental-images"]
