MENTAL = config["mental_images"]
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
        arguments={
            key: MENTAL[key] for key in ("grid", "readings", "permutations", "sampled_trees")
        },
    script:
        "../scripts/measure.py"


use rule collect as mental_collect with:
    input:
        expand(
            f"{RESULTS}/mental-images/parts/{{dataset}}/{{{{table}}}}.csv",
            dataset=MENTAL["datasets"],
        ),
        stale=stale("mental_collect"),
    output:
        f"{RESULTS}/mental-images/{{table}}.csv",
    log:
        f"{LOGS}/mental_collect/{{table}}.log",
    wildcard_constraints:
        table="|".join(MENTAL_TABLES),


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
