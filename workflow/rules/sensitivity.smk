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
        code=lambda wildcards: learner_hash("studies/best_of_k/cells.py", wildcards.learner),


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
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(400),
        runtime=growing(5),
    params:
        names=[(job["study"], job["variant"]) for job in VARIANT_JOBS],
        code=code_hash("studies/sensitivity/pairing.py"),
    script:
        "../scripts/pair_variants.py"
