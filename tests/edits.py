"""Edits to a tiny run's config. The keys come from the schema, so a new one needs no listing."""

from copy import deepcopy
from functools import reduce

from project import CONFIG, PROJECT

from dichotomies.errors import InputError
from dichotomies.pipeline import config as settings

WORDS = ["builtin/iris", "builtin/wine", "own/mine", "centroid", "extra_trees", "Bo1", "RPND"]
WORDS += ["class_0", "class_1", "kmeans1", "svm", "mine"]


def schema_leaves(config, sections):
    """The path and the schema of each key, down to those that this config has filled in."""
    schema = settings.schema_for(config, PROJECT)

    def resolved(node):
        return schema["$defs"][node["$ref"].split("/")[-1]] if "$ref" in node else node

    def walk(node, value, path):
        node = resolved(node)
        others = node.get("additionalProperties")
        inner = dict.fromkeys(value, others) if others and isinstance(value, dict) else {}
        inner |= node.get("properties", {})
        if not inner:
            yield path, node | {"items": resolved(node.get("items", {}))}
        for key, child in inner.items():
            if isinstance(value, dict):
                yield from walk(child, value.get(key), (*path, key))

    for section in sections:
        yield from walk(schema["properties"][section], config[section], (section,))


def _candidates(node, value):
    kinds = node.get("type", [])
    if "enum" in node:
        return node["enum"]
    if "array" in kinds:
        now = value or []
        fewer = [[item for item in now if item != gone] for gone in now if len(now) > 1]
        items = _candidates(node["items"], max(now, default=1))
        return [*fewer, *([*now, item] for item in items if item not in now)]
    if "boolean" in kinds:
        return [True, False]
    if "integer" in kinds or "number" in kinds or "anyOf" in node:
        return [value - 1, value + 1] if isinstance(value, int | float) else [2]
    return WORDS


def edited(config, path, node, rng, is_possible=lambda config: True):
    """A valid config in which that key has another value, or None."""
    value = reduce(lambda inner, key: inner.get(key), path, config)
    candidates = [each for each in _candidates(node, value) if each != value]
    for candidate in rng.sample(candidates, len(candidates)):
        changed = deepcopy(config)
        reduce(dict.get, path[:-1], changed)[path[-1]] = candidate
        try:
            settings.check_before_running(changed := settings.checked(changed, PROJECT))
        except InputError:
            continue
        if is_possible(changed):
            return changed
    return None


def tiny_config(**sections):
    """Both papers on a built-in dataset and on mine.csv."""
    config = deepcopy(CONFIG) | {"run": "tiny"}
    config["own"] |= {"datasets": {"mine": {"path": "mine.csv"}}}
    config["best_of_k"] |= {
        "datasets": ["own/mine"],
        "k": [1, 3],
        "seeds": 3,
        "folds": 2,
        "batch": {"seeds": 2, "folds": "auto", "methods": "together"},
        "timing": {"random_trees": 2, "rpnd_trees": 1},
        "density": {"dataset": "builtin/iris", "trees": 3},
    }
    config["mental_images"] |= {
        "datasets": ["builtin/iris"],
        "grid": config["mental_images"]["grid"] | {"bits": [4], "levels": [8]},
        "permutations": 2,
        "sampled_trees": 2,
        "figure": {"dataset": "builtin/wine", "classes": ["class_0"]},
        "splits_dataset": "builtin/wine",
    }
    for name, section in sections.items():
        config[name] = config[name] | section if isinstance(section, dict) else section
    return config


def write_mine(folder, first_row=0):
    """Four classes that overlap, so that every setting shows in the scores."""
    lines = [
        f"{row % 4 + row * 7 % 5 / 2},{row * 3 % 7 + row % 2},{row % 3},{'abcd'[row % 4]}"
        for row in range(first_row, 80)
    ]
    (folder / "mine.csv").write_text("\n".join(["x,y,batch,kind", *lines, ""]))
