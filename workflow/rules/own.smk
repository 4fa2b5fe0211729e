from dichotomies.studies.own import costs as own_costs
from dichotomies.studies.own import methods as own_methods

OWN_PLANS = own_methods.plans(config)
OWN_PARTS = f"{RESULTS}/own/parts/own/{{name}}"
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
        function="dichotomies.studies.own.experiment.compare",
        arguments=lambda wildcards: dict(plan=OWN_PLANS[wildcards.job]),
    script:
        "../scripts/measure.py"


rule own_describe:
    input:
        rules.own_compare.input[0],
        stale=stale("own_describe"),
    output:
        f"{OWN_PARTS}/described.csv",
    log:
        f"{LOGS}/own_describe/{{name}}.log",
    wildcard_constraints:
        name="[^/]+",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: int(500 + 2 * input.size_mb) * 2 ** (attempt - 1),
        runtime=doubled_on_retry(5),
    params:
        function="dichotomies.studies.own.describing.describe",
        arguments={},
    script:
        "../scripts/measure.py"


rule own_model:
    input:
        dataset=rules.own_compare.input[0],
        scores=expand(rules.own_compare.output.scores, job=OWN_PLANS, allow_missing=True),
        stale=stale("own_model"),
    output:
        model=f"{RESULTS}/{own_methods.MODELS}/{{name}}.skops",
        table=f"{OWN_PARTS}/saved.csv",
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
        metric=config["own"]["metric"],
        wanted=config["own"]["method"],
    script:
        "../scripts/own_model.py"


rule own_resample:
    input:
        dataset=rules.own_model.input.dataset,
        scores=rules.own_model.input.scores,
        stale=stale("own_resample"),
    output:
        f"{OWN_PARTS}/resampled.csv",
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
        metric=config["own"]["metric"],
        max_minutes=config["own"]["max_minutes"],
    script:
        "../scripts/own_resample.py"


OWN_TABLES = {
    table: expand(parts, name=config["own"]["datasets"])
    for table, parts in dict(
        described=rules.own_describe.output,
        resampled=rules.own_resample.output,
        saved=rules.own_model.output.table,
        **{
            table: expand(part, job=OWN_PLANS, allow_missing=True)
            for table, part in rules.own_compare.output.items()
        },
    ).items()
}


use rule collect as own_collect with:
    input:
        lambda wildcards: OWN_TABLES[wildcards.table],
        stale=stale("own_collect"),
    output:
        f"{RESULTS}/own/{{table}}.csv",
    log:
        f"{LOGS}/collect/own/{{table}}.log",
    wildcard_constraints:
        table="|".join(OWN_TABLES),
