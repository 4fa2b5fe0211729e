"""Numbers as text, and text that stays text in Markdown, LaTeX and spreadsheets."""

import math
import re
from collections.abc import Iterable, Sequence

import pandas as pd

from dichotomies.learners.registry import LEARNERS, title_of

MISSING = "–"
NOT_LEGIBLE = "not legible"

_POWER = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans("-0123456789", _POWER)
_LATEX = {
    **{raised: f"$^{{{plain}}}$" for plain, raised in zip("-0123456789", _POWER, strict=True)},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*'`"},  # no options, no ligatures
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "–": "--",
    "Δ": r"$\Delta$",
    "“": "``",
    "”": "''",
}


def number(value: float, form: str = ".3f", limits: Iterable[float] = ()) -> str:
    """It gets further digits while rounding would take it onto or across one of the `limits`."""
    if pd.isna(value):
        return MISSING
    sign, _, rest = form.partition(".")
    digits, scale = int(rest[:-1]), 100 if form.endswith("%") else 1
    for limit in limits:
        gap = round(value - limit, 10)
        while gap and gap * round(round(value * scale, digits) / scale - limit, 12) <= 0:
            digits += 1
    return _rounded(value, f"{sign}.{digits}{rest[-1]}").replace("-", "−")


def scientific(value: float) -> str:
    """As "1.273 × 10⁸"."""
    digits, _, power = f"{value:.3e}".partition("e")
    return f"{digits} × 10{str(int(power)).translate(_RAISED)}" if power else digits


def p_value(p: float, least: float = 0.0001) -> str:
    return f"< {least}" if p < least else number(p, f".{-round(math.log10(least))}f", [least, 0.05])


def as_shown(value: float, form: str = ".3f") -> float:
    """The value that `number` prints. NumPy's `round` can take a tie the other way."""
    return float(_rounded(value, form))


def _rounded(value: float, form: str) -> str:
    # A mean's last bits vary with the library's version, and must not decide a tie.
    return format(float(f"{value:.12g}"), form.replace(".", "z."))


def with_interval(
    estimate: tuple[float, float, float], form: str = "+.3f", limits: Sequence[float] = ()
) -> str:
    value, low, high = (number(part, form, limits) for part in estimate)
    return value if math.isnan(estimate[1]) else f"{value} [{low}, {high}]"


def span(low: float, high: float) -> str:
    return MISSING if math.isnan(low) else f"{number(low)} to {number(high)}"


def seconds(value: float) -> str:
    """Three significant digits, without an exponent."""
    digits = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return number(value, f".{min(max(digits, 0), 4)}f")


def with_spread(cells: pd.DataFrame, form: str = ".3f", missing: str = MISSING) -> pd.Series:
    """The columns `mean` and `sd` as ".91 ± .02". A single run has no sd."""
    texts = [
        " ± ".join(number(value, form) for value in pair if pd.notna(value)) or missing
        for pair in zip(cells["mean"], cells["sd"], strict=True)
    ]
    return pd.Series([re.sub(r"\b0\.", ".", text) for text in texts], cells.index, str)


def listing(items: Iterable[object]) -> str:
    return ", ".join(map(str, items)) or "none"


def in_words(items: Iterable[object], last: str = "and") -> str:
    """As "a, b and c"."""
    *others, final = map(str, items)
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def learner_title(name: str) -> str:
    """A user's own learner goes by its name, in quotes if that is another's title."""
    return f"“{name}”" if name in map(title_of, LEARNERS) else title_of(name)


def markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(text.splitlines()))


def latex(text: str) -> str:
    """pdfLaTeX, which lacks most scripts, prints a code point where LuaLaTeX prints the letter."""

    def escape(character: str) -> str:
        if character in _LATEX:
            return _LATEX[character]
        if character.isspace():
            return " "
        if " " <= character <= "~" or ("À" <= character <= "ÿ" and character not in "ÐÞðþ"):
            return character
        code = f"U+{ord(character):04X}"
        return rf"\ifdefined\Uchar\symbol{{{ord(character)}}}\else{{}}{code}\fi{{}}"

    return "-{}".join("".join(map(escape, part)) for part in re.split("-(?=-)", text))
