"""How the results change under other readings of the papers."""

import pandas as pd
import seaborn as sns

from dichotomies.evaluation.statistics import f1_gains, mean_interval, over_seeds
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Panel, Paragraph, Table
from dichotomies.report.stored import Run
from dichotomies.report.text import NOT_LEGIBLE, listing, number, with_interval, with_spread
from dichotomies.studies.mental_images.claims import SELECTIONS
from dichotomies.studies.protocol import papers_datasets

KEYS = ["dataset", "learner", "method"]
QUESTIONS = {
    "encoding": "Encoding: one-hot for all or none of the nominal columns, and unshuffled folds.",
    "solver": "Solver: liblinear at its default tolerance, against the optimum.",
    "prediction": "Prediction: hard decisions down the tree, against products of probabilities.",
    "selection": "Selection: choosing the tree once on all rows leaks test rows into the choice.",
}


def blocks(run: Run) -> Blocks:
    if run.has_rows("sensitivity/best_of_k"):
        yield Heading("Other readings of Best-of-K")
        yield Paragraph(
            "Each variant changes one default reading, on the same folds and seeds. Every variant "
            "in the config is shown."
        )
        yield from _best_of_k(run)
    if run.has_rows("sensitivity/mental_images"):
        yield Heading("Other readings of the mental images")
        yield from _mental_images(run)


def _best_of_k(run: Run) -> Blocks:
    scores = run.read("sensitivity/best_of_k").replace(
        {"variant": {"all_rows": "all rows (leaks)"}}
    )
    printed = run.published("best_of_k_table2_accuracy")
    printed = printed[printed["dataset"].isin(papers_datasets(run.config, "best_of_k"))]
    printed = with_spread(printed.set_index(KEYS), ".2f", NOT_LEGIBLE)
    for study, rows in scores.groupby("study", sort=False):
        accuracy = over_seeds(rows, [*KEYS, "variant"])
        means = accuracy["mean"].unstack("variant")
        variants = means.columns.drop("default")
        cells = with_spread(accuracy).unstack("variant", fill_value="")[["default", *variants]]
        cells = cells.loc[accuracy.index.droplevel("variant").unique()]
        if cells.index.isin(printed.index).any():
            cells["published"] = printed.reindex(cells.index, fill_value="")
        changes = means[variants].sub(means["default"], axis=0).groupby("dataset").mean()
        summary = listing(
            f"{name} {with_interval(mean_interval(changes[name]))}" for name in variants
        )
        caption = (
            f"{QUESTIONS.get(study, f'{study}.')} Accuracy, mean ± standard deviation over seeds. "
            f"Mean change from the default, with an interval over datasets: {summary}."
        )
        yield Table(study, caption, accuracy.reset_index(), [Panel.of(cells)])


def _mental_images(run: Run) -> Blocks:
    gains = f1_gains(run.read("sensitivity/mental_images"), ["selection", "variant", "dataset"])
    panels = []
    for selection, part in gains.groupby("selection"):
        rows = {
            variant: {
                "flat": number(f1["f1_flat"].mean(), ".4f"),
                "hierarchical": number(f1["f1_hierarchical"].mean(), ".4f"),
                "Δr": with_interval(mean_interval(f1["delta_r"]), "+.4f"),
                "Gain": with_interval(mean_interval(f1["gain"])),
                "wins": f"{(f1['delta_r'].round(4) > 0).sum()} of {len(f1)}",
            }
            for variant, f1 in part.groupby("variant", sort=False)
        }
        cells = pd.DataFrame.from_dict(rows, orient="index").rename_axis("variant")
        panels.append(Panel.of(cells, SELECTIONS[selection]))
    overrides = run.config["sensitivity"]["mental_images"]
    meanings = "; ".join(
        f"{name} sets {listing(f'{key} to {value}' for key, value in changed.items())}"
        for name, changed in overrides.items()
        if changed
    )
    caption = (
        "Mean macro F1, Δr and Gain under each reading and selection, with 95% bootstrap intervals "
        f"over datasets. The best-on-test selections are optimistic. Readings: {meanings or 'one'}."
    )
    yield Table("readings", caption, gains.reset_index(), panels)

    points = gains.rename(SELECTIONS, level="selection").reset_index()
    drawing, (ax,) = plots.canvas(1.2 + 0.4 * points["variant"].nunique())
    ax.axvline(0, color="0.3", linewidth=0.8)
    sns.pointplot(
        points,
        x="delta_r",
        y="variant",
        hue="selection",
        palette=plots.colours(points["selection"]),
        errorbar=lambda values: mean_interval(values)[1:],
        dodge=0.5 if points["selection"].nunique() > 1 else False,
        linestyle="none",
        linewidth=1.3,
        ax=ax,
    )
    ax.set(xlabel="Mean Δr", ylabel="")
    caption = "Hierarchical minus flat F1 under each reading, with 95% bootstrap intervals."
    printed = run.published("mental_images_table3_f1").set_index("dataset")["delta_r"]
    if points["dataset"].isin(papers_datasets(run.config, "mental_images")).all():
        ax.axvline(printed[points["dataset"].unique()].mean(), color="0.3", linestyle="--")
        caption += " The dashed line is the paper's mean on the same datasets."
    plots.legend_above(ax)
    yield Figure("gain_by_reading", caption, drawing)
