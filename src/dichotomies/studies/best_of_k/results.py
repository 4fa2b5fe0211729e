"""A run's stored tables as cells by dataset, learner and method. Each is read when first needed."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import NO_LEARNER
from dichotomies.evaluation.statistics import longest_of, over_seeds
from dichotomies.report.stored import Run
from dichotomies.studies.best_of_k.batches import further, method_names
from dichotomies.studies.protocol import PROTOCOL, name_of, papers_datasets

KEYS = ["dataset", "learner", "method"]


class Results:
    def __init__(self, run: Run) -> None:
        self.run, self.settings = run, run.config["best_of_k"]
        self.baseline = self.settings.get("baseline", "RPND")
        self.leaks = self.settings["readings"]["selection"] == "all_rows"
        # Runs that lack the key come from releases whose timing jobs had the machine to themselves.
        self.clock = "seconds" if self.settings.get("idle_machine", True) else "cpu_seconds"
        self.papers = papers_datasets(run.config, "best_of_k")
        self.datasets = [name_of(dataset) for dataset in self.settings["datasets"]]
        theirs = [n for n in PROTOCOL["best_of_k"]["learners"] if n in self.settings["learners"]]
        self.learners = list(dict.fromkeys([*theirs, *self.settings["learners"]]))
        methods, self.further = method_names(self.settings["k"]), further(run.config)
        self.cells = _product(self.datasets, self.learners, [*methods, *self.further])
        self.judged = _product(self.papers or self.datasets, theirs, methods)
        self.shown = _product(
            run.shown("datasets", self.datasets),
            run.shown("learners", self.learners),
            [*method_names(run.shown("k", self.settings["k"])), *self.further],
        )
        # A title that two columns would share gives way to their names.
        titles = plugins.titles(run.config)
        used = [titles.get(name, name) for name in self.cells.unique("method")]
        self.titles = {name: title for name, title in titles.items() if used.count(title) == 1}

    def title(self, method: str) -> str:
        return self.titles.get(method, re.sub(r"^Bo(\d+)$", r"Best-of-\1", method))

    def published(self, name: str) -> pd.DataFrame:
        """The paper's cells that this run has too."""
        table = self.run.published(f"best_of_k_{name}").set_index(KEYS)
        return table.reindex(self.judged[self.judged.isin(table.index) & bool(self.papers)])

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self._in_every_panel(self.run.read("best-of-k/scores"))

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        return over_seeds(self.scores, KEYS).loc[self.cells]

    @cached_property
    def density(self) -> pd.DataFrame:
        return self.run.read("best-of-k/density", ["dataset", "learner", "tree", "accuracy"])

    @cached_property
    def pools(self) -> pd.DataFrame:
        """The timed trees."""
        return self._in_every_panel(self.run.read("best-of-k/times", [*KEYS[:2], "kind"]))

    @cached_property
    def times(self) -> pd.DataFrame:
        """Best-of-K takes as long as the slowest of K random trees."""
        pools = dict(iter(self.pools.groupby(["dataset", "learner", "kind"])))
        sampled, rows = {f"Bo{k}": ("random", k) for k in self.settings["k"]}, []
        for dataset, learner, method in self.cells:
            kind, k = sampled.get(method, (method, 1))
            if (pool := pools.get((dataset, learner, kind))) is None:
                rows.append((np.nan,) * 4)
            else:
                mean, sd = longest_of(k, pool[self.clock])
                rows.append((mean, sd, k * pool["cpu_seconds"].mean(), sd * (k / len(pool)) ** 0.5))
        return pd.DataFrame(rows, self.cells, ["mean", "sd", "cpu_seconds", "error"])

    @cached_property
    def published_times(self) -> pd.DataFrame:
        """None of them if a method was reused, and so not timed."""
        return self.published("table3_seconds")[: 0 if self.times["mean"].hasnans else None]

    def _in_every_panel(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A method that takes no learner was trained once."""
        flat = rows["learner"] == NO_LEARNER
        return pd.concat([rows[~flat], *(rows[flat].assign(learner=n) for n in self.learners)])


def _product(*levels: list[str]) -> pd.MultiIndex:
    return pd.MultiIndex.from_product(levels, names=KEYS)


def of_method(cells: pd.Series, method: str) -> pd.Series:
    """That method's value in each cell that differs from its own only in the method."""
    others = [name for name in cells.index.names if name != "method"]
    return cells.where(cells.index.isin([method], "method")).groupby(others).transform("max")


def over_rpnd(seconds: pd.Series) -> pd.Series:
    """A time that is printed as 0.00 gives no ratio."""
    seconds = seconds.where(seconds > 0)
    return seconds / of_method(seconds, "RPND")


def by_learner(cells: pd.Series) -> dict[str, pd.DataFrame]:
    """For each learner's name, datasets × methods, all in the order given."""
    return {
        learner: part.droplevel("learner")
        .unstack("method")
        .loc[part.index.unique("dataset"), part.index.unique("method")]
        for learner, part in cells.groupby("learner", sort=False)
    }
