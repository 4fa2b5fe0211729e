"""How much of the paper's time ratio follows from RPND's form and from a slow loop."""

import pandas as pd

from dichotomies.evaluation.statistics import longest_of
from dichotomies.report.model import Blocks, Heading, Panel, Paragraph, Table
from dichotomies.report.stored import Run
from dichotomies.report.text import learner_title, number
from dichotomies.studies.best_of_k.claims import time_checks
from dichotomies.studies.protocol import gaps, papers_datasets
from dichotomies.studies.verdicts import judge

CELL = ["dataset", "learner"]
KINDS = {
    "described": "as described",
    "described_by_row": "as described, row by row",
    "chain": "chain",
    "chain_by_row": "chain, row by row",
}


def mean_seconds(times: pd.DataFrame) -> pd.DataFrame:
    """By dataset and learner, the mean of each kind of RPND and of Best-of-5 on five cores."""
    seconds = times.pivot_table("cpu_seconds", CELL, "kind", sort=False)[list(KINDS)]
    random = times[times["kind"] == "random"].groupby(CELL)["cpu_seconds"]
    return seconds.assign(Bo5=random.agg(lambda pool: longest_of(5, pool)[0]))


def _verdicts(run: Run, seconds: pd.DataFrame) -> Blocks:
    """The paper's own rules, applied with the slowest form in RPND's place."""
    if papers := papers_datasets(run.config, "best_of_k"):
        seconds = seconds[seconds.index.isin(papers, "dataset")]
    pair = seconds.rename(columns={"chain_by_row": "RPND"}).rename_axis(columns="method")
    checks = time_checks(pair[["Bo5", "RPND"]].stack())
    yield from judge(
        {key: checks[key] for key in ("time_ratio", "large")},
        gaps(run.config, "best_of_k"),
        about="best-of-k",
        variant="the faulty chain in RPND's place, rows picked one by one",
        evidence=["sensitivity/analysis/time_ratio"],
    )


def ratios(run: Run, seconds: pd.DataFrame) -> pd.DataFrame:
    """Best-of-5's time over each kind's. A time printed as 0.00 gives no ratio."""
    printed = run.published("best_of_k_table3_seconds").query("mean > 0")
    wide = printed.pivot(index=CELL, columns="method", values="mean")
    wide = wide[wide.index.isin(papers_datasets(run.config, "best_of_k"), "dataset")]
    ours = seconds[list(KINDS)].rdiv(seconds["Bo5"], axis=0)
    return ours.assign(printed=wide["Bo5"] / wide["RPND"]).rename_axis(columns=None)


def explained(ratios: pd.DataFrame) -> pd.Series:
    """The share of the way from our mean ratio to the printed one that each kind goes."""
    means = ratios.dropna().mean()
    return (means["described"] - means[list(KINDS)]) / (means["described"] - means["printed"])


def blocks(run: Run) -> Blocks:
    times = run.read("sensitivity/row_by_row")
    table = ratios(run, seconds := mean_seconds(times))
    yield from _verdicts(run, seconds)
    yield Heading("RPND's time")
    yield Paragraph(
        "RPND needs the rows of every other class at every node. Table 3 picks them with a mask. "
        "The first author's published code picks them row by row in a Python loop, whose work "
        "grows with the rows and with a node's classes. A chain's nodes hold more classes."
    )
    panels = []
    for learner, part in table.groupby("learner"):
        part = part.droplevel("learner").dropna(axis=1, how="all")
        cells = pd.concat([part, part.dropna().mean().to_frame("(mean)").T])
        cells = cells.map(lambda ratio: number(ratio, ".2f"))
        if "printed" in part:
            shares = explained(part).iloc[1:].map(lambda share: number(share, ".0%"))
            yield Paragraph(
                f"With {learner_title(str(learner))}, picking row by row closes "
                f"{shares['described_by_row']} of the gap between our mean time ratio and the "
                f"printed one, the chain {shares['chain']}, and both {shares['chain_by_row']}."
            )
            cells.loc["(share of the gap)"] = shares.reindex(cells.columns, fill_value="")
        cells = cells.rename(columns=KINDS).rename_axis("dataset")
        panels.append(Panel.of(cells, learner_title(str(learner))))
    pool = times.groupby("kind")["tree"].nunique()
    caption = (
        "The time of Best-of-5 on five cores over that of RPND, as in Figure 4, from CPU seconds "
        f"of {pool['random']} random trees and {pool['chain']} of each kind of RPND. The share of "
        "the gap says how much of the way from the first column's mean to the printed one a "
        "column goes. Both leave out a dataset without a printed ratio."
    )
    yield Table("time_ratio", caption, table.reset_index(), panels)
