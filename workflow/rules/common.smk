from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from dichotomies.errors import InputError
from dichotomies.learners.registry import LEARNERS
from dichotomies.pipeline import config as settings
from dichotomies.pipeline import console, loaded_code, report_settings
from dichotomies.own import run_folder
from dichotomies.pipeline.reusable import SECOND_PAPERS_SETTINGS, reusable
from dichotomies.pipeline.staleness import Planner
from dichotomies.report.outputs import list_benchmarks
from dichotomies.evaluation import plugins
from dichotomies.studies.best_of_k import batches
from dichotomies.own.methods import ranked_datasets
from dichotomies.studies.registry import STUDIES

PROJECT = Path(workflow.basedir)
try:
    config.update(settings.checked(config, PROJECT))
    if workflow.is_main_process:
        settings.check_before_running(config)
        report_settings.check_style(config)
        loaded_code.drop_old_bytecode(plugins.named_packages)
    REUSED = reusable(config)
except InputError as error:
    raise SystemExit(error) from None

RESULTS = f"results/{config['run']}"
LOGS = f"logs/{config['run']}"
BENCHMARKS = f"{RESULTS}/benchmarks"
PREPARED = f"data/prepared/{config['run']}/{{dataset}}.npz"
PLANNER = Planner(rules, PROJECT / "workflow/scripts", workflow.is_main_process)
stale = PLANNER.stale
OWN = settings.own_datasets(config)
RANKED = ranked_datasets(config)


wildcard_constraints:
    dataset=r"(builtin|openml|keel|own)/[^/]+",
    learner="|".join([*LEARNERS, *config["learners"], "none"]),


def reported_studies(wildcards):
    return settings.reported_studies(config, workflow.dag_settings.targets, RESULTS)


def published_parts(wildcards):
    """A refusal comes before any job, and as one line."""
    try:
        return report_settings.to_publish(config, reported_studies(wildcards))
    except InputError as error:
        raise SystemExit(error) from None


def heuristic_of(wildcards):
    return batches.named_in(config, wildcards.get("heuristic", ""))[0] or None


def of_whole_methods(step):
    return [
        step.output[0].format(dataset=dataset, learner=learner, method=method)
        for dataset in config["best_of_k"]["datasets"]
        for learner, method in WHOLE
    ]


def mental_part(dataset, table):
    step = rules.mental_reuse if dataset in REUSED.table3 else rules.mental_study
    return [step.output[table].format(dataset=dataset)] if table in step.output.keys() else []


def conda_environment(wildcards):
    """The one that environment.yml makes. Given a name, Snakemake calls conda even unasked."""
    is_asked = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    return "dichotomies" if is_asked else None


def doubled_on_retry(first_request):
    return lambda wildcards, attempt: first_request * 2 ** (attempt - 1)


def memory_to_prepare(wildcards, input, attempt):
    first_request = int(600 + 40 * input.size_mb)
    if wildcards.dataset.startswith("own/"):  # the file may be packed
        from dichotomies.tables.formats import reading_memory_mb

        first_request = reading_memory_mb(Path(input[0]))
    return first_request * 2 ** (attempt - 1)
