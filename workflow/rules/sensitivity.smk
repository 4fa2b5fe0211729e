VARIANT = "{study}/{variant}/{dataset}/{learner}/{methods}/seed{seeds}"
VARIANT_JOBS = list(batches.sensitivity_jobs(config))


use rule best_of_k_cells as best_of_k_variant with:
    output:
        f"{RESULTS}/sensitivity/parts/best_of_k/{VARIANT}.csv",
    log:
        f"{LOGS}/best_of_k_variant/{VARIANT}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_variant/{VARIANT}.tsv"
    wildcard_constraints:
        study="[^/]+",
        variant="[^/]+",
    params:
        folds=BEST["folds"],
        readings=lambda wildcards: BEST["readings"]
        | config["sensitivity"]["best_of_k"][wildcards.study]["variants"][wildcards.variant],
        defined=lambda wildcards: plugins.definitions(config, [wildcards.learner]),


rule pair_variants:
    input:
        default=f"{RESULTS}/best-of-k/scores.csv",
        parts=[rules.best_of_k_variant.output[0].format(**job) for job in VARIANT_JOBS],
    output:
        f"{RESULTS}/sensitivity/best_of_k.csv",
    log:
        f"{LOGS}/pair_variants.log",
    localrule: True
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(400),
        runtime=doubled_on_retry(5),
    params:
        names=[(job["study"], job["variant"]) for job in VARIANT_JOBS],
    script:
        "../scripts/pair_variants.py"


rule mental_sensitivity:
    input:
        PREPARED,
    output:
        f"{RESULTS}/sensitivity/parts/mental_images/{{dataset}}.csv",
    log:
        f"{LOGS}/mental_sensitivity/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_sensitivity/{{dataset}}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1000),
        runtime=doubled_on_retry(15),
    params:
        function="dichotomies.studies.mental_images.experiment.run_sensitivity",
        arguments=dict(
            grid=MENTAL["grid"],
            readings=MENTAL["readings"],
            variants=config["sensitivity"]["mental_images"],
        ),
    script:
        "../scripts/measure.py"


use rule collect as mental_collect_sensitivity with:
    input:
        expand(rules.mental_sensitivity.output, dataset=MENTAL["datasets"]),
    output:
        f"{RESULTS}/sensitivity/mental_images.csv",
    log:
        f"{LOGS}/mental_collect/sensitivity.log",
