"""Learners, heuristics and methods by name, users' own too. Light enough for a Snakefile.

`defined` is a config, or the part of one that `definitions` picks for a job.
"""

import inspect
import re
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from pkgutil import iter_modules, resolve_name
from types import MappingProxyType
from typing import Any

from dichotomies.errors import InputError
from dichotomies.evaluation.models import MODELS
from dichotomies.learners.registry import LEARNERS, is_compiled, stock_classifier
from dichotomies.seeds import seed_for

Defined = Mapping[str, Any]
NONE: Defined = MappingProxyType({"learners": {}, "heuristics": {}, "methods": {}})
PAPERS_METHOD = r"Bo[1-9]\d*|RPND"
# Listed and not imported, since they load numba.
_HEURISTICS = Path(__file__).parents[1] / "structure/heuristics"
BUNDLED_HEURISTICS = [module.name for module in iter_modules([str(_HEURISTICS)])]

named_packages: set[str] = set()  # top-level names that users' paths have led to in this process
named_objects: set[str] = set()  # and all the names in those paths


def variants(defined: Defined, kind: str) -> dict[str, dict[str, Any]]:
    """The definitions of a kind by name. A sweep gives one for each value, as `wide[share=0.1]`."""
    found = {}
    for name, given in defined.get(kind, {}).items():
        given = {"build": given} if isinstance(given, str) else dict(given)
        sweep = given.pop("sweep", None) or {}
        for values in product(*sweep.values()):
            point = dict(zip(sweep, values, strict=True))
            suffix = f"[{','.join(f'{key}={value}' for key, value in point.items())}]" * bool(point)
            options, title = (given.get("options") or {}) | point, given.get("title", name)
            found[name + suffix] = given | {"options": options, "title": title + suffix}
    return found


def stem_of(variant: str) -> str:
    return variant.partition("[")[0]


def expanded(defined: Defined, kind: str, names: Iterable[str]) -> list[str]:
    """The names, with each sweep's replaced by those of its variants."""
    known, found = variants(defined, kind), []
    for name in names:
        found += [variant for variant in known if stem_of(variant) == name] or [name]
    return found


def titles(defined: Defined) -> dict[str, str]:
    return {
        name: v["title"]
        for kind in ("heuristics", "methods")
        for name, v in variants(defined, kind).items()
    }


def file_name(name: str) -> str:
    """A variant's name as part of a path."""
    plain = re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII)
    return name if plain == name else f"{plain[:60]}{seed_for(name) % 16**4:04x}"


def definitions(
    config: Defined, learners: Iterable[str], heuristics: Iterable[str | None] = ()
) -> Defined:
    """Just what one job uses, so that a title or another definition leaves that job alone."""
    used: dict[str, list[str | None]] = {"learners": [*learners], "heuristics": [*heuristics]}
    return {
        kind: {
            name: {key: value for key, value in given.items() if key != "title"}
            for name, given in variants(config, kind).items()
            if name in names
        }
        for kind, names in used.items()
    }


def takes_a_learner(definition: Defined) -> bool:
    """A stored run's rows tell the answer, so that reading them imports none of its code."""
    if "takes_a_learner" in definition:
        return definition["takes_a_learner"]
    parameters = inspect.signature(imported(definition["estimator"])).parameters
    return "estimator" in parameters and "estimator" not in definition["options"]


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
    if not (given := variants(defined, "heuristics").get(name)):
        return name
    build = imported(given["build"])
    return partial(build, **given["options"]) if given["options"] else build


def look_in_working_folder() -> None:
    """Last on the path, so that a file such as random.py hides no installed module."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def imported(path: str) -> Any:
    look_in_working_folder()
    if (parts := re.split("[.:]", path))[0] != "dichotomies":
        named_packages.add(parts[0])
        named_objects.update(parts)
    return resolve_name(path)


def bad_config(place: str, cause: str) -> InputError:
    return InputError(f"Bad config at {place}: {cause}")


def check_known(
    names: Iterable[str], known: Collection[str], noun: str, place: str, advice: str = ""
) -> None:
    for name in names:
        if name not in known:
            raise bad_config(place, f"no {noun} {name!r}. There are {', '.join(known)}.{advice}")


def check_heuristics(names: Iterable[str], config: Defined, place: str) -> None:
    names = [name for name in names if name not in variants(config, "heuristics")]
    known = [*config["heuristics"], *BUNDLED_HEURISTICS]
    check_known(names, known, "heuristic", place, " Define your own under `heuristics`.")


def check_names(config: Defined, study: str) -> None:
    """A paper's further `heuristics` and `methods` must be defined or bundled."""
    check_heuristics(config[study]["heuristics"], config, f"{study}.heuristics")
    known, advice = [*config["methods"], *MODELS], " Define your own under `methods`."
    check_known(config[study]["methods"], known, "method", f"{study}.methods", advice)


def check_definitions(config: Defined) -> None:
    """Import and try everything that the user defines."""
    papers = [*BUNDLED_HEURISTICS, PAPERS_METHOD, "random", "rDAB_r", "H_rDAB_r"]
    taken = {"learners": [*LEARNERS, "none"], "heuristics": papers}
    taken["methods"] = [*papers, *config["heuristics"], "flat", "hierarchical"]
    for kind, names in taken.items():
        check = _check_heuristic if kind == "heuristics" else _check_classifier
        for name, given in variants(config, kind).items():
            place = f"{kind}.{name}"
            if re.fullmatch("|".join(names), stem_of(name)):
                raise bad_config(place, "that name is built in or taken. Choose another.")
            try:
                check(given, config, place)
            except InputError:
                raise
            except Exception as error:  # a user's module may raise anything
                cause = f"{type(error).__name__}: {error}".rstrip(".") + "."
                if isinstance(error, ImportError | AttributeError):
                    cause += f" Give module.name, from an installed package or from {Path.cwd()}."
                raise bad_config(place, cause) from None


def _check_heuristic(given: Defined, config: Defined, place: str) -> None:
    build = imported(given["build"])
    try:
        inspect.signature(build).bind("nodes", "rng", **given["options"])
    except (TypeError, ValueError):
        cause = f"{given['build']} is no build(nodes, rng) that takes these options."
        raise bad_config(place, cause) from None


def _check_classifier(given: Defined, config: Defined, place: str) -> None:
    """A learner, which is cloned for each node and has two classes, or a whole method."""
    from sklearn.base import BaseEstimator, clone, is_classifier

    path, options, is_learner = given["estimator"], given["options"], place.startswith("learners")
    if not is_learner and takes_a_learner(given):
        options = options | {"estimator": stock_learner(config["best_of_k"]["learners"][0], config)}
    model = imported(path)(**options)
    if not isinstance(model, BaseEstimator) or not is_classifier(model):
        raise bad_config(place, f"{path} gives {model!r}, which is no scikit-learn classifier.")
    try_out(clone(model).fit if is_learner else model.fit, 2 if is_learner else 3, place)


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
        raise bad_config(place, errors[0])
