from dichotomies.report.outputs import ANALYSIS, REPORTED

REPORT_CODE = code_hash(
    "report/*.py", "report/templates/*", "studies/*/section.py", "pipeline/page.py", "drawing.py"
)
REPORT_CONFIG = {key: value for key, value in config.items() if key != "mirror"}
STORED = {study: REPORTED[study].stored(f"{RESULTS}/{study}") for study in REPORTED}
FIGURES = {
    study: [f"{RESULTS}/{study}/{name}" for name in [*REPORTED[study].drawn(), ANALYSIS]]
    for study in REPORTED
}


report: "../report/workflow.rst"


# Every study has its rule, since a cluster job does not see which ones the user asked for.
for study in REPORTED:
    shown = {"caption": f"../report/{study}.rst", "category": REPORTED[study].title}

    rule:
        name:
            f"draw_{study.replace('-', '_')}"
        input:
            STORED[study],
            published=sorted(PROJECT.glob("data/published/*.csv")),
        output:
            [
                report(path, labels={"file": Path(path).name}, **shown)
                for path in FIGURES[study][:-1]
            ],
            report(
                directory(FIGURES[study][-1]),
                patterns=["{name}.png", "{name}.csv"],
                labels={"file": "{name}"},
                **shown,
            ),
        log:
            f"{LOGS}/draw/{study}.log",
        conda:
            PROJECT / "environment.yml"
        threads: 1
        resources:
            mem_mb=growing(1000),
            runtime=growing(10),
        params:
            code=REPORT_CODE,
            study=study,
            config=REPORT_CONFIG,
        script:
            "../scripts/draw_study.py"


# No code hash: this reruns only with the results, so it keeps the commit that made them.
rule record_origin:
    input:
        lambda wildcards: STORED[wildcards.study],
    output:
        f"{RESULTS}/{{study}}/origin.json",
    log:
        f"{LOGS}/record_origin/{{study}}.log",
    wildcard_constraints:
        study="[^/]+",
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(300),
        runtime=growing(5),
    script:
        "../scripts/record_origin.py"


rule report_page:
    input:
        [FIGURES[study] for study in STUDIES],
        expand(rules.record_origin.output, study=STUDIES),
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
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        code=REPORT_CODE,
        config=REPORT_CONFIG,
        studies=STUDIES,
    script:
        "../scripts/report_page.py"


# No output: Snakemake would delete it first, even for a run that is then refused.
rule publish:
    input:
        rules.report_page.output,
    log:
        f"{LOGS}/publish.log",
    localrule: True
    conda:
        PROJECT / "environment.yml"
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        config=REPORT_CONFIG,
        studies=STUDIES,
    script:
        "../scripts/publish.py"
