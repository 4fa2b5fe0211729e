BEST = config["best_of_k"]
CELLS = "{dataset}/{learner}/{methods}/seed{seeds}_fold{folds}"


rule best_of_k_cells:
    input:
        PREPARED,
    output:
        f"{RESULTS}/best-of-k/parts/{CELLS}.csv",
    log:
        f"{LOGS}/best_of_k_cells/{CELLS}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_cells/{CELLS}.tsv"
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(1200),
        runtime=growing(10 if BEST["readings"]["engine"] == "auto" else 240),
    params:
        folds=BEST["folds"],
        readings=BEST["readings"],
        code=lambda wildcards: learner_hash("studies/best_of_k/cells.py", wildcards.learner),
    script:
        "../scripts/best_of_k_cells.py"


rule best_of_k_times:
    input:
        PREPARED,
    output:
        f"{RESULTS}/best-of-k/parts/{{dataset}}/{{learner}}/times.csv",
    log:
        f"{LOGS}/best_of_k_times/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_times/{{dataset}}/{{learner}}.tsv"
    priority: -1  # last, so that no core idles while they wait for an empty machine
    conda:
        PROJECT / "environment.yml"
    # It uses one thread, and claims every core so that no other job runs beside it.
    threads: lambda wildcards: workflow.resource_settings.cores or 1
    resources:
        mem_mb=growing(500),
        runtime=growing(15),
    params:
        folds=BEST["folds"],
        one_hot=BEST["readings"]["one_hot"],
        pool=BEST["timing"],
        code=learner_hash("studies/best_of_k/timing.py", "stock"),
    script:
        "../scripts/best_of_k_times.py"


rule best_of_k_density:
    input:
        PREPARED,
    output:
        f"{RESULTS}/best-of-k/parts/{{dataset}}/{{learner}}/density.csv",
    log:
        f"{LOGS}/best_of_k_density/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_density/{{dataset}}/{{learner}}.tsv"
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(1200),
        runtime=growing(10 if BEST["readings"]["engine"] == "auto" else 240),
    params:
        trees=BEST["density"]["trees"],
        readings={key: BEST["readings"][key] for key in ("engine", "prediction", "one_hot")},
        code=lambda wildcards: learner_hash("studies/best_of_k/density.py", wildcards.learner),
    script:
        "../scripts/best_of_k_density.py"


BEST_PARTS = {
    "scores": [
        rules.best_of_k_cells.output[0].format(**job)
        for job in batches.table2_jobs(BEST, CATALOGUE.datasets)
    ],
    "times": expand(
        rules.best_of_k_times.output, dataset=BEST["datasets"], learner=BEST["learners"]
    ),
    "density": expand(
        rules.best_of_k_density.output, dataset=BEST["density"]["dataset"], learner=BEST["learners"]
    ),
}


rule collect:
    input:
        lambda wildcards: BEST_PARTS[wildcards.table],
    output:
        f"{RESULTS}/best-of-k/{{table}}.csv",
    log:
        f"{LOGS}/collect/best-of-k/{{table}}.log",
    wildcard_constraints:
        table="|".join(BEST_PARTS),
    localrule: True
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(400),
        runtime=growing(5),
    script:
        "../scripts/collect.py"
