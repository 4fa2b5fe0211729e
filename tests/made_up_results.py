"""Result files of the stored form, filled with invented numbers, for the report's tests."""

import json
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from dichotomies.files import write_rows
from dichotomies.pipeline.origin import record_origin
from dichotomies.report.stored import read_table
from dichotomies.studies.protocol import name_of
from dichotomies.tree import sample_dichotomy

PROJECT = Path(__file__).parents[1]
PUBLISHED = PROJECT / "data/published"
SYSTEMS = ["flat", "hierarchical"]
SELECTIONS = ["nested", "test_flat", "test_hierarchical"]
TREES = ["Bo1", "Bo100", "RPND", "local search", "class-balanced", "data-balanced", "centroids"]
OTHERS = ["one against rest", "one against one", "ensemble of RPND", "best 10 of 100"]


def full_config():
    return yaml.safe_load((PROJECT / "config/config.yaml").read_text(encoding="utf-8"))


def cross(**columns):
    return pd.DataFrame(product(*columns.values()), columns=list(columns))


def noise(rows, scale, seed=0):
    return np.random.default_rng(seed).normal(0, scale, len(rows))


def datasets(ids):
    rows = pd.DataFrame([d.split("/") for d in ids], columns=["source", "dataset"])
    printed = read_table(PUBLISHED / "best_of_k_table1_datasets.csv").set_index("dataset")
    counts = printed.reindex(rows["dataset"], fill_value=7).reset_index(drop=True)
    given = (rows["source"] == "keel") & (rows["dataset"] != "marketing")
    hashes = dict.fromkeys(["fingerprint", "sha256", "folds_sha256", "reference_folds_sha256"], "0")
    return rows.join(counts).assign(folds=np.where(given, "given", "stratified"), **hashes)


def near_published(rows, name, scale):
    keys = ["dataset", "learner", "method"]
    printed = rows[keys].merge(read_table(PUBLISHED / name), how="left")["mean"]
    filled = printed.fillna(printed.groupby([rows["dataset"], rows["learner"]]).transform("mean"))
    return filled.fillna(0.8) + noise(rows, scale)


def best_of_k(settings):
    """Our results are the paper's, plus noise."""
    base = {"dataset": list(map(name_of, settings["datasets"])), "learner": settings["learners"]}
    methods = [f"Bo{k}" for k in settings["k"]] + ["RPND", *settings["heuristics"]]
    scores = cross(**base, method=methods, seed=range(settings["seeds"]), fold=range(2))
    scores["accuracy"] = near_published(scores, "best_of_k_table2_accuracy.csv", 0.01)
    scores["structure"] = scores["method"]
    times = cross(**base, method=["Bo1", "RPND", *settings["heuristics"]], tree=range(20))
    times["seconds"] = near_published(times, "best_of_k_table3_seconds.csv", 0) + 0.004
    times["seconds"] *= np.exp(noise(times, 0.1))
    times = times.assign(kind=times["method"].replace("Bo1", "random"), cpu_seconds=times.seconds)
    density = cross(dataset=["pendigits"], learner=settings["learners"], tree=range(500))
    is_cart = density["learner"] == "cart"
    density["accuracy"] = np.where(is_cart, 0.95, 0.87) + noise(density, 0.02) / (1 + 4 * is_cart)
    facts = datasets(settings["datasets"])
    return {"scores": scores, "times": times, "density": density, "datasets": facts}


def f1_near_published(rows):
    printed = read_table(PUBLISHED / "mental_images_table3_f1.csv").set_index("dataset")
    f1 = printed.reindex(rows["dataset"]).fillna(0.9)
    values = np.where(rows["system"] == "flat", f1["f1_flat"], f1["f1_hierarchical"])
    return rows.assign(f1=values + noise(rows, 0.0005))


def mental_images(settings, labels):
    names = list(map(name_of, settings["datasets"]))
    scores = cross(dataset=names, selection=SELECTIONS, system=SYSTEMS, fold=range(5))
    permutations = cross(dataset=names, permutation=range(5), fold=range(5), f1_flat=[0.8])
    permutations["f1_hierarchical"] = 0.8 + noise(permutations, 0.02)
    trees = cross(dataset=names, fold=range(5), structure=["score", "size", "a", "b", "c"])
    trees["kind"] = trees["structure"].replace(list("abc"), "balanced")
    trees["f1"] = 0.8 + noise(trees, 0.01)
    splits, half = [], len(labels) // 2
    for node, group in enumerate([labels, labels[:half], labels[half:]]):
        for rank, first in enumerate(combinations(group, len(group) // 2) if group[1:] else []):
            sides = [json.dumps(side) for side in (first, [c for c in group if c not in first])]
            splits.append(
                ["shuttle", 2048, min(node, 1), node, *sides, 1e8 / (9 + rank), +(not rank)]
            )
    columns = ["dataset", "levels", "depth", "node", "first", "second", "score", "chosen"]
    classes = {"class": settings["figure"]["classes"]}
    images = cross(dataset=["optdigits"], **classes, feature=range(64))
    images["intensity"] = 0.2 + 0.6 * (images["class"] == "4") + noise(images, 0.05)
    return {
        "scores": f1_near_published(scores),
        "permutations": permutations,
        "trees": trees,
        "splits": pd.DataFrame(splits, columns=columns),
        "images": images,
        "datasets": datasets(settings["datasets"]),
    }


def sensitivity(config):
    variants = {
        "encoding": ["all", "none", "unshuffled"],
        "solver": ["liblinear"],
        "prediction": ["hard"],
        "selection": ["all_rows"],
    }
    cells = {"learner": ["logistic"], "method": ["Bo1", "Bo10"], "seed": range(2), "fold": range(2)}
    first = pd.concat(
        cross(study=[study], variant=["default", *others], dataset=["vowel", "krkopt"], **cells)
        for study, others in variants.items()
    ).reset_index(drop=True)
    first["accuracy"] = near_published(first, "best_of_k_table2_accuracy.csv", 0.02)
    second = cross(
        variant=config["sensitivity"]["mental_images"],
        dataset=map(name_of, config["mental_images"]["datasets"]),
        selection=SELECTIONS,
        system=SYSTEMS,
        fold=range(2),
    )
    return {"best_of_k": first, "mental_images": f1_near_published(second)}


def comparison(groups):
    """Scores of many methods, where `groups` maps each dataset to its group."""
    pairs = [*product(["cart", "logistic"], TREES + OTHERS), ("logistic", "multinomial")]
    pairs += [("cart", "flat"), ("forest", "random forest"), ("drasiw", "RPND")]
    rows = cross(dataset=groups, pair=range(len(pairs)), seed=range(2), fold=range(2))
    rows[["learner", "method"]] = [pairs[i] for i in rows["pair"]]
    accuracy = 0.8 + noise(pairs, 0.03)[rows["pair"]] + noise(rows, 0.03)
    rows = rows.assign(
        group=rows["dataset"].map(groups),
        accuracy=accuracy,
        f1=accuracy - 0.02,
        log_loss=1.5 - accuracy,
        fit_seconds=np.exp(noise(pairs, 2, seed=1) - 2)[rows["pair"]],
        structure=np.where(rows["method"].isin(TREES), "(a,b);", ""),
    )
    rows.loc[rows["learner"] == "drasiw", "log_loss"] = np.nan
    return rows[(rows["group"] != "confirmation") | rows["method"].isin(TREES[1:4])]


def beyond(config):
    names = map(name_of, config["best_of_k"]["datasets"])
    groups = {name: "held_out" if i % 3 else "development" for i, name in enumerate(names)}
    drasiw = cross(
        dataset=map(name_of, config["mental_images"]["datasets"]),
        variant=[*SYSTEMS, "quantile levels", "random forest"],
        fold=range(5),
        choice=["n=8 z=32"],
    )
    developed = drasiw["dataset"].isin(map(name_of, config["beyond"]["drasiw_development"]))
    drasiw["group"] = np.where(developed, "development", "held_out")
    drasiw["f1"] = 0.75 + noise(drasiw, 0.05)
    groups |= dict.fromkeys(["glass", "ecoli", "texture"], "confirmation")
    return {"scores": comparison(groups), "drasiw": drasiw}


def own(config, labels):
    names = list(config["own"]["datasets"])
    scores = comparison(dict.fromkeys(names, "own"))
    models = scores[["dataset", "learner", "method"]].drop_duplicates()
    pairs = pd.DataFrame({"truth": labels * 2, "predicted": labels + labels[1:] + labels[:1]})
    pairs["rows"] = [30] * len(labels) + [2] * len(labels)
    newick = sample_dichotomy(labels, 0).to_newick()
    return {
        "scores": scores,
        "confusion": models.merge(pairs, how="cross"),
        "trees": models[models["method"].isin(TREES)].assign(structure=newick),
        "datasets": datasets([f"own/{name}" for name in names]),
    }


def make_up(folder, config, studies, labels=tuple("1234567")):
    makers = {
        "best-of-k": lambda: best_of_k(config["best_of_k"]),
        "mental-images": lambda: mental_images(config["mental_images"], list(labels)),
        "sensitivity": lambda: sensitivity(config),
        "beyond": lambda: beyond(config),
        "own": lambda: own(config, list(labels)),
    }
    for study in studies:
        (folder / study).mkdir(parents=True, exist_ok=True)
        for name, rows in makers[study]().items():
            rows.to_csv(folder / study / f"{name}.csv", index=False)
        if study in ("best-of-k", "mental-images"):
            write_rows(folder / study / "reused.csv", [])
        record_origin(folder / study / "origin.json")
