"""The figures that the manual quotes, computed from results/reference in plain pandas.

To write them into the pages: `dichotomies redraw`, then `python tests/findings.py`.
"""

import re
from pathlib import Path
from string import Formatter

import numpy as np
import pandas as pd

from dichotomies.report.model import Claim, from_json
from dichotomies.report.outputs import SECTION

PROJECT = Path(__file__).parents[1]
PHRASES = {
    "README.md": [
        "gain on {paper_wins} of {public} public datasets. We find one on {f1_wins},",
        "On {reached} of the first paper's datasets it was more accurate than Best-of-100 by "
        "{gap[Bo100]:.3f} on average",
    ],
    "docs/optimum.md": [
        "means over {reached} datasets",
        "tree by {gap[Bo100]:.3f} [{least_gap[Bo100]:.3f}, {most_gap[Bo100]:.3f}], and RPND by "
        "{gap[RPND]:.3f} [{least_gap[RPND]:.3f}, {most_gap[RPND]:.3f}]. Their training loss is "
        "{loss[Bo100]:.2f} and {loss[RPND]:.2f} times",
        "or tied for it, on {unbeaten} datasets",
        "Its loss is {loss[local_search]:.2f} times the optimum's, and its accuracy is lower by "
        "{gap[local_search]:.3f}, which may be chance. It takes {quicker:.2f} of the time",
        "a share of {exceedance[optimal]:.2f} of them is more accurate than the optimal tree, "
        "against {exceedance[local_search]:.2f} for local search, {exceedance[Bo100]:.2f} for "
        "Best-of-100 and {exceedance[RPND]:.2f} for RPND. Each fold has {random_trees} random",
        "`agglomerative` is less accurate than the optimal tree by {gap[agglomerative]:.3f}",
    ],
    "docs/verdicts.md": [
        "on the {public} public datasets, for which the paper's table gives {paper_wins} wins, a "
        "mean Gain of {paper_gain:.4f} and a mean Δr of {paper_delta:.4f}",
    ],
    "docs/findings.md": [
        "Our RPND scores up to {rpnd_above:.2f} higher",
        "{best_of_k_cells}: {best_of[0]} of the {best_of[2]} values that can be read are within "
        "0.03, and {best_of[1]} within 0.01. A control, Best-of-5 in every column, has {bo5[0]} "
        "and {bo5[1]}",
        "{gain_from_k}: on {gain_rows} rows our gains correlate {correlation:.2f} with the printed "
        "ones. Their mean error is {gain_error:.3f}, against {no_gain_error:.3f} for",
        "{rpnd_cells}: {rpnd[0]} of {rpnd[2]} are within 0.03, and {rpnd[1]} within 0.01. A "
        "control, one random tree, has {bo1[0]} and {bo1[1]} | {chain_rpnd_cells}: {chain[1]} are "
        "within 0.01",
        "{wins}, and depends on the seed: Best-of-100 wins on {won} of {datasets}, but is no "
        "better on average | {chain_wins}: it wins on {chain_won}",
        "{lead}: it is less accurate by {behind:.3f} | {chain_lead}: it gains {chain_behind:.3f}",
        "{time_ratio}: it takes {ratio:.2f} of it | {chain_time_ratio}: {chain_ratio:.2f}, if",
        "{comparable}, narrowly, and depends on the seed: RPND leads by up to {cart:.3f} | "
        "{chain_comparable}: they are within {chain_cart:.3f}",
        "On the {public} public datasets it finds that this hierarchy beats the flat network "
        "{paper_wins} times, by {paper_delta:.3f} in",
        "It wins {f1_wins} times, and loses {f1_loss:.3f} on average",
        "Of {variants} readings that we tried, {reaching} reaches {paper_delta:.3f}",
        "chance moves our mean by only {chance:.3f}, while the flat classifier gains {control:.3f}",
        "{illegible} of the first paper's {printed} accuracies",
        "our Best-of-K is about {vowel:.1f} above",
    ],
}
_VALUE = r"(?:\d+(?:\.\d+)?|Holds in part|Holds|Does not hold|Inconclusive)"


def stored(name):
    return pd.read_csv(next((PROJECT / "results/reference").glob(f"{name}.csv*")))


def claims(redrawn):
    """By id. Those with the chain in RPND's place start with "chain_"."""
    blocks = [b for file in redrawn.glob(f"*/{SECTION}") for b in from_json(file.read_bytes())]
    found = [b for b in blocks if isinstance(b, Claim) and "printed RPND" not in b.variant]
    return {"chain_" * bool(claim.variant) + claim.id: claim for claim in found}


def first_paper():
    keys = ["learner", "dataset"]
    printed = pd.read_csv(PROJECT / "data/published/best_of_k_table2_accuracy.csv")
    paper = printed.pivot(index=keys, columns="method", values="mean")
    ours = stored("best-of-k/scores").pivot_table("accuracy", keys, "method")
    chain = stored("sensitivity/chain").query("form == 'chain' and solver == 'default'")
    chain = chain.groupby(keys)["accuracy"].mean()

    def close(errors):
        errors = pd.DataFrame(errors).abs().round(10)
        return [(errors <= margin).sum().sum() for margin in (0.03, 0.01, 1)]

    best_of, theirs = ours.drop(columns="RPND"), paper.drop(columns="RPND")
    gains = pd.DataFrame({side: t["Bo100"] - t["Bo1"] for side, t in enumerate([paper, ours])})
    gains = gains.dropna()
    found = {
        "printed": len(printed),
        "illegible": printed["mean"].isna().sum(),
        "datasets": printed["dataset"].nunique(),
        "rpnd_above": (ours - paper)["RPND"].max(),
        "vowel": (best_of - theirs).loc["logistic", "vowel"].mean(),
        "best_of": close(best_of - theirs),
        "bo5": close(theirs.sub(ours["Bo5"], axis=0)),
        "rpnd": close(paper["RPND"] - ours["RPND"]),
        "bo1": close(paper["RPND"] - ours["Bo1"]),
        "chain": close(paper["RPND"] - chain),
        "gain_rows": len(gains),
        "correlation": gains[0].corr(gains[1]),
        "gain_error": (gains[0] - gains[1]).abs().mean(),
        "no_gain_error": gains[0].abs().mean(),
    }
    for prefix, rival, sign in (("", ours["RPND"], -1), ("chain_", chain, 1)):
        leads = best_of.sub(rival, axis=0)
        found[f"{prefix}won"] = (leads.loc["logistic", "Bo100"] > 0.001).sum()
        found[f"{prefix}bo100_lead"] = leads.loc["logistic", "Bo100"].mean()
        found[f"{prefix}behind"] = sign * leads.loc["logistic", "Bo5"].mean()
        found[f"{prefix}cart"] = (sign * leads.loc["cart"].mean()).max()
    return found


def second_paper(redrawn):
    paper = pd.read_csv(PROJECT / "data/published/mental_images_table3_f1.csv")
    paper = paper[paper["dataset"] != "alzheimer"]

    def deltas(scores, keys):
        f1 = scores.pivot_table("f1", keys, "system")
        return f1["hierarchical"] - f1["flat"]

    ours = deltas(stored("mental-images/scores"), ["selection", "dataset"])["nested"]
    readings = deltas(stored("sensitivity/mental_images"), ["selection", "variant"])
    reaching = readings[readings.round(3) >= round(paper["delta_r"].mean(), 3)]
    yardstick = pd.read_csv(redrawn / "sensitivity/analysis/yardstick.csv")
    return {
        "public": len(paper),
        "paper_wins": (paper["delta_r"] > 0).sum(),
        "paper_gain": paper["gain"].mean(),
        "paper_delta": paper["delta_r"].mean(),
        "f1_wins": (ours.round(4) > 0).sum(),
        "f1_loss": -ours.mean(),
        "variants": len(readings["nested"]),
        "reaching": len(reaching),
        "reaching_under": set(reaching.index.unique("selection")),
        "chance": (yardstick["delta_r_sd"] ** 2).sum() ** 0.5 / len(yardstick),
        "control": yardstick["flat_chosen"].mean(),
    }


def optimum(redrawn):
    scores = stored("optimum/scores")
    accuracy, exceedance, seconds = (
        scores.pivot_table(value, "dataset", "method")
        for value in ("accuracy", "exceedance", "cpu_seconds")
    )
    logs = np.log(scores.pivot_table("loss", ["dataset", "fold", "seed"], "method"))
    loss = logs.groupby(["dataset", "fold"]).mean().groupby("dataset").mean()
    ends = pd.read_csv(redrawn / "optimum/analysis/methods.csv", index_col=0)
    slower = np.exp(np.log(seconds["optimal"] / seconds["local_search"]).mean())
    return {
        "reached": len(accuracy),
        "gap": accuracy["optimal"].mean() - accuracy.mean(),
        "least_gap": -ends["lead_high"],
        "most_gap": -ends["lead_low"],
        "loss": np.exp(loss.mean() - loss["optimal"].mean()),
        "unbeaten": (accuracy.max(axis=1) - accuracy["optimal"] < 1e-10).sum(),
        "exceedance": exceedance.mean(),
        "random_trees": stored("optimum/density")["tree"].nunique(),
        "quicker": 1 / slower,
        "loss_against_accuracy": loss.corrwith(accuracy, axis=1, method="spearman"),
    }


def facts(redrawn):
    """The verdicts, the times and the yardsticks are taken from the redrawn report."""
    seconds = pd.read_csv(redrawn / "best-of-k/table3_seconds.csv").query("learner == 'logistic'")
    seconds = seconds.pivot(index="dataset", columns="method", values="mean")
    slow = pd.read_csv(redrawn / "sensitivity/analysis/time_ratio.csv")
    times = {
        "ratio": (seconds["Bo5"] / seconds["RPND"]).mean(),
        "chain_ratio": slow.query("learner == 'logistic'")["chain_by_row"].mean(),
    }
    verdicts = {key: claim.verdict.capitalize() for key, claim in claims(redrawn).items()}
    return verdicts | first_paper() | second_paper(redrawn) | optimum(redrawn) | times


def pattern(phrase):
    """It matches the phrase with any values and line breaks. Its groups are the words between."""
    return "".join(
        "(" + r"\s+".join(map(re.escape, words.split(" "))) + ")" + _VALUE * bool(field)
        for words, field, _, _ in Formatter().parse(phrase)
    )


def refreshed(page, found):
    text = (PROJECT / page).read_text(encoding="utf-8")
    for phrase in PHRASES[page]:
        match = re.search(pattern(phrase), text)
        assert match, f"{page} no longer says: {phrase}"
        parts = zip(match.groups(), Formatter().parse(phrase), strict=True)
        new = "".join(
            words + (f"{{{field}:{form}}}".format_map(found) if field else "")
            for words, (_, field, form, _) in parts
        )
        text = text.replace(match[0], new)
    return text


if __name__ == "__main__":
    found = facts(PROJECT / "results/redrawn")
    for page in PHRASES:
        (PROJECT / page).write_text(refreshed(page, found), encoding="utf-8")
