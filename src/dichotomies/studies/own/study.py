"""The entry in the registry for a user's own data."""

from dichotomies.studies.own.methods import check_method
from dichotomies.studies.study import Study

STUDY = Study(
    name="own",
    package="own",
    title="Your data",
    inputs=(
        "scores",
        "confusion",
        "trees",
        "datasets",
        "described",
        "left_out",
        "resampled",
        "saved",
    ),
    is_configured=lambda config: bool(config["own"]["datasets"]),
    check=check_method,
)
