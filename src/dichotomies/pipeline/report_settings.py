"""The settings for drawing and publishing. Light enough for a Snakefile."""

from pathlib import Path
from typing import Any

from dichotomies.errors import InputError
from dichotomies.studies.protocol import PROTOCOL, shortfalls
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import PROJECT, Config, defaults

REFERENCE, REDRAWN, DOCS = "results/reference", "results/redrawn", "docs/replication"
_PATHS = ("path", "test", "alzheimer", "file", "reuse", "stored")
PRIVATE_STUDY = "own"  # a user's data is no part of the replication


def with_defaults(stored: Config) -> Config:
    """An older run's config, with the keys added since. Its lists of variants stay its own."""
    full, keys = defaults(), [study.target for study in STUDIES.values()]
    full["best_of_k"]["idle_machine"] = True  # as every run was timed before there was a choice
    return full | stored | {key: full[key] | stored.get(key, {}) for key in keys if key in full}


def without_paths(config: Config) -> Config:
    """The config without the mirror, and with only the names of a user's files."""

    def clean(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: clean(name, inner) for name, inner in value.items()}
        return Path(value).name if key in _PATHS and value and isinstance(value, str) else value

    return {
        key: clean(key, value) for key, value in config.items() if key not in ("mirror", "command")
    }


def stored_path(given: str | int | None) -> Path:
    """Of the folder or bundle that `stored` or `reuse` names."""
    return PROJECT / REFERENCE if given in (None, "reference") else Path(str(given)).expanduser()


def check_style(config: Config) -> None:
    """A wrong font should not show only after the training. Trying takes a second or two."""
    if config["style"] != defaults()["style"]:
        from dichotomies.report.style import settings
        from dichotomies.studies.drawing import check_choice

        settings(config["style"])
        if not config["stored"]:
            check_choice(config)


def to_publish(config: Config, reported: list[str]) -> list[str]:
    """Studies such as "beyond" and tables such as "beyond/drasiw", or a refusal."""
    public = {name: study for name, study in STUDIES.items() if name != PRIVATE_STUDY}
    parts = config["publish"]
    if parts is None:
        parts = [n for n, study in public.items() if n in reported or study.target in PROTOCOL]
    by_target = {study.target: name for name, study in public.items()}
    parts = [by_target.get(part, part) for part in ([parts] if isinstance(parts, str) else parts)]
    reasons = ["`reuse` is set"] * bool(config["reuse"] and parts)
    for part in parts:
        name, _, table = part.partition("/")
        if name not in public or (table and table not in public[name].inputs):
            raise InputError(
                f"Bad config at publish: {part} is no study or table. The studies are "
                f"{', '.join(public)}, and a table is named like beyond/drasiw."
            )
        reasons += _short_of_full(public[name].target, config, defaults())
    if reasons:
        reason = "; ".join(dict.fromkeys(reasons))
        raise InputError(f"Only a full run goes to {REFERENCE}, but {reason}.")
    return parts


def _short_of_full(key: str, config: Config, full: Config) -> list[str]:
    """The other studies build on both papers, and their own protocol is the default config."""
    papers = [key] if key in PROTOCOL else list(PROTOCOL)
    reasons = [f"{paper}.{reason}" for paper in papers for reason in shortfalls(config, paper)]
    if key not in PROTOCOL and key in full:
        changed = [name for name, value in config[key].items() if value != full[key].get(name)]
        reasons += [f"{key}.{name} is not the default" for name in changed]
    return reasons
