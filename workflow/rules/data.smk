from dichotomies.datasets.catalogue import DOWNLOADS, Catalogue

CATALOGUE = Catalogue(PROJECT / "config" / "datasets.yaml")
# Each study's datasets, and how many folds it cuts them into.
INVENTORIES = {
    "best-of-k": (config["best_of_k"]["datasets"], config["best_of_k"]["folds"]),
    "mental-images": (config["mental_images"]["datasets"], 5),
    "own": ([f"own/{name}" for name in config["own"]["datasets"]], config["own"]["folds"]),
}


# Nothing here may make Snakemake fetch a file again or delete one that was placed by hand: the
# mirror and the code are no params, and a param that takes `output` is not watched for changes.
rule download:
    output:
        update(f"{DOWNLOADS}/{{source}}/{{file}}"),
    log:
        "logs/download/{source}/{file}.log",
    wildcard_constraints:
        source="openml|keel",
        file=r"[^/]+\.(arff|zip)",
    localrule: True  # compute nodes often have no network
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(30),
    params:
        catalogue=lambda wildcards, output: CATALOGUE,
    script:
        "../scripts/download.py"


rule prepare:
    input:
        lambda wildcards: CATALOGUE.files(wildcards.dataset, OWN),
    output:
        PREPARED,
    log:
        f"{LOGS}/prepare/{{dataset}}.log",
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: int(600 + 40 * input.size_mb) * 2 ** (attempt - 1),
        runtime=growing(15),
    params:
        recipe=lambda wildcards: CATALOGUE.recipe(wildcards.dataset, OWN),
        # A fingerprint pins what the readers return, so editing them retrains only own data.
        code=lambda wildcards: code_hash(
            "datasets/prepare.py"
            if wildcards.dataset.startswith("own/")
            else "datasets/assembling.py"
        ),
    script:
        "../scripts/prepare.py"


rule list_datasets:
    input:
        lambda wildcards: expand(PREPARED, dataset=INVENTORIES[wildcards.study][0]),
    output:
        f"{RESULTS}/{{study}}/datasets.csv",
    log:
        f"{LOGS}/list_datasets/{{study}}.log",
    wildcard_constraints:
        study="|".join(INVENTORIES),
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        folds=lambda wildcards: INVENTORIES[wildcards.study][1],
        references=lambda wildcards: CATALOGUE.reference_folds(INVENTORIES[wildcards.study][0]),
        code=code_hash("datasets/inventory.py"),
    script:
        "../scripts/list_datasets.py"
