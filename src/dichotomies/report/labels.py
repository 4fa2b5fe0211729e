"""Users' names and labels, made fit for a figure."""

from collections.abc import Iterable
from functools import cache

import matplotlib
from matplotlib import font_manager

_LONGEST = 40


@cache
def _letters(families: tuple[str, ...]) -> set[int]:
    files = [font_manager.findfont(font_manager.FontProperties(family=[f])) for f in families]
    return {code for file in files for code in font_manager.get_font(file).get_charmap()}


def short(label: str) -> str:
    """One line that keeps both ends. A letter that no font has shows as its code, not as a box."""
    known = _letters(tuple(matplotlib.rcParams["font.family"]))
    line = " ".join(label.splitlines()).expandtabs(1)
    line = "".join(c if ord(c) in known else f"[{ord(c):04X}]" for c in line)
    half = _LONGEST // 2
    return line if len(line) <= _LONGEST else f"{line[: half - 1]}…{line[-half:]}"


def _is_drawable(label: str) -> bool:
    return all(letter.isspace() or short(letter) == letter for letter in label)


def figure_labels(labels: Iterable[str]) -> dict[str, str]:
    """Each label as a figure shows it.

    If the fonts lack a letter, or shortening makes two labels alike, all get a number, which the
    table of classes explains.
    """
    shown = {label: short(label) for label in labels}
    if all(map(_is_drawable, shown)) and len(set(shown.values())) == len(shown):
        return shown
    return {
        label: short(f"#{number} {label}") if _is_drawable(label) else f"#{number}"
        for number, label in enumerate(shown, 1)
    }
