"""The first paper's entry in the registry."""

from dichotomies.errors import InputError
from dichotomies.evaluation.plugins import check_names, stock_learner
from dichotomies.studies.best_of_k.batches import further, further_figures, method_names
from dichotomies.studies.study import Config, Study


def _check(config: Config) -> None:
    study = config["best_of_k"]
    check_names(config, "best_of_k")
    columns = [*method_names(study["k"]), *further(config)]
    for key, names in (("baseline", [study["baseline"]]), ("diagram", study["diagram"] or [])):
        if unknown := [name for name in names if name not in columns]:
            raise InputError(
                f"Bad config at best_of_k.{key}: no column {unknown[0]!r}. "
                f"There are {', '.join(columns)}."
            )
    if study["readings"]["prediction"] == "margin":
        for learner in study["learners"]:
            if not hasattr(stock_learner(learner, config), "decision_function"):
                raise InputError(
                    f"Bad config at best_of_k.learners: {learner} has no decision_function, which "
                    "`prediction: margin` needs. Leave it out."
                )


STUDY = Study(
    name="best-of-k",
    package=__package__,
    title="Best-of-K against random pairs (Melnikov and Hüllermeier)",
    inputs=("scores", "times", "density", "datasets", "reused"),
    numbered=(
        "figure1_example",
        "figure2_density",
        "figure3_accuracy_difference",
        "figure4_time_ratio",
        "table1_datasets",
        "table2_accuracy",
        "table3_seconds",
    ),
    more_numbered=lambda config: further_figures(config["best_of_k"]["learners"]),
    is_configured=lambda config: bool(config["best_of_k"]["datasets"]),
    check=_check,
)
