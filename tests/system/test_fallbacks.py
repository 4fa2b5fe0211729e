"""Both sites down. Needs the mirror, with the fallbacks' own bytes in its fallbacks.zip."""

import zipfile
from urllib.parse import urlsplit

import numpy as np
import pytest
from loopback import serving
from project import CATALOGUE, CONFIG, PROJECT

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.datasets.downloading import download
from dichotomies.datasets.fetching import Patience
from dichotomies.datasets.prepare import prepare

PAPERS = [*CONFIG["best_of_k"]["datasets"], *CONFIG["mental_images"]["datasets"]]


@pytest.mark.parametrize("name", [name for name in PAPERS if name != "builtin/led24"])
def test_the_fallback_gives_the_rows_order_and_folds_of_the_reference(
    name, mirror, tmp_path, monkeypatch
):
    monkeypatch.delenv("DICHOTOMIES_MIRROR")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    catalogue = Catalogue(PROJECT / "config/datasets.yaml")
    entry = catalogue.entry(name)
    file = f"{name.split('/')[0]}/{entry['file']}"
    path = urlsplit(entry["fallback_url"]).path
    with serving() as server, zipfile.ZipFile(mirror / "fallbacks.zip") as copies:
        catalogue.sites = dict.fromkeys(catalogue.sites, f"{server.url}/down")
        entry["fallback_url"] = server.url + path
        server.answers[f"/down/{entry.get('openml_id', entry['file'])}"] = [(503, b"")]
        for part in {path.replace("{fold}", fold) for fold in "12345"}:
            copy = part.rpartition("/")[2]
            differs = copy in copies.namelist()  # the others are the mirror's file
            server.answers[part] = [copies.read(copy) if differs else (mirror / file).read_bytes()]
        download(catalogue, tmp_path / file, None, Patience(attempts=2, first_wait=0))
    assert [asked.startswith("/down") for asked in server.asked[:3]] == [True, True, False]

    recipe = CATALOGUE.recipe(name, {})
    ours, reference = (prepare(name, recipe, folder / file) for folder in (tmp_path, mirror))
    for array in ("values", "y", "nominal", "one_hot", "given_folds"):
        np.testing.assert_array_equal(getattr(ours, array), getattr(reference, array))
