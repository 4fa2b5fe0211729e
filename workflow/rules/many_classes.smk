from dichotomies.studies.many_classes import methods as many

MANY = config["many_classes"]
MANY_JOB = "{dataset}/{method}"
DOMAIN_FILES = [many.DOMAINS] if many.CLINC in MANY["datasets"] else []


rule many_classes_method:
    input:
        lambda wildcards: [
            ancient(f"{DOWNLOADS}/{file}") for file in many.FILES.get(wildcards.dataset, [])
        ]
        or PREPARED.format(**wildcards),
        stale=stale("many_classes_method"),
    output:
        scores=f"{RESULTS}/many-classes/parts/{MANY_JOB}/scores.csv",
        trees=f"{RESULTS}/many-classes/parts/{MANY_JOB}/trees.csv",
    log:
        f"{LOGS}/many_classes_method/{MANY_JOB}.log",
    benchmark:
        f"{BENCHMARKS}/many_classes_method/{MANY_JOB}.tsv"
    wildcard_constraints:
        dataset="[^/]+/[^/]+",
        method="|".join(many.METHODS),
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(5000),
        runtime=doubled_on_retry(30),
    params:
        seeds=lambda wildcards: 1 if wildcards.method in many.ONE_SEED else MANY["seeds"],
        pins=lambda wildcards: [
            CATALOGUE.plain_files[file]["sha256"] for file in many.FILES.get(wildcards.dataset, [])
        ],
    script:
        "../scripts/many_classes.py"


# The other libraries' scores have their own table, so ours can be published again without them.
MANY_TABLES = {"scores": ("scores", True), "trees": ("trees", True), "peers": ("scores", False)}
MANY_PARTS = {
    table: [rules.many_classes_method.output[part].format(**job) for job in many.jobs(MANY, ours)]
    for table, (part, ours) in MANY_TABLES.items()
}


use rule collect as collect_many_classes with:
    input:
        lambda wildcards: MANY_PARTS[wildcards.table],
        stale=stale("collect_many_classes"),
    output:
        f"{RESULTS}/many-classes/{{table}}.csv",
    log:
        f"{LOGS}/collect/many-classes/{{table}}.log",
    wildcard_constraints:
        table="|".join(MANY_PARTS),


rule list_domains:
    input:
        [ancient(f"{DOWNLOADS}/{file}") for file in DOMAIN_FILES],
        stale=stale("list_domains"),
    output:
        f"{RESULTS}/many-classes/domains.csv",
    log:
        f"{LOGS}/list_domains.log",
    localrule: True
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(400),
        runtime=doubled_on_retry(5),
    params:
        pins=[CATALOGUE.plain_files[file]["sha256"] for file in DOMAIN_FILES],
    script:
        "../scripts/list_domains.py"
