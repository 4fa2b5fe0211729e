# No output, so it runs whenever it is asked for.
rule verify:
    log:
        f"{LOGS}/verify.log",
    localrule: True
    conda:
        conda_environment
    threads: 1
    resources:
        mem_mb=doubled_on_retry(1500),
        runtime=doubled_on_retry(15),
    params:
        folder=Path(str(config["stored"] or PROJECT / "results/reference")).expanduser(),
        catalogue=CATALOGUE,
        mirror=config["mirror"],
        seed=config["verify_seed"],
        trust=config["trust"],
    script:
        "../scripts/verify.py"
