from snakemake.utils import min_version

min_version("9.23")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/stored.smk"


refuse_a_prefix()


onstart:
    run_folder.claim(config)
    logger.addHandler(console.Progress(logger.warning))
    console.note_refusals(PROJECT / "workflow/profiles/slurm/bin", Path(LOGS, "sbatch.log"))
    is_deployed = bool(workflow.deployment_settings.deployment_method)
    job_server.offer(PLANNER.stale_jobs, is_local=workflow.local_exec and not is_deployed)


onsuccess:
    console.cancel_timers()
    if "redraw" in workflow.dag_settings.targets:
        logger.warning(
            f"The report is {Path(report_settings.REDRAWN, 'report.html').absolute()}"
        )
    if PLANNER.has_planned(REPORT.report_files[0]):
        logger.warning(f"The report is {Path(REPORT.report_files[0]).absolute()}")


onerror:
    console.cancel_timers()
    for refusal in console.refusals():
        logger.error(refusal)


rule all:
    """The report, with every table and figure of both papers"""
    default_target: True
    input:
        REPORT.report_files,


rule figures:
    """All tables and figures, without the report"""
    input:
        lambda wildcards: [
            file for name in reported_studies() for file in REPORT.drawn_files(STUDIES[name])
        ],


# A study that is named joins the report, which every run needs in order to be redrawn or verified.
for study in STUDIES.values():

    rule:
        name:
            study.target
        input:
            REPORT.report_files,

    describe(study.target, f"The report, with the study: {study.title}")
