"""The catalogue of datasets, and where their files are kept. Light enough for a Snakefile."""

import re
from pathlib import Path
from typing import Any

from dichotomies.errors import InputError
from dichotomies.files import read_yaml

DOWNLOADS = "data/downloads"
Entry = dict[str, Any]


class Catalogue:
    def __init__(self, path: str | Path) -> None:
        content = read_yaml(path)
        self.sites: dict[str, str] = content["sites"]
        self.datasets: dict[str, Entry] = content["datasets"]
        self.plain_files: dict[str, Entry] = content.get("plain_files", {})
        self._folds = Path(path).parent / "folds"

    def entry(self, dataset: str) -> Entry:
        if dataset not in self.datasets:
            known = ", ".join(self.datasets)
            raise InputError(f"The catalogue has no dataset {dataset!r}. It has {known}.")
        return self.datasets[dataset]

    def recipe(self, dataset: str, own: dict[str, Entry]) -> Entry:
        """The settings that a prepared dataset depends on, which leaves out where it came from."""
        source, name = dataset.split("/")
        if source == "own":
            return {key: value for key, value in own[name].items() if key != "test"}
        entry = self.entry(dataset)
        pinned = ("shape", "fingerprint", "one_hot")
        recipe = {key: value for key, value in entry.items() if key in pinned}
        if (folds := self._folds / f"{dataset}.txt").exists():
            lines = folds.read_text(encoding="utf-8").splitlines()
            recipe["folds"] = [list(map(int, line.split())) for line in lines]
        return recipe

    def files(self, dataset: str, own: dict[str, Entry]) -> list[str]:
        """The file that a dataset is read from, unless it is built in."""
        source, name = dataset.split("/")
        if source == "builtin":
            return []
        if source != "own":
            return [f"{DOWNLOADS}/{source}/{self.entry(dataset)['file']}"]
        if "path" in own[name]:
            path = str(Path(own[name]["path"]).expanduser())
            if re.search(r"\{.*\}", path):
                raise InputError(f"{path}: Snakemake takes braces for a wildcard. Rename the file.")
            return [path]
        wanted = int(own[name]["openml_id"])
        known = [e["file"] for e in self.datasets.values() if e.get("openml_id") == wanted]
        return [f"{DOWNLOADS}/openml/{known[0] if known else f'{wanted}.arff'}"]

    def owner(self, source: str, file: str) -> tuple[str, Entry]:
        """The dataset that a download is for. Other OpenML datasets are filed as `<id>.arff`."""
        if (name := f"{source}/{file}") in self.plain_files:
            return name, self.plain_files[name]
        for dataset, entry in self.datasets.items():
            if dataset.startswith(f"{source}/") and entry["file"] == file:
                return dataset, entry
        number = file.removesuffix(".arff")
        if source != "openml" or not number.isdecimal():
            raise InputError(f"No dataset in the catalogue has the file {source}/{file}.")
        return f"openml/{number}", {"file": file, "openml_id": int(number)}

    def reference_folds(self, datasets: list[str]) -> list[str]:
        """The hash of the folds behind the project's own results, or "" where there is none."""
        return [self.datasets.get(d, {}).get("reference_folds_sha256", "") for d in datasets]
