"""The first paper's entry in the registry."""

from dichotomies.evaluation.plugins import check_heuristic_name
from dichotomies.studies.best_of_k.batches import further_figures
from dichotomies.studies.study import Config, Study


def _check(config: Config) -> None:
    for name in config["best_of_k"]["heuristics"]:
        check_heuristic_name(name, config, "best_of_k.heuristics")


STUDY = Study(
    name="best-of-k",
    package="best_of_k",
    title="Best-of-K against random pairs (Melnikov and Hüllermeier)",
    inputs=("scores", "times", "density", "datasets"),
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
