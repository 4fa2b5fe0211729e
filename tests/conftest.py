import os
from pathlib import Path

import pytest
from hypothesis import settings
from project import CATALOGUE, CONFIG

from dichotomies.datasets.catalogue import DOWNLOADS
from dichotomies.datasets.prepare import prepare

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("DICHOTOMIES_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real datasets: set DICHOTOMIES_MIRROR to a folder that holds them")
    return Path(folder).resolve()


@pytest.fixture(scope="session", params=CONFIG["best_of_k"]["datasets"])
def first_paper_dataset(request, mirror):
    files = [path.replace(DOWNLOADS, str(mirror)) for path in CATALOGUE.files(request.param, {})]
    return prepare(request.param, CATALOGUE.recipe(request.param, {}), *files)
