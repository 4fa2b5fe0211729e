"""The printed RPND column beside RPND as described, and beside the chain."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import seaborn as sns

from dichotomies.evaluation.statistics import over_seeds
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Panel, Paragraph, Summary, Table
from dichotomies.report.stored import Run
from dichotomies.report.text import NOT_LEGIBLE, learner_title, number, with_spread
from dichotomies.studies.best_of_k.batches import method_names
from dichotomies.studies.best_of_k.claims import Evidence
from dichotomies.studies.best_of_k.layout import View, bars
from dichotomies.studies.protocol import papers_datasets
from dichotomies.studies.verdicts import CLOSE, Check, Finding

CELL = ["dataset", "learner"]
KEYS = [*CELL, "method"]
MATCH = 0.01  # the paper's last digit
_CHOSEN_ON = """segment mfeat-morphological letter pendigits optdigits mfeat-karhunen krkopt yeast
    led24"""
CHOSEN_ON = [(dataset, "logistic") for dataset in _CHOSEN_ON.split()]
CHOSE, LATER, OTHER = "chose the chain", "looked at afterwards", "no printed value"
LEGIBLE = "all legible"
CONTROL = "a random tree (the control)"
FORMS = {
    "described": "as described",
    "fresh": "as described, fresh trees",
    "chain": "chain",
    "fresh_liblinear": "fresh trees, liblinear",
    "chain_liblinear": "chain, liblinear",
}
DIAGNOSIS = Paragraph(
    "The chain is a faulty RPND. It draws two classes and trains on them, as described. It then "
    "takes one vote over the rows of all other classes and sends them all to the class that lost, "
    "so every node splits off a single class. It draws a fresh tree in each fold. It is a "
    "diagnosis, not a method: it was the best of about 42 variants tried against nine printed "
    "cells, a vote over all rows fitted them nearly as well, and a match is no proof. The code "
    "that the first author published later follows the description and does not behave so."
)


class Columns:
    """Table 2, and each form of its RPND column: mean and sd by dataset and learner."""

    def __init__(self, run: Run) -> None:
        scores = run.read("sensitivity/chain")
        form = scores["form"].where(scores["solver"] == "default", scores["form"] + "_liblinear")
        forms = over_seeds(scores.assign(form=form), ["form", *CELL])
        self.cells = forms.loc["chain"].index
        self.papers = papers_datasets(run.config, "best_of_k")
        self.methods = method_names(run.config["best_of_k"]["k"])
        self.table2 = over_seeds(run.read("best-of-k/scores"), KEYS)
        printed = run.published("best_of_k_table2_accuracy")
        self.published = printed[printed["dataset"].isin(self.papers)].set_index(KEYS)
        columns = {
            "printed": self.published[self.published.index.isin(["RPND"], "method")].droplevel(2),
            "described": self.table2.xs("RPND", level="method"),
            "random": self.table2.xs(self.methods[0], level="method"),
        } | {name: forms.loc[name] for name in FORMS if name in forms.index}
        self.forms = {name: column.reindex(self.cells) for name, column in columns.items()}
        self.group = pd.Series(LATER, self.cells, name="cell")
        self.group[self.cells.isin(CHOSEN_ON)] = CHOSE
        self.group[self.forms["printed"]["mean"].isna()] = OTHER

    def with_chain(self) -> pd.DataFrame:
        """Table 2 with the chain in RPND's place."""
        best_of = {m: self.table2.xs(m, level="method").loc[self.cells] for m in self.methods[:-1]}
        table = pd.concat(best_of | {"RPND": self.forms["chain"]}, names=["method"])
        return table.reorder_levels(KEYS)

    def errors(self) -> pd.DataFrame:
        """How far each form is from the legible cells, for each group of them and for all."""
        forms, printed = dict(self.forms), self.forms["printed"]
        titles = {name: FORMS[name] for name in ("described", "fresh", "chain")}
        titles["random"] = (
            CONTROL if self.methods[0] == "Bo1" else f"{self.methods[0]} (the control)"
        )
        if "chain_liblinear" in forms:
            forms["chain_liblinear"] = forms["chain_liblinear"].fillna(forms["chain"])
            titles["chain_liblinear"] = "chain, liblinear where it was run"
        groups = {name: self.group == name for name in (CHOSE, LATER)}
        rows = {}
        for group, inside in (groups | {LEGIBLE: self.group != OTHER}).items():
            for name, title in titles.items() if inside.any() else ():
                error = (forms[name] - printed)[inside].abs().round(10)
                rows[group, title] = {
                    "count": len(error),
                    "within": (error["mean"] <= MATCH).sum(),
                    "within_wider": (error["mean"] <= CLOSE).sum(),
                    "mean_error": error["mean"].mean(),
                    "largest_error": error["mean"].max(),
                    "sd_error": error["sd"].mean(),
                }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["cells", "form"])


def checks(columns: Columns, seeds: int) -> list[Check]:
    """The paper's own rules, applied with the chain in RPND's place."""
    accuracy = columns.with_chain()
    if columns.papers:
        accuracy = accuracy[accuracy.index.isin(columns.papers, "dataset")]
    evidence = Evidence(accuracy, pd.Series(), columns.published["mean"], seeds, pd.DataFrame())
    claims: list[tuple[str, str, Callable[[], Finding]]] = [
        (
            "With logistic regression, K > 5 beats RPND on most datasets",
            "most of 15",
            evidence.wins,
        ),
        (
            "With logistic regression, Best-of-5 is more accurate than RPND on average",
            "+0.015",
            evidence.gain,
        ),
        ("With CART, Best-of-K and RPND are comparable", "no figure", evidence.comparable),
        (
            "RPND reaches the accuracies of Table 2",
            "18 values that can be read",
            partial(evidence.cells, ["RPND"]),
        ),
    ]
    return [
        Check(
            f"{claim} (the faulty chain in RPND's place)",
            paper,
            find,
            caveat="a diagnosis, not the method described",
        )
        for claim, paper, find in claims
    ]


def summary(columns: Columns) -> Summary:
    errors = columns.errors()
    described, chain = (errors.loc[LEGIBLE, FORMS[name]] for name in ("described", "chain"))
    return Summary(
        "The likely cause is a fault in the paper's RPND, though this is no proof. "
        "A faulty version "
        f"that we call the chain is within {MATCH} of {chain['within']:.0f} of the "
        f"{chain['count']:.0f} "
        f"printed RPND values that can be read. RPND as described is on {described['within']:.0f}, "
        f"and a random tree on {errors.loc[(LEGIBLE, CONTROL), 'within']:.0f}.",
        about="best-of-k",
    )


def blocks(columns: Columns) -> Blocks:
    yield DIAGNOSIS
    if (columns.group != OTHER).any():
        yield _errors(columns.errors())
        yield _distances(columns)
    yield _side_by_side(columns)
    means = columns.with_chain()["mean"]
    learner = "logistic" if "logistic" in columns.cells.unique("learner") else "cart"
    wide = means.xs(learner, level="learner").unstack("method")
    wide = wide.loc[columns.cells.unique("dataset"), columns.methods]
    leads = wide.sub(wide["RPND"], axis=0).rename_axis(index="dataset", columns="method").stack()
    yield Figure(
        "accuracy_against_chain",
        f"Figure 3 with the chain in RPND's place: the mean accuracy of Best-of-K minus the "
        f"chain's, with {learner_title(learner)}.",
        bars(leads, 0 * leads, View({}, [], "RPND", {}), "Accuracy of Best-of-K − chain", 0),
    )


def _errors(errors: pd.DataFrame) -> Table:
    headings = {
        "mean_error": "mean error",
        "largest_error": "largest error",
        "sd_error": "mean error of the spread",
    }
    cells = errors[list(headings)].map(number).rename(columns=headings)
    cells.insert(
        0, f"within {MATCH}", [f"{row.within} of {row.count}" for row in errors.itertuples()]
    )
    wider = [f"{row.within_wider} of {row.count}" for row in errors.itertuples()]
    cells.insert(1, f"within {CLOSE}", wider)
    caption = (
        "Absolute errors against the printed RPND column, whose rounding alone leaves a mean error "
        "of 0.0025. Only the cells that were looked at afterwards test the chain."
    )
    return Table("printed_rpnd_errors", caption, errors.reset_index(), [Panel.of(cells)])


def _distances(columns: Columns) -> Figure:
    printed = columns.forms["printed"]["mean"]
    gaps = {
        FORMS[name]: columns.forms[name]["mean"] - printed
        for name in ("described", "chain", "chain_liblinear")
        if name in columns.forms
    }
    points = pd.concat(gaps, names=["form"]).dropna().reset_index(name="gap")
    points = points.join(columns.group, on=CELL).sort_values("gap", ascending=False)
    points["row"] = points["dataset"] + ", " + points["learner"].replace("cart", "CART")
    groups = [group for group in (CHOSE, LATER) if group in set(points["cell"])]
    drawing, axes = plots.canvas(1.6 + 0.2 * points["row"].nunique(), len(groups), sharex=True)
    for ax, group in zip(axes, groups, strict=True):
        ax.axvspan(-MATCH, MATCH, color="0.9", linewidth=0)
        ax.axvline(0, color="0.3", linewidth=0.8)
        sns.scatterplot(
            points[points["cell"] == group],
            x="gap",
            y="row",
            hue="form",
            style="form",
            hue_order=list(gaps),
            style_order=list(gaps),
            palette=plots.colours(gaps),
            legend=group == groups[0],
            s=45,
            zorder=3,
            ax=ax,
        )
        ax.set(title=f"Cells that {group if group == CHOSE else f'were {group}'}", ylabel="")
        ax.set(xlabel="Our accuracy − the printed RPND accuracy")
    sns.move_legend(axes[0], "lower right", title="")
    caption = f"RPND as described and the chain, against the printed column. The band is ± {MATCH}."
    return Figure("printed_rpnd_distance", caption, drawing)


def _side_by_side(columns: Columns) -> Table:
    numbers = pd.DataFrame(
        {
            f"{name}{suffix}": column[part]
            for suffix, part in (("", "mean"), ("_sd", "sd"))
            for name, column in columns.forms.items()
            if name != "random"
        }
    )
    printed = with_spread(columns.forms["printed"], ".2f", NOT_LEGIBLE)
    cells = pd.DataFrame(
        {"printed": printed.where(columns.cells.isin(columns.papers, "dataset"), "")}
        | {FORMS[n]: with_spread(columns.forms[n], missing="") for n in FORMS if n in columns.forms}
    )
    titles = {
        CHOSE: "cells that chose the chain",
        LATER: "cells that were looked at afterwards",
        OTHER: "cells with no printed value",
    }
    panels = [
        Panel.of(part.loc[:, (part != "").any()], title)
        for group, title in titles.items()
        if len(part := cells[columns.group == group])
    ]
    caption = (
        "RPND's accuracy, mean ± standard deviation over seeds. \"As described\" is Table 2's "
        "column, where a seed draws the same pairs of classes in every fold. Fresh trees in each "
        "fold, which the chain has too, separate their effect from that of the fault. "
        "liblinear is the paper's solver, which can stop short of the optimum."
    )
    return Table("printed_rpnd", caption, numbers.join(columns.group).reset_index(), panels)
