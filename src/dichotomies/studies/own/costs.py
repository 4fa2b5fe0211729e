"""What a method will cost on a dataset, and whether it is left out for that.

The estimates follow from the data's size alone, so every machine ranks the same methods. They were
fitted to timings on Gaussian classes, and are good to a factor of about three. Light enough for a
Snakefile.
"""

from collections.abc import Iterable
from functools import cache
from math import ceil, log2
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import BadZipFile

from dichotomies.studies.own.methods import Config, Method

if TYPE_CHECKING:
    from dichotomies.datasets.dataset import Dataset

IMPORTS_MB = 700  # Python, the libraries and, on a first run, the compiler
NODE_CACHE_MB = 700
COPIES = 12  # of the encoded table: as loaded, split, sorted by class, and in a learner's layouts
REPEATS_SHARE = 0.2  # of a method's time limit: further seeds and resamples add little
NEEDS_DENSE = ("drasiw", "hierarchical", "boosting")
# Fitting with each heuristic costs about as much as this many random trees.
_TREES_PER_TREE = {"local_search": 50, "best_split": 4}


class Size(NamedTuple):
    rows: int
    columns: int  # after encoding
    values: int  # that the encoded table stores
    classes: int
    sparse: bool = False

    @classmethod
    def of(cls, dataset: "Dataset") -> "Size":
        rows, classes = len(dataset.y), len(dataset.classes)
        return cls(rows, dataset.width, dataset.stored_values, classes, dataset.is_sparse)


def _trees(method: Method) -> int:
    options = method["options"]
    count = options.get("k") or options.get("n_trees", 10 if method["model"] == "ensemble" else 1)
    return count * _TREES_PER_TREE.get(options.get("structure") or options.get("heuristic"), 1)


def _tree_seconds(base: Any, size: Size) -> float:
    passes = size.values * max(log2(size.classes), 1)
    if base == "logistic":
        return passes * (1e-7 if size.sparse else 1e-8 * (1 + min(size.columns, 1000) / 200))
    if base == "cart" and not size.sparse:
        return passes * 4e-8
    return passes * (2e-6 if base == "cart" else 1e-7) + 3e-3 * size.classes  # a guess for a user's


def fit_seconds(method: Method, size: Size) -> float:
    """CPU-seconds for one fit on all rows."""
    rows, columns, values, classes, _ = size
    match method["model"]:
        case "majority":
            return 1e-3
        case "multinomial":
            return 1e-7 * (values + 10 * columns + 10 * rows) * classes
        case "forest":
            return 0.1 + 6e-5 * rows * min(columns**0.5, 15) * (1 + classes / 50)
        case "boosting":
            return classes * columns * (5e-3 + 5e-7 * rows)
        case "drasiw" | "hierarchical":
            return (0.5 + columns / 60 + values * 5e-7) * (1 + classes / 40)
    return _trees(method) * _tree_seconds(method["base"], size)


def memory_mb(method: Method, size: Size, saving: bool = False) -> int:
    """An upper estimate of a process's peak. Saving holds the model, its archive and a copy."""
    rows, columns, values, classes, sparse = size
    shared: float = COPIES * (12 if sparse else 8) * values + 4 * 8 * rows * classes
    match method["model"]:
        case "majority":
            model = 0.0
        case "multinomial":
            model = 30 * 8 * columns * classes  # the solver's history
        case "forest":  # at worst a leaf for each distinct row of a resample, in 100 trees
            model = 100 * 1.27 * rows * (64 + 8 * classes)
        case "boosting":
            model = 100 * classes * 4e3 + 64 * columns * 256 * 20
        case "drasiw" | "hierarchical":
            grid = method["grid"]
            most = grid["max_lookups"] * max(grid["bits"]) / values
            levels = max(z for z in grid["levels"] if z <= max(most, min(grid["levels"])))
            lookups = min(grid["max_lookups"], values * levels / min(grid["bits"]))
            counters = max(lookups, values * levels / max(grid["bits"]))
            model = 40 * counters + 4 * 8 * classes * columns * levels
        case _:
            nodes = _trees(method) * (classes * (2e3 + 24 * columns) + 50 * rows * log2(classes))
            if not sparse:  # CART's table of thresholds, or the squares that Newton's method keeps
                shared += 2 * min(128 * values, 2**28) + 3 * 8 * min(classes * columns**2, 4e7)
            if method["base"] not in ("cart", "logistic") or sparse:
                nodes += _trees(method) * classes * 24 * rows
            model = min(nodes, NODE_CACHE_MB * 1e6)
    return IMPORTS_MB + ceil((shared + model * (2.3 if saving else 1)) / 1e6)


def affordable_seeds(method: Method, size: Size, plan: Config) -> int:
    """All of the method's seeds, or one if they would take too long."""
    seeds: int = min(method.get("seeds") or plan["seeds"], plan["seeds"])
    minutes = seeds * _minutes_per_seed(method, size, plan)
    return seeds if minutes <= REPEATS_SHARE * plan["max_minutes"] else 1


def _minutes_per_seed(method: Method, size: Size, plan: Config) -> float:
    return fit_seconds(method, size) * (plan["folds"] - 1) / 60  # each fit lacks one fold's rows


def obstacle(method: Method, size: Size, plan: Config) -> str | None:
    """Why the method is left out, if it is."""
    if method["model"] == "majority":
        return None
    if size.sparse and method["model"] in NEEDS_DENSE:
        return f"It needs a dense table, and these {size.columns:,} columns are sparse."
    causes, settings = [], []
    if (minutes := _minutes_per_seed(method, size, plan)) > plan["max_minutes"]:
        causes.append(f"take about {ceil(minutes):,} min")
        settings.append(f"max_minutes: {ceil(minutes)}")
    if (gigabytes := memory_mb(method, size, saving=True) / 1000) > plan["max_memory_gb"]:
        causes.append(f"need up to {ceil(gigabytes):,} GB")
        settings.append(f"max_memory_gb: {ceil(gigabytes)}")
    if causes:
        flag = f"--config 'own={{{', '.join(settings)}}}'"
        return f"It would {' and '.join(causes)}. To run it, add {flag}."
    return None


def job_memory_mb(plans: Iterable[Config], prepared: str, saving: bool = False) -> int:
    """Enough for any method of these plans that is not left out."""
    size = _size_at(prepared)
    kept = [m for plan in plans for m in plan["methods"].values() if not obstacle(m, size, plan)]
    return max(memory_mb(method, size, saving) for method in [{"model": "majority"}, *kept])


def job_seconds(plan: Config, prepared: str) -> float:
    size = _size_at(prepared)
    return sum(
        60 * _minutes_per_seed(method, size, plan) * affordable_seeds(method, size, plan)
        for method in plan["methods"].values()
        if not obstacle(method, size, plan)
    )


def job_minutes(plan: Config, prepared: str) -> int:
    """A limit that leaves room for a slow machine and for an estimate that is too low."""
    return 45 + ceil(10 * job_seconds(plan, prepared) / 60)


def _size_at(prepared: str) -> Size:
    return _stored_size(str(prepared), Path(prepared).stat().st_ctime_ns)


@cache
def _stored_size(prepared: str, changed: int) -> Size:
    from dichotomies.datasets.dataset import Dataset

    try:
        return Size.of(Dataset.load(prepared))
    except (BadZipFile, EOFError, ValueError):  # it is about to be prepared again
        return Size(rows=2, columns=1, values=2, classes=2)
