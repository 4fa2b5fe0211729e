"""How often `dichotomies --data` doubts the papers' 40 datasets, each given as a plain CSV file.

Needs the datasets: `snakemake --cores 2 datasets`, or a mirror in DICHOTOMIES_MIRROR.
"""

import logging
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from dichotomies.datasets.builtin import load_builtin
from dichotomies.datasets.catalogue import DOWNLOADS, Catalogue
from dichotomies.own.dependence_checks import examined
from dichotomies.studies.protocol import PROTOCOL
from dichotomies.tables.table import read_table

logging.disable(logging.WARNING)
catalogue, found = Catalogue("config/datasets.yaml"), {}
for dataset in [name for paper in PROTOCOL.values() for name in paper["datasets"]]:
    if files := catalogue.files(dataset, {}):
        table = read_table(
            files[0].replace(DOWNLOADS, os.environ.get("DICHOTOMIES_MIRROR") or DOWNLOADS)
        )
        X, y = table.X, table.y
    else:
        X, y = load_builtin(dataset.split("/")[1])
    with TemporaryDirectory() as folder:
        X.assign(label=y).to_csv(path := Path(folder, "a.csv"), index=False)
        facts = examined("a", {"categorical": ["label"], "decimal": "."}, path, 5).facts
    found[dataset] = {
        "folds": facts["folding"]["kind"],
        "column": facts["folding"]["column"] or "",
        "giveaways": " ".join(facts["giveaways"]),
        "left out": " ".join(
            column["name"]
            for column in facts["schema"]["left_out"]
            if column["name"] != facts["folding"]["column"]
        ),
    }
table = pd.DataFrame(found).T.replace("shuffled", "")
print(
    table[(table != "").any(axis=1)].to_string(), f"Of {len(table)}:", (table != "").sum(), sep="\n"
)
