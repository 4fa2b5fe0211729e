from dichotomies.studies.comparison.plans import plans

PLANS = {study: plans(config, study) for study in ("beyond", "own")}
COMPARED = "{study}/parts/{dataset}/{learner}"


rule compare:
    input:
        PREPARED,
    output:
        scores=f"{RESULTS}/{COMPARED}/scores.csv",
        confusion=f"{RESULTS}/{COMPARED}/confusion.csv",
        trees=f"{RESULTS}/{COMPARED}/trees.csv",
    log:
        f"{LOGS}/compare/{{study}}/{{dataset}}/{{learner}}.log",
    benchmark:
        f"{BENCHMARKS}/compare/{{study}}/{{dataset}}/{{learner}}.tsv"
    wildcard_constraints:
        study="beyond|own",
        learner="cart|logistic|drasiw|forest",
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(1500),
        runtime=growing(45),
    params:
        plan=lambda wildcards: PLANS[wildcards.study][wildcards.dataset, wildcards.learner],
        code=code_hash("studies/comparison/experiment.py", "heuristics/*.py"),
    script:
        "../scripts/compare.py"


use rule collect as collect_comparison with:
    input:
        lambda wildcards: [
            rules.compare.output[wildcards.table].format(
                study=wildcards.study, dataset=dataset, learner=learner
            )
            for dataset, learner in PLANS[wildcards.study]
        ],
    output:
        f"{RESULTS}/{{study}}/{{table}}.csv",
    log:
        f"{LOGS}/collect/{{study}}/{{table}}.log",
    wildcard_constraints:
        study="beyond|own",
        table="scores|confusion|trees",
