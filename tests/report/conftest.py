from dataclasses import replace

import pytest
from made_up_results import PROJECT, full_config

from dichotomies.pipeline.redrawing import redraw
from dichotomies.studies import drawing


def _empty_figure(figure, folder, stem, formats):
    suffixes = list(dict.fromkeys(["png", *formats]))
    for suffix in suffixes:
        (folder / stem).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{stem}.{suffix}").touch()
    return replace(figure, stem=stem, suffixes=suffixes, inches=7, drawing=None)


@pytest.fixture
def no_pictures(monkeypatch):
    """Saving figures takes most of the time of drawing."""
    monkeypatch.setattr(drawing, "save_figure", _empty_figure)


@pytest.fixture(scope="session")
def redrawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference") / "redrawn"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "save_figure", _empty_figure)
        redraw(PROJECT / "results/reference", folder, full_config()["style"])
    return folder
