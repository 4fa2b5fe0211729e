"""The code that a job has loaded, and whether that code is still the same."""

import ast
import re
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import cache_from_source, find_spec
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# These keep the books or word a message, and so cannot affect a result.
NO_EFFECT = (
    "dichotomies/errors.py",
    "dichotomies/pipeline/job_server.py",
    "dichotomies/pipeline/jobs.py",
    "dichotomies/pipeline/loaded_code.py",
    "dichotomies/pipeline/records.py",
)
_LIBRARIES = ("matplotlib", "numba", "numpy", "pandas", "scipy", "sklearn")  # known by version
_STANDARD = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
_KNOWN = Path(".snakemake/dichotomies/code")  # parsing would cost each job half a second
_DYNAMIC = {
    "getattr",
    "globals",
    "locals",
    "vars",
    "eval",
    "exec",
    "inspect",
    "attrgetter",
    "methodcaller",
}
_DYNAMIC |= {"__dict__", "__subclasses__", "__init_subclass__", "metaclass", "resolve_name"}
EDITED = "edited while the job ran"


@cache
def code_hash(file: Path) -> str:
    """Blind to comments, docstrings and layout."""
    try:
        source = file.read_bytes()
        known = _KNOWN / sha256(source + sys.version.encode()).hexdigest()[:32]
        with suppress(OSError):
            if len(found := known.read_text()) == 16:
                return found
        if file.suffix == ".py":
            source = ast.unparse(_without_docstrings(ast.parse(source))).encode()
    except (OSError, SyntaxError, ValueError):
        return "unreadable"
    found = sha256(source).hexdigest()[:16]
    with suppress(OSError):
        if _KNOWN.parents[1].exists():
            _KNOWN.mkdir(parents=True, exist_ok=True)
            known.write_text(found)
    return found


def _without_docstrings(module: ast.Module) -> ast.Module:
    for node in ast.walk(module):
        has_one = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if has_one and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return module


def _is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD)


def _watched_files(packages: Collection[str]) -> Iterator[tuple[str, Path]]:
    """This process's modules, by path from the top-level package.

    They are those of `packages`, and all that are not installed, such as a user's helper files.
    """
    for name, module in sorted(sys.modules.copy().items()):
        top, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or top in _LIBRARIES or top.startswith("__"):
            continue
        if top in packages or not _is_installed(file):
            path = Path(file)
            depth = name.count(".") + 1 + (path.stem == "__init__")
            key = "/".join(path.parts[-depth:])
            if key not in NO_EFFECT and path.exists():
                yield key, path


def loaded_modules(
    packages: Collection[str], started_ns: int, used: Collection[str] = ()
) -> dict[str, str]:
    """`used` are the names by which the config leads into users' modules."""
    files = dict(_watched_files(packages))
    edited = {key: EDITED for key, path in files.items() if path.stat().st_ctime_ns > started_ns}
    return _hashes(files, used) | edited


def _hashes(files: Mapping[str, Path], used: Collection[str]) -> dict[str, str]:
    theirs = {
        key: file
        for key, file in files.items()
        if not key.startswith("dichotomies/") and not _is_installed(str(file))
    }
    reached = _reached_code(tuple(theirs.items()), frozenset(used))
    return {key: reached.get(key) or code_hash(file) for key, file in files.items()}


@cache
def _reached_code(files: tuple[tuple[str, Path], ...], used: frozenset[str]) -> dict[str, str]:
    """Hashes without the functions and classes that nothing names, such as another method's.

    There are none if the code could reach a function without naming it.
    """
    try:
        modules = {key: _without_docstrings(ast.parse(file.read_bytes())) for key, file in files}
    except (OSError, SyntaxError, ValueError):
        return {}
    waiting = [node for module in modules.values() for node in module.body]
    names = {*used}
    while needed := [node for node in waiting if not _is_only_defined(node) or node.name in names]:  # type: ignore[attr-defined]
        waiting = [node for node in waiting if node not in needed]
        for part in (part for node in needed for part in ast.walk(node)):
            fields = (getattr(part, field, None) for field in ("id", "attr", "name", "value"))
            names |= {field for field in fields if isinstance(field, str)}
    if names & _DYNAMIC:
        return {}
    for module in modules.values():
        module.body = [node for node in module.body if node not in waiting]
    return {
        key: sha256(ast.unparse(module).encode()).hexdigest()[:16]
        for key, module in modules.items()
    }


def _is_only_defined(node: ast.stmt) -> bool:
    is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
    return is_definition and not node.decorator_list and not node.name.startswith("__")  # type: ignore[attr-defined]


def entry_hash(path: str) -> str:
    """Of the module that an import path leads into, as far as that path reaches. Nothing is run."""
    parts = re.split("[.:]", path)
    for end in range(len(parts), 0, -1):
        for key in ("/".join(parts[:end]) + suffix for suffix in (".py", "/__init__.py")):
            if file := current_file(key):
                return _hashes({key: file}, parts)[key]
    return ""


def drop_old_bytecode(packages: Collection[str]) -> None:
    """Python would go on trusting it after an edit that kept the source's size and date."""
    folders = {path.parent for _, path in _watched_files(packages)}  # a job may import a neighbour
    for file in {*PACKAGE.rglob("*.py"), *(file for f in folders for file in f.glob("*.py"))}:
        with suppress(OSError):
            bytecode = Path(cache_from_source(file))
            if file.stat().st_ctime_ns > bytecode.stat().st_mtime_ns:
                bytecode.unlink()


@cache
def current_file(key: str) -> Path | None:
    """The file that an import would load now."""
    top, _, rest = key.partition("/")
    if (spec := find_spec(top.partition(".")[0])) is None:
        return None
    folders = spec.submodule_search_locations or []
    files = [Path(folder, rest) for folder in folders] if rest else [Path(spec.origin or "")]
    return next((file for file in files if file.is_file()), None)


def users_files(keys: Iterable[str]) -> dict[str, Path]:
    """Those of a record's modules that no installed package holds."""
    files = {key: current_file(key) for key in keys if not key.startswith("dichotomies/")}
    return {key: file for key, file in files.items() if file and not _is_installed(str(file))}


def is_unchanged(modules: Mapping[str, str], used: Collection[str] = ()) -> bool:
    files = {key: file for key in modules if (file := current_file(key))}
    return _hashes(files, used) == modules
