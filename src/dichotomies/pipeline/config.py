"""Checks of a run's config, and what follows from it. Light enough for a Snakefile."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from dichotomies.errors import InputError
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.models import MODELS
from dichotomies.evaluation.plugins import check_definitions
from dichotomies.files import read_yaml
from dichotomies.learners.registry import LEARNERS
from dichotomies.studies.inventory import catalogue
from dichotomies.studies.registry import STUDIES
from dichotomies.studies.study import PROJECT, Config, Study

KEPT_FOLDERS = ("reference", "redrawn")  # under results/
_LITERAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|true|false|null", re.IGNORECASE)


def schema_for(config: Config, project: Path) -> Config:
    schema = read_yaml(project / "workflow/schemas/config.schema.yaml")
    for study in STUDIES.values():
        if (part := study.folder / "schema.yaml").exists():
            schema["properties"] |= read_yaml(part)
    defined = config["learners"] if isinstance(config["learners"], dict) else {}
    schema["$defs"]["learner"] = {"enum": [*LEARNERS, *defined]}
    schema["$defs"]["model"] = {"enum": [*MODELS, "flat"]}
    schema["$defs"]["metric"] = {"enum": [*METRICS]}
    return schema


def _option(value: Any) -> Any:
    """No schema says that an option's 1e-6, which YAML reads as text, is a number."""
    if isinstance(value, dict):
        return {key: _option(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_option(item) for item in value]
    if not isinstance(value, str) or not _LITERAL.fullmatch(value):
        return None if value == "None" else value
    parsed = yaml.safe_load(value.lower())
    return float(value) if isinstance(parsed, str) else parsed


def _typed(value: Any, schema: Any, definitions: Config) -> Any:
    """Snakemake hands over the numbers inside a nested `--config` value as text."""
    schema = definitions[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    if isinstance(value, dict):
        others = schema.get("additionalProperties") or {}
        known = schema.get("properties", {})
        return {
            key: _option(item)
            if key in ("options", "sweep") and key in known
            else _typed(item, known.get(key, others), definitions)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_typed(item, schema.get("items", {}), definitions) for item in value]
    if schema.get("type") in ("number", "boolean"):
        return _option(value)
    wanted = schema.get("type") == "integer" or "anyOf" in schema
    return int(value) if wanted and isinstance(value, str) and value.isdecimal() else value


def checked(config: Config, project: Path = PROJECT) -> Config:
    """The config with numbers as numbers, or an InputError that names the setting at fault."""
    schema = schema_for(config, project)
    config = _typed(config, schema, schema["$defs"])
    if error := best_match(Draft202012Validator(schema).iter_errors(config)):
        place = ".".join(map(str, error.absolute_path)) or "the top level"
        raise InputError(f"Bad config at {place}: {error.message}")

    if config["run"].lower() in KEPT_FOLDERS:
        raise InputError(f"Bad config at run: results/{config['run']} is taken. Choose another.")
    second = config["mental_images"]
    if second["alzheimer"] and "own/alzheimer" not in second["datasets"]:
        second["datasets"].append("own/alzheimer")
    own = own_datasets(config)
    first = config["best_of_k"]
    single = [first["density"]["dataset"], second["figure"]["dataset"], second["splits_dataset"]]
    for datasets in (first["datasets"], second["datasets"], *([name] for name in single)):
        for dataset in datasets:
            if dataset.startswith("own/") and dataset[4:] not in own:
                raise InputError(f"Bad config: {dataset} is not described under own.datasets.")
            catalogue().files(dataset, own)
        for name, count in Counter(dataset.split("/")[1] for dataset in datasets).items():
            if count > 1:
                raise InputError(f"Bad config: one study has two datasets named {name}.")
    return config


def own_datasets(config: Config) -> Config:
    alzheimer = config["mental_images"]["alzheimer"]
    return config["own"]["datasets"] | ({"alzheimer": {"path": alzheimer}} if alzheimer else {})


def check_before_running(config: Config) -> None:
    """What only the process that plans the jobs need check: users' files, code and methods."""
    for name, dataset in own_datasets(config).items():
        # Snakemake would take the old results for up to date.
        if "path" in dataset and not Path(dataset["path"]).expanduser().exists():
            raise InputError(f"The dataset {name} has no file at {dataset['path']}.")
    check_definitions(config)
    for study in STUDIES.values():
        study.check(config)


def reported_studies(config: Config, targets: Collection[str], results: str) -> list[str]:
    """The report's sections. A study that has been run stays, if the config has its data."""
    named = [study for study in STUDIES.values() if study.target in targets]
    alone = "all" not in targets and named and all(study.runs_alone(config) for study in named)

    def is_reported(study: Study) -> bool:
        has_run = Path(results, study.name, "origin.json").exists()
        if study.is_configured is None:
            return study in named or has_run
        return study.is_configured(config) and (has_run or not alone or study in named)

    return [name for name, study in STUDIES.items() if is_reported(study)]
