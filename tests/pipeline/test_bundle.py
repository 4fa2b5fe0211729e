"""Opening an archive that someone else made."""

import json
from zipfile import ZipFile, ZipInfo

import pytest

from dichotomies.errors import InputError
from dichotomies.pipeline import bundle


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
