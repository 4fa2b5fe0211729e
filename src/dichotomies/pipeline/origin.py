"""The code, packages and machine behind a study's results."""

import json
import platform
import re
import subprocess
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from shutil import which
from typing import Any

import psutil

from dichotomies.files import write_text
from dichotomies.studies.study import PROJECT


def checkout(project: Path) -> dict[str, Any]:
    """Git is not asked of an installed package, which may lie in someone else's repository."""
    if not (project / ".git").exists() or not which("git"):
        source = json.loads(
            metadata.distribution("dichotomies").read_text("direct_url.json") or "{}"
        )
        return {"commit": source.get("vcs_info", {}).get("commit_id"), "modified": False}

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(project), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    return {
        "commit": git("rev-parse", "--verify", "--quiet", "HEAD") or None,
        "modified": bool(
            git("status", "--porcelain", "--", ".", ":!docs", ":!results", ":!README.md")
        ),
    }


def _processor() -> str:
    """On Linux, `platform` knows only the architecture."""
    listing = Path("/proc/cpuinfo")
    model = listing.exists() and re.search(r"model name\s*: (.+)", listing.read_text())
    return model[1] if model else platform.processor() or platform.machine()


def package_versions() -> dict[str, str]:
    """Of this package and of those that it requires."""
    required = [line for line in metadata.requires("dichotomies") or [] if ";" not in line]
    packages = ["dichotomies", *(re.split(r"[^\w.-]", line)[0] for line in required)]
    return {name: metadata.version(name) for name in packages}


def origin() -> dict[str, Any]:
    return {
        **checkout(PROJECT),
        "date": datetime.now(UTC).date().isoformat(),
        "packages": {"python": platform.python_version()} | package_versions(),
        "hardware": {
            "processor": _processor(),
            "cores": psutil.cpu_count(),
            "memory_gib": round(psutil.virtual_memory().total / 2**30, 1),
            "system": f"{platform.system()} {platform.machine()}",
        },
    }


def record_origin(path: str) -> None:
    write_text(path, json.dumps(origin(), indent=2))
