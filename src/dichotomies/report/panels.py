"""Panels rearranged for a page: beside their published twins, or cut to fit a float."""

from dataclasses import replace
from itertools import zip_longest

from dichotomies.report.model import Panel

FLOAT_ROWS = 36  # with a long caption, these fill a page


def side_by_side(panel: Panel) -> Panel:
    """One grid with ours and the paper's values. Where rows match, so that cells pair up, each
    published column follows ours; otherwise the paper's columns all stand on the right."""
    twin, lead, width = panel.beside, panel.text_columns, len(panel.header)
    if twin is None:
        return panel
    paired = [row[:lead] for row in panel.rows] == [row[:lead] for row in twin.rows]
    if paired and set(twin.header) <= set(panel.header):
        header, order = [*panel.header, *["paper"] * len(twin.header)], []
        for column, name in enumerate(panel.header):
            has_twin = column >= lead and name in twin.header
            order += [column, width + twin.header.index(name)] if has_twin else [column]
    else:
        header = [*panel.header, *(f"paper's {name}" for name in twin.header)]
        order = list(range(len(header)))
    rows = [
        [*(ours or [""] * width), *(theirs or [""] * len(twin.header))]
        for ours, theirs in zip_longest(panel.rows, twin.rows)
    ]
    return Panel(
        panel.title,
        [header[column] for column in order],
        [[row[column] for column in order] for row in rows],
        lead,
        marks=[[row, order.index(column)] for row, column in panel.marks],
        best=[[row, order.index(column)] for row, column in panel.best],
        published=[place for place, column in enumerate(order) if column >= width],
    )


def floats(panels: list[Panel]) -> list[Panel]:
    """LaTeX cannot break a float across pages."""
    return [
        replace(
            panel,
            rows=panel.rows[first : first + FLOAT_ROWS],
            best=[[row - first, column] for row, column in panel.best],
        )
        for panel in panels
        for first in range(0, len(panel.rows), FLOAT_ROWS)
    ]
