# These rules have no output, so they run whenever they are asked for. Snakemake would also delete
# an output first, even for a call that is then refused.
STORED = report_settings.stored_path(config["stored"])


rule redraw:
    """Every table and figure and the report, from stored results, into results/redrawn"""
    log:
        "logs/redrawn/redraw.log",
    localrule: True
    conda:
        conda_environment
    threads: 4
    resources:
        **requests(2000, 10),
    params:
        stored=STORED,
        style=config["style"],
    script:
        "../scripts/redraw.py"


rule verify:
    """Trains a sample of the stored cells again, and fails if one differs"""
    log:
        f"{LOGS}/verify.log",
    localrule: True
    conda:
        conda_environment
    resources:
        **requests(1500, 15),
    params:
        stored=STORED,
        mirror=config["mirror"],
        seed=config["verify_seed"],
        trust=config["trust"],
    script:
        "../scripts/verify.py"


rule bundle:
    """bundle.zip: the run as one archive for a reviewer"""
    input:
        REPORT.report_files,
    log:
        f"{LOGS}/bundle.log",
    localrule: True
    conda:
        conda_environment
    resources:
        **requests(500, 10),
    params:
        config=config,
        jobs=lambda wildcards: PAGE.job(wildcards).arguments["jobs"],
    script:
        "../scripts/bundle.py"


rule publish:
    """Replaces results/reference and docs/replication with a full run"""
    input:
        published_files,
    log:
        f"{LOGS}/publish.log",
    localrule: True
    conda:
        conda_environment
    threads: 4
    resources:
        **requests(2000, 10),
    params:
        config=REPORT.config,
        parts=published_parts,
        measuring=lambda wildcards: jobs_behind(published_files(wildcards)),
    script:
        "../scripts/publish.py"
