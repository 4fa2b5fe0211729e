"""How much the heuristics leave on the table, and whether the least loss generalises best."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from dichotomies.evaluation import plugins
from dichotomies.evaluation.statistics import ALPHA, mean_interval, mean_intervals, paired_tests
from dichotomies.report.model import Blocks, Figure, Heading, Notice, Paragraph, Summary
from dichotomies.report.ranking import cost_figure
from dichotomies.report.stored import Run
from dichotomies.report.tables import (
    Column,
    column_table,
    fold_notices,
    interval,
    plain_table,
    tests_table,
)
from dichotomies.report.text import counted, in_words, seconds, with_interval
from dichotomies.structure import MAX_OPTIMAL_CLASSES
from dichotomies.studies.optimum import figures
from dichotomies.studies.optimum.batches import OPTIMAL

_ESTIMATES = ("loss", "lead", "exceedance")


def by_dataset(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each measure as datasets × methods, with the most accurate method first."""
    optimum = scores[scores["method"] == OPTIMAL].set_index(["dataset", "fold"])["loss"]
    ratios = scores["loss"] / scores.join(optimum.rename("least"), ["dataset", "fold"])["least"]
    cells = scores.assign(loss=np.log(ratios), seconds=scores["cpu_seconds"])
    measures = ["accuracy", "loss", "exceedance", "seconds"]
    means = cells.pivot_table(measures, "dataset", "method", sort=False)
    order = means["accuracy"].mean().round(10).sort_values(ascending=False, kind="stable").index
    found = {measure: means[measure][order] for measure in measures}
    lead = found["accuracy"].sub(found["accuracy"][OPTIMAL], axis=0).round(10)
    return found | {"loss": np.exp(found["loss"]), "lead": lead}


def over_datasets(means: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """One row for each method. Ratios and times have geometric means."""
    table = pd.DataFrame({"accuracy": means["accuracy"].mean()})
    for key in _ESTIMATES:
        ends = mean_intervals(np.log(means[key]) if key == "loss" else means[key])
        table[[key, f"{key}_low", f"{key}_high"]] = np.exp(ends) if key == "loss" else ends
    return table.assign(seconds=np.exp(np.log(means["seconds"].clip(lower=1e-6)).mean()))


def _estimate(table: pd.DataFrame, method: str, key: str, form: str) -> str:
    row = table.loc[method]
    return with_interval((row[key], row[f"{key}_low"], row[f"{key}_high"]), form)


def left_on_the_table(table: pd.DataFrame, datasets: int) -> Summary:
    largest = max((m for m in table.index if re.fullmatch(r"Bo\d+", m)), key=lambda m: int(m[2:]))
    sentences = [
        f"{title}'s tree has {_estimate(table, method, 'loss', '.2f')} times the optimal tree's "
        f"training loss, and its test accuracy differs from that tree's by "
        f"{_estimate(table, method, 'lead', '+.3f')}."
        for method, title in ((largest, f"Best-of-{largest[2:]}"), ("RPND", "RPND"))
    ]
    if datasets > 1:
        sentences.append(f"These are means over {datasets} datasets, with 95% intervals.")
    return Summary(" ".join(sentences))


def generalisation(means: dict[str, pd.DataFrame], titles: dict[str, str]) -> Summary:
    leads = means["lead"].drop(columns=OPTIMAL)
    tests, wins = paired_tests(leads), (leads <= 0).all(axis=1).sum()
    ahead = [titles[m] for m in leads if tests.loc[m, "mean"] > 0]
    text = (
        f"has a lower mean test accuracy than {in_words(ahead)}."
        if ahead
        else "also has the highest mean test accuracy."
    )
    text = f"The tree with the least training loss {text}"
    text += f" It is the most accurate, or tied for it, on {wins} of "
    text += f"{counted(len(leads), 'dataset')}."
    if len(leads) > 1:
        sides = np.sign(tests["mean"]).where(tests["p_holm"] < ALPHA, 0)
        for side, verb in ((1, "less accurate than"), (0, "not told apart from")):
            if named := [titles[method] for method in sides.index[sides == side]]:
                text += f" By a signed-rank test with Holm's correction, it is {verb} "
                text += f"{in_words(named)}."
    return Summary(text)


def _correlation(means: dict[str, pd.DataFrame]) -> Blocks:
    loss, accuracy = (means[key].round(10).rank(axis=1) for key in ("loss", "accuracy"))
    varies = (loss.nunique(axis=1) > 1) & (accuracy.nunique(axis=1) > 1)
    if len(found := loss[varies].corrwith(accuracy[varies], axis=1)):
        yield Paragraph(
            "Among the methods on one dataset, the rank correlation of training loss with test "
            f"accuracy is {with_interval(mean_interval(found), '+.2f')} on average. It is "
            f"negative, so that less loss goes with more accuracy, on {(found < 0).sum()} of "
            f"{counted(len(loss), 'dataset')}."
        )


def _cost(table: pd.DataFrame) -> Figure:
    leads = table.rename(columns={"lead": "value", "lead_low": "low", "lead_high": "high"})
    caption = "Means over the datasets. Lines are 95% intervals, and times are geometric means."
    label, costs = "accuracy minus the optimal tree's", {"seconds": "CPU seconds to fit"}
    return replace(cost_figure("accuracy_against_time", caption, leads, label, costs), opening=True)


def section(run: Run) -> Blocks:
    if not run.has_rows("optimum/scores"):
        yield Notice(f"The config has no dataset with at most {MAX_OPTIMAL_CLASSES} classes.")
        return
    scores, random = run.read("optimum/scores"), run.read("optimum/density")
    means, theirs = by_dataset(scores), plugins.titles(run.config)
    table, datasets = over_datasets(means), len(means["accuracy"])
    titles = {method: method.replace("_", " ") for method in table.index}
    titles |= {name: title for name, title in theirs.items() if name in titles}
    if len({*titles.values()}) < len(titles):
        titles = {method: method for method in titles}
    shown = {key: frame.rename(columns=titles) for key, frame in means.items()}
    trees = counted(len(random) // random.groupby(["dataset", "fold"]).ngroups, "random tree")

    yield from fold_notices(run.read("optimum/datasets"))
    yield left_on_the_table(table, datasets)
    yield generalisation(means, titles)
    yield Paragraph(
        f"The learner is logistic regression. Each dataset has {scores['fold'].nunique()} folds, "
        f"and methods that draw random numbers have {counted(scores['seed'].nunique(), 'seed')} "
        f"in each. The exceedance rests on {trees} in each fold, {len(random):,} in all."
    )
    columns = [
        Column("accuracy", "accuracy", best=1),
        Column("minus the optimum's", "lead lead_low lead_high", interval("+.3f")),
        Column("loss over the optimum's", "loss loss_low loss_high", interval(".2f")),
        Column("exceedance", "exceedance exceedance_low exceedance_high", interval(".3f")),
        Column("CPU seconds", "seconds", seconds, best=-1),
    ]
    caption = (
        f"Means over {counted(datasets, 'dataset')}, with 95% bootstrap intervals. Loss and time "
        f"have geometric means. The exceedance rests on {trees} in each fold."
    )
    yield column_table("methods", caption, table.rename(titles), columns)
    yield _cost(table.rename(titles))
    yield figures.density(random, shown["accuracy"], titles[OPTIMAL])

    yield Heading("Does the least loss generalise best?")
    yield from _correlation(means)
    if datasets > 1:
        leads = {"": shown["lead"].drop(columns=titles[OPTIMAL])}
        yield tests_table("tests", "Accuracy minus the optimal tree's.", leads)

    yield Heading("On each dataset")
    for key, caption, form, best in [
        ("accuracy", "Test accuracy.", ".3f", 0),
        ("loss", "Training loss over the optimal tree's, as a geometric mean.", ".2f", None),
        ("exceedance", f"Exceedance, among {trees} in each fold.", ".3f", None),
        ("seconds", "CPU seconds to choose and train one tree.", ".3f", None),
    ]:
        yield plain_table(f"datasets_{key}", caption, shown[key].T, form, best)
