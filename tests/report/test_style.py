import matplotlib
import pandas as pd
import pytest
import seaborn as sns
from made_up_results import PROJECT, full_config
from matplotlib.colors import to_rgb

from dichotomies.errors import InputError
from dichotomies.pipeline.config import checked
from dichotomies.pipeline.report_settings import check_style
from dichotomies.report import plots
from dichotomies.report.model import Figure
from dichotomies.report.ranking import cost_figure, rank_diagram
from dichotomies.report.saving import save_figure
from dichotomies.report.style import styled


def saved(folder, **changes):
    style = full_config()["style"] | changes
    with styled(style):
        drawing, (ax,) = plots.canvas(1)
        ax.plot([0, 1], color=plots.colours(["a"])["a"])
        ax.set_title(r"$\nope$")
        save_figure(Figure("f", "", drawing), folder, "f", style["formats"])
        return ax.title


def test_the_style_reaches_the_files(tmp_path):
    style = {"font": "DejaVu Serif", "font_size": 12, "width": 4, "dpi": 50, "palette": ["#123456"]}
    title = saved(tmp_path, formats=["svg", "eps"], **style)
    assert sorted(file.suffix for file in tmp_path.iterdir()) == [".eps", ".png", ".svg"]
    assert (title.get_fontname(), title.get_fontsize()) == ("DejaVu Serif", 12)
    assert matplotlib.image.imread(tmp_path / "f.png").shape[:2] == (50, 200)
    assert "#123456" in (tmp_path / "f.svg").read_text()


def test_the_default_palette_is_seaborns_of_that_name():
    with styled(full_config()["style"]):
        assert [to_rgb(f"C{at}") for at in range(10)] == sns.color_palette("colorblind")


def test_a_style_file_has_the_last_word_but_labels_stay_text(tmp_path):
    (tmp_path / "my.mplstyle").write_text(
        "axes.titlesize: 5\ntext.usetex: True\nsavefig.dpi: figure"
    )
    assert saved(tmp_path, file=str(tmp_path / "my.mplstyle")).get_fontsize() == 5


@pytest.mark.parametrize(
    "change", [{"font": "No Such"}, {"palette": "nope"}, {"palette": ["nope"]}, {"file": "absent"}]
)
def test_a_bad_style_is_refused_by_name(change):
    config = full_config()
    config["style"] |= change
    with pytest.raises(InputError, match=f"Bad config at style.{next(iter(change))}"):
        check_style(config)


def test_a_size_from_the_command_line_is_a_number():
    config = full_config()
    config["style"]["width"] = "3.5"
    assert checked(config, PROJECT)["style"]["width"] == 3.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("second", [0.5, 0.6])
def test_a_rank_diagram_of_two_methods_has_room_for_its_title(tmp_path, second):
    scores = pd.DataFrame({"a": [0.5, 0.5], "b" * 60: second})
    with styled(full_config()["style"] | {"dpi": 30}):
        save_figure(rank_diagram("f", "accuracy", {"CART": scores}), tmp_path, "f", [])
    assert (tmp_path / "f.png").stat().st_size


def test_the_labels_of_a_narrow_cost_figure_stay_apart():
    methods = pd.DataFrame(
        1.0, ["a long name of a method"], ["value", "low", "high", "fit_seconds"]
    )
    with styled(full_config()["style"] | {"width": 3.4, "font_size": 8}):
        drawing = cost_figure("f", "", methods, "accuracy minus the optimal tree's").drawing
        drawing.draw_without_rendering()
        left, right = (ax.xaxis.label.get_window_extent() for ax in drawing.axes)
    assert not left.overlaps(right)


def test_labels_can_be_told_apart_without_their_font():
    with matplotlib.rc_context({"font.family": ["DejaVu Sans"]}):
        assert [plots.short(label) for label in ("猫", "犬", "é")] == ["[732B]", "[72AC]", "é"]
        assert plots.short("x" * 60 + "1") != plots.short("x" * 60 + "2")
