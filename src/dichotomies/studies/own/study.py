"""The entry in the registry for a user's own data."""

from dichotomies.studies.study import Study

STUDY = Study(
    name="own",
    package="own",
    title="Your data",
    inputs=("scores", "confusion", "trees", "datasets"),
    is_configured=lambda config: bool(config["own"]["datasets"]),
)
