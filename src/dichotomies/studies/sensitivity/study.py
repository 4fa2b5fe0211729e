"""The entry in the registry for the other readings of the papers."""

from dichotomies.studies.study import Study

STUDY = Study(
    name="sensitivity",
    package=__package__,
    title="Why the results differ, and other readings",
    inputs=(
        "best_of_k",
        "mental_images",
        "chain",
        "row_by_row",
        "yardstick",
        "sampler",
        "sampler_times",
    ),
    runs_alone=lambda config: False,
    borrowed=("best-of-k/scores", "mental-images/scores"),
)
