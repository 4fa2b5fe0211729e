"""Class labels that can be told apart in a figure, whatever the fonts."""

from collections.abc import Iterable

from dichotomies.report.labels import short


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
