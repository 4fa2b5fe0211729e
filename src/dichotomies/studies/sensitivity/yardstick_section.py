"""The published Δr beside what permutations and choosing on test folds yield by themselves."""

import numpy as np
import pandas as pd

from dichotomies.evaluation.statistics import mean_intervals
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Paragraph, Summary, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import Column, column_table, interval, plain_table
from dichotomies.report.text import number
from dichotomies.studies.mental_images.claims import TIE
from dichotomies.studies.protocol import gaps, papers_datasets

POINT = ["bits", "levels"]
SYSTEMS = ["f1_flat", "f1_hierarchical"]
GAINS = {
    "published": "published Δr",
    "delta_r": "our mean Δr",
    "both_chosen": "best hierarchy − best flat",
    "hierarchy_chosen": "best hierarchy − flat",
    "flat_chosen": "best flat − flat",
    "flat_point_chosen": "best flat n and z − flat",
}


def permutation_gains(scores: pd.DataFrame, table3: pd.DataFrame) -> pd.DataFrame:
    """Δr by dataset and permutation, at the n and z that each fold's nested selection chose."""
    nested = table3.query("selection == 'nested' and system == 'flat'")
    chosen = scores.merge(nested[["dataset", "fold", *POINT]])
    chosen["delta_r"] = chosen["f1_hierarchical"] - chosen["f1_flat"]
    return chosen.pivot_table("delta_r", "dataset", "permutation", sort=False).round(10)


def chosen_gains(scores: pd.DataFrame) -> pd.Series:
    """One dataset's gains when a side is chosen by its mean test F1.

    A run is a grid point with a permutation. The chosen run is compared with the flat system at
    the same point, averaged over the other permutations.
    """
    runs = scores.groupby(["levels", "bits", "permutation"])[SYSTEMS]
    complete = runs.mean()[runs.size() == scores["fold"].nunique()].round(10)
    flat, hierarchy = (complete[system].unstack("permutation").to_numpy() for system in SYSTEMS)
    others = (flat.sum(axis=1, keepdims=True) - flat) / (flat.shape[1] - 1)
    best_points = flat.argmax(axis=0), np.arange(flat.shape[1])
    gains = {
        "both_chosen": hierarchy.max() - flat.max(),
        "hierarchy_chosen": hierarchy.max() - others.flat[hierarchy.argmax()],
        "flat_chosen": flat.max() - others.flat[flat.argmax()],
        "flat_point_chosen": (flat - others)[best_points].mean(),
    }
    return pd.Series({"runs": flat.size} | gains).round(10)


def yardstick(run: Run) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By dataset: the published Δr with our yardsticks, and Δr under each permutation."""
    scores = run.read("sensitivity/yardstick")
    deltas = permutation_gains(scores, run.read("mental-images/scores"))
    printed = run.published("mental_images_table3_f1").set_index("dataset")["delta_r"]
    table = pd.DataFrame({"delta_r": deltas.mean(axis=1), "delta_r_sd": deltas.std(axis=1)})
    table = table.join(scores.groupby("dataset").apply(chosen_gains)).astype({"runs": int})
    if papers := papers_datasets(run.config, "mental_images"):
        table.insert(0, "published", printed[papers])
    return table, deltas


def blocks(run: Run) -> Blocks:
    table, deltas = yardstick(run)
    compared = table.dropna(subset=["published"]) if "published" in table else table
    if not gaps(run.config, "mental_images"):
        means = compared.mean()
        yield Summary(
            f"The hierarchy's published gain in F1 averages {number(means['published'], '+.3f')}; "
            f"for scale only, our flat system gains {number(means['flat_chosen'], '+.3f')} over "
            "itself when one side is chosen on the test folds."
        )
    yield Heading("What chance and tuning alone can gain")
    yield Paragraph(
        "Two yardsticks for Δr. The first is its spread between permutations of the input bits, "
        "with all else fixed. The second is a control, the flat system against itself: one side is "
        "the run (n, z and permutation) with the best F1 on the test folds, and the other is the "
        "mean of the other permutations at that n and z. Both sides are the same system, so all of "
        "this gain comes from the choice, and it is never negative."
    )
    yield _means(compared, deltas.shape[1])
    yield _figure(table, deltas)
    if "published" in table:
        yield Paragraph(_comparison(compared))
    yield Paragraph(
        "This shows how large a Δr must be to stand out from chance and from choice in our "
        "reconstruction. It cannot show where the published values came from. The paper's "
        "classifier may vary less between permutations, or may gain from a hierarchy where ours "
        "does not, and the control grows with the number of runs. The paper says that both "
        "systems share one configuration, and nothing here is evidence about how it was set."
    )
    headings = GAINS | {"delta_r_sd": "its sd over permutations"}
    yield plain_table("yardstick", "The yardsticks on each dataset.", table, ".4f", None, headings)


def _means(table: pd.DataFrame, permutations: int) -> Table:
    gains = table.filter(GAINS).rename(columns=GAINS).rename_axis(columns="difference")
    numbers = mean_intervals(gains).rename(columns={"value": "mean"})
    numbers["wins"] = (gains > TIE).sum()
    columns = [
        Column("mean in F1", "mean low high", interval("+.4f")),
        Column("above 0", "wins", lambda wins: f"{wins} of {len(table)}"),
    ]
    caption = (
        f"Mean differences over the datasets. Our Δr is at the nested n and z, averaged over "
        f"{permutations} permutations. A best run is chosen on the test folds from "
        f"{table['runs'].min()} to {table['runs'].max()} runs, and a best n and z from those of "
        "one permutation."
    )
    return column_table("yardstick_means", caption, numbers, columns)


def _comparison(table: pd.DataFrame) -> str:
    published, sd = table["published"], table["delta_r_sd"]
    near = (published - table["delta_r"]).abs() <= 2 * sd
    # Each dataset draws its own permutations, so their variances add.
    sd_of_mean = np.sqrt((sd**2).sum()) / len(table)
    return (
        f"The published Δr is within two standard deviations of our mean on "
        f"{near.sum()} of {len(table)} datasets, and no larger than the "
        f"control on {(published <= table['flat_chosen']).sum()}. Its mean is "
        f"{number(published.mean(), '+.4f')}. Between permutations our mean has a standard "
        f"deviation of {number(sd_of_mean, '.4f')}, and the control's mean is "
        f"{number(table['flat_chosen'].mean(), '+.4f')}."
    )


def _figure(table: pd.DataFrame, deltas: pd.DataFrame) -> Figure:
    table = table.sort_values("flat_chosen", ascending=False, kind="stable").rename_axis("row")
    kinds = {
        "published": "published Δr",
        "delta_r": "our Δr: mean ± 2 sd over permutations",
        "flat_chosen": "control: flat over itself",
    }
    points = table.filter(kinds).melt(var_name="kind", ignore_index=False)
    reach = (2 * table.loc[points.index, "delta_r_sd"]).where(points["kind"] == "delta_r")
    points = points.assign(low=points["value"] - reach, high=points["value"] + reach)
    drawing = plots.dots(points.replace({"kind": kinds}).reset_index(), "Difference in F1", 1.8)
    (ax,) = drawing.axes
    ax.locator_params("x", nbins=round(1.3 * plots.page_width()))
    ax.plot(deltas.loc[table.index], range(len(table)), "|", color="0.45", mew=0.8)
    caption = "Δr against both yardsticks. Each tick is our Δr under one permutation."
    return Figure("yardstick", caption, drawing)
