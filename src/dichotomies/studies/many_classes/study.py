"""The entry in the registry for the study of many classes."""

from dichotomies.studies.many_classes.methods import check_settings
from dichotomies.studies.study import Study

STUDY = Study(
    name="many-classes",
    package=__package__,
    title="Many classes",
    inputs=("scores", "peers", "trees", "domains"),
    check=check_settings,
)
