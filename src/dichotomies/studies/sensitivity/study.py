"""The entry in the registry for the other readings of the papers."""

from dichotomies.studies.study import Study

STUDY = Study(
    name="sensitivity",
    package="sensitivity",
    title="Sensitivity to the readings",
    inputs=("best_of_k", "mental_images"),
)
