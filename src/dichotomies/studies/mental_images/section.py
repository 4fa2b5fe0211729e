"""The second paper's part of the report: the verdicts, and what stands round its tables."""

from functools import partial

import pandas as pd

from dichotomies.report import plots
from dichotomies.report.model import Blocks, Claim, Figure, Heading, Paragraph, Printed, Summary
from dichotomies.report.ranking import rank_diagram
from dichotomies.report.stored import Run
from dichotomies.report.tables import fold_notices, plain_table, reuse_notes, tests_table
from dichotomies.report.text import counted, listing, number
from dichotomies.studies.mental_images import claims
from dichotomies.studies.mental_images.figures import pictures
from dichotomies.studies.mental_images.results import SELECTIONS, SYSTEMS, Results
from dichotomies.studies.mental_images.tables import paired_nodes
from dichotomies.studies.protocol import Gap, gaps
from dichotomies.studies.verdicts import CLOSE, Checks, Repeats, judge, scope


def section(run: Run) -> Blocks:
    results, missing = Results(run), gaps(run.config, "mental_images")
    readings = results.settings["readings"]
    deltas = results.gains.loc["nested", "delta_r"].loc[results.papers or results.datasets]
    yield Summary(
        "The paper claims that a weightless neural network does better as a hierarchy of classes, "
        "built from the network's own images of them. It does not define the network, so ours is "
        f"a reconstruction. There the hierarchy has the higher {readings['f1']} F1 on "
        f"{(deltas > claims.TIE).sum()} of {counted(len(deltas), 'dataset')}, and the flat network "
        f"on {(deltas < -claims.TIE).sum()}."
    )
    yield from scope(missing, bool(results.papers))
    yield from _verdicts(results, missing)
    yield from fold_notices(run.read("mental-images/datasets"))
    yield from reuse_notes(run, "mental-images")
    yield Paragraph(
        "The paper does not define its classifier rDAB_r, so ours is a reconstruction, and a miss "
        f"refutes nothing. This run's readings are {listing(map(': '.join, readings.items()))}. "
        "Nor does the paper give the bits per RAM n or the levels z, which both systems "
        "share. The nested selection chooses them inside each training fold and is the honest "
        "estimate. The two best-on-test selections choose them by test F1: they are optimistic, "
        "and show how far tuning alone can go."
    )
    yield Heading("Mental images and splits")
    yield from map(Printed, ["figure1_mental_images", "table1_root_splits", "table2_splits"])
    yield from _splits_against_published(results)
    yield Heading("Flat against hierarchical")
    yield Printed("table3_f1")
    yield from _f1_figures(results)
    yield Heading("Checks that the paper lacks")
    yield from _tests(results)
    yield _permutations(results.permuted["delta_r"].unstack("permutation").loc[results.datasets])
    yield plain_table(
        "trees",
        "F1 of the tree that the score picks, of the tree split by class size alone, and of all or "
        "a sample of the balanced trees, at the nested n and z. The best of those is picked by its "
        "test F1, so it is optimistic. The last column counts folds where the first two are equal.",
        results.trees,
        ".4f",
        headings={
            "score": "score's tree",
            "size": "by class size",
            "best": "best balanced",
            "average": "average balanced",
            "trees": "balanced trees",
            "same_as_size": "folds with score = size",
        },
    )


def _verdicts(results: Results, missing: list[Gap]) -> list[Claim]:
    judged = results.papers or results.datasets
    gains, permuted = (
        g[g.index.isin(judged, "dataset")] for g in (results.gains, results.permuted)
    )
    rules = claims.f1_rules(results.published, results.trees["average"][judged])
    checks = claims.under_each_selection(rules, gains) | {
        "far_image": lambda: claims.far_image(pictures(results.run.read("mental-images/images"))),
        "best_tree": lambda: claims.best_tree(results.trees.loc[judged]),
        "split_scores": lambda: claims.split_scores(results.splits, results.published_splits),
        "root_split": lambda: claims.root_split(results.splits),
        "private_data": lambda: claims.private_data(results.scores),
    }
    others: list[Checks] = [
        {key: partial(rule, permuted.loc[permutation]) for key, rule in rules.items()}
        for permutation in permuted.index.unique("permutation")
    ]
    return judge(checks, missing, Repeats("permutations", others, is_one_of_them=True))


def _splits_against_published(results: Results) -> Blocks:
    points = []
    for title, ours, theirs in [*paired_nodes(results, 0), *paired_nodes(results, 1)]:
        if theirs is not None:
            pair = {"paper": theirs["score"], "ours": ours["score"]}
            shares = {side: (s / s.max()).reset_index(drop=True) for side, s in pair.items()}
            points.append(pd.DataFrame(shares).assign(kind=title))
    if points:
        shown = pd.concat(points).assign(panel="Score / the node's best score", dataset="")
        caption = "The scores of Tables 1 and 2 against ours, paired by their rank in the node."
        if results.settings["readings"]["images"] == "raw":
            caption += " Raw counts grow with a class's rows, so a match may only reflect its size."
        yield Figure("splits_against_published", caption, plots.ours_against_theirs(shown))


def _f1_figures(results: Results) -> Blocks:
    gains = results.gains.rename(SELECTIONS, level="selection").rename_axis(["kind", "dataset"])
    printed = results.published.filter(results.datasets, axis=0).rename_axis("dataset")
    if len(printed):
        points = pd.concat(
            gains[key]
            .reset_index(name="ours")
            .join(printed[key].rename("paper"), on="dataset")
            .assign(panel=system.capitalize())
            for key, system in SYSTEMS.items()
        )
        caption = f"Table 3's F1 against ours. The band is ± {CLOSE}."
        yield Figure("f1_against_published", caption, plots.ours_against_theirs(points, CLOSE))
    deltas = pd.concat([gains.reset_index(), printed.reset_index().assign(kind="paper")])
    drawing = plots.dots(deltas.rename(columns={"dataset": "row", "delta_r": "value"}), "Δr")
    yield Figure("delta_r", "Hierarchical minus flat F1 on each dataset.", drawing)


def _tests(results: Results) -> Blocks:
    deltas = results.gains["delta_r"].unstack("selection").rename(columns=SELECTIONS)
    subject = "Hierarchical minus flat F1 under each selection."
    yield tests_table("tests", subject, {"": deltas}, claims.TIE)
    if len(results.further):
        families = {
            f"against {system}": results.further.sub(results.gains.loc["nested", key], axis=0)
            for key, system in reversed(SYSTEMS.items())
        }
        subject = "F1 of each further method minus that of the paper's systems."
        yield tests_table("further_tests", subject, families, claims.TIE)
        yield rank_diagram("further_ranks", "F1", {"All methods": results.every_method})


def _permutations(deltas: pd.DataFrame) -> Figure:
    unstable = ((deltas > 0).any(axis=1) & (deltas < 0).any(axis=1)).sum()
    points = deltas.rename_axis("row").stack().reset_index(name="value")
    caption = (
        f"Δr under {counted(deltas.shape[1], 'permutation')} of the input bits, at the nested n "
        f"and z. Its sign changes on {unstable} of {counted(len(deltas), 'dataset')}. Mean Δr by "
        f"permutation: {listing(number(mean, '+.4f') for mean in deltas.mean())}."
    )
    return Figure("permutations", caption, plots.dots(points.assign(kind="one permutation"), "Δr"))
