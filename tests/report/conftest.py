import pytest
from made_up_results import PROJECT, full_config

from dichotomies.pipeline.redrawing import redraw
from dichotomies.studies import drawing


def _empty_figure(figure, folder, stem, formats):
    for suffix in {"png", *formats}:
        (folder / stem).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{stem}.{suffix}").touch()
    return {"inches": 7, "opening": figure.opening}


@pytest.fixture
def no_pictures(monkeypatch):
    """Saving figures takes most of the time of drawing."""
    monkeypatch.setattr(drawing, "save_figure", _empty_figure)


@pytest.fixture(scope="session")
def redrawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference") / "redrawn"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "save_figure", _empty_figure)
        redraw(PROJECT / "results/reference", folder, full_config()["style"], PROJECT)
    return folder
