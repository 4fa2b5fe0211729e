"""The printed RPND column beside RPND as described, and beside the chain."""

import pandas as pd

from dichotomies.evaluation.statistics import over_seeds
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Panel, Paragraph, Summary, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import Column, column_table
from dichotomies.report.text import NOT_LEGIBLE, learner_title, with_spread
from dichotomies.studies.best_of_k.claims import accuracy_checks
from dichotomies.studies.best_of_k.figures import OVER_FOLDS, WITH_CHAIN, bars, leads_over
from dichotomies.studies.best_of_k.results import KEYS, Results
from dichotomies.studies.protocol import gaps
from dichotomies.studies.verdicts import CLOSE, CLOSE_SHARE, CLOSER, judge

CELL = ["dataset", "learner"]
_CHOSEN_ON = """segment mfeat-morphological letter pendigits optdigits mfeat-karhunen krkopt yeast
    led24"""
CHOSEN_ON = [(dataset, "logistic") for dataset in _CHOSEN_ON.split()]
CHOSE, LATER, OTHER = "chose the chain", "were looked at afterwards", "have no printed value"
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
    "diagnosis, not a method: it was picked from about 42 variants that were tried against nine "
    "printed cells, a vote over all rows came close to it there, and a match is no proof. The code "
    "that the first author published later follows the description and does not behave so."
)


def blocks(run: Run) -> Blocks:
    results, missing = Results(run), gaps(run.config, "best_of_k")
    rows = run.read("sensitivity/chain")
    rows["method"] = rows["form"].where(rows["solver"] == "default", rows["form"] + "_liblinear")
    printed, ours = results.published("table2_accuracy"), results.scores
    table2 = ours[ours["method"].isin(["Bo1", "RPND"])].replace({"method": {"RPND": "described"}})
    forms = _forms(pd.concat([rows, table2]), printed)
    chain = rows[rows["method"] == "chain"].assign(method="RPND")
    with_chain = pd.concat([ours[ours["method"] != "RPND"], chain])

    accuracy = over_seeds(with_chain, KEYS).reindex(results.judged)
    checks = accuracy_checks(accuracy, printed["mean"], chain["seed"].nunique())
    yield from judge(
        {key: checks[key] for key in ("wins", "lead", "comparable", "rpnd_cells")},
        missing,
        about="best-of-k",
        variant="the faulty chain in RPND's place",
        caveat="a diagnosis, not the method described",
        evidence=[WITH_CHAIN, "sensitivity/analysis/printed_rpnd"],
    )
    yield Heading("The printed RPND column")
    yield DIAGNOSIS
    group = pd.Series(LATER, forms["chain"].index, name="cell")
    group[group.index.isin(CHOSEN_ON)] = CHOSE
    group[forms["printed"]["mean"].isna()] = OTHER
    if (group != OTHER).any():
        errors = _errors(forms, group)
        if not missing:
            yield summary(errors.loc[LEGIBLE])
        yield _errors_table(errors)
        yield _distances(forms, group)
    yield _side_by_side(forms, group, results.papers)
    learner = "logistic" if "logistic" in set(chain["learner"]) else "cart"
    cells = results.judged[results.judged.isin([learner], "learner")]
    leads = leads_over(with_chain, "RPND").loc[cells]
    caption = (
        "Figure 3 with the chain in RPND's place: the mean accuracy of Best-of-K minus the "
        f"chain's, with {learner_title(learner)}. {OVER_FOLDS}"
    )
    drawing = bars(leads, "Accuracy minus that of the chain", 0, "RPND")
    yield Figure("accuracy_against_chain", caption, drawing)


def _forms(scores: pd.DataFrame, printed: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The printed column, our forms of it and Bo1: mean, sd and seeds by dataset and learner."""
    keys = ["method", *CELL]
    table = over_seeds(scores, keys).assign(seeds=scores.groupby(keys)["seed"].nunique())
    forms = {"printed": printed[printed.index.isin(["RPND"], "method")].droplevel("method")}
    forms |= {name: table.loc[name] for name in [*FORMS, "Bo1"] if name in table.index}
    return {name: column.reindex(forms["chain"].index) for name, column in forms.items()}


def _errors(forms: dict[str, pd.DataFrame], group: pd.Series) -> pd.DataFrame:
    """How far each form is from the legible cells, for each group of them and for all."""
    titled = {FORMS[name]: forms[name] for name in ("described", "fresh", "chain")}
    if "Bo1" in forms:
        titled[CONTROL] = forms["Bo1"]
    if "chain_liblinear" in forms:
        titled["chain, liblinear where it was run"] = forms["chain_liblinear"].fillna(
            forms["chain"]
        )
    rows = {}
    groups = {CHOSE: group == CHOSE, LATER: group == LATER, LEGIBLE: group != OTHER}
    for name, inside in groups.items():
        for title, form in titled.items() if inside.any() else ():
            error = (form - forms["printed"])[inside].abs().round(10)
            rows[name, title] = {
                "count": len(error),
                "within": (error["mean"] <= CLOSER).sum(),
                "within_wider": (error["mean"] <= CLOSE).sum(),
                "mean_error": error["mean"].mean(),
                "largest_error": error["mean"].max(),
                "sd_error": error["sd"].mean(),
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["cells", "form"])


def summary(errors: pd.DataFrame) -> Summary:
    """`errors` has a row for each form."""
    described, chain, control = errors["within"][[FORMS["described"], FORMS["chain"], CONTROL]]
    cells = errors["count"].max()
    enough = round(CLOSE_SHARE * cells, 6)
    if described >= enough:
        finding = "RPND as described matches the printed RPND column, so nothing points to a fault."
    elif chain >= enough > control:
        finding = "The printed RPND column probably comes from a fault, though this is no proof."
    else:
        finding = "The fault that we tried does not explain the printed RPND column."
    return Summary(
        f"{finding} A faulty version that we call the chain is within {CLOSER} of {chain} of the "
        f"{cells} printed RPND values that can be read. RPND as described is on {described}, and a "
        f"random tree on {control}.",
        about="best-of-k",
    )


def _errors_table(errors: pd.DataFrame) -> Table:
    caption = (
        "Absolute errors against the printed RPND column, whose rounding alone leaves a mean error "
        "of 0.0025. Only the cells that were looked at afterwards test the chain."
    )
    columns = [
        Column(f"within {CLOSER}", "within count", "{} of {}".format),
        Column(f"within {CLOSE}", "within_wider count", "{} of {}".format),
        Column("mean error", "mean_error"),
        Column("largest error", "largest_error"),
        Column("mean error of the spread", "sd_error"),
    ]
    return column_table("printed_rpnd_errors", caption, errors, columns)


def _distances(forms: dict[str, pd.DataFrame], group: pd.Series) -> Figure:
    shown = {FORMS[n]: forms[n] for n in ("described", "chain", "chain_liblinear") if n in forms}
    points = pd.concat(shown, names=["kind"]).reset_index().join(group, on=CELL)
    printed = points.join(forms["printed"]["mean"].rename("printed"), on=CELL)["printed"]
    gap, reach = points["mean"] - printed, 1.96 * points["sd"] / points["seeds"] ** 0.5
    points = points.assign(
        value=gap,
        low=gap - reach,
        high=gap + reach,
        row=points["dataset"] + ", " + points["learner"].replace("cart", "CART"),
        panel="Cells that " + points["cell"],
    )
    points = points[gap.notna()].sort_values(
        ["cell", "kind", "value"], ascending=[True, True, False]
    )
    drawing = plots.dots(points, "Our accuracy − the printed RPND accuracy", size=5)
    for ax in drawing.axes:
        ax.axvspan(-CLOSER, CLOSER, color="0.85", linewidth=0, zorder=0.5)
    caption = (
        f"RPND as described and the chain, against the printed column. The band is ± {CLOSER}. "
        "Lines are 95% intervals of our means over the seeds; a dot hides a short one."
    )
    return Figure("printed_rpnd_distance", caption, drawing)


def _side_by_side(forms: dict[str, pd.DataFrame], group: pd.Series, papers: list[str]) -> Table:
    numbers = {
        f"{name}{suffix}": forms[name][part]
        for suffix, part in (("", "mean"), ("_sd", "sd"))
        for name in ["printed", *FORMS]
        if name in forms
    }
    printed = with_spread(forms["printed"], ".2f", NOT_LEGIBLE)
    cells = pd.DataFrame(
        {"printed": printed.where(group.index.isin(papers, "dataset"), "")}
        | {title: with_spread(forms[n], missing="") for n, title in FORMS.items() if n in forms}
    )
    panels = [
        Panel.of(part.loc[:, (part != "").any()], f"cells that {name}")
        for name in (CHOSE, LATER, OTHER)
        if len(part := cells[group == name])
    ]
    caption = (
        "RPND's accuracy, mean ± standard deviation over seeds. “As described” is Table 2's "
        "column, where a seed draws the same pairs of classes in every fold. Fresh trees in each "
        "fold, which the chain has too, separate their effect from that of the fault. "
        "liblinear is the paper's solver, which can stop short of the optimum."
    )
    return Table("printed_rpnd", caption, pd.DataFrame(numbers).join(group).reset_index(), panels)
