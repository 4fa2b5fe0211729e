from dichotomies.datasets.catalogue import DOWNLOADS, Catalogue

CATALOGUE = Catalogue(PROJECT / "config" / "datasets.yaml")
# Each study's datasets, and how many folds it cuts them into.
INVENTORIES = {
    "best-of-k": (config["best_of_k"]["datasets"], config["best_of_k"]["folds"]),
    "mental-images": (config["mental_images"]["datasets"], 5),
    "own": ([f"own/{name}" for name in RANKED], config["own"]["folds"]),
}


# It runs only for a missing file, and keeps one that was placed by hand.
rule download:
    output:
        update(f"{DOWNLOADS}/{{source}}/{{file}}"),
    log:
        "logs/download/{source}/{file}.log",
    wildcard_constraints:
        source="openml|keel|many-classes",
        file=r"[^/]+\.(arff|zip|csv|json|gz)",
    localrule: True  # compute nodes often have no network
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(600),
        runtime=doubled_on_retry(30),
    params:
        catalogue=CATALOGUE,
        mirror=config["mirror"],
    script:
        "../scripts/download.py"


rule prepare:
    input:
        lambda wildcards: ancient(CATALOGUE.files(wildcards.dataset, OWN)),
        stale=stale("prepare"),
    output:
        PREPARED,
    log:
        f"{LOGS}/prepare/{{dataset}}.log",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=memory_to_prepare,
        runtime=doubled_on_retry(15),
    params:
        recipe=lambda wildcards: CATALOGUE.recipe(wildcards.dataset, OWN),
        folds=lambda wildcards: (
            config["own"]["folds"] if wildcards.dataset in INVENTORIES["own"][0] else None
        ),
    script:
        "../scripts/prepare.py"


rule list_datasets:
    input:
        lambda wildcards: expand(PREPARED, dataset=INVENTORIES[wildcards.study][0]),
        stale=stale("list_datasets"),
    output:
        f"{RESULTS}/{{study}}/datasets.csv",
    log:
        f"{LOGS}/list_datasets/{{study}}.log",
    wildcard_constraints:
        study="|".join(INVENTORIES),
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(5),
    params:
        folds=lambda wildcards: INVENTORIES[wildcards.study][1],
        references=lambda wildcards: CATALOGUE.reference_folds(INVENTORIES[wildcards.study][0]),
    script:
        "../scripts/list_datasets.py"
