"""The first paper's entry in the registry."""

from dichotomies.evaluation.plugins import bad_config, check_known, check_names, stock_learner
from dichotomies.studies.best_of_k import batches
from dichotomies.studies.inventory import inventory
from dichotomies.studies.sampling import first_few, repeatable_cells
from dichotomies.studies.study import Config, Printed, Step, StoredTable, Study


def _check(config: Config) -> None:
    study = config["best_of_k"]
    check_names(config, "best_of_k")
    columns = [*batches.method_names(study["k"]), *batches.further(config)]
    check_known([study["baseline"]], columns, "column", "best_of_k.baseline")
    check_known(study["diagram"] or [], columns, "column", "best_of_k.diagram")
    for learner in study["learners"] if study["readings"]["prediction"] == "margin" else []:
        if not hasattr(stock_learner(learner, config), "decision_function"):
            cause = f"{learner} has no decision_function, which `prediction: margin` needs."
            raise bad_config("best_of_k.learners", f"{cause} Leave it out.")


def _is_idle(config: Config) -> bool:
    return config["best_of_k"]["idle_machine"]


_CELLS = Step(
    "best_of_k_cells",
    ".cells.score_cells",
    batches.table2_trees,
    batches.sampled_trees,
    excuse=".rounding.of_cell",
    is_reusable=True,
    any_batch=batches.tree_cells,
    folder="",
)
_METHODS = Step(
    "best_of_k_method", ".whole_methods.score_method", batches.table2_methods, repeatable_cells
)
_TIMES = Step("best_of_k_times", ".timing.time_trees", batches.table3_trees, is_alone=_is_idle)
_METHOD_TIMES = Step(
    "best_of_k_method_times",
    ".whole_methods.time_method",
    batches.table3_methods,
    is_alone=_is_idle,
)
_DENSITY = Step(
    "best_of_k_density",
    ".density.score_random_trees",
    batches.figure2_trees,
    first_few("trees", 5),
    excuse=".rounding.of_density",
    is_reusable=True,
)

STUDY = Study(
    name="best-of-k",
    package=__package__,
    title="Best-of-K against random pairs (Melnikov and Hüllermeier)",
    tables=(
        StoredTable(
            "scores",
            ("dataset", "learner", "method", "seed", "fold"),
            ("accuracy", "structure"),
            (_CELLS, _METHODS),
        ),
        StoredTable("times", ("dataset", "learner", "kind", "tree"), (), (_TIMES, _METHOD_TIMES)),
        StoredTable("density", ("dataset", "learner", "tree"), ("accuracy",), (_DENSITY,)),
        inventory("best_of_k", lambda c: (c["best_of_k"]["datasets"], c["best_of_k"]["folds"])),
    ),
    authors="Melnikov and Hüllermeier",
    printed=(
        Printed("figure1_example", (), "a nested dichotomy over four classes"),
        Printed("figure2_density", ("density",), "the density of random trees' accuracy"),
        Printed("figure3_accuracy_difference", ("scores",), "Best-of-K's accuracy minus RPND's"),
        Printed("figure4_time_ratio", ("times",), "Best-of-K's time over RPND's"),
        Printed("table1_datasets", ("datasets",), "the datasets"),
        Printed("table2_accuracy", ("scores",), "the accuracy of each method"),
        Printed("table3_seconds", ("times",), "the seconds that one tree takes"),
    ),
    more_numbered=lambda config: batches.further_figures(config["best_of_k"]["learners"]),
    is_configured=lambda config: bool(config["best_of_k"]["datasets"]),
    check=_check,
)
