"""Why our results differ from the papers', and how they change under other readings."""

from dichotomies.report.model import OTHER_DATA, Blocks
from dichotomies.report.stored import Run
from dichotomies.studies.protocol import has_papers_data
from dichotomies.studies.sensitivity import (
    chain_section,
    readings_section,
    sampler_claims,
    time_section,
    yardstick_section,
)

PARTS = {
    "chain": chain_section.blocks,
    "row_by_row": time_section.blocks,
    "yardstick": yardstick_section.blocks,
    "best_of_k": readings_section.best_of_k,
    "mental_images": readings_section.mental_images,
    "sampler_times": sampler_claims.blocks,
}


def section(run: Run) -> Blocks:
    """Each part needs its own table. Results of format 1 have only those of the readings."""
    if not has_papers_data(run.config):
        yield OTHER_DATA
    for table, blocks in PARTS.items():
        if run.has_rows(f"sensitivity/{table}"):
            yield from blocks(run)
