"""Sphinx's settings, and the reference pages that are generated from the code and the schemas."""

import inspect
import json
import re
from importlib import metadata
from pathlib import Path

import dichotomies
from dichotomies.models.table_classifier import TableClassifier
from dichotomies.own import predict_command
from dichotomies.own.options import READER_OPTIONS
from dichotomies.pipeline import cli, config
from dichotomies.studies.study import PROJECT, defaults

project, release = "dichotomies", metadata.version("dichotomies")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build", "replication/*/analysis/*.md", "replication/*/table*.md"]
html_theme, html_title, html_show_copyright = "furo", "dichotomies", False
myst_heading_anchors = 3
autodoc_typehints, napoleon_use_ivar = "none", True
strip_signature_backslash = True  # else the `_` that ends a fitted attribute is read as a link
_METHODS = """fit predict predict_proba predict_top_k predict_coarse predict_group_proba explain
    draw node_accuracies from_nested from_splitter from_newick to_nested to_newick splits relabel
    restrict"""


def _entry(title: str, found: object, path: str) -> str:
    directive = f".. autofunction:: {path}"
    if inspect.isclass(found):
        methods = [method for method in _METHODS.split() if hasattr(found, method)]
        directive = "\n\n   .. automethod:: ".join([f".. autoclass:: {path}", *methods])
    return f"\n## {title}\n\n```{{eval-rst}}\n{directive}\n```\n"


def _classes() -> str:
    text = "# Classes and functions\n\nImport each of these from `dichotomies`.\n"
    for name in sorted(dichotomies.__all__, key=lambda name: (name[0].islower(), name)):
        text += _entry(name, getattr(dichotomies, name), f"dichotomies.{name}")
    path = f"{TableClassifier.__module__}.TableClassifier"
    return text + _entry("A run's saved model", TableClassifier, path)


def _commands() -> str:
    pages = {"Running": cli._parser(), "Predicting": predict_command._parser()}
    parts = (
        f"## {title}\n\n```text\n{parser.format_help()}```\n" for title, parser in pages.items()
    )
    return "# The command\n\n" + "\n".join(parts)


def _keys(schema: dict, default: object, path: str = "") -> list[str]:
    rows = []
    if isinstance(others := schema.get("additionalProperties"), dict):
        rows += _keys(others, None, f"{path}NAME.")
    for key, inner in schema.get("properties", {}).items():
        value = default.get(key) if isinstance(default, dict) else None
        flag = READER_OPTIONS.get(key, {}) if path.startswith("own.datasets") else {}
        if meaning := inner.get("description") or (
            flag and f"As `--{key.replace('_', '-')}`: {flag['help']}."
        ):
            shown = json.dumps(value)
            shown = f" The default is `{shown}`." * (value not in (None, {}) and len(shown) < 40)
            rows.append(f"- **`{path}{key}`**: {meaning}{shown}")
        rows += _keys(inner, value, f"{path}{key}.")
    return rows


def _config() -> str:
    rows = _keys(config.schema_for(defaults(), PROJECT), defaults())
    return (
        "# Config keys\n\nYour config file overrides part of [the default "
        "one](../../config/config.yaml). "
        "Dictionaries are merged, lists are replaced, and an unknown key is refused.\n\n"
        + "\n".join(rows)
        + "\n"
    )


def _with_shared_parameters(app, what, name, found, options, lines) -> None:
    """A docstring may leave to its relative the parameters that they share."""
    text = "\n".join(lines)
    if what != "class" or not (relative := re.search(r"those of\s+`(\w+Classifier)`", text)):
        return
    theirs = inspect.getdoc(getattr(dichotomies, relative[1]))
    entries = {m[1]: m[0] for m in re.finditer(r"^(\w+) : .*\n(?:    .*\n)*", theirs, re.MULTILINE)}
    missing = [
        p
        for p in inspect.signature(found).parameters
        if not re.search(rf"^{p} : ", text, re.MULTILINE)
    ]
    heading = "Parameters\n----------\n"
    text = re.sub(r"^The other parameters.*\n", "", text, flags=re.MULTILINE)
    text = text if heading in text else f"{text}\n\n{heading}"
    lines[:] = text.replace(heading, heading + "".join(entries[p] for p in missing)).splitlines()


def setup(app) -> None:
    (folder := Path(__file__).with_name("_generated")).mkdir(exist_ok=True)
    for name, page in {"classes": _classes, "command": _commands, "config": _config}.items():
        (folder / f"{name}.md").write_text(page(), encoding="utf-8")
    (folder / "changelog.md").write_bytes((PROJECT / "CHANGELOG.md").read_bytes())
    app.connect("autodoc-process-docstring", _with_shared_parameters, priority=400)
