#!/usr/bin/env python3
"""Hands a job script to PBS Pro, Torque, SGE or LSF, and prints the job's id.

It may run under the system's Python, so it imports only the standard library.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from shutil import which

TELLTALES = {"lsf": "bsub", "sge": "qconf", "torque": "momctl"}  # commands that the others lack
COMMANDS = {
    "pbspro": "qsub -V -j oe -o {log} -l select=1:ncpus={cores}:mem={mb}mb -l walltime={time}",
    "torque": "qsub -V -j oe -o {log} -l nodes=1:ppn={cores},mem={mb}mb,walltime={time}",
    # Not h_vmem, which limits address space: imports alone reserve more than small jobs use.
    "sge": "qsub -terse -V -cwd -S /bin/sh -j y -o {log} -l mem_free={mb}M,h_rt={time}",
    "lsf": "bsub -o {log} -n {cores} -M {mb}MB -W {minutes}",
}
ALONE = {"pbspro": "-l place=excl", "torque": "-n", "sge": "-l exclusive=true", "lsf": "-x"}


def command(script: str) -> list:
    found = [name for name, telltale in TELLTALES.items() if which(telltale)]
    scheduler = os.environ.get("DICHOTOMIES_SCHEDULER") or [*found, "pbspro"][0]
    if scheduler not in COMMANDS:
        sys.exit(f"DICHOTOMIES_SCHEDULER must be one of {', '.join(COMMANDS)}.")
    job = json.loads(re.split(b"# properties = |\n", Path(script).read_bytes())[2])
    resources, minutes = job["resources"], int(job["resources"]["runtime"])
    line = COMMANDS[scheduler].format(
        log=f".snakemake/log/{Path(script).stem}.txt",
        cores=job.get("threads", 1),
        mb=resources["mem_mb"],
        minutes=minutes,
        time=f"{minutes // 60}:{minutes % 60:02}:00",
    )
    placement = resources.get("placement", "")
    placement = ALONE[scheduler] if placement == "alone" else placement
    return [*shlex.split(f"{line} {placement} {resources.get('site_options', '')}"), script]


def main() -> None:
    arguments = command(sys.argv[-1])
    if not which(arguments[0]):
        sys.exit(f"There is no {arguments[0]} here. Run this on the cluster's login node.")
    answer = subprocess.run(arguments, stdout=subprocess.PIPE)
    said = answer.stdout.decode(errors="replace").strip()
    accepted = re.search(r"^(?:Job <)?(\d+[\w.-]*)(?:>|$)", said, re.MULTILINE)
    if answer.returncode or not accepted:
        sys.exit(f"The scheduler refused `{' '.join(arguments)}`. {said}")
    print(accepted[1])


if __name__ == "__main__":
    main()
