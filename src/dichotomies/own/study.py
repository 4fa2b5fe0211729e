"""The entry in the registry for a user's own data."""

from dichotomies.own.methods import check_method, ranked_datasets
from dichotomies.studies.study import Study

STUDY = Study(
    name="own",
    package=__package__,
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
        "advice",
        "importance",
        "split_importance",
        "calibration",
    ),
    is_configured=lambda config: bool(ranked_datasets(config)),
    check=check_method,
)
