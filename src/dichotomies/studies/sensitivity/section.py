"""Why our results differ from the papers', and how they change under other readings."""

from dichotomies.report.model import OTHER_DATA, Blocks, Heading
from dichotomies.report.stored import Run
from dichotomies.studies.best_of_k.further_claims import first_paper_claims
from dichotomies.studies.protocol import gaps, has_papers_data, papers_datasets
from dichotomies.studies.sensitivity import (
    chain_section,
    readings_section,
    sampler_claims,
    time_section,
    yardstick_section,
)


def section(run: Run) -> Blocks:
    """Each part needs its own table. Results of format 1 have only those of the readings."""
    missing = gaps(run.config, "best_of_k")
    if not has_papers_data(run.config):
        yield OTHER_DATA
    if run.has_rows("sensitivity/sampler") and run.has_rows("sensitivity/sampler_times"):
        counts, times = run.read("sensitivity/sampler"), run.read("sensitivity/sampler_times")
        yield from first_paper_claims(sampler_claims.checks(counts, times), [])  # they need no data
    if run.has_rows("sensitivity/chain"):
        columns = chain_section.Columns(run)
        checks = chain_section.checks(columns, run.config["best_of_k"]["seeds"])
        yield from first_paper_claims(checks, missing)
        if not missing:
            yield chain_section.summary(columns)
        yield Heading("The printed RPND column")
        yield from chain_section.blocks(columns)
    if run.has_rows("sensitivity/row_by_row"):
        times, papers = run.read("sensitivity/row_by_row"), papers_datasets(run.config, "best_of_k")
        yield from first_paper_claims(time_section.checks(times, papers), missing)
        yield Heading("RPND's time")
        yield from time_section.blocks(run, times)
    if run.has_rows("sensitivity/yardstick"):
        table, deltas = yardstick_section.yardstick(run)
        if not gaps(run.config, "mental_images"):
            yield yardstick_section.summary(table)
        yield Heading("What chance and tuning alone can gain")
        yield from yardstick_section.blocks(table, deltas)
    yield from readings_section.blocks(run)
