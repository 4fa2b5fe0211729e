"""Refusing a wrong method of `beyond` before any job starts."""

from functools import partial
from typing import Any

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.studies.beyond.plans import DRASIW_OPTIONS, heuristic_of, methods_of
from dichotomies.studies.study import Config

# The options of the bundled methods. Trying any other takes scikit-learn, which is slow to import.
_PLAIN_OPTIONS: dict[str, Config] = {
    "tree": {"structure": str, "prediction": ("soft", "hard")},
    "best_of_k": {"k": int, "selection": ("training", "validation")},
    "ensemble": {"heuristic": str, "k": int},
}


def check_methods(config: Config) -> None:
    for name in config["heuristics"]:
        if config["beyond"]["methods"].get(name):
            raise InputError(
                f"Bad config at heuristics.{name}: beyond.methods has that name. Choose another."
            )
    methods = methods_of(config)
    for name in config["beyond"]["only"] or []:
        if name not in [*methods, DRASIW_OPTIONS]:
            known = ", ".join([*methods, DRASIW_OPTIONS])
            raise InputError(f"Bad config at beyond.only: no method {name!r}. There are {known}.")
    for name, method in methods.items():
        place = f"beyond.methods.{name}.options"
        if heuristic := heuristic_of(method):
            plugins.check_heuristic_name(heuristic, config, place)
        if not _is_plain(method):
            from dichotomies.studies.beyond.models import fit_model

            for learner in method.get("learners", config["best_of_k"]["learners"]):
                plugins.try_out(partial(fit_model, method, learner, 0, defined=config), 3, place)


def _is_plain(method: Config) -> bool:
    def allowed(value: object, wanted: Any) -> bool:
        if wanted is int:
            return isinstance(value, int) and value > 0
        return isinstance(value, str) if wanted is str else value in wanted

    known = _PLAIN_OPTIONS.get(method["model"], {})
    options = method.get("options", {})
    return all(allowed(value, known.get(key, ())) for key, value in options.items())
