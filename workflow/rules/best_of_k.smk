from dichotomies.studies.best_of_k import batches
from dichotomies.studies.protocol import PROTOCOL

BEST = config["best_of_k"]
CELLS = "{dataset}/{learner}/{methods}/seed{seeds}_fold{folds}"
METHOD = "|".join([plugins.PAPERS_METHOD, *BEST["heuristics"]])


wildcard_constraints:
    methods=rf"({METHOD})(\+({METHOD}))*",
    seeds=batches.SPAN,
    folds=batches.SPAN,


rule best_of_k_cells:
    input:
        PREPARED,
        stale=stale("best_of_k_cells"),
    output:
        f"{RESULTS}/best-of-k/parts/{CELLS}.csv",
    log:
        f"{LOGS}/best_of_k_cells/{CELLS}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_cells/{CELLS}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1200),
        runtime=lambda wildcards, attempt: batches.minutes(BEST, wildcards.learner)
        * 2 ** (attempt - 1),
    params:
        folds=BEST["folds"],
        readings=BEST["readings"],
        defined=lambda wildcards: plugins.definitions(
            config, [wildcards.learner], wildcards.methods.split("+")
        ),
    script:
        "../scripts/best_of_k_cells.py"


rule best_of_k_times:
    input:
        PREPARED,
        stale=stale("best_of_k_times"),
    output:
        f"{RESULTS}/best-of-k/parts/{{dataset}}/{{learner}}/times.csv",
    log:
        f"{LOGS}/best_of_k_times/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_times/{{dataset}}/{{learner}}.tsv"
    priority: -1  # last, so that no core idles while they wait for an empty machine
    conda:
        conda_environment
    # It uses one thread, and claims every core so that no other job runs beside it.
    threads: lambda wildcards: workflow.resource_settings.cores or 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(15),
    params:
        function="dichotomies.studies.best_of_k.timing.time_trees",
        arguments=lambda wildcards: dict(
            learner=wildcards.learner,
            fold_count=BEST["folds"],
            one_hot=BEST["readings"]["one_hot"],
            pool=BEST["timing"],
            heuristic=wildcards.get("heuristic"),
            defined=plugins.definitions(config, [wildcards.learner], [wildcards.get("heuristic")]),
        ),
    script:
        "../scripts/measure.py"


use rule best_of_k_times as best_of_k_heuristic_times with:
    input:
        PREPARED,
        stale=stale("best_of_k_heuristic_times"),
    output:
        f"{RESULTS}/best-of-k/parts/{{dataset}}/{{learner}}/{{heuristic}}/times.csv",
    log:
        f"{LOGS}/best_of_k_heuristic_times/{{dataset}}/{{learner}}/{{heuristic}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_heuristic_times/{{dataset}}/{{learner}}/{{heuristic}}.tsv"
    wildcard_constraints:
        heuristic="[^/]+",


rule best_of_k_density:
    input:
        PREPARED,
        stale=stale("best_of_k_density"),
    output:
        f"{RESULTS}/best-of-k/parts/{{dataset}}/{{learner}}/density.csv",
    log:
        f"{LOGS}/best_of_k_density/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_density/{{dataset}}/{{learner}}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1200),
        runtime=lambda wildcards, attempt: batches.minutes(BEST, wildcards.learner)
        * 2 ** (attempt - 1),
    params:
        function="dichotomies.studies.best_of_k.density.score_random_trees",
        arguments=lambda wildcards: dict(
            learner=wildcards.learner,
            count=BEST["density"]["trees"],
            readings={key: BEST["readings"][key] for key in ("engine", "prediction", "one_hot")},
        ),
    script:
        "../scripts/measure.py"


BEST_PARTS = {
    "scores": [
        rules.best_of_k_cells.output[0].format(**job)
        for job in batches.table2_jobs(BEST, CATALOGUE.datasets)
    ],
    "times": expand(
        rules.best_of_k_times.output, dataset=BEST["datasets"], learner=BEST["learners"]
    )
    + expand(
        rules.best_of_k_heuristic_times.output,
        dataset=BEST["datasets"],
        learner=BEST["learners"],
        heuristic=BEST["heuristics"],
    ),
    "density": expand(
        rules.best_of_k_density.output,
        dataset=BEST["density"]["dataset"],
        learner=[name for name in BEST["learners"] if name in PROTOCOL["best_of_k"]["learners"]],
    ),
}


rule collect:
    input:
        lambda wildcards: BEST_PARTS[wildcards.table],
        stale=stale("collect"),
    output:
        f"{RESULTS}/best-of-k/{{table}}.csv",
    log:
        f"{LOGS}/collect/best-of-k/{{table}}.log",
    wildcard_constraints:
        table="|".join(BEST_PARTS),
    localrule: True
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(400),
        runtime=doubled_on_retry(5),
    script:
        "../scripts/collect.py"
