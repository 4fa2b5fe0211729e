"""The verdicts on time from wall time and from CPU time, for the times.csv of finished runs.

python benchmarks/time_verdicts.py results/papers results/reference
"""

import sys
from pathlib import Path

from dichotomies.report.stored import Run
from dichotomies.studies.best_of_k.claims import time_checks
from dichotomies.studies.best_of_k.results import Results
from dichotomies.studies.study import PROJECT, defaults

for folder in sys.argv[1:]:
    for idle_machine in (True, False):
        config = defaults()
        config["best_of_k"]["idle_machine"] = idle_machine
        results = Results(Run(Path(folder), config, PROJECT / "data/published"))
        print(f"{folder}, from the column {results.clock}")
        for claim, find in time_checks(results.times["mean"].dropna()).items():
            print(f"  {claim}: {find().verdict}; {find().ours}")
