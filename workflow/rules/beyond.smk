from dichotomies.studies.beyond.plans import drasiw_datasets, plans

PLANS = plans(config)
COMPARED = "{study}/parts/{dataset}/{learner}"


rule compare:
    input:
        PREPARED,
        stale=stale("compare"),
    output:
        scores=f"{RESULTS}/{COMPARED}/scores.csv",
        confusion=f"{RESULTS}/{COMPARED}/confusion.csv",
    log:
        f"{LOGS}/compare/{{study}}/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/compare/{{study}}/{{dataset}}/{{learner}}.tsv"
    wildcard_constraints:
        study="beyond",
        learner="[^/]+",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1500),
        runtime=doubled_on_retry(45),
    params:
        function="dichotomies.studies.beyond.experiment.compare",
        arguments=lambda wildcards: dict(plan=PLANS[wildcards.dataset, wildcards.learner]),
    script:
        "../scripts/measure.py"


use rule collect as collect_comparison with:
    input:
        lambda wildcards: [
            rules.compare.output[wildcards.table].format(
                study=wildcards.study, dataset=dataset, learner=learner
            )
            for dataset, learner in PLANS
        ],
        stale=stale("collect_comparison"),
    output:
        f"{RESULTS}/{{study}}/{{table}}.csv",
    log:
        f"{LOGS}/collect/{{study}}/{{table}}.log",
    wildcard_constraints:
        study="beyond",
        table="scores|confusion",


rule mental_beyond:
    input:
        dataset=PREPARED,
        scores=lambda wildcards: mental_part(wildcards.dataset, "scores")[0],
        stale=stale("mental_beyond"),
    output:
        f"{RESULTS}/beyond/parts/drasiw/{{dataset}}.csv",
    log:
        f"{LOGS}/mental_beyond/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_beyond/{{dataset}}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1000),
        runtime=doubled_on_retry(15),
    params:
        grid=MENTAL["grid"],
        f1=MENTAL["readings"]["f1"],
        group=lambda wildcards: (
            "development"
            if wildcards.dataset in config["beyond"]["drasiw_development"]
            else "held_out"
        ),
    script:
        "../scripts/mental_beyond.py"


use rule collect as mental_collect_beyond with:
    input:
        expand(rules.mental_beyond.output, dataset=drasiw_datasets(config)),
        stale=stale("mental_collect_beyond"),
    output:
        f"{RESULTS}/beyond/drasiw.csv",
    log:
        f"{LOGS}/mental_collect/beyond.log",
