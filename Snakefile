from snakemake.utils import min_version

min_version("9.23")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"


for study in STUDIES.values():

    include: f"workflow/rules/{study.target}.smk"


include: "workflow/rules/report.smk"
include: "workflow/rules/verify.smk"


onstart:
    ownership.claim(config)
    if PLANNER.logs:
        list_benchmarks(BENCHMARKS, PLANNER.logs)
    logger.addHandler(console.Progress(logger.warning))
    console.note_refusals(PROJECT / "workflow/profiles/slurm/bin", Path(LOGS, "sbatch.log"))


onsuccess:
    if "redraw" in workflow.dag_settings.targets:
        logger.warning(
            f"The report is {Path(report_settings.REDRAWN, 'report.html').absolute()}"
        )
    if rules.report_page.log[0] in PLANNER.logs:
        logger.warning(f"The report is {Path(rules.report_page.output[0]).absolute()}")


onerror:
    for refusal in console.refusals():
        logger.error(refusal)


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


# A study that is named joins the report, which every run needs in order to be redrawn or verified.
for study in STUDIES.values():

    rule:
        name:
            study.target
        input:
            rules.report_page.output,
