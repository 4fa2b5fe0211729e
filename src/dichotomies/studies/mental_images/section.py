"""The tables and figure of Coda et al., and the checks that the paper lacks."""

import json
import math
from typing import Any

import pandas as pd

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.statistics import f1_gains
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Panel, Paragraph, Summary, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import best_of, fold_notices, plain_table, reuse_notes, tests_table
from dichotomies.report.text import MISSING, NOT_LEGIBLE, as_shown, counted, listing, number
from dichotomies.studies.mental_images.claims import SELECTIONS, Evidence
from dichotomies.studies.mental_images.further_claims import further_checks
from dichotomies.studies.protocol import PROTOCOL, gaps, name_of, papers_datasets
from dichotomies.studies.verdicts import CLOSE, Repeats, far, judge

HEADINGS = {"f1_flat": "flat", "f1_hierarchical": "hierarchical", "gain": "Gain", "delta_r": "Δr"}
PRIVATE = "alzheimer"
MOST_SPLITS = 40  # rows shown for a node; the CSV file has them all


def section(run: Run) -> Blocks:
    settings = run.config["mental_images"]
    names = [name_of(dataset) for dataset in settings["datasets"]]
    scores, datasets = run.read("mental-images/scores"), run.read("mental-images/datasets")
    is_further = ~scores["system"].isin(["flat", "hierarchical"])
    scores, others = scores[~is_further], _further(scores[is_further], run.config)
    cells = pd.MultiIndex.from_product([SELECTIONS, names], names=["selection", "dataset"])
    gains = f1_gains(scores, ["selection", "dataset"]).reindex(cells)
    papers = papers_datasets(run.config, "mental_images")
    printed = run.published("mental_images_table3_f1").set_index("dataset")
    printed = printed[printed.index.isin([*papers, PRIVATE] if papers else [])]
    trees = _tree_scores(run.read("mental-images/trees")).loc[names]
    images = run.read("mental-images/images")
    pictures = images.pivot(index="feature", columns="class", values="intensity")
    splits = run.read("mental-images/splits").sort_values("score", ascending=False, kind="stable")
    splits[["first", "second"]] = splits[["first", "second"]].map(_group)

    judged = papers or names
    private = scores[(scores["dataset"] == PRIVATE) & (scores["selection"] == "nested")]
    evidence = Evidence(
        gains[cells.isin(judged, level="dataset")],
        printed,
        trees.loc[judged],
        pictures,
        "{dataset}: {first} | {second}".format(**splits.query("depth == 0 and chosen").iloc[0]),
        f1_gains(private, ["fold"])["delta_r"] if len(private) else private["f1"],
        _by_permutation(run.read("mental-images/permutations"), judged),
    )
    missing, readings = gaps(run.config, "mental_images"), settings["readings"]
    theirs = run.published("mental_images_tables1_2_splits")
    checks, *repeated = (
        [*each.checks(), *further_checks(each, splits, theirs)]
        for each in [evidence, *evidence.by_permutation()]
    )
    yield _summary(evidence.gains.loc["nested", "delta_r"], readings["f1"])
    yield from judge(checks, missing, bool(papers), Repeats("permutations", repeated, True))
    yield from fold_notices(datasets)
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
    yield _images(pictures[images["class"].unique()], images["dataset"].iloc[0])
    yield from _splits(run, splits)
    yield Heading("Flat against hierarchical")
    yield from _f1(gains, printed, datasets.set_index("dataset"), readings, others)
    yield Heading("Checks that the paper lacks")
    deltas = gains["delta_r"].unstack("selection").rename(columns=SELECTIONS)
    yield tests_table("tests", "Hierarchical minus flat F1 under each selection.", {"": deltas})
    if len(others):
        nested = gains.loc["nested"]
        families = {
            f"against {HEADINGS[system]}": others.sub(nested[system], axis=0)
            for system in ("f1_hierarchical", "f1_flat")
        }
        yield tests_table(
            "further_tests",
            "F1 of each further method minus that of the paper's systems.",
            families,
        )
        everything = (
            nested[["f1_flat", "f1_hierarchical"]]
            .rename(columns=HEADINGS)
            .join(others, rsuffix=" (yours)")
        )
        yield plots.rank_diagram("further_ranks", "F1", {"All methods": everything})
    yield from _permutations(run.read("mental-images/permutations"), names)
    yield from _trees(trees)


def _by_permutation(scores: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, ...]:
    systems = scores[scores["dataset"].isin(names)].melt(
        ["permutation", "dataset"], ["f1_flat", "f1_hierarchical"], "system", "f1"
    )
    gains = f1_gains(systems.assign(system=systems["system"].str[3:]), ["permutation", "dataset"])
    return tuple(gains.loc[number] for number in gains.index.unique("permutation"))


def _further(scores: pd.DataFrame, config: dict[str, Any]) -> pd.DataFrame:
    """Mean F1 by dataset, with a column for each further method."""
    if scores.empty:
        return pd.DataFrame()
    titles = plugins.titles(config)
    names = {
        s: title_of(learner, titles.get(m, m))
        for s, learner, m in scores[["system", "learner", "method"]].to_numpy()
    }
    means = scores.pivot_table("f1", "dataset", "system", sort=False)
    return means.rename(columns=names) if len({*names.values()}) == len(names) else means


def _summary(deltas: pd.Series, average: str) -> Summary:
    shown = deltas.map(lambda value: as_shown(value, ".4f"))
    return Summary(
        "The paper claims that a weightless neural network does better as a hierarchy of classes, "
        "built from the network's own images of them. It does not define the network, so ours is "
        f"a reconstruction. There the hierarchy has the higher {average} F1 on {(shown > 0).sum()} "
        f"of {counted(len(shown), 'dataset')}, and the flat network on {(shown < 0).sum()}."
    )


def _group(labels: str) -> str:
    return "{" + listing(json.loads(labels)) + "}"


def _images(pictures: pd.DataFrame, dataset: str) -> Figure:
    side = math.isqrt(len(pictures))
    rows = side if side**2 == len(pictures) else 1
    drawing, axes = plots.canvas(2.4, columns=pictures.shape[1])
    for ax, (label, picture) in zip(axes, pictures.items(), strict=True):
        shown = ax.imshow(picture.to_numpy().reshape(rows, -1), cmap="Greys", vmin=0, vmax=1)
        ax.set(title=plots.short(f"Class {label}"), xticks=[], yticks=[])
    drawing.colorbar(shown, ax=axes, shrink=0.8, label="Intensity")
    caption = f"Mental images of {dataset}. The darker a feature, the more of its bits were on."
    return Figure("figure1_mental_images", caption, drawing)


def _split_panel(splits: pd.DataFrame, title: str) -> Panel:
    shown = splits.head(MOST_SPLITS).fillna({"first": NOT_LEGIBLE, "second": NOT_LEGIBLE})
    if len(shown) < len(splits):
        title += f" (the best {len(shown)} of {len(splits)})"
    cells = shown.set_index(["first", "second"])[["score"]].map("{:.3e}".format)
    panel = Panel.of(cells.rename_axis(["first group", "second group"]), title)
    panel.best = [[0, 2]] if len(cells) > 1 else []
    return panel


def _splits(run: Run, splits: pd.DataFrame) -> Blocks:
    source = f"{splits['dataset'].iloc[0]} (all rows, z = {splits['levels'].iloc[0]})"
    key = "splits_dataset"
    is_shuttle = run.config["mental_images"][key] == PROTOCOL["mental_images"][key]
    printed = run.published("mental_images_tables1_2_splits")
    marking = (
        "The paper numbers the classes its own way, and scores grow with its unknown z, so no "
        "cell is marked. If it numbers them by first appearance in UCI's file, its 0 to 6 are "
        "our 2, 4, 1, 5, 3, 7 and 6."
    )
    if run.config["mental_images"]["readings"]["images"] == "raw":
        marking += (
            " A match at the root is weak evidence, because on raw counts the score mostly follows "
            "class size."
        )
    points = []
    for depth, name, level in ((0, "table1_root_splits", "root"), (1, "table2_splits", "second")):
        ours = splits[splits["depth"] == depth]
        # The paper lists the node with fewer classes, and so with shorter groups, first.
        nodes = sorted((n for _, n in ours.groupby("node")), key=_classes_below)
        twins = [node for _, node in printed[printed["depth"] == depth].groupby("node")]
        panels = []
        for position, node in enumerate(nodes):
            title = f"level 2, node {position + 1}" if depth else "root"
            panels.append(_split_panel(node, title))
            if is_shuttle and position < len(twins):
                panels[-1].beside = _split_panel(twins[position], "as published")
                pair = {"paper": twins[position]["score"], "ours": node["score"]}
                shares = {side: (s / s.max()).reset_index(drop=True) for side, s in pair.items()}
                points.append(pd.DataFrame(shares).assign(kind=title))
        yield Table(
            name,
            f"Candidate splits at the {level} level of {source}, best first."
            + ("" if nodes else " The tree has no such level."),
            ours.sort_values("node", kind="stable")[["node", "first", "second", "score", "chosen"]],
            panels,
            "" if depth else marking,
        )
    if points:
        shown = pd.concat(points).assign(panel="Score / the node's best score", dataset="")
        caption = "The scores of Tables 1 and 2 against ours, paired by their rank in the node."
        yield Figure("splits_against_published", caption, plots.ours_against_theirs(shown))


def _classes_below(node: pd.DataFrame) -> int:
    return (node["first"].iloc[0] + node["second"].iloc[0]).count(", ")


def _f1_cells(gains: pd.DataFrame, rows: list[str]) -> pd.DataFrame:
    """The rows asked for, then the average and the maximum of those that have scores."""
    present = gains.reindex(rows)[list(HEADINGS)]
    summary = present.agg(["mean", "max"]).set_axis(["(average)", "(maximum)"])
    cells = pd.concat([present, summary]).map(lambda value: number(value, ".4f"))
    if PRIVATE in rows and PRIVATE not in gains.index:
        cells.loc[PRIVATE] = "not public"
    return cells.rename(columns=HEADINGS).rename_axis("dataset")


def _f1(
    gains: pd.DataFrame,
    printed: pd.DataFrame,
    datasets: pd.DataFrame,
    readings: dict[str, str],
    others: pd.DataFrame,
) -> Blocks:
    rows = list(dict.fromkeys([*printed.index, *gains.index.unique("dataset"), PRIVATE]))
    classes = datasets["classes"].rename("classes_as_printed")
    classes.update(printed["classes_as_printed"])
    seeded = datasets.query("source == 'keel' and folds != 'given'").index
    remarks = {name: f"{name} (seeded folds, not KEEL's)" for name in seeded}
    theirs = _f1_cells(printed, rows).replace("not public", MISSING)
    compared = printed.filter(datasets.index, axis=0)
    theirs.iloc[-2:] = _f1_cells(compared, rows).iloc[-2:]
    panels, points = [], []
    for selection, title in SELECTIONS.items():
        ours = gains.loc[selection]
        cells = _f1_cells(ours, rows)
        cells.insert(0, "classes", datasets["classes"].astype(str).reindex(cells.index).fillna(""))
        marked = {HEADINGS[name]: far(ours[name], printed[name]) for name in list(HEADINGS)[:2]}
        marked["Δr"] = ours["delta_r"] * printed["delta_r"] < 0
        label = title if selection == "nested" else f"{title} (optimistic)"
        shown = ours[["f1_flat", "f1_hierarchical"]].map(lambda value: as_shown(value, ".4f"))
        best = best_of(shown).rename(columns=HEADINGS)
        panels.append(Panel.of(cells, label, pd.DataFrame(marked), best))
        for row in panels[-1].rows:
            row[0] = remarks.get(row[0], row[0])
        if len(printed):
            panels[-1].beside = Panel.of(theirs.rename(remarks), "as published")
        for column, panel in (("f1_flat", "Flat"), ("f1_hierarchical", "Hierarchical")):
            pair = {"paper": compared[column], "ours": ours[column], "panel": panel, "kind": title}
            points.append(pd.DataFrame(pair).rename_axis("dataset").reset_index())
    numbers = gains.reset_index().join(classes, on="dataset")
    if len(others):
        both = (
            gains.loc["nested", ["f1_flat", "f1_hierarchical"]]
            .rename(columns=HEADINGS)
            .join(others, rsuffix=" (yours)")
        )
        both = pd.concat([both, both.mean().to_frame("(average)").T]).rename_axis("dataset")
        shown, title = (
            both.map(as_shown, form=".4f"),
            "further methods, beside the nested selection",
        )
        panels.insert(1, Panel.of(both.map(number, form=".4f"), title, best=best_of(shown)))
        numbers = numbers.join(
            pd.concat({"nested": others.add_prefix("f1_")}).drop(
                columns=numbers.columns, errors="ignore"
            ),
            on=["selection", "dataset"],
        )
    systems = "rDAB_r (flat) and H_rDAB_r (hierarchical)"
    if readings["bleaching"] != "rdab":
        systems = f"flat and hierarchical DRASiW with {readings['bleaching']} bleaching"
    yield Table(
        "table3_f1",
        f"{readings['f1'].capitalize()} F1 of {systems}, averaged over the folds, under "
        "each selection of n and z. Δr is their difference and Gain is Δr / (1 − flat F1). Rows "
        "without scores stay out of the average.",
        numbers[
            list(
                dict.fromkeys(["dataset", *printed.columns, "selection", *others.add_prefix("f1_")])
            )
        ],
        panels,
        f"Marked F1 values are more than {CLOSE} from the published ones, and a marked Δr has the "
        "opposite sign. The published values are summarised over our datasets.",
    )
    if len(printed):
        drawing = plots.ours_against_theirs(pd.concat(points), CLOSE)
        caption = f"Table 3's F1 against ours. The band is ± {CLOSE}."
        yield Figure("f1_against_published", caption, drawing)
    deltas = gains["delta_r"].rename(SELECTIONS, level="selection").reset_index()
    deltas = pd.concat([deltas, compared.reset_index(names="dataset").assign(selection="paper")])
    drawing = plots.dots(deltas.reset_index(), "delta_r", "selection", "Δr")
    yield Figure("delta_r", "Hierarchical minus flat F1 on each dataset.", drawing)


def _permutations(scores: pd.DataFrame, names: list[str]) -> Blocks:
    scores = scores.assign(delta=scores["f1_hierarchical"] - scores["f1_flat"])
    deltas = scores.pivot_table("delta", "dataset", "permutation").loc[names].round(10)
    unstable = ((deltas > 0).any(axis=1) & (deltas < 0).any(axis=1)).sum()
    points = deltas.stack().reset_index(name="delta").assign(kind="one permutation")
    yield Figure(
        "permutations",
        f"Δr under {counted(deltas.shape[1], 'permutation')} of the input bits, at the nested n "
        f"and z. Its sign changes on {unstable} of {counted(len(deltas), 'dataset')}. Mean Δr by "
        "permutation: "
        f"{listing(number(mean, '+.4f') for mean in deltas.mean())}.",
        plots.dots(points, "delta", "kind", "Δr"),
    )


def _tree_scores(trees: pd.DataFrame) -> pd.DataFrame:
    """Per dataset, the F1 of the score's tree, the size tree, and the best and average balanced."""
    table = trees.pivot_table("f1", "dataset", "kind")
    balanced = trees[trees["kind"] == "balanced"].groupby(["dataset", "structure"])["f1"]
    # Only a tree that ran in every fold is comparable with the means of the other two.
    counts = balanced.size()
    means = balanced.mean()[counts == counts.groupby("dataset").transform("max")].groupby("dataset")
    chosen = trees[trees["kind"] != "balanced"].groupby(["dataset", "fold"])["structure"]
    return table[["score", "size"]].assign(
        best=means.max(),
        average=means.mean(),
        trees=means.size(),
        same_as_size=(chosen.nunique() == 1).groupby("dataset").sum(),
    )


def _trees(trees: pd.DataFrame) -> Blocks:
    headings = {
        "score": "score's tree",
        "size": "by class size",
        "best": "best balanced",
        "average": "average balanced",
        "trees": "balanced trees",
        "same_as_size": "folds with score = size",
    }
    yield plain_table(
        "trees",
        "F1 of the tree that the score picks, of the tree split by class size alone, and of all or "
        "a sample of the balanced trees, at the nested n and z. The best of those is picked by its "
        "test F1, so it is optimistic. The last column counts folds where the first two are equal.",
        trees.rename(columns=headings),
        ".4f",
    )
