"""The three tables of Coda et al."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from dichotomies.report.model import Panel, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import best_of
from dichotomies.report.text import NOT_LEGIBLE, as_shown, counted, number, scientific
from dichotomies.studies.mental_images.results import PRIVATE, SELECTIONS, SYSTEMS, Results, nodes
from dichotomies.studies.protocol import PROTOCOL
from dichotomies.studies.verdicts import CLOSE, far

HEADINGS = SYSTEMS | {"gain": "Gain", "delta_r": "Δr"}
MOST_SPLITS = 40  # rows shown for a node; the CSV file has them all
NUMBERING = (
    " Classes have the data's own numbers. The paper numbers them its own way: if by first "
    "appearance in UCI's file, its 0 to 6 are our 2, 4, 1, 5, 3, 7 and 6. Scores grow with z, "
    "which the paper does not give."
)


def table1_root_splits(run: Run) -> Iterator[Table]:
    yield _splits(Results(run), "table1_root_splits", depth=0)


def table2_splits(run: Run) -> Iterator[Table]:
    yield _splits(Results(run), "table2_splits", depth=1)


def table3_f1(run: Run) -> Iterator[Table]:
    results = Results(run)
    datasets = run.read("mental-images/datasets").set_index("dataset")
    shown = run.shown("datasets", results.datasets)
    rows = shown
    if shown == results.datasets:
        rows = list(dict.fromkeys([*results.published.index, *shown, PRIVATE]))
    gains = results.gains[results.gains.index.isin(shown, "dataset")]
    printed = results.published.filter(rows, axis=0)
    theirs = _f1_cells(printed, rows, shown).loc[[*printed.index, "(average)", "(maximum)"]]
    seeded = datasets.query("source == 'keel' and folds != 'given'").index.intersection(shown)
    panels = []
    for selection, title in SELECTIONS.items():
        ours = gains.loc[selection]
        cells = _f1_cells(ours, rows, shown)
        cells.loc[cells.index.isin({PRIVATE} - {*shown})] = "not public"
        cells.insert(0, "classes", datasets["classes"].astype(str).reindex(cells.index).fillna(""))
        marked = {heading: far(ours[name], printed[name]) for name, heading in SYSTEMS.items()}
        marked["Δr"] = ours["delta_r"] * printed["delta_r"] < 0
        best = best_of(ours[list(SYSTEMS)].map(as_shown, form=".4f")).rename(columns=HEADINGS)
        title += " (optimistic)" * (selection != "nested")
        paper = theirs if len(printed) else None
        panels.append(Panel.of(cells, title, pd.DataFrame(marked), best, paper))

    classes = datasets["classes"].rename("classes_as_printed")
    classes.update(printed["classes_as_printed"])
    numbers = gains.reset_index().join(classes, on="dataset")
    numbers = numbers[["dataset", *printed.columns, "selection"]]
    if len(results.further):
        both = results.every_method.loc[shown]
        both.loc["(average)"] = both.mean()
        title, best = "further methods, beside the nested selection", both.map(as_shown, form=".4f")
        panels.insert(1, Panel.of(both.map(number, form=".4f"), title, best=best_of(best)))
        further = results.further.add_prefix("f1_").drop(columns=numbers.columns, errors="ignore")
        numbers = numbers.join(pd.concat({"nested": further}), on=["selection", "dataset"])

    readings, systems = results.settings["readings"], "rDAB_r (flat) and H_rDAB_r (hierarchical)"
    if readings["bleaching"] != "rdab":
        systems = f"flat and hierarchical DRASiW with {readings['bleaching']} bleaching"
    caption = (
        f"{readings['f1'].capitalize()} F1 of {systems}, averaged over "
        f"{counted(results.scores['fold'].nunique(), 'fold')}. Δr is their difference and Gain is "
        "Δr / (1 − flat F1). The nested selection chooses the bits n and the levels z inside each "
        "training fold, and the other two choose them on the test folds. The average and the "
        "maximum are of the rows here that have our scores."
    )
    if len(seeded):
        caption += f" The folds of {', '.join(seeded)} are seeded, and not KEEL's."
    marking = (
        f"Marked F1 values are more than {CLOSE} from the published ones, and a marked Δr has the "
        "opposite sign."
    )
    yield Table("table3_f1", caption, numbers, panels, marking)


def _f1_cells(gains: pd.DataFrame, rows: list[str], scored: list[str]) -> pd.DataFrame:
    """The `rows`, then the average and the maximum of the `scored` ones."""
    summary = gains.reindex(scored).agg(["mean", "max"]).set_axis(["(average)", "(maximum)"])
    cells = pd.concat([gains.reindex(rows), summary])[list(HEADINGS)].map(number, form=".4f")
    return cells.rename(columns=HEADINGS).rename_axis("dataset")


def paired_nodes(
    results: Results, depth: int
) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame | None]]:
    """Each node at that depth: its title, our splits, and the paper's if it has the same data."""
    ours, theirs = (
        nodes(s[s["depth"] == depth]) for s in (results.splits, results.published_splits)
    )
    is_shuttle = results.settings["splits_dataset"] == PROTOCOL["mental_images"]["splits_dataset"]
    for at, node in enumerate(ours):
        title = f"level 2, node {at + 1}" if depth else "root"
        yield title, node, theirs[at] if is_shuttle and at < len(theirs) else None


def _splits(results: Results, name: str, depth: int) -> Table:
    splits, panels = results.splits, []
    for title, ours, theirs in paired_nodes(results, depth):
        panels.append(_split_panel(ours, title))
        if theirs is not None:
            panels.append(replace(_split_panel(theirs, f"{title}, as published"), is_papers=True))
    caption = (
        f"Candidate splits at the {'second' if depth else 'root'} level of "
        f"{splits['dataset'].iloc[0]} (all rows, z = {splits['levels'].iloc[0]}), best first."
    )
    caption += NUMBERING * any(panel.is_papers for panel in panels)
    caption += " The tree has no such level." * (not panels)
    numbers = splits[splits["depth"] == depth].sort_values("node", kind="stable")
    return Table(name, caption, numbers[["node", "first", "second", "score", "chosen"]], panels)


def _split_panel(splits: pd.DataFrame, title: str) -> Panel:
    shown = splits.head(MOST_SPLITS).fillna({"first": NOT_LEGIBLE, "second": NOT_LEGIBLE})
    if len(shown) < len(splits):
        title += f" (the best {len(shown)} of {len(splits)})"
    cells = shown.set_index(["first", "second"])[["score"]].map(scientific)
    panel = Panel.of(cells.rename_axis(["first group", "second group"]), title)
    return replace(panel, best=[[0, 2]] if len(cells) > 1 else [])
