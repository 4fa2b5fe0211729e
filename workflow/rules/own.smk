from dichotomies.own import costs as own_costs
from dichotomies.own import methods as own_methods

OWN_PLANS = own_methods.plans(config)
OWN_PARTS = f"{RESULTS}/own/parts/own/{{name}}"
OWN_CONCLUDED = ["advice", "calibration", "described", "importance", "saved"]
OWN_SETTINGS = {key: config["own"][key] for key in ("folds", "max_minutes", "metric")}
OWN_COMPARED = ["scores", "confusion", "trees", "left_out"]


# Memory and time follow from the prepared data, which Snakemake looks at just before the job.
rule own_compare:
    input:
        PREPARED.format(dataset="own/{name}"),
        stale=stale("own_compare"),
    output:
        **{table: f"{OWN_PARTS}/{{job}}/{table}.csv" for table in OWN_COMPARED},
    log:
        f"{LOGS}/own_compare/{{name}}/{{job}}.log",
    benchmark:
        f"{BENCHMARKS}/own_compare/{{name}}/{{job}}.tsv"
    wildcard_constraints:
        name="[^/]+",
        job="[^/]+",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: own_costs.job_memory_mb(
            [OWN_PLANS[wildcards.job]], input[0]
        )
        * 2 ** (attempt - 1),
        runtime=lambda wildcards, input, attempt: own_costs.job_minutes(
            OWN_PLANS[wildcards.job], input[0]
        )
        * 2 ** (attempt - 1),
    params:
        function="dichotomies.own.experiment.compare",
        arguments=lambda wildcards: dict(plan=OWN_PLANS[wildcards.job]),
    script:
        "../scripts/measure.py"


# The model is no declared output, since a dataset on which nothing beats chance has none.
rule own_model:
    input:
        dataset=rules.own_compare.input[0],
        scores=expand(rules.own_compare.output.scores, job=OWN_PLANS, allow_missing=True),
        test=lambda wildcards: [
            ancient(str(Path(file).expanduser()))
            for file in [OWN[wildcards.name].get("test")]
            if file
        ],
        stale=stale("own_model"),
    output:
        **{table: f"{OWN_PARTS}/{table}.csv" for table in OWN_CONCLUDED},
    log:
        f"{LOGS}/own_model/{{name}}.log",
    benchmark:
        f"{BENCHMARKS}/own_model/{{name}}.tsv"
    wildcard_constraints:
        name="[^/]+",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: own_costs.job_memory_mb(
            OWN_PLANS.values(), input.dataset, saving=True
        )
        * 2 ** (attempt - 1),
        runtime=doubled_on_retry(10 + 2 * config["own"]["max_minutes"]),
    params:
        methods=own_methods.methods(config),
        path=lambda wildcards: f"{RESULTS}/{own_methods.MODELS}/{wildcards.name}.skops",
        settings=OWN_SETTINGS | {"method": config["own"]["method"]},
        spec=lambda wildcards: OWN[wildcards.name],
    script:
        "../scripts/own_model.py"


rule own_resample:
    input:
        dataset=rules.own_model.input.dataset,
        scores=rules.own_model.input.scores,
        stale=stale("own_resample"),
    output:
        resampled=f"{OWN_PARTS}/resampled.csv",
        split_importance=f"{OWN_PARTS}/split_importance.csv",
    log:
        f"{LOGS}/own_resample/{{name}}.log",
    benchmark:
        f"{BENCHMARKS}/own_resample/{{name}}.tsv"
    wildcard_constraints:
        name="[^/]+",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: own_costs.job_memory_mb(
            OWN_PLANS.values(), input.dataset
        )
        * 2 ** (attempt - 1),
        runtime=doubled_on_retry(10 + 10 * config["own"]["max_minutes"]),
    params:
        methods=own_methods.methods(config),
        settings=OWN_SETTINGS,
    script:
        "../scripts/own_resample.py"


OWN_TABLES = {
    table: expand(part, name=RANKED, job=OWN_PLANS if "{job}" in part else [""])
    for step in (rules.own_compare, rules.own_model, rules.own_resample)
    for table, part in step.output.items()
}


# One job for all tables, since on a small file starting a job costs more than its work.
use rule collect as own_collect with:
    input:
        **OWN_TABLES,
        stale=stale("own_collect"),
    output:
        **{table: f"{RESULTS}/own/{table}.csv" for table in OWN_TABLES},
    log:
        f"{LOGS}/collect/own.log",
