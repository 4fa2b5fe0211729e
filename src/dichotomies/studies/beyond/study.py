"""The entry in the registry for the comparison beyond the papers."""

from dichotomies.studies.beyond.plans import check_methods
from dichotomies.studies.study import Study

STUDY = Study(
    name="beyond",
    package=__package__,
    title="Beyond the papers",
    inputs=("scores", "drasiw"),
    runs_alone=lambda config: config["beyond"]["only"] is not None,
    check=check_methods,
)
