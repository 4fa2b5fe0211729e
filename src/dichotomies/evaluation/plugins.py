"""Learners and heuristics by name, users' own among them. Light enough for a Snakefile.

`defined` is a config, or the part of one that `definitions` picks for a job.
"""

import inspect
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from pkgutil import iter_modules, resolve_name
from types import MappingProxyType
from typing import Any

from dichotomies.errors import InputError
from dichotomies.learners.registry import LEARNERS, is_compiled, stock_classifier

Defined = Mapping[str, Any]
NONE: Defined = MappingProxyType({"learners": {}, "heuristics": {}})
PAPERS_METHOD = r"Bo[1-9]\d*|RPND"
# Listed and not imported, since they load numba.
BUNDLED_HEURISTICS = [m.name for m in iter_modules([str(Path(__file__).parents[1] / "heuristics")])]

named_packages: set[str] = set()  # top-level names that users' paths have led to in this process


def definitions(
    config: Defined, learners: Iterable[str], heuristics: Iterable[str | None] = ()
) -> Defined:
    """Just what one job uses, so that a change to another definition leaves that job alone."""
    used = {"learners": learners, "heuristics": heuristics}
    return {
        kind: {name: config[kind][name] for name in names if name in config[kind]}
        for kind, names in used.items()
    }


def stock_learner(name: str, defined: Defined = NONE) -> Any:
    """An unfitted scikit-learn classifier."""
    if name in LEARNERS:
        return stock_classifier(name)
    definition = defined["learners"][name]
    return imported(definition["estimator"])(**definition.get("options") or {})


def node_learner(name: str, defined: Defined = NONE) -> Any:
    """What the tree classifiers take as `estimator`: a compiled learner's name, if there is one."""
    return name if is_compiled(name) else stock_learner(name, defined)


def heuristic(name: str, defined: Defined = NONE) -> Any:
    """What the tree classifiers take as a heuristic: a user's function, or a bundled one's name."""
    return imported(defined["heuristics"][name]) if name in defined["heuristics"] else name


def look_in_working_folder() -> None:
    """Last on the path, so that a file such as random.py hides no installed module."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def imported(path: str) -> Any:
    look_in_working_folder()
    named_packages.add(re.split("[.:]", path)[0])
    return resolve_name(path)


def check_definitions(config: Defined) -> None:
    """Import and try everything that the user defines."""
    taken = {
        "learners": "|".join(LEARNERS),
        "heuristics": "|".join(
            [*BUNDLED_HEURISTICS, PAPERS_METHOD, "random", "rDAB_r", "H_rDAB_r"]
        ),
    }
    for kind, check in (("learners", _check_learner), ("heuristics", _check_heuristic)):
        for name in config[kind]:
            place = f"{kind}.{name}"
            if re.fullmatch(taken[kind], name):
                raise InputError(f"Bad config at {place}: that name is built in. Choose another.")
            try:
                check(name, config, place)
            except InputError:
                raise
            except Exception as error:  # a user's module may raise anything
                advice = (
                    f" Give module.name, from an installed package or from {Path.cwd()}."
                    if isinstance(error, ImportError | AttributeError)
                    else ""
                )
                reason = f"{type(error).__name__}: {error}".rstrip(".")
                raise InputError(f"Bad config at {place}: {reason}.{advice}") from None


def check_heuristic_name(name: str, config: Defined, place: str) -> None:
    if name not in (known := [*config["heuristics"], *BUNDLED_HEURISTICS]):
        raise InputError(
            f"Bad config at {place}: no heuristic {name!r}. There are {', '.join(known)}. "
            "Define your own under `heuristics`."
        )


def _check_heuristic(name: str, config: Defined, place: str) -> None:
    build, path = heuristic(name, config), config["heuristics"][name]
    try:
        inspect.signature(build).bind("nodes", "rng")
    except TypeError:
        raise InputError(f"Bad config at {place}: {path} is no build(nodes, rng).") from None


def _check_learner(name: str, config: Defined, place: str) -> None:
    from sklearn.base import BaseEstimator, clone, is_classifier

    learner = stock_learner(name, config)
    if not isinstance(learner, BaseEstimator) or not is_classifier(learner):
        path = config["learners"][name]["estimator"]
        raise InputError(
            f"Bad config at {place}: {path} gives {learner!r}, which is no scikit-learn classifier."
        )
    try_out(clone(learner).fit, 2, place)


def try_out(fit: Callable[..., Any], classes: int, place: str) -> None:
    """scikit-learn judges options only in `fit`, so fit on made-up tables of two sizes.

    An error that reads the same for both is not about the data.
    """
    import numpy as np

    errors = []
    for rows, columns in ((60, 8), (90, 11)):
        X = np.random.default_rng(0).integers(4, size=(rows, columns)).astype(float)
        try:
            with warnings.catch_warnings(action="ignore"):
                fit(X, np.arange(rows) % classes)
            return
        except Exception as error:
            errors.append(str(error))
    if errors[0] == errors[1]:
        raise InputError(f"Bad config at {place}: {errors[0]}")
