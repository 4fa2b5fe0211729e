from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"


for study in STUDIES.values():

    include: f"workflow/rules/{study.package}.smk"


include: "workflow/rules/report.smk"
include: "workflow/rules/verify.smk"


onstart:
    ownership.claim(config)
    internals.start(workflow, BENCHMARKS, PROJECT / "workflow/job_seconds.csv", logger.warning)


onsuccess:
    for page in internals.pages(workflow):
        logger.warning(f"The report is {page}")


rule all:
    default_target: True
    input:
        rules.report_page.output,


rule datasets:
    input:
        [
            file
            for paper in ("best_of_k", "mental_images")
            for dataset in config[paper]["datasets"]
            for file in CATALOGUE.files(dataset, OWN)
        ],


rule figures:
    input:
        lambda wildcards: [file for name in reported_studies(wildcards) for file in FIGURES[name]],


# A study outside the default run joins the report when it is named.
for study in STUDIES.values():

    rule:
        name:
            study.target
        input:
            FIGURES[study.name] if study.is_configured else rules.report_page.output,
