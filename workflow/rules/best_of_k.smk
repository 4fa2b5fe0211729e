import re

from dichotomies.evaluation.methods import whole_methods
from dichotomies.studies.best_of_k import batches
from dichotomies.studies.protocol import PROTOCOL

BEST = config["best_of_k"]
CELLS = "{dataset}/{learner}/{methods}/seed{seeds}_fold{folds}"
HEURISTICS = plugins.expanded(config, "heuristics", BEST["heuristics"])
WHOLE = {
    (method.learner, plugins.file_name(method.name)): method
    for method in whole_methods(config, BEST["methods"], BEST["seeds"])
}
DENSITY_LEARNERS = [name for name in BEST["learners"] if name in PROTOCOL["best_of_k"]["learners"]]
DENSITY_READINGS = {key: BEST["readings"][key] for key in ("engine", "prediction", "one_hot")}
METHOD = "|".join([plugins.PAPERS_METHOD, *map(re.escape, map(plugins.file_name, HEURISTICS))])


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
            config, [wildcards.learner], batches.named_in(config, wildcards.methods)
        ),
        methods=lambda wildcards: batches.named_in(config, wildcards.methods),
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
            heuristic=heuristic_of(wildcards),
            defined=plugins.definitions(config, [wildcards.learner], [heuristic_of(wildcards)]),
            kinds=[] if heuristic_of(wildcards) else batches.timed_kinds(config),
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
            readings=DENSITY_READINGS,
        ),
    script:
        "../scripts/measure.py"


use rule best_of_k_density as best_of_k_method with:
    input:
        PREPARED,
        stale=stale("best_of_k_method"),
    output:
        f"{RESULTS}/best-of-k/parts/methods/{{dataset}}/{{learner}}/{{method}}.csv",
    log:
        f"{LOGS}/best_of_k_method/{{dataset}}/{{learner}}/{{method}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_method/{{dataset}}/{{learner}}/{{method}}.tsv"
    resources:
        mem_mb=doubled_on_retry(1500),
        runtime=doubled_on_retry(240),
    params:
        function="dichotomies.studies.best_of_k.whole_methods.score_method",
        arguments=lambda wildcards: dict(
            method=WHOLE[wildcards.learner, wildcards.method],
            fold_count=BEST["folds"],
            readings=BEST["readings"],
        ),


use rule best_of_k_times as best_of_k_method_times with:
    input:
        PREPARED,
        stale=stale("best_of_k_method_times"),
    output:
        f"{RESULTS}/best-of-k/parts/method_times/{{dataset}}/{{learner}}/{{method}}.csv",
    log:
        f"{LOGS}/best_of_k_method_times/{{dataset}}/{{learner}}/{{method}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_method_times/{{dataset}}/{{learner}}/{{method}}.tsv"
    params:
        function="dichotomies.studies.best_of_k.whole_methods.time_method",
        arguments=lambda wildcards: dict(
            method=WHOLE[wildcards.learner, wildcards.method],
            fold_count=BEST["folds"],
            one_hot=BEST["readings"]["one_hot"],
            count=BEST["timing"]["rpnd_trees"],
        ),


rule best_of_k_reuse:
    input:
        PREPARED,
        stored=ancient(REUSED.files),
        stale=stale("best_of_k_reuse"),
    output:
        scores=f"{RESULTS}/best-of-k/parts/reused/{{dataset}}/scores.csv",
        reused=f"{RESULTS}/best-of-k/parts/reused/{{dataset}}/cells.csv",
    log:
        f"{LOGS}/best_of_k_reuse/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_reuse/{{dataset}}.tsv"
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1500),
        runtime=doubled_on_retry(60),
    params:
        function="dichotomies.studies.reuse.table2",
        arguments=lambda wildcards: dict(
            folder=REUSED.folder,
            held=(held := REUSED.table2[wildcards.dataset]),
            settings={key: BEST[key] for key in ("folds", "seeds", "readings")},
            defined=plugins.definitions(config, held, sum(held.values(), [])),
        ),
    script:
        "../scripts/measure.py"


use rule best_of_k_reuse as best_of_k_reuse_density with:
    input:
        PREPARED,
        stored=ancient(REUSED.files),
        stale=stale("best_of_k_reuse_density"),
    output:
        density=f"{RESULTS}/best-of-k/parts/reused/{{dataset}}/density.csv",
        reused=f"{RESULTS}/best-of-k/parts/reused/{{dataset}}/trees.csv",
    log:
        f"{LOGS}/best_of_k_reuse_density/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/best_of_k_reuse_density/{{dataset}}.tsv"
    params:
        function="dichotomies.studies.reuse.figure2",
        arguments=dict(
            folder=REUSED.folder,
            learners=DENSITY_LEARNERS,
            count=BEST["density"]["trees"],
            readings=DENSITY_READINGS,
        ),


PAIRS = dict(dataset=BEST["datasets"], learner=BEST["learners"])
REUSED_DENSITY = [BEST["density"]["dataset"]] * REUSED.figure2
BEST_PARTS = {
    "scores": expand(rules.best_of_k_reuse.output.scores, dataset=REUSED.table2)
    + [
        rules.best_of_k_cells.output[0].format(**job)
        for job in batches.table2_jobs(config, CATALOGUE.datasets, REUSED.table2)
    ]
    + of_whole_methods(rules.best_of_k_method),
    "times": expand(rules.best_of_k_times.output, **PAIRS) * bool(batches.timed_kinds(config))
    + expand(
        rules.best_of_k_heuristic_times.output,
        **PAIRS,
        heuristic=map(plugins.file_name, HEURISTICS),
    )
    + of_whole_methods(rules.best_of_k_method_times),
    "density": expand(rules.best_of_k_reuse_density.output.density, dataset=REUSED_DENSITY)
    or expand(
        rules.best_of_k_density.output, dataset=BEST["density"]["dataset"], learner=DENSITY_LEARNERS
    ),
    "reused": expand(rules.best_of_k_reuse.output.reused, dataset=REUSED.table2)
    + expand(rules.best_of_k_reuse_density.output.reused, dataset=REUSED_DENSITY),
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
