report: "../report/workflow.rst"


for study in STUDIES.values():
    # One rule for each of the paper's tables and figures, such as best_of_k_figure2. With
    # `stored`, that name draws the stored results, and the run's own report has a twin.
    for printed in study.printed:
        for is_stored in [False, True] if config["stored"] else [False]:
            target = f"{study.target}_{printed.number}"
            name = target if is_stored or not config["stored"] else f"{target}_of_run"
            job_of = REPORT.printed_from_stored if is_stored else REPORT.printed
            drawing = planned(partial(job_of, study, printed))
            *files, description = REPORT.printed_files(study, printed, is_stored)

            rule:
                name:
                    name
                input:
                    drawing.inputs,
                output:
                    [report(file, **shown(study, Path(file).name)) for file in files],
                    description,
                log:
                    f"{'logs/redrawn' if is_stored else LOGS}/{target}.log",
                localrule: True
                conda:
                    conda_environment
                resources:
                    **requests(1000, 10),
                params:
                    job=drawing.job,
                script:
                    "../scripts/job.py"

            describe(name, f"{printed.title} of {study.authors}: {printed.summary}")


for study in STUDIES.values():
    section = planned(partial(REPORT.section, study))
    page, analysis = REPORT.section_files(study)

    rule:
        name:
            f"draw_{study.target}"
        input:
            section.inputs,
        output:
            page,
            report(directory(analysis), patterns=["{name}.png", "{name}.csv"], **shown(study)),
        log:
            f"{LOGS}/draw_{study.target}.log",
        localrule: True
        conda:
            conda_environment
        resources:
            **requests(1000, 10),
        params:
            job=section.job,
        script:
            "../scripts/job.py"

    describe(f"draw_{study.target}", f"The verdicts and the analysis in {study.name}/")


ORIGIN = planned(REPORT.origin)
PAGE = planned(lambda: REPORT.report(reported_studies()))


rule record_origin:
    input:
        ORIGIN.inputs,
    output:
        REPORT.origin_file("{study}"),
    log:
        f"{LOGS}/record_origin/{{study}}.log",
    wildcard_constraints:
        study="[^/]+",
    conda:
        conda_environment
    resources:
        **requests(300, 5),
    params:
        job=ORIGIN.job,
    script:
        "../scripts/job.py"


rule report_page:
    """report.html, with all that it shows"""
    input:
        PAGE.inputs,
    output:
        report(
            REPORT.report_files[0],
            caption="../report/page.rst",
            category="Report",
            labels={"file": "report.html"},
        ),
        REPORT.report_files[1:],
    log:
        f"{LOGS}/report_page.log",
    localrule: True
    conda:
        conda_environment
    resources:
        **requests(500, 5),
    params:
        job=PAGE.job,
    script:
        "../scripts/job.py"
