"""A user's own datasets: the ranking, the best tree and the confusion matrix."""

from typing import Any

import pandas as pd
import seaborn as sns

from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Paragraph
from dichotomies.report.ranking import MODEL, cost_figure, per_dataset, ranking, ranking_table
from dichotomies.report.stored import Run
from dichotomies.report.tables import plain_table
from dichotomies.tree import Dichotomy

MOST_COUNTS = 20  # classes up to which the matrix prints its counts
MOST_TICKS = 60
MOST_ERRORS = 15


def section(run: Run) -> Blocks:
    scores, confusion, trees = (run.read(f"own/{n}") for n in ("scores", "confusion", "trees"))
    yield Paragraph(
        "This is not the papers' data. Methods are ranked by cross-validated accuracy, so the "
        "winner's score is slightly optimistic, and small differences may be chance."
    )
    for facts in run.read("own/datasets").itertuples():
        name = facts.dataset
        table = ranking(per_dataset(scores[scores["dataset"] == name]))
        yield Heading(f"{name}: {facts.instances:,} rows, {facts.classes} classes")
        yield ranking_table(f"ranking_{name}", "Means over folds and seeds.", table)
        yield cost_figure(f"cost_{name}", name, table)
        for model, rows in _best(table, trees[trees["dataset"] == name]):
            newick = rows["structure"].iloc[0]
            caption = f"The tree of the best method that builds one, {model}, fitted on all rows."
            yield Figure(f"tree_{name}", caption, plots.tree(Dichotomy.from_newick(newick)))
            yield Paragraph(f"As Newick: {newick}")
        for model, rows in _best(table, confusion[confusion["dataset"] == name]):
            counts = rows.set_index(["truth", "predicted"])[["rows"]]
            caption = f"Test rows by true and predicted class for {model}, over one seed's folds."
            yield Figure(f"confusion_{name}", caption, _matrix(counts["rows"]))
            errors = counts.query("truth != predicted and rows > 0").nlargest(MOST_ERRORS, "rows")
            if len(errors):
                yield plain_table(f"errors_{name}", "Its most frequent errors.", errors)


def _best(table: pd.DataFrame, rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """The name and rows of the highest-ranked model that has any, if there is one."""
    models = dict(iter(rows.groupby(MODEL)))
    return [(f"{key[1]} ({key[0]})", models[key]) for key in table.index if key in models][:1]


def _matrix(counts: pd.Series) -> Any:
    matrix = counts.unstack(fill_value=0)
    labels = matrix.index.union(matrix.columns)
    matrix = matrix.reindex(index=labels, columns=labels, fill_value=0)
    drawing, (ax,) = plots.canvas(min(3.5 + 0.2 * len(labels), 6.5))
    sns.heatmap(
        matrix.div(matrix.sum(axis=1), axis=0).to_numpy(),
        annot=matrix.to_numpy() if len(labels) <= MOST_COUNTS else False,
        annot_kws={"size": 7},
        fmt="d",
        cmap="Blues",
        vmin=0,
        vmax=1,
        square=True,
        rasterized=True,
        xticklabels=False,
        yticklabels=False,
        cbar_kws={"label": "Share of the true class", "shrink": 0.6},
        ax=ax,
    )
    shown = range(0, len(labels), -(-len(labels) // MOST_TICKS))
    ticks = [i + 0.5 for i in shown], [plots.short(labels[i]) for i in shown]
    size = 8 if len(shown) <= MOST_COUNTS else 5
    ax.set_xticks(*ticks, size=size, rotation=90 if max(map(len, ticks[1])) > 2 else 0)
    ax.set_yticks(*ticks, size=size, rotation=0)
    ax.set(xlabel="Predicted class", ylabel="True class")
    return drawing
