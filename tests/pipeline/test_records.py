import os
import py_compile
import sys
import time
from importlib import import_module

import pytest
from running import PROJECT

from dichotomies.pipeline import jobs, loaded_code, records
from dichotomies.pipeline.loaded_code import code_hash, is_unchanged, loaded_modules


def test_only_comments_docstrings_and_layout_leave_a_hash_alone(tmp_path):
    sources = ["def f(): return 1", '"""A."""\ndef f():\n    "B"\n    return (1)  # C', "f = 1"]
    hashes = []
    for number, source in enumerate(sources):
        (file := tmp_path / f"{number}.py").write_text(source)
        hashes.append(code_hash(file))
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.fixture
def hers(tmp_path, monkeypatch):
    (tmp_path / "her_code").mkdir()
    (tmp_path / "her_code/__init__.py").write_text("from . import used")
    for name in ("used", "unused"):
        (tmp_path / f"her_code/{name}.py").write_text("A = 1")
    monkeypatch.syspath_prepend(tmp_path)
    import_module("her_code")
    yield lambda started: {
        name: code for name, code in loaded_modules([], started).items() if "her_code" in name
    }
    del sys.modules["her_code"], sys.modules["her_code.used"]


def test_a_record_has_just_the_modules_that_were_loaded(hers):
    modules = hers(time.time_ns())
    assert list(modules) == ["her_code/__init__.py", "her_code/used.py"]
    assert is_unchanged(modules)
    assert not is_unchanged(modules | {"gone.py": "abc"})


def test_a_record_holds_only_under_its_libraries_versions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = {"path": "out", "text": "a"}
    job = records.Job("logs/a/b.log", "dichotomies.files.write_text", arguments, ["out"])
    jobs.run(job, time.time_ns())
    now = {name: records._version(name) for name in records.LIBRARIES}
    for library, holds in {"matplotlib": True, "numpy": False}.items():
        monkeypatch.setattr(records, "_version", (now | {library: "0.1"}).get)
        assert records.matches(job) == holds


def test_code_that_was_edited_during_a_job_is_never_taken_as_current(hers):
    assert not is_unchanged(hers(0))


def test_an_edit_that_keeps_size_and_date_is_not_hidden_by_bytecode(hers, tmp_path):
    source = tmp_path / "her_code/unused.py"
    os.utime(source, (1e9, 1e9))
    timestamp = py_compile.PycInvalidationMode.TIMESTAMP
    os.utime(py_compile.compile(source, invalidation_mode=timestamp), (1e9, 1e9))
    source.write_text("A = 2")
    os.utime(source, (1e9, 1e9))
    loaded_code.drop_old_bytecode([])
    assert import_module("her_code.unused").A == 2
    del sys.modules["her_code.unused"]


def test_the_modules_without_effect_are_left_out_of_a_record_and_no_others_are():
    import_module("dichotomies.pipeline.jobs")
    recorded = loaded_modules(["dichotomies"], time.time_ns())
    loaded = {
        m.__file__.partition("/src/")[2]
        for n, m in sys.modules.items()
        if n.startswith("dichotomies")
    }
    assert loaded - {*recorded} == {*loaded_code.NO_EFFECT}


def test_no_script_reads_a_setting_that_its_record_would_miss():
    scripts = PROJECT.glob("workflow/scripts/*.py")
    assert [script.name for script in scripts if "snakemake.config" in script.read_text()] == []


@pytest.mark.parametrize(
    ("edit", "is_same"),
    [
        (lambda code: code + "def third(): pass\n", True),
        (lambda code: code.replace("return 2", "return 3"), True),
        (lambda code: code.replace("return 1", "return 3"), False),
        (lambda code: code.replace("SIZE = 5", "SIZE = 6"), False),
        (lambda code: code + "@print\ndef third(): pass\n", False),
    ],
)
@pytest.mark.parametrize("call", ["helper()", "globals()['hel' + 'per']()"])
def test_only_the_code_that_a_method_reaches_makes_it_stale(tmp_path, edit, is_same, call):
    code = f"SIZE = 5\ndef helper(): return 1\ndef first(): return {call}\ndef second(): return 2\n"
    hashes = []
    for name, source in (("a", code), ("b", edit(code))):
        (tmp_path / name).mkdir()
        (file := tmp_path / name / "mine.py").write_text(source)
        hashes.append(loaded_code._hashes({"mine.py": file}, ["first"]))
    assert (hashes[0] == hashes[1]) == (is_same and call == "helper()")
