MENTAL = config["mental_images"]
MENTAL_TABLES = ["scores", "grid", "permutations", "trees"]


rule mental_study:
    input:
        PREPARED,
    output:
        **{t: f"{RESULTS}/mental-images/parts/{{dataset}}/{t}.csv" for t in MENTAL_TABLES},
    log:
        f"{LOGS}/mental_study/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_study/{{dataset}}.tsv"
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        grid=MENTAL["grid"],
        readings=MENTAL["readings"],
        permutations=MENTAL["permutations"],
        sampled_trees=MENTAL["sampled_trees"],
        code=code_hash("studies/mental_images/experiment.py"),
    script:
        "../scripts/mental_study.py"


use rule collect as mental_collect with:
    input:
        expand(
            f"{RESULTS}/mental-images/parts/{{dataset}}/{{{{table}}}}.csv",
            dataset=MENTAL["datasets"],
        ),
    output:
        f"{RESULTS}/mental-images/{{table}}.csv",
    log:
        f"{LOGS}/mental_collect/{{table}}.log",
    wildcard_constraints:
        table="|".join(MENTAL_TABLES),


rule mental_splits:
    input:
        PREPARED.format(dataset=MENTAL["splits_dataset"]),
    output:
        f"{RESULTS}/mental-images/splits.csv",
    log:
        f"{LOGS}/mental_splits.log",
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        levels=max(MENTAL["grid"]["levels"]),
        readings=MENTAL["readings"],
        code=code_hash("studies/mental_images/examples.py"),
    script:
        "../scripts/mental_splits.py"


rule mental_intensities:
    input:
        PREPARED.format(dataset=MENTAL["figure"]["dataset"]),
    output:
        f"{RESULTS}/mental-images/images.csv",
    log:
        f"{LOGS}/mental_intensities.log",
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        levels=max(MENTAL["grid"]["levels"]),
        classes=MENTAL["figure"]["classes"],
        code=code_hash("studies/mental_images/examples.py"),
    script:
        "../scripts/mental_intensities.py"


rule mental_sensitivity:
    input:
        PREPARED,
    output:
        f"{RESULTS}/sensitivity/parts/mental_images/{{dataset}}.csv",
    log:
        f"{LOGS}/mental_sensitivity/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_sensitivity/{{dataset}}.tsv"
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        grid=MENTAL["grid"],
        readings=MENTAL["readings"],
        variants=config["sensitivity"]["mental_images"],
        code=code_hash("studies/mental_images/experiment.py"),
    script:
        "../scripts/mental_sensitivity.py"


use rule collect as mental_collect_sensitivity with:
    input:
        expand(rules.mental_sensitivity.output, dataset=MENTAL["datasets"]),
    output:
        f"{RESULTS}/sensitivity/mental_images.csv",
    log:
        f"{LOGS}/mental_collect/sensitivity.log",


rule mental_beyond:
    input:
        dataset=PREPARED,
        scores=rules.mental_study.output.scores,
    output:
        f"{RESULTS}/beyond/parts/drasiw/{{dataset}}.csv",
    log:
        f"{LOGS}/mental_beyond/{{dataset}}.log",
    benchmark:
        f"{BENCHMARKS}/mental_beyond/{{dataset}}.tsv"
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        grid=MENTAL["grid"],
        f1=MENTAL["readings"]["f1"],
        group=lambda wildcards: (
            "development"
            if wildcards.dataset in config["beyond"]["drasiw_development"]
            else "held_out"
        ),
        code=code_hash("studies/comparison/drasiw_variants.py"),
    script:
        "../scripts/mental_beyond.py"


use rule collect as mental_collect_beyond with:
    input:
        expand(rules.mental_beyond.output, dataset=MENTAL["datasets"]),
    output:
        f"{RESULTS}/beyond/drasiw.csv",
    log:
        f"{LOGS}/mental_collect/beyond.log",
