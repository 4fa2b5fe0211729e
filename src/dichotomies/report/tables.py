"""The kinds of table, and the notes on data, that several studies use."""

import pandas as pd

from dichotomies.evaluation.statistics import paired_tests
from dichotomies.report.model import Blocks, Notice, Panel, Table
from dichotomies.report.stored import Run
from dichotomies.report.text import as_shown, listing, number, with_interval


def best_of(numbers: pd.DataFrame, axis: int = 1, lowest: bool = False) -> pd.DataFrame:
    """Which cells are the best of their row (axis 1) or column. Give them `as_shown`."""
    best = numbers.min(axis=axis) if lowest else numbers.max(axis=axis)
    return numbers.eq(best, axis=1 - axis) & (numbers.shape[axis] > 1)


def plain_table(
    name: str, caption: str, numbers: pd.DataFrame, form: str = ".3f", best_along: int | None = None
) -> Table:
    """A table whose floats all have the same format. The highest along an axis can be bold."""
    cells = numbers.map(lambda value: number(value, form) if isinstance(value, float) else value)
    best = None
    if best_along is not None:
        best = best_of(numbers.map(as_shown, form=form), best_along)
    return Table(name, caption, numbers.reset_index(), [Panel.of(cells, best=best)])


def tests_table(name: str, subject: str, families: dict[str, pd.DataFrame]) -> Table:
    """Each titled family holds differences, as datasets × comparisons."""
    tests = {title: paired_tests(differences) for title, differences in families.items()}
    panels = []
    for title, rows in tests.items():
        means = rows[["mean", "low", "high"]].to_numpy()
        cells = rows[["wins", "ties", "losses"]].rename_axis("comparison")
        cells.insert(0, "mean difference", [with_interval(mean, "+.4f") for mean in means])
        for column, heading in (("p", "p"), ("p_holm", "p (Holm)")):
            cells[heading] = [f"{p:.4f}" if p >= 1e-4 else "< 0.0001" for p in rows[column]]
        panels.append(Panel.of(cells, title))
    caption = (
        f"{subject} Means over datasets with 95% bootstrap intervals, and Wilcoxon's two-sided "
        "signed-rank test with Holm's correction within each panel."
    )
    numbers = pd.concat(tests, names=["family", "comparison"]).reset_index()
    return Table(name, caption, numbers, panels)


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
