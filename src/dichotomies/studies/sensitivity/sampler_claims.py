"""The first paper's claims about sampling trees, each with the rule that decides it."""

from math import prod

import numpy as np
import pandas as pd
from scipy import stats

from dichotomies.report.text import listing
from dichotomies.studies.verdicts import Check, Finding, grade

LEAST_P = 0.001
LINEAR, NEARLY_LINEAR = 1.2, 1.5  # the exponent of time against classes


def checks(counts: pd.DataFrame, times: pd.DataFrame) -> list[Check]:
    def tested(sampler: str) -> pd.DataFrame:
        return evenness(counts[counts["sampler"] == sampler])

    return [
        Check(
            "The sampler draws every tree equally often",
            "proved by Furnas",
            lambda: uniform(tested("uniform")),
        ),
        Check(
            "Splitting at random at each node favours some trees",
            "no figure",
            lambda: uneven(tested("random_splits")),
        ),
        Check(
            "The sampler's time is linear in the classes",
            "O(c)",
            lambda: linear(times),
            caveat="depends on the implementation, and ours adds a sort",
        ),
    ]


def evenness(counts: pd.DataFrame) -> pd.DataFrame:
    """For each number of classes, a chi-squared test over all its trees, drawn or not."""
    rows = {}
    for classes, drawn in counts.groupby("classes")["draws"]:
        trees = prod(range(2 * classes - 3, 0, -2))
        draws = np.pad(drawn.to_numpy(), (0, trees - len(drawn)))
        rows[classes] = {"trees": trees, "drawn": len(drawn), "p": stats.chisquare(draws).pvalue}
    return pd.DataFrame.from_dict(rows, orient="index")


def _text(tests: pd.DataFrame) -> str:
    values = listing(f"{p:.3f}" if p >= LEAST_P else f"below {LEAST_P}" for p in tests["p"])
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
    text = (
        f"time grows as c^{exponent:.2f} from {fastest.index[0]} to {fastest.index[-1]:,} classes"
    )
    return Finding(
        text,
        grade(exponent <= LINEAR, exponent <= NEARLY_LINEAR),
        brief=f"Time grows as the classes to the power {exponent:.2f}.",
    )
