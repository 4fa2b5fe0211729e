from dichotomies.studies.sensitivity.plans import chain_jobs, papers_learners, timing_pool

VARIANT = "{study}/{variant}/{dataset}/{learner}/{methods}/seed{seeds}"
VARIANT_JOBS = list(batches.sensitivity_jobs(config))


use rule best_of_k_cells as best_of_k_variant with:
    input:
        PREPARED,
        stale=stale("best_of_k_variant"),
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
        methods=lambda wildcards: wildcards.methods.split("+"),


rule pair_variants:
    input:
        default=f"{RESULTS}/best-of-k/scores.csv",
        parts=[rules.best_of_k_variant.output[0].format(**job) for job in VARIANT_JOBS],
        stale=stale("pair_variants"),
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
        stale=stale("mental_sensitivity"),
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
        stale=stale("mental_collect_sensitivity"),
    output:
        f"{RESULTS}/sensitivity/mental_images.csv",
    log:
        f"{LOGS}/mental_collect/sensitivity.log",


rule rpnd_chain:
    input:
        PREPARED,
        stale=stale("rpnd_chain"),
    output:
        f"{RESULTS}/sensitivity/parts/chain/{{dataset}}/{{learner}}/{{solver}}.csv",
    log:
        f"{LOGS}/rpnd_chain/{{dataset}}/{{learner}}/{{solver}}.log",
    benchmark:
        f"{BENCHMARKS}/rpnd_chain/{{dataset}}/{{learner}}/{{solver}}.tsv"
    wildcard_constraints:
        solver="default|liblinear",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1200),
        runtime=lambda wildcards, attempt: batches.minutes(BEST, wildcards.learner) * 2**attempt,
    params:
        function="dichotomies.studies.sensitivity.chain.score_forms",
        arguments=lambda wildcards: dict(
            learner=wildcards.learner,
            solver=wildcards.solver,
            seeds=list(range(BEST["seeds"])),
            fold_count=BEST["folds"],
            readings=BEST["readings"],
        ),
    script:
        "../scripts/measure.py"


# It compares CPU seconds within one job, so other jobs may run beside it.
rule rpnd_row_by_row:
    input:
        PREPARED,
        stale=stale("rpnd_row_by_row"),
    output:
        f"{RESULTS}/sensitivity/parts/row_by_row/{{dataset}}/{{learner}}.csv",
    log:
        f"{LOGS}/rpnd_row_by_row/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/rpnd_row_by_row/{{dataset}}/{{learner}}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(15),
    params:
        function="dichotomies.studies.sensitivity.row_by_row.time_forms",
        arguments=lambda wildcards: dict(
            learner=wildcards.learner,
            fold_count=BEST["folds"],
            one_hot=BEST["readings"]["one_hot"],
            pool=timing_pool(config),
        ),
    script:
        "../scripts/measure.py"


use rule mental_sensitivity as mental_yardstick with:
    input:
        PREPARED,
        stale=stale("mental_yardstick"),
    output:
        f"{RESULTS}/sensitivity/parts/yardstick/{{dataset}}.csv",
    log:
        f"{LOGS}/mental_yardstick/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_yardstick/{{dataset}}.tsv"
    params:
        function="dichotomies.studies.sensitivity.yardstick.score_permutations",
        arguments=dict(
            grid=MENTAL["grid"],
            readings=MENTAL["readings"],
            permutations=config["sensitivity"]["yardstick"]["permutations"],
        ),


rule sample_trees:
    input:
        stale=stale("sample_trees"),
    output:
        counts=f"{RESULTS}/sensitivity/sampler.csv",
        times=f"{RESULTS}/sensitivity/sampler_times.csv",
    log:
        f"{LOGS}/sample_trees/all.log",
    benchmark:
        f"{BENCHMARKS}/sample_trees/all.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(400),
        runtime=doubled_on_retry(5),
    script:
        "../scripts/sample_trees.py"


EXPLANATION_PARTS = {
    "chain": [rules.rpnd_chain.output[0].format(**job) for job in chain_jobs(config)],
    "row_by_row": expand(
        rules.rpnd_row_by_row.output, dataset=BEST["datasets"], learner=papers_learners(config)
    ),
    "yardstick": expand(rules.mental_yardstick.output, dataset=MENTAL["datasets"]),
}


use rule collect as collect_explanation with:
    input:
        lambda wildcards: EXPLANATION_PARTS[wildcards.table],
        stale=stale("collect_explanation"),
    output:
        f"{RESULTS}/sensitivity/{{table}}.csv",
    log:
        f"{LOGS}/collect/sensitivity/{{table}}.log",
    wildcard_constraints:
        table="|".join(EXPLANATION_PARTS),
