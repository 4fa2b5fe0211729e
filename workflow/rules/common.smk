import atexit
import gc
from functools import partial
from pathlib import Path

from snakemake.settings.types import DeploymentMethod
from snakemake.utils import update_config

from dichotomies.errors import InputError
from dichotomies.evaluation import plugins
from dichotomies.own import run_folder
from dichotomies.pipeline import config as settings
from dichotomies.pipeline import console, job_server, loaded_code, report_settings
from dichotomies.pipeline.environment import environment_file
from dichotomies.pipeline.planning import Planner, rule_of
from dichotomies.pipeline.report_jobs import ReportJobs
from dichotomies.pipeline.rules import JobRule, MeasuringRule, doubled_on_retry, requests
from dichotomies.studies.registry import STEPS, STUDIES
from dichotomies.studies.study import PROJECT, defaults

atexit.register(gc.freeze)  # so that the exit does not go through every object once more

try:
    # Not a `configfile`, which Snakemake skips for a workflow that imports this one.
    update_config(full := defaults(), config)
    config.update(settings.checked(full))
    if workflow.is_main_process:
        settings.check_before_running(config)
        report_settings.check_style(config)
        loaded_code.drop_old_bytecode(plugins.named_packages)
    PLANNER = Planner(config)
except InputError as error:
    raise SystemExit(error) from None

REPORT = ReportJobs(PLANNER)
RESULTS, LOGS = PLANNER.results, PLANNER.logs
planned = partial(JobRule, PLANNER, workflow.is_main_process)


def conda_environment(wildcards):
    """Given one, Snakemake calls conda even unasked."""
    is_asked = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    return environment_file() if is_asked else None


def describe(name, summary):
    """The line for --list-target-rules, of a rule that a loop has made."""
    getattr(rules, name).rule.docstring = summary


def shown(study, name="{name}"):
    """How Snakemake's own report lists a file of the study."""
    caption = str(study.folder / "caption.rst")
    return {"caption": caption, "category": study.title, "labels": {"file": name}}


def reported_studies():
    return settings.reported_studies(config, workflow.dag_settings.targets, RESULTS)


def published_parts(wildcards=None):
    """A refusal comes before any job, and as one line."""
    try:
        return report_settings.to_publish(config, reported_studies())
    except InputError as error:
        raise SystemExit(error) from None


def published_files(wildcards):
    parts = (part.partition("/") for part in published_parts())
    return [
        PLANNER.stored(STUDIES[study], table) if table else REPORT.origin(study).outputs[0]
        for study, _, table in parts
    ]


def jobs_behind(files):
    return [job.name for job in PLANNER.leading_to(files)]


@doubled_on_retry
def memory_to_prepare(wildcards, inputs):
    first_request = 1200
    for file in PLANNER.prepare(wildcards.dataset).watched:  # a user's, which may be packed
        from dichotomies.tables.formats import reading_memory_mb

        first_request = reading_memory_mb(Path(file))
    return first_request


def refuse_a_prefix():
    """Records and parts are found by their paths, which a module's `prefix` would change."""
    if rules.report_page.output != REPORT.report_files:
        raise SystemExit("dichotomies cannot be imported with a prefix. Set `run` in its config.")
