"""The papers' protocol, and how a config falls short of it.

It is stated here as well as in config.yaml, so that editing that file cannot earn a verdict.
"""

from typing import Any, NamedTuple

K = [1, 5, 10, 20, 50, 100]
_OPENML = """zoo krkopt segment mfeat-morphological mfeat-factors mfeat-fourier mfeat-karhunen
    mfeat-pixel letter optdigits page-blocks pendigits vowel yeast"""
_KEEL = """balance contraceptive hayes-roth iris newthyroid tae thyroid wine vehicle cleveland
    page-blocks satimage glass winequality-red segment shuttle winequality-white ecoli marketing
    optdigits penbased yeast texture vowel movement_libras"""

PROTOCOL: dict[str, Any] = {
    "best_of_k": {
        "datasets": ["builtin/led24", *(f"openml/{name}" for name in _OPENML.split())],
        "learners": ["cart", "logistic"],
        "k": K,
        "seeds": 50,
        "folds": 10,
        "readings": {
            "engine": "auto",
            "prediction": "soft",
            "trees": "same_in_all_folds",
            "selection": "training_fold",
            "candidates": "shared",
            "shuffle": "once",
            "one_hot": "catalogue",
        },
        "timing": {"random_trees": 100, "rpnd_trees": 20},
        "density": {"dataset": "openml/pendigits", "trees": 10000},
    },
    "mental_images": {
        "datasets": [f"keel/{name}" for name in _KEEL.split()],
        "grid": {
            "bits": [2, 4, 8, 12, 16, 24, 32, 48, 64],
            "levels": [32, 256, 2048],
            "max_lookups": 10_000_000,
            "inner_folds": 5,
            "one_inner_split_above_rows": 2000,
        },
        "readings": {
            "bleaching": "rdab",
            "images": "raw",
            "similarity": "pairwise",
            "distance": "summed",
            "group_sizes": "halves",
            "f1": "macro",
        },
        "sampled_trees": 50,
        "figure": {"dataset": "keel/optdigits", "classes": ["3", "4", "8"]},
        "splits_dataset": "keel/shuttle",
    },
}
_EXACT = ("folds", "grid.")  # any other value changes the scores, be it larger or smaller


class Gap(NamedTuple):
    """A setting that keeps a run from judging a paper."""

    text: str
    smaller: bool  # less of the paper's experiment, as opposed to another experiment


def name_of(dataset: str) -> str:
    return dataset.partition("/")[2]


def papers_datasets(config: dict[str, Any], paper: str) -> list[str]:
    """The names of the run's datasets that can be compared with the paper's values."""
    shared = [d for d in config[paper]["datasets"] if d in PROTOCOL[paper]["datasets"]]
    # LED24 is generated, so it counts only in the company of the paper's other datasets.
    return [] if shared == ["builtin/led24"] else [name_of(dataset) for dataset in shared]


def has_papers_data(config: dict[str, Any]) -> bool:
    return any(papers_datasets(config, paper) for paper in PROTOCOL)


def gaps(config: dict[str, Any], paper: str) -> list[Gap]:
    """More datasets, learners, seeds, trees or K do no harm."""
    return _compare(config[paper], PROTOCOL[paper], "")


def shortfalls(config: dict[str, Any], paper: str) -> list[str]:
    return [gap.text for gap in gaps(config, paper)]


def _compare(given: dict[str, Any], needed: dict[str, Any], prefix: str) -> list[Gap]:
    found = []
    for key, need in needed.items():
        name, have = prefix + key, given.get(key, need)
        exact = isinstance(need, str) or name.startswith(_EXACT)
        if isinstance(need, dict):
            found += _compare(have, need, f"{name}.")
        elif isinstance(need, list):
            wanted, present = set(map(str, need)), set(map(str, have))
            if missing := wanted - present:
                found.append(Gap(f"{name} lacks {len(missing)} of {len(need)}", True))
            elif exact and present != wanted:
                found.append(Gap(f"{name} also has {', '.join(sorted(present - wanted))}", False))
        elif have != need and (exact or have < need):
            found.append(Gap(f"{name} is {have}, not {need}", not exact))
    return found
