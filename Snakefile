from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/best_of_k.smk"
include: "workflow/rules/mental_images.smk"
include: "workflow/rules/sensitivity.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report_page.output,


rule best_of_k:
    input:
        FIGURES.get("best-of-k", []),


rule mental_images:
    input:
        FIGURES.get("mental-images", []),


rule figures:
    input:
        list(FIGURES.values()),


# Naming one of these two adds its section to the report.
rule sensitivity:
    input:
        rules.report_page.output,


rule beyond:
    input:
        rules.report_page.output,
