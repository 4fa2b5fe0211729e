# Each study declares its steps and stored tables in its study.py. A step, such as
# best_of_k_cells, is one rule, and its jobs' parts are then joined into the stored table.
for study, step in STEPS.values():
    for is_reused in [False, True] if step.is_reusable and config["reuse"] else [False]:
        name, batch = rule_of(step, is_reused), "all" if step.is_single else "{batch}"
        measuring = MeasuringRule(PLANNER, workflow.is_main_process, step, is_reused)

        rule:
            name:
                name
            input:
                measuring.inputs,
            output:
                *PLANNER.part_files(step, batch, is_reused).values(),
            log:
                f"{LOGS}/{name}/{batch}.log",
            wildcard_constraints:
                batch=".+" if step.folder is None else "(builtin|openml|keel|own)/.+",
            priority: measuring.priority
            conda:
                conda_environment
            threads: (workflow.resource_settings.cores or 1) if measuring.is_alone else 1
            resources:
                **measuring.requests(),
            params:
                job=measuring.job,
            script:
                "../scripts/job.py"

        if step.is_single:
            describe(name, f"Measures {study.name}/{study.tables_of(step)[0].name}.csv")


for study in STUDIES.values():
    for name, tables in PLANNER.collected(study).items():
        collecting = planned(partial(PLANNER.collect, study, name))

        rule:
            name:
                name
            input:
                collecting.inputs,
            output:
                [PLANNER.table(study, table) for table in tables],
            log:
                f"{LOGS}/{name}.log",
            priority: 10**6
            localrule: True
            conda:
                conda_environment
            resources:
                **requests(400, 5),
            params:
                job=collecting.job,
            script:
                "../scripts/job.py"

        stem = tables[0] if len(tables) == 1 else "*"
        describe(name, f"Joins the parts of {study.name}/{stem}.csv")
