import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from problems import problem
from running import PROJECT

from dichotomies import BestOfKClassifier
from dichotomies.learners import growing, newton, routing

PROGRAM = """
import numpy as np
from dichotomies.learners.routing import first_side
print(first_side(0, np.zeros(2), np.ones((1, 1))), sum(first_side.stats.cache_hits.values()))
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
    blocker = tmp_path / "dichotomies/learners/__pycache__"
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
    kernels = (growing.grow, newton.solve, routing.first_side, routing.join_subtrees)
    assert [len(kernel.signatures) for kernel in kernels] == [1] * 4
