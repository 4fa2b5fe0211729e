"""The config's `style` section, as matplotlib's settings."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager, rcsetup

from dichotomies.errors import InputError

# Where installed, these supply the Chinese, Japanese and Korean letters that most fonts lack.
_FURTHER_FONTS = ["Noto Sans CJK JP", "WenQuanYi Zen Hei", "PingFang SC", "Microsoft YaHei"]
_BASE = str(Path(__file__).with_name("templates") / "figures.mplstyle")
_SMALL = ["xtick.labelsize", "ytick.labelsize", "legend.fontsize"]
_LABELS_STAY_TEXT = {"text.parse_math": False, "text.usetex": False}


def _fonts(wanted: str) -> list[str]:
    installed = font_manager.get_font_names()
    if wanted not in {*installed, *font_manager.font_family_aliases}:
        raise InputError(
            f"Bad config at style.font: matplotlib finds no font named {wanted}. "
            "DejaVu Sans, DejaVu Serif and STIXGeneral come with it."
        )
    further = [name for name in _FURTHER_FONTS if name in installed]
    return list(dict.fromkeys([wanted, "DejaVu Sans", *further]))


def _palette(palette: str | list[str]) -> dict[str, object]:
    if palette == "colorblind":  # the base style has it, which spares a slow import
        return {}
    import seaborn as sns

    try:
        return {"axes.prop_cycle": rcsetup.cycler(color=sns.color_palette(palette))}
    except ValueError as error:
        raise InputError(f"Bad config at style.palette: {error}") from None


def _from_file(path: str) -> dict[Any, Any]:
    try:
        found = matplotlib.rc_params_from_file(path, fail_on_error=True, use_default_template=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Bad config at style.file: {error}") from None
    if not found:
        raise InputError(f"Bad config at style.file: {path} holds none of matplotlib's settings.")
    return dict(found)


def settings(style: dict[str, Any]) -> dict[Any, Any]:
    return {
        **_from_file(_BASE),
        **_palette(style["palette"]),
        **dict.fromkeys(_SMALL, 0.92 * style["font_size"]),
        "figure.figsize": (style["width"], 4),
        "font.family": _fonts(style["font"]),
        "font.size": style["font_size"],
        "savefig.dpi": style["dpi"],
        **(_from_file(style["file"]) if style["file"] else {}),
        **_LABELS_STAY_TEXT,
    }


def styled(style: dict[str, Any]) -> AbstractContextManager[None]:
    """Figures must be both drawn and saved inside this block."""
    return matplotlib.rc_context(settings(style))
