"""All that has no public interface in Snakemake, whose version is bounded for this file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import snakemake.api  # noqa: F401 - the others cannot be imported first
from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.settings.types import DeploymentMethod, RerunTrigger

from dichotomies.pipeline import progress, records
from dichotomies.pipeline.report_settings import REDRAWN
from dichotomies.report.outputs import list_benchmarks

_update_needrun, _output_mintime = DAG.update_needrun, Job.output_mintime


def plans_the_run(workflow: Any) -> bool:
    """False where Snakemake has been started only to run a cluster's job."""
    return bool(workflow.is_main_process)


def targets(workflow: Any) -> list[str]:
    """Known only once the Snakefile has been read, and so only in input functions and params."""
    return list(workflow.dag_settings.targets) if workflow.dag_settings else []


def rules_in(workflow: Any, files: list[str]) -> list[str]:
    """The rules of the rule files with these stems."""
    return [rule.name for rule in workflow.rules if Path(rule.snakefile).stem in files]


def uses_conda(workflow: Any) -> bool:
    return DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


def let_records_decide(workflow: Any, scripts: Path) -> None:
    """Rerun a job when its record does not hold, and for no date or note under .snakemake/."""

    def is_recorded(job: Any) -> bool:
        ours = job.rule.script and (scripts / Path(job.rule.script).name).exists()
        return bool(ours and job.output and job.rule.name not in records.UNRECORDED_RULES)

    def is_stale(job: Any) -> bool:
        inputs, outputs = list(map(str, job.input)), list(map(str, job.output))
        script = scripts / Path(job.rule.script).name
        return not records.holds(str(job.log[0]), dict(job.params.items()), inputs, outputs, script)

    async def update_needrun(dag: Any, create_inventory: bool = False) -> None:
        if create_inventory:  # the first call, before any job has run
            workflow.dag_settings.rerun_triggers = frozenset([RerunTrigger.MTIME])
            for job in filter(is_stale, filter(is_recorded, dag.jobs)):
                dag.forcefiles.update(job.output)
        await _update_needrun(dag, create_inventory)

    async def output_mintime(job: Any) -> Any:
        return None if is_recorded(job) else await _output_mintime.fget(job)  # type: ignore[attr-defined]

    DAG.update_needrun, Job.output_mintime = update_needrun, property(output_mintime)  # type: ignore[assignment,method-assign]


def start(workflow: Any, benchmarks: str, job_seconds: Path, say: Callable[[str], None]) -> None:
    if workflow.local_exec:
        # Snakemake 9.27 leaks a timer per job while this is set, soon costing a third of a core.
        workflow.scheduler.job_rate_limiter = None
    if listed := [job.benchmark for job in workflow.dag.jobs if job.benchmark]:
        list_benchmarks(benchmarks, listed)
    progress.watch(list(workflow.dag.needrun_jobs()), workflow.dag.finished, job_seconds, say)


def pages(workflow: Any) -> list[Path]:
    """The reports that this call has made or found up to date."""
    outputs = [Path(file) for job in workflow.dag.jobs for file in job.output]
    if any(job.rule.name == "redraw" for job in workflow.dag.jobs):
        outputs.insert(0, Path(REDRAWN, "report.html"))
    return [file.absolute() for file in outputs if file.name == "report.html"]
