"""The first paper's claims about sampling trees, each with the rule that decides it."""

from math import prod

import numpy as np
import pandas as pd
from scipy import stats

from dichotomies.report.model import Blocks, Heading
from dichotomies.report.stored import Run
from dichotomies.report.tables import Column, column_table
from dichotomies.report.text import listing, number, p_value
from dichotomies.studies.verdicts import Checks, Finding, grade, judge

LEAST_P = 0.001
LINEAR, NEARLY_LINEAR = 1.2, 1.5  # the exponent of time against classes


def blocks(run: Run) -> Blocks:
    counts, times = run.read("sensitivity/sampler"), run.read("sensitivity/sampler_times")
    tests = {name: evenness(rows) for name, rows in counts.groupby("sampler", sort=False)}
    checks: Checks = {
        "uniform": lambda: uniform(tests["uniform"]),
        "uneven": lambda: uneven(tests["random_splits"]),
        "linear": lambda: linear(times),
    }
    yield from judge(checks, [], about="best-of-k")  # they need no data, so every run can judge
    yield Heading("The sampler")
    caption = "How many of all trees each sampler drew, and a chi-squared test of their evenness."
    columns = [Column("trees drawn", "drawn trees", "{} of {}".format), Column("p", "p", p_value)]
    yield column_table("evenness", caption, pd.concat(tests, names=["sampler", "classes"]), columns)
    caption = f"The fastest of {times['repeat'].nunique()} timings of the sampler."
    fastest = times.groupby("classes")[["cpu_seconds"]].min()
    columns = [Column("CPU seconds", "cpu_seconds", ".6f")]
    yield column_table("sampler_seconds", caption, fastest, columns)


def evenness(counts: pd.DataFrame) -> pd.DataFrame:
    """For each number of classes, a chi-squared test over all its trees, drawn or not."""
    rows = {}
    for classes, drawn in counts.groupby("classes")["draws"]:
        trees = prod(range(2 * classes - 3, 0, -2))
        draws = np.pad(drawn.to_numpy(), (0, trees - len(drawn)))
        rows[classes] = {"trees": trees, "drawn": len(drawn), "p": stats.chisquare(draws).pvalue}
    return pd.DataFrame.from_dict(rows, orient="index")


def _text(tests: pd.DataFrame) -> str:
    values = listing(p_value(p, LEAST_P) for p in tests["p"])
    return (
        f"with {listing(tests.index)} classes: {listing(tests['drawn'])} of "
        f"{listing(tests['trees'])} trees drawn; chi-squared p {values}"
    )


def uniform(tests: pd.DataFrame) -> Finding:
    even = (tests["p"] >= LEAST_P) & (tests["drawn"] == tests["trees"])
    return Finding(
        _text(tests),
        grade(even.all(), False),
        brief=f"Its draws pass {even.sum()} of {len(even)} tests of evenness.",
    )


def uneven(tests: pd.DataFrame) -> Finding:
    rejected = tests["p"] < LEAST_P
    return Finding(
        _text(tests),
        grade(rejected.all(), rejected.any()),
        brief=f"Its draws fail {rejected.sum()} of {len(rejected)} tests of evenness.",
    )


def linear(times: pd.DataFrame) -> Finding:
    fastest = times.groupby("classes")["cpu_seconds"].min()
    exponent = np.polyfit(np.log(fastest.index), np.log(fastest), 1)[0]
    power = number(exponent, ".2f", [LINEAR, NEARLY_LINEAR])
    return Finding(
        f"time grows as c^{power} from {fastest.index[0]} to {fastest.index[-1]:,} classes",
        grade(exponent <= LINEAR, exponent <= NEARLY_LINEAR),
        brief=f"Time grows as the classes to the power {power}.",
    )
