"""A run's stored tables as the second paper has them. Each is read when first needed."""

import json
from functools import cached_property

import pandas as pd

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.statistics import f1_gains
from dichotomies.report.stored import Run
from dichotomies.report.text import listing
from dichotomies.studies.protocol import name_of, papers_datasets

SELECTIONS = {
    "nested": "nested",
    "test_flat": "best on test for flat",
    "test_hierarchical": "best on test for hierarchical",
}
SYSTEMS = {"f1_flat": "flat", "f1_hierarchical": "hierarchical"}
PRIVATE = "alzheimer"


class Results:
    def __init__(self, run: Run) -> None:
        self.run, self.settings = run, run.config["mental_images"]
        self.datasets = [name_of(dataset) for dataset in self.settings["datasets"]]
        self.papers = papers_datasets(run.config, "mental_images")
        printed = run.published("mental_images_table3_f1").set_index("dataset")
        self.published = printed[printed.index.isin([*self.papers, PRIVATE]) & bool(self.papers)]
        self.published_splits = run.published("mental_images_tables1_2_splits")

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.run.read("mental-images/scores")

    @cached_property
    def gains(self) -> pd.DataFrame:
        """By selection and dataset."""
        keys = ["selection", "dataset"]
        cells = pd.MultiIndex.from_product([SELECTIONS, self.datasets], names=keys)
        return f1_gains(self.scores, keys).reindex(cells)

    @cached_property
    def further(self) -> pd.DataFrame:
        """Mean F1 by dataset, with a column for each further method."""
        scores = self.scores[~self.scores["system"].isin(SYSTEMS.values())]
        if scores.empty:
            return pd.DataFrame()
        titles = plugins.titles(self.run.config)
        names = {
            system: title_of(learner, titles.get(method, method))
            for system, learner, method in scores[["system", "learner", "method"]].to_numpy()
        }
        means = scores.pivot_table("f1", "dataset", "system", sort=False)
        return means.rename(columns=names) if len({*names.values()}) == len(names) else means

    @property
    def every_method(self) -> pd.DataFrame:
        """The further methods beside the nested selection."""
        nested = self.gains.loc["nested", list(SYSTEMS)].rename(columns=SYSTEMS)
        return nested.join(
            self.further.rename(columns={name: f"{name} (yours)" for name in nested})
        )

    @cached_property
    def splits(self) -> pd.DataFrame:
        """The best first."""
        splits = self.run.read("mental-images/splits")
        for side in ("first", "second"):
            splits[side] = ["{" + listing(json.loads(labels)) + "}" for labels in splits[side]]
        return splits.sort_values("score", ascending=False, kind="stable")

    @cached_property
    def trees(self) -> pd.DataFrame:
        """By dataset, the F1 of the score's tree, the size tree, and the balanced trees."""
        trees = self.run.read("mental-images/trees")
        balanced = trees[trees["kind"] == "balanced"].groupby(["dataset", "structure"])["f1"]
        # Only a tree that ran in every fold is comparable with the means of the other two.
        counts = balanced.size()
        complete = counts == counts.groupby("dataset").transform("max")
        means = balanced.mean()[complete].groupby("dataset")
        chosen = trees[trees["kind"] != "balanced"].groupby(["dataset", "fold"])["structure"]
        table = trees.pivot_table("f1", "dataset", "kind").loc[self.datasets, ["score", "size"]]
        return table.assign(
            best=means.max(),
            average=means.mean(),
            trees=means.size(),
            same_as_size=(chosen.nunique() == 1).groupby("dataset").sum(),
        )

    @cached_property
    def permuted(self) -> pd.DataFrame:
        """The nested selection's gains, by permutation and dataset."""
        keys = ["permutation", "dataset"]
        scores = self.run.read("mental-images/permutations").rename(columns=SYSTEMS)
        return f1_gains(scores.melt(keys, [*SYSTEMS.values()], "system", "f1"), keys)


def nodes(splits: pd.DataFrame) -> list[pd.DataFrame]:
    """Each node's candidate splits. As in the paper, the node with fewer classes comes first."""
    return sorted((node for _, node in splits.groupby("node")), key=classes_below)


def classes_below(node: pd.DataFrame) -> int:
    return (node["first"].iloc[0] + node["second"].iloc[0]).count(",") + 2
