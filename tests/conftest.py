import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("DICHOTOMIES_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real datasets: set DICHOTOMIES_MIRROR to a folder that holds them")
    return Path(folder).resolve()
