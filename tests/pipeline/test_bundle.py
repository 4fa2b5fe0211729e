"""Opening an archive that someone else made, and reusing stored cells."""

import json
import shutil
from copy import deepcopy
from zipfile import ZipFile, ZipInfo

import pandas as pd
import pytest
from project import CATALOGUE, CONFIG, PROJECT

from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.evaluation.plugins import NONE
from dichotomies.pipeline import bundle
from dichotomies.pipeline.reusable import reusable
from dichotomies.pipeline.verification import verify
from dichotomies.studies import reuse
from dichotomies.studies.best_of_k.cells import score_cells

REFERENCE = PROJECT / "results/reference"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DICHOTOMIES_MIRROR", raising=False)


def archive(path, member="a.txt", version=1):
    with ZipFile(path, "w") as file:
        file.writestr(bundle.MARK, json.dumps({"format_version": version}))
        file.writestr(member, "text" * 9)
    return path


def link():
    (member := ZipInfo("a")).external_attr = 0o120777 << 16
    return member


@pytest.mark.parametrize("member", ["../a", "b/../../a", "/a", "..\\a", "C:/a", link()])
def test_a_path_that_leaves_the_folder_is_refused(tmp_path, member):
    with pytest.raises(InputError, match="leaves its folder"):
        bundle.unpacked(archive(tmp_path / "b.zip", member))
    assert [file.name for file in tmp_path.rglob("*") if file.is_file()] == ["b.zip"]


def test_a_damaged_oversized_or_newer_archive_is_refused(tmp_path, monkeypatch):
    whole = (path := archive(tmp_path / "b.zip")).read_bytes()
    for content in (whole[:-30], whole.replace(b"text", b"test", 1)):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            bundle.unpacked(path)
    with pytest.raises(InputError, match="newer format"):
        bundle.unpacked(archive(path, version=2))
    monkeypatch.setattr(bundle, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="unpacks to over"):
        bundle.unpacked(archive(path))


def test_a_strangers_run_imports_nothing_without_consent(tmp_path):
    facts = json.loads((REFERENCE / "provenance.json").read_bytes())
    facts["config"]["methods"] = {"theirs": {"estimator": "os.mkdir", "options": {"path": "ran"}}}
    facts["config"]["best_of_k"] |= {"methods": ["theirs"], "k": [1]}
    (folder := tmp_path / "theirs/best-of-k").mkdir(parents=True)
    (folder.parent / "provenance.json").write_text(json.dumps(facts))
    shutil.copy(REFERENCE / "best-of-k/datasets.csv", folder)
    rows = pd.read_csv(REFERENCE / "best-of-k/scores.csv.gz", nrows=1)
    pd.concat([rows, rows.assign(method="theirs", learner="none")]).to_csv(folder / "scores.csv")
    verify(folder.parent, CATALOGUE, None, 0, (said := []).append)
    assert any("Not checked: theirs" in line and "trust=true" in line for line in said)
    assert said[-1].startswith("Checked 1 of 2") and not (tmp_path / "ran").exists()


def test_only_cells_of_the_same_settings_are_reused():
    config = deepcopy(CONFIG) | {"reuse": "reference"}
    config["best_of_k"] |= {"k": [5, 7], "heuristics": ["centroid"], "learners": ["cart", "forest"]}
    assert reusable(config).table2["openml/zoo"] == {"cart": ["Bo5", "RPND"]}
    config["best_of_k"]["folds"], config["mental_images"]["permutations"] = 5, 6
    assert not reusable(config).table2 and not reusable(config).table3


def test_reused_cells_equal_trained_ones_and_a_forged_one_stops_the_run(tmp_path):
    led24 = prepare("builtin/led24", CATALOGUE.recipe("builtin/led24", {}))
    (folder := tmp_path / "best-of-k").mkdir()
    shutil.copy(REFERENCE / "best-of-k/datasets.csv", folder)
    settings = CONFIG["best_of_k"] | {"seeds": 2}
    trained = score_cells(led24, "logistic", ["Bo1"], [0, 1], range(10), 10, settings["readings"])
    stored = pd.DataFrame(trained).query("seed == 0")
    stored.to_csv(folder / "scores.csv", index=False)
    found = reuse.table2(led24, tmp_path, {"logistic": ["Bo1"]}, settings, NONE)
    assert sorted(found["scores"], key=lambda row: (row["fold"], row["seed"])) == trained
    assert (found["reused"][0]["cells"], found["reused"][0]["checked"]) == (10, 1)
    stored.assign(accuracy=0.99).to_csv(folder / "scores.csv", index=False)
    with pytest.raises(InputError, match=r"led24, logistic, Bo1.*stored 0.99.*Remove `reuse`"):
        reuse.table2(led24, tmp_path, {"logistic": ["Bo1"]}, settings, NONE)
