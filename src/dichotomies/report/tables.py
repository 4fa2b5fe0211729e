"""The kinds of table, and the notes on data, that several studies use."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import pandas as pd

from dichotomies.evaluation.statistics import paired_tests
from dichotomies.report.model import Blocks, Notice, Panel, Table
from dichotomies.report.stored import Run
from dichotomies.report.text import as_shown, listing, number, p_value, with_interval


class Column(NamedTuple):
    heading: str
    keys: str  # of the numbers that it shows, with spaces between them
    form: str | Callable[..., str] = ".3f"  # a format, or a function of those numbers
    best: int = 0  # 1 sets the highest in bold, and −1 the lowest

    def cells(self, numbers: pd.DataFrame) -> list[str]:
        rows, form = numbers[self.keys.split()].itertuples(index=False), self.form
        return [form(*row) if callable(form) else number(row[0], form) for row in rows]


def interval(form: str) -> Callable[..., str]:
    """The form of a column with three keys: a value and the ends of its interval."""
    return lambda *estimate: with_interval(estimate, form)


def column_panel(numbers: pd.DataFrame, columns: list[Column], title: str = "") -> Panel:
    cells = pd.DataFrame({each.heading: each.cells(numbers) for each in columns}, numbers.index)
    best = pd.DataFrame(index=numbers.index)
    for column in (column for column in columns if column.best and len(numbers) > 1):
        values, shown = column.best * numbers[column.keys], cells[column.heading]
        best[column.heading] = shown.isin(shown[values == values.max()])  # all that look alike
    return Panel.of(cells, title, best=best)


def column_table(
    name: str, caption: str, numbers: pd.DataFrame, columns: list[Column], by: str = ""
) -> Table:
    """The index leads each row, except that its level `by` gives the panels and their titles."""
    parts = numbers.groupby(by, sort=False) if by else [("", numbers)]
    panels = [column_panel(p.droplevel(by) if by else p, columns, str(title)) for title, p in parts]
    return Table(name, caption, numbers.reset_index(), panels)


def best_of(numbers: pd.DataFrame, axis: int = 1, lowest: bool = False) -> pd.DataFrame:
    """Which cells are the best of their row (axis 1) or column. Give them `as_shown`."""
    best = numbers.min(axis=axis) if lowest else numbers.max(axis=axis)
    return numbers.eq(best, axis=1 - axis) & (numbers.shape[axis] > 1)


def plain_table(
    name: str,
    caption: str,
    numbers: pd.DataFrame,
    form: str = ".3f",
    best_along: int | None = None,
    headings: Mapping[str, str] = {},
) -> Table:
    """A table whose floats all have the same format. The highest along an axis can be bold."""
    cells = numbers.map(lambda value: number(value, form) if isinstance(value, float) else value)
    best = None
    if best_along is not None:
        best = best_of(numbers.map(as_shown, form=form), best_along)
    panel = Panel.of(cells, best=best)
    panel.header = [headings.get(key, key) for key in panel.header]
    return Table(name, caption, numbers.reset_index(), [panel])


def tests_table(
    name: str, subject: str, families: dict[str, pd.DataFrame], tie: float = 0
) -> Table:
    """Each titled family holds differences, as datasets × comparisons."""
    tests = {title: paired_tests(differences, tie) for title, differences in families.items()}
    caption = (
        f"{subject} Means over datasets with 95% bootstrap intervals, and Wilcoxon's two-sided "
        "signed-rank test with Holm's correction within each panel."
    )
    if tie:
        caption += f" The counts take a difference of at most {tie:.5f}".rstrip("0") + " for a tie."
    columns = [
        Column("mean difference", "mean low high", interval("+.4f")),
        *(Column(count, count, str) for count in ("wins", "ties", "losses")),
        Column("p", "p", p_value),
        Column("p (Holm)", "p_holm", p_value),
    ]
    numbers = pd.concat(tests, names=["family", "comparison"])
    return column_table(name, caption, numbers, columns, by="family")


def fold_notices(datasets: pd.DataFrame) -> Blocks:
    reference = datasets["reference_folds_sha256"]
    differing = datasets["dataset"][reference.notna() & (reference != datasets["folds_sha256"])]
    if len(differing):
        yield Notice(
            f"The folds of {listing(differing)} differ from those behind the reference results in "
            "results/reference, so their scores can differ too."
        )


def reuse_notes(run: Run, study: str) -> Blocks:
    if run.has_rows(f"{study}/reused"):
        rows = run.read(f"{study}/reused").fillna("")
        yield Notice(
            f"{rows['cells'].sum():,} cells were reused from “{run.config['reuse']}”, "
            "and not trained "
            f"here. {rows['checked'].sum():,} of them were retrained as a check, and were equal."
        )
        yield plain_table(
            "reused",
            "The cells that were reused.",
            rows.set_index(["table", "dataset", "learner", "methods"]),
        )
    elif run.config.get("reuse"):
        yield Notice(
            f"Nothing was reused from “{run.config['reuse']}”, whose data or settings differ."
        )
