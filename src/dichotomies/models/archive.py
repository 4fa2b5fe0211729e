"""Opening a skops archive so that scikit-learn's models in it become `Portable` ones.

Their stored attributes are read as plain dictionaries, so no class of the version that wrote them
is ever built. Those inside another model of scikit-learn or of the user stay as they are, since it
may read any of their attributes.
"""

import io
import json
from typing import Any
from zipfile import ZipFile

from dichotomies.models.portable import KINDS, Portable, parameters_of

_SCHEMA = "schema.json"
Node = dict[str, Any]  # skops' description of one object
# Arrays hold no names of columns, no categories, and no choices of `set_output` or of routing.
_ALL_REQUIRE = {
    "feature_names_in_": (None,),
    "is_categorical_": (None,),
    "n_outputs_": (None, 1),
    "_metadata_request": (None,),
    "_sklearn_output_config": (None,),
}


def made_portable(content: bytes) -> bytes:
    with ZipFile(io.BytesIO(content)) as old:
        schema = json.loads(old.read(_SCHEMA))
        if not _rewrite(schema):
            return content
        with ZipFile(result := io.BytesIO(), "w") as new:
            new.writestr(_SCHEMA, json.dumps(schema))
            for name in {*old.namelist()} - {_SCHEMA}:
                new.writestr(name, old.read(name))
    return result.getvalue()


def _children(node: Any) -> list[Any]:
    return [*node.values()] if isinstance(node, dict) else node if isinstance(node, list) else []


def _is_sklearn(node: Any) -> bool:
    return isinstance(node, dict) and str(node.get("__module__")).startswith("sklearn.")


def _only_holds(node: Any) -> bool:
    """Whether it asks no more of the models in it than their predictions."""
    module = node.get("__module__", "builtins") if isinstance(node, dict) else "builtins"
    return str(module).partition(".")[0] in ("builtins", "dichotomies")


def _rewrite(node: Any) -> bool:
    """Whether anything was changed."""
    if not (_is_sklearn(node) and _is_portable(node)):
        return _only_holds(node) and sum(map(_rewrite, _children(node))) > 0
    kind, attributes = node["__class__"], node["content"]
    learned = {"classes_", "n_features_in_", *KINDS[kind].attributes.split()}
    _keep(attributes, learned | parameters_of(kind))
    for name, value in attributes["content"].items():
        _flatten(value, learned) if name in learned else _rewrite(value)
    attributes["content"]["kind"] = {"__loader__": "JsonNode", "content": json.dumps(kind)}
    attributes["content"]["kind"] |= {"__class__": "str", "__module__": "builtins"}
    _keep(attributes, {*attributes["content"]})
    node |= {"__module__": Portable.__module__, "__class__": Portable.__name__}
    return True


def _is_portable(node: Node) -> bool:
    if node["__loader__"] != "ObjectNode" or node["__class__"] not in KINDS:
        return False
    attributes = node["content"]["content"]

    def setting(name: str) -> Any:
        found = attributes.get(name, {"__loader__": "JsonNode", "content": "null"})
        return json.loads(found["content"]) if found["__loader__"] == "JsonNode" else ...

    requires = KINDS[node["__class__"]].requires | _ALL_REQUIRE
    return all(setting(name) in allowed for name, allowed in requires.items())


def _flatten(node: Any, wanted: set[str]) -> None:
    """Turn each of scikit-learn's objects below `node` into a dictionary of what is `wanted`."""
    if _is_sklearn(node):
        _keep(attributes := node["content"], wanted)
        node.clear()
        node.update(attributes)
    for child in _children(node):
        _flatten(child, wanted)


def _keep(dictionary: Node, keys: set[str]) -> None:
    dictionary["content"] = {k: v for k, v in dictionary["content"].items() if k in keys}
    key_types = dictionary["key_types"]
    key_types["content"] = key_types["content"][:1] * len(dictionary["content"])
    for node in (dictionary, key_types):  # skops builds all objects of one id just once
        node.pop("__id__", None)
