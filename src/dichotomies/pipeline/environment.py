"""The conda environment that `--sdm conda` builds for the jobs."""

import platform
from functools import cache
from pathlib import Path

import yaml

from dichotomies.files import write_text
from dichotomies.pipeline.origin import package_versions
from dichotomies.seeds import seed_for


@cache
def environment_file() -> str:
    """It has this process's versions, since a record holds only under those that made it.

    Snakemake puts this process's own path on a job's, which is how a job finds this package.
    """
    versions = {name: v for name, v in package_versions().items() if name != "dichotomies"}
    python = ".".join(platform.python_version_tuple()[:2])
    pinned = {"pip": [f"{name}=={version}" for name, version in versions.items()]}
    text = yaml.safe_dump(
        {"channels": ["conda-forge"], "dependencies": [f"python={python}", "pip", pinned]}
    )
    file = Path(f".snakemake/dichotomies/environment-{seed_for(text):x}.yaml").absolute()
    write_text(file, text)
    return str(file)
