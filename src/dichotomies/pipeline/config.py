"""Checks of a run's config, and what follows from it. Light enough for a Snakefile."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from dichotomies.datasets.catalogue import Catalogue
from dichotomies.errors import InputError

Config = dict[str, Any]
OPTIONAL_STUDIES = ("sensitivity", "beyond")


def _typed(value: Any, schema: Any, definitions: Config) -> Any:
    """Snakemake hands over the numbers inside a nested `--config` value as text."""
    schema = definitions[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    if isinstance(value, dict):
        others = schema.get("additionalProperties") or {}
        known = schema.get("properties", {})
        return {
            key: _typed(item, known.get(key, others), definitions) for key, item in value.items()
        }
    if isinstance(value, list):
        return [_typed(item, schema.get("items", {}), definitions) for item in value]
    wanted = schema.get("type") == "integer" or "anyOf" in schema
    return int(value) if wanted and isinstance(value, str) and value.isdecimal() else value


def checked(config: Config, project: Path) -> Config:
    """The config with numbers as numbers, or an InputError that names the setting at fault."""
    schema = yaml.safe_load((project / "workflow/schemas/config.schema.yaml").read_bytes())
    config = _typed(config, schema, schema["$defs"])
    try:
        jsonschema.validate(config, schema)
    except jsonschema.ValidationError as error:
        place = ".".join(map(str, error.absolute_path)) or "the top level"
        raise InputError(f"Bad config at {place}: {error.message}") from None

    if config["mental_images"]["alzheimer"]:
        config["mental_images"]["datasets"].append("own/alzheimer")
    catalogue, own = Catalogue(project / "config/datasets.yaml"), own_datasets(config)
    first, second = config["best_of_k"], config["mental_images"]
    single = [first["density"]["dataset"], second["figure"]["dataset"], second["splits_dataset"]]
    for datasets in (first["datasets"], second["datasets"], *([name] for name in single)):
        for dataset in datasets:
            if dataset.startswith("own/") and dataset[4:] not in own:
                raise InputError(f"Bad config: {dataset} is not described under own.datasets.")
            catalogue.files(dataset, own)
        for name, count in Counter(dataset.split("/")[1] for dataset in datasets).items():
            if count > 1:
                raise InputError(f"Bad config: one study has two datasets named {name}.")
    return config


def own_datasets(config: Config) -> Config:
    alzheimer = config["mental_images"]["alzheimer"]
    return config["own"]["datasets"] | ({"alzheimer": {"path": alzheimer}} if alzheimer else {})


def studies(config: Config, targets: Iterable[str], results: str) -> list[str]:
    """The report's sections. An optional study stays in the report once it has been run."""
    has_data = {
        "best-of-k": config["best_of_k"]["datasets"],
        "mental-images": config["mental_images"]["datasets"],
        "own": config["own"]["datasets"],
    }
    optional = [
        s for s in OPTIONAL_STUDIES if s in targets or Path(results, s, "origin.json").exists()
    ]
    return [*(study for study, datasets in has_data.items() if datasets), *optional]
