from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/best_of_k.smk"
include: "workflow/rules/mental_images.smk"
include: "workflow/rules/sensitivity.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/report.smk"


onstart:
    if workflow.local_exec:
        # Snakemake 9.27 leaks a timer per job while this is set, soon costing a third of a core.
        workflow.scheduler.job_rate_limiter = None
    list_benchmarks(BENCHMARKS, [job.benchmark for job in workflow.dag.jobs])
    progress.watch(workflow.dag, PROJECT / "workflow/job_seconds.csv", logger.warning)


onsuccess:
    if Path(rules.report_page.output[0]).exists():
        logger.warning(f"The report is {Path(rules.report_page.output[0]).absolute()}")


rule all:
    default_target: True
    input:
        rules.report_page.output,


rule best_of_k:
    input:
        FIGURES["best-of-k"],


rule mental_images:
    input:
        FIGURES["mental-images"],


rule figures:
    input:
        [FIGURES[study] for study in STUDIES],


# Naming one of these two adds its section to the report.
rule sensitivity:
    input:
        rules.report_page.output,


rule beyond:
    input:
        rules.report_page.output,
