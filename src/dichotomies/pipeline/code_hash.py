"""Hashes of source code. Snakemake does not watch a library, so rules carry these as params."""

import ast
from collections.abc import Collection
from functools import cache
from hashlib import sha256
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A module's code without comments and docstrings, and the package's files that it imports."""
    module = ast.parse(file.read_bytes())
    names = []
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body[0] = ast.Pass()
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("dichotomies"):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    files = [PACKAGE.parent / (name.replace(".", "/") + ".py") for name in names]
    return ast.unparse(module), [file for file in files if file.is_file()]


def code_hash(*patterns: str, without: Collection[str] = ()) -> str:
    """Hash the package's files that match the glob patterns, and all the modules they import."""
    files = [file for pattern in patterns for file in PACKAGE.glob(pattern) if file.is_file()]
    if not files:
        raise ValueError(f"No source file matches {patterns}.")
    skipped = {
        PACKAGE / name for name in [*without, "drawing.py"]
    }  # a tree imports it, to be drawn
    for file in files:
        if file.suffix == ".py":
            files += [
                other
                for other in set(_read(file)[1])
                if other not in files and other not in skipped
            ]
    digest = sha256()
    for file in sorted(set(files)):
        digest.update(_read(file)[0].encode() if file.suffix == ".py" else file.read_bytes())
    return digest.hexdigest()[:16]


def learner_hash(module: str, learner: str) -> str:
    """Like `code_hash`, but blind to the compiled learners that the job does not use."""
    unused = [f"learners/{name}.py" for name in ("cart", "logistic") if name != learner]
    return code_hash(module, without=unused)
