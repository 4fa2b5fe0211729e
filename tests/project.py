"""The project's folder, default config and catalogue."""

from pathlib import Path

import yaml

from dichotomies.datasets.catalogue import Catalogue

PROJECT = Path(__file__).parents[1]
CONFIG = yaml.safe_load((PROJECT / "config/config.yaml").read_text())
CATALOGUE = Catalogue(PROJECT / "config/datasets.yaml")
