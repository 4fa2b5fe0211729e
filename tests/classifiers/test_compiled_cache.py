import os
import re
import shutil
import signal
import subprocess
import sys
from importlib import import_module, reload

import numpy as np
import pandas as pd
import pytest
from numba.core.codegen import JITCPUCodegen
from problems import problem
from running import PROJECT

from dichotomies import BestOfKClassifier
from dichotomies.kernels import cart_dense, code_cache, newton, node_predict, tree_predict
from dichotomies.kernels.training_errors import join_subtrees

PROGRAM = """
import numpy as np
from dichotomies.kernels.split_bounds import tighten  # the quickest to compile
tighten(np.full(9, 0.5), np.array([0, 1, 3, 4]), least := np.zeros(4))
print(least[3:], len(tighten.compiled.stats.cache_hits))
"""


def start(tmp_path, cache):
    env = os.environ | {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(cache)}
    env.pop("NUMBA_CACHE_DIR", None)
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM], env=env, stdout=subprocess.PIPE, text=True
    )


@pytest.fixture
def unwritable(tmp_path):
    """A copy of the package. A file where the cache would go stops even root from writing it."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "src/dichotomies", tmp_path / "dichotomies", ignore=ignore)
    blocker = tmp_path / "dichotomies/kernels/__pycache__"
    blocker.touch()
    return blocker


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder as Linux does")
def test_jobs_that_start_at_once_fill_the_users_cache(tmp_path, unwritable):
    jobs = [start(tmp_path, tmp_path / "cache") for _ in range(3)]
    assert [job.communicate()[0][:5] for job in jobs] == ["[0.5]"] * 3
    assert start(tmp_path, tmp_path / "cache").communicate()[0] == "[0.5] 1\n"


def test_it_runs_with_no_writable_cache(tmp_path, unwritable):
    assert start(tmp_path, unwritable).communicate()[0] == "[0.5] 0\n"


def test_each_kernel_sees_one_signature():
    X, y = problem("discrete", 0)
    frozen = X.copy()
    frozen.flags.writeable = False
    for rows in (
        X,
        frozen,
        X[:, :1],
        np.asfortranarray(X, np.float32),
        pd.DataFrame(X),
        X[:, ::2].astype(int),
    ):
        for learner in ("cart", "logistic"):
            BestOfKClassifier(learner).fit(rows, y.astype(np.int8)).predict(rows)
    kernels = (cart_dense.grow, newton.solve, tree_predict.best_first, join_subtrees)
    assert [len(kernel.compiled.signatures) for kernel in kernels] == [1] * 4


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A package whose kernel takes a constant from two imports away, and a way to run it afresh."""
    package = tmp_path / "scratch"
    package.mkdir()
    (package / "deep.py").write_text("STEP = 1\n")
    (package / "near.py").write_text("from .deep import STEP\n")
    (package / "top.py").write_text(
        "from dichotomies.kernels.jit import kernel\nfrom scratch import near\n"
        "@kernel\ndef step(x):\n    return x + near.STEP\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")

    def run():
        code_cache.source_hash.cache_clear()
        modules = [reload(import_module(f"scratch.{name}")) for name in ("deep", "near", "top")]
        step = modules[-1].step
        return step(0), "cached" if step.compiled.stats.cache_hits else "compiled"

    yield package, run
    for name in [name for name in sys.modules if name.partition(".")[0] == "scratch"]:
        del sys.modules[name]


def test_an_edit_to_an_imported_file_is_compiled_in_and_announced(scratch, caplog):
    package, run = scratch
    assert run() == (1, "compiled")
    code_cache._announce.cache_clear()
    caplog.clear()
    assert (run(), caplog.text) == ((1, "cached"), "")
    (package / "deep.py").write_text("STEP = 2\n")
    assert [run(), run()] == [(2, "compiled"), (2, "cached")]
    assert "compiling" in caplog.text


def test_kernels_take_nothing_from_outside_the_folder_that_their_hash_covers():
    text = "".join(file.read_text() for file in PROJECT.glob("src/dichotomies/kernels/*.py"))
    modules = re.findall(r"(?m)^ *(?:from|import) ((?:dichotomies|\.)\S*)", text)
    assert {module.rpartition(".")[0] for module in modules} == {"dichotomies.kernels"}


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_damaged_files_are_replaced(scratch, suffix):
    package, run = scratch
    run()
    (file,) = package.glob(f"__pycache__/*.{suffix}")
    whole = file.read_bytes()
    half = len(whole) // 2
    for damaged in (b"", whole[:half], whole[:half] + b"\xff" * 64 + whole[half + 64 :]):
        file.write_bytes(damaged)
        assert [run(), run()] == [(1, "compiled"), (1, "cached")]


def test_processors_share_no_file(scratch, monkeypatch):
    package, run = scratch
    run()
    monkeypatch.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("another", "processor", ""))
    assert run() == (1, "compiled")
    assert len(list(package.glob("__pycache__/*.nbi"))) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer that sends a signal")
def test_an_interrupt_inside_a_kernel_stays_an_interrupt():
    X, weights = np.zeros((2_000_000, 1)), np.zeros(2)
    node_predict.first_side(node_predict.LINEAR, weights, X[:1])
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
            while True:
                node_predict.first_side(node_predict.LINEAR, weights, X)
    finally:
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize(("used", "unused"), [("logistic", "cart"), ("cart", "logistic")])
def test_a_job_loads_only_its_own_learner_and_nothing_for_compiling(used, unused):
    work = f"best_of_each(Nodes({used!r}, np.arange(90.0)[:, None], np.arange(90) % 3), [2], 0)"
    start = "import sys, numpy as np; from dichotomies.structure.selection import *"
    exec(f"{start}; {work}", {})  # fills the cache
    program = f"{start}; {work}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert f"dichotomies.learners.{used}" in loaded
    assert not {"sklearn", "scipy.linalg", "scipy.sparse", f"dichotomies.learners.{unused}"} & {
        *loaded
    }


def test_numba_still_has_the_internals_that_the_cache_leans_on():
    """If this fails, adapt code_cache.py and jit.py before raising numba's bound."""
    from numba import njit
    from numba.core.caching import CompileResultCacheImpl, FunctionCache

    overridden = {
        CompileResultCacheImpl: {"get_filename_base": 3, "reduce": 2, "rebuild": 3},
        FunctionCache: {"load_overload": 3, "save_overload": 3, "flush": 1, "_load_overload": 3},
    }
    for base, methods in overridden.items():
        assert {name: getattr(base, name).__code__.co_argcount for name in methods} == methods
    assert FunctionCache._impl_class is CompileResultCacheImpl
    assert {"_cache"} < {*vars(njit(lambda: 0))}
