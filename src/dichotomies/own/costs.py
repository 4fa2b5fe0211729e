"""What a method will cost on a dataset, and whether it is left out for that.

The estimates follow from the data's size alone, so every machine ranks the same methods. Light
enough for a Snakefile.
"""

from collections.abc import Iterable
from functools import cache
from math import ceil, log2
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

from dichotomies.evaluation.methods import Method
from dichotomies.evaluation.models import Size
from dichotomies.learners.registry import is_compiled
from dichotomies.own.methods import MAJORITY, Plan

if TYPE_CHECKING:
    from dichotomies.datasets.dataset import Dataset

IMPORTS_MB = 700  # Python, the libraries and, on a first run, the compiler
NODE_CACHE_MB = 700
COPIES = 12  # of the encoded table: as loaded, split, sorted by class, and in a learner's layouts
REPEATS_SHARE = 0.2  # of a method's time limit: further seeds and resamples add little
# Fitting with each heuristic costs about as much as this many random trees.
_TREES_PER_TREE = {"local_search": 50, "best_split": 4}


def size_of(dataset: "Dataset") -> Size:
    rows, classes = len(dataset.y), len(dataset.classes)
    return Size(rows, dataset.width, dataset.stored_values, classes, dataset.is_sparse)


def _trees(method: Method) -> int:
    options = method.options
    count = options.get("k") or options.get("n_trees", 10 if method.model == "ensemble" else 1)
    return count * _TREES_PER_TREE.get(method.heuristic or "", 1)


def _tree_seconds(base: Any, size: Size) -> float:
    passes = size.values * max(log2(size.classes), 1)
    if base == "logistic":
        return passes * (1e-7 if size.sparse else 1e-8 * (1 + min(size.columns, 1000) / 200))
    if base == "cart" and not size.sparse:
        return passes * 4e-8
    return passes * (2e-6 if base == "cart" else 1e-7) + 3e-3 * size.classes  # a guess for a user's


def fit_seconds(method: Method, size: Size) -> float:
    """CPU-seconds for one fit on all rows, with its tuning."""
    fits = 1 + (0.7 * len(method.tuned.values) * method.tuned.splits if method.tuned else 0)
    if method.kind.seconds:
        return fits * method.kind.seconds(size)
    return fits * _trees(method) * _tree_seconds(method.learner, size)


def memory_mb(method: Method, size: Size, saving: bool = False) -> int:
    """An upper estimate of a process's peak. Saving holds the model, its archives and a copy."""
    rows, columns, values, classes, sparse = size
    shared: float = COPIES * (12 if sparse else 8) * values + 4 * 8 * rows * classes
    if method.kind.bytes:
        model = method.kind.bytes(size)
    elif grid := method.grid:
        most = grid["max_lookups"] * max(grid["bits"]) / values
        levels = max(z for z in grid["levels"] if z <= max(most, min(grid["levels"])))
        lookups = min(grid["max_lookups"], values * levels / min(grid["bits"]))
        counters = max(lookups, values * levels / max(grid["bits"]))
        model = 40 * counters + 4 * 8 * classes * columns * levels
    else:
        nodes = _trees(method) * (classes * (2e3 + 24 * columns) + 50 * rows * log2(classes))
        if not sparse:  # CART's table of thresholds, or the squares that Newton's method keeps
            shared += 2 * min(128 * values, 2**28) + 3 * 8 * min(classes * columns**2, 4e7)
        if not is_compiled(method.learner) or sparse:
            nodes += _trees(method) * classes * 24 * rows
        model = min(nodes, NODE_CACHE_MB * 1e6)
    return IMPORTS_MB + ceil((shared + model * (4 if saving else 1)) / 1e6)


def affordable_seeds(method: Method, size: Size, plan: Plan) -> int:
    """All of the method's seeds, or one if they would take too long."""
    minutes = method.seeds * _minutes_per_seed(method, size, plan)
    return method.seeds if minutes <= REPEATS_SHARE * plan.max_minutes else 1


def _minutes_per_seed(method: Method, size: Size, plan: Plan) -> float:
    return fit_seconds(method, size) * (plan.folds - 1) / 60  # each fit lacks one fold's rows


def obstacle(method: Method, size: Size, plan: Plan) -> str | None:
    """Why the method is left out, if it is."""
    if method.key == MAJORITY.key:
        return None
    if size.sparse and not method.takes_sparse:
        return f"It needs a dense table, and these {size.columns:,} columns are sparse."
    causes, settings = [], []
    if (minutes := _minutes_per_seed(method, size, plan)) > plan.max_minutes:
        causes.append(f"take about {ceil(minutes):,} min")
        settings.append(f"max_minutes: {ceil(minutes)}")
    if (gigabytes := memory_mb(method, size, saving=True) / 1000) > plan.max_memory_gb:
        causes.append(f"need up to {ceil(gigabytes):,} GB")
        settings.append(f"max_memory_gb: {ceil(gigabytes)}")
    if causes:
        flag = f"--config 'own={{{', '.join(settings)}}}'"
        return f"It would {' and '.join(causes)}. To run it, add {flag}."
    return None


def job_memory_mb(plans: Iterable[Plan], prepared: str, saving: bool = False) -> int:
    """Enough for any method of these plans that is not left out."""
    size = _size_at(prepared)
    kept = [m for plan in plans for m in plan.methods if not obstacle(m, size, plan)]
    return max(memory_mb(method, size, saving) for method in [MAJORITY, *kept])


def job_minutes(plan: Plan, prepared: str) -> int:
    """A limit that leaves room for a slow machine and for an estimate that is too low."""
    size = _size_at(prepared)
    kept = [method for method in plan.methods if not obstacle(method, size, plan)]
    return 45 + ceil(
        10 * sum(_minutes_per_seed(m, size, plan) * affordable_seeds(m, size, plan) for m in kept)
    )


def _size_at(prepared: str) -> Size:
    return _stored_size(str(prepared), Path(prepared).stat().st_ctime_ns)


@cache
def _stored_size(prepared: str, changed: int) -> Size:
    from dichotomies.datasets.dataset import Dataset

    try:
        return size_of(Dataset.load(prepared))
    except (BadZipFile, EOFError, ValueError):  # it is about to be prepared again
        return Size(rows=2, columns=1, values=2, classes=2)
