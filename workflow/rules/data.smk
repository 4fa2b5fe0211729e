from dichotomies.datasets.catalogue import DOWNLOADS

PREPARE = planned(PLANNER.prepare)


# It runs only for a missing file, and keeps one that was placed by hand.
rule download:
    output:
        update(f"{DOWNLOADS}/{{source}}/{{file}}"),
    log:
        "logs/download/{source}/{file}.log",
    wildcard_constraints:
        source="openml|keel|many-classes",
        file=r"[^/]+\.(arff|zip|csv|json|gz)",
    priority: 10**6
    localrule: True  # compute nodes often have no network
    conda:
        conda_environment
    resources:
        **requests(600, 30),
    params:
        mirror=config["mirror"],
    script:
        "../scripts/download.py"


rule prepare:
    input:
        PREPARE.inputs,
    output:
        PLANNER.prepared("{dataset}"),
    log:
        f"{LOGS}/prepare/{{dataset}}.log",
    wildcard_constraints:
        dataset=r"(builtin|openml|keel|own)/[^/]+",
    priority: 10**6  # so that the longest jobs can start early
    conda:
        conda_environment
    resources:
        **requests(1200, 15) | {"mem_mb": memory_to_prepare},
    params:
        job=PREPARE.job,
    script:
        "../scripts/job.py"


rule datasets:
    """Downloads both papers' datasets"""
    input:
        [
            file
            for paper in ("best_of_k", "mental_images")
            for dataset in config[paper]["datasets"]
            for file in PLANNER.prepare(dataset).downloads
            if not Path(file).exists()
        ],
