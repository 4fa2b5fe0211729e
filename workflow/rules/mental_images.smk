from dichotomies.studies.mental_images.study import further_methods

MENTAL = config["mental_images"]
MENTAL_SETTINGS = {key: MENTAL[key] for key in SECOND_PAPERS_SETTINGS}
MENTAL_FURTHER = further_methods(config)
MENTAL_TABLES = ["scores", "grid", "permutations", "trees"]


rule mental_study:
    input:
        PREPARED,
        stale=stale("mental_study"),
    output:
        **{t: f"{RESULTS}/mental-images/parts/{{dataset}}/{t}.csv" for t in MENTAL_TABLES},
    log:
        f"{LOGS}/mental_study/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_study/{{dataset}}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1000),
        runtime=doubled_on_retry(10),
    params:
        function="dichotomies.studies.mental_images.experiment.run_study",
        arguments=MENTAL_SETTINGS,
    script:
        "../scripts/measure.py"


use rule best_of_k_reuse as mental_reuse with:
    input:
        PREPARED,
        stored=ancient(REUSED.files),
        stale=stale("mental_reuse"),
    output:
        **{
            table: f"{RESULTS}/mental-images/parts/reused/{{dataset}}/{table}.csv"
            for table in [*MENTAL_TABLES, "reused"]
        },
    log:
        f"{LOGS}/mental_reuse/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_reuse/{{dataset}}.tsv"
    params:
        function="dichotomies.studies.reuse.table3",
        arguments=dict(folder=REUSED.folder, settings=MENTAL_SETTINGS),


use rule best_of_k_density as mental_further with:
    input:
        PREPARED,
        lambda wildcards: mental_part(wildcards.dataset, "scores"),
        stale=stale("mental_further"),
    output:
        f"{RESULTS}/mental-images/parts/further/{{dataset}}/{{method}}.csv",
    log:
        f"{LOGS}/mental_further/{{dataset}}/{{method}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_further/{{dataset}}/{{method}}.tsv"
    resources:
        mem_mb=doubled_on_retry(1500),
        runtime=doubled_on_retry(60),
    params:
        function="dichotomies.studies.mental_images.further.score_further",
        arguments=lambda wildcards: dict(
            method=MENTAL_FURTHER[wildcards.method],
            readings=MENTAL["readings"],
            study=mental_part(wildcards.dataset, "scores")[0],
        ),


use rule collect as mental_collect with:
    input:
        lambda wildcards: [
            part
            for dataset in MENTAL["datasets"]
            for part in mental_part(dataset, wildcards.table)
        ]
        + expand(rules.mental_further.output, dataset=MENTAL["datasets"], method=MENTAL_FURTHER)
        * (wildcards.table == "scores"),
        stale=stale("mental_collect"),
    output:
        f"{RESULTS}/mental-images/{{table}}.csv",
    log:
        f"{LOGS}/mental_collect/{{table}}.log",
    wildcard_constraints:
        table="|".join([*MENTAL_TABLES, "reused"]),


rule mental_splits:
    input:
        PREPARED.format(dataset=MENTAL["splits_dataset"]),
        stale=stale("mental_splits"),
    output:
        f"{RESULTS}/mental-images/splits.csv",
    log:
        f"{LOGS}/mental_splits.log",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(5),
    params:
        function="dichotomies.studies.mental_images.examples.scored_splits",
        arguments=dict(levels=max(MENTAL["grid"]["levels"]), readings=MENTAL["readings"]),
    script:
        "../scripts/measure.py"


rule mental_intensities:
    input:
        PREPARED.format(dataset=MENTAL["figure"]["dataset"]),
        stale=stale("mental_intensities"),
    output:
        f"{RESULTS}/mental-images/images.csv",
    log:
        f"{LOGS}/mental_intensities.log",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(5),
    params:
        function="dichotomies.studies.mental_images.examples.image_intensities",
        arguments=dict(levels=max(MENTAL["grid"]["levels"]), classes=MENTAL["figure"]["classes"]),
    script:
        "../scripts/measure.py"
