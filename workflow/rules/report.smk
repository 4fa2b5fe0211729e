from importlib.resources import files

from dichotomies.report.outputs import ANALYSIS, STUDY_PAGE

TEMPLATES = sorted(files("dichotomies.report").joinpath("templates").iterdir())
REPORT_CONFIG = {
    key: value
    for key, value in config.items()
    if key not in ("mirror", "stored", "publish", "command", "trust", "bundle_data")
}
STORED = {study: STUDIES[study].stored(f"{RESULTS}/{study}") for study in STUDIES}
FIGURES = {
    study: [
        f"{RESULTS}/{study}/{name}"
        for name in [*STUDIES[study].drawn(config), STUDY_PAGE, ANALYSIS]
    ]
    for study in STUDIES
}


report: "../report/workflow.rst"


# Every study has its rule, since a cluster job does not see which ones the user asked for.
for study in STUDIES:
    shown = {
        "caption": str(STUDIES[study].folder / "caption.rst"),
        "category": STUDIES[study].title,
    }

    rule:
        name:
            f"draw_{STUDIES[study].target}"
        input:
            STORED[study],
            borrowed=[
                f"{RESULTS}/{name}.csv"
                for name in STUDIES[study].borrowed
                if STUDIES[name.split("/")[0]].is_configured(config)
            ],
            style=ancient(config["style"]["file"] or []),
            published=ancient(sorted(PROJECT.glob("data/published/*.csv"))),
            templates=ancient(TEMPLATES),
            stale=stale(f"draw_{STUDIES[study].target}"),
        output:
            [
                report(path, labels={"file": Path(path).name}, **shown)
                for path in FIGURES[study][:-2]
            ],
            FIGURES[study][-2],
            report(
                directory(FIGURES[study][-1]),
                patterns=["{name}.png", "{name}.csv"],
                labels={"file": "{name}"},
                **shown,
            ),
        log:
            f"{LOGS}/draw/{study}.log",
        conda:
            conda_environment
        threads: 1
        resources:
            mem_mb=doubled_on_retry(1000),
            runtime=doubled_on_retry(10),
        params:
            study=study,
            config=REPORT_CONFIG,
        script:
            "../scripts/draw_study.py"


# This reruns with the results and not with the drawing, so it keeps the commit that made them.
rule record_origin:
    input:
        lambda wildcards: STORED[wildcards.study],
        stale=stale("record_origin"),
    output:
        f"{RESULTS}/{{study}}/origin.json",
    log:
        f"{LOGS}/record_origin/{{study}}.log",
    wildcard_constraints:
        study="[^/]+",
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(300),
        runtime=doubled_on_retry(5),
    script:
        "../scripts/record_origin.py"


rule report_page:
    input:
        lambda wildcards: [
            file
            for study in reported_studies(wildcards)
            for file in [*FIGURES[study], *STORED[study], f"{RESULTS}/{study}/origin.json"]
        ],
        templates=ancient(TEMPLATES),
        stale=stale("report_page"),
    output:
        report(
            f"{RESULTS}/report.html",
            caption="../report/page.rst",
            category="Report",
            labels={"file": "report.html"},
        ),
        f"{RESULTS}/report.md",
        f"{RESULTS}/provenance.json",
    log:
        f"{LOGS}/report_page.log",
    localrule: True
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(5),
    params:
        config=REPORT_CONFIG,
        studies=reported_studies,
    script:
        "../scripts/report_page.py"


# It has no output, so that it is written afresh whenever it is asked for.
rule bundle:
    input:
        rules.report_page.output,
    log:
        f"{LOGS}/bundle.log",
    localrule: True
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(500),
        runtime=doubled_on_retry(10),
    params:
        config=config,
    script:
        "../scripts/bundle.py"


# These two have no output: Snakemake would delete it first, even for a call that is then refused.
rule redraw:
    log:
        "logs/redrawn/redraw.log",
    localrule: True
    conda:
        conda_environment
    threads: 4
    resources:
        mem_mb=doubled_on_retry(2000),
        runtime=doubled_on_retry(10),
    params:
        stored=lambda wildcards: str(config["stored"] or PROJECT / report_settings.REFERENCE),
        style=config["style"],
    script:
        "../scripts/redraw.py"


rule publish:
    input:
        lambda wildcards: [
            f"{RESULTS}/{part}/origin.json" if part in STUDIES else f"{RESULTS}/{part}.csv"
            for part in published_parts(wildcards)
        ],
    log:
        f"{LOGS}/publish.log",
    localrule: True
    conda:
        conda_environment
    threads: 4
    resources:
        mem_mb=doubled_on_retry(2000),
        runtime=doubled_on_retry(10),
    params:
        results=RESULTS,
        config=REPORT_CONFIG,
        parts=published_parts,
        timed=lambda wildcards: [
            name
            for part in published_parts(wildcards)
            for name in STUDIES[part.split("/")[0]].rules()
        ],
    script:
        "../scripts/publish.py"
