"""The entry in the registry for a user's own data."""

from dichotomies.own import batches, run_folder
from dichotomies.own.methods import check_method
from dichotomies.studies.inventory import inventory
from dichotomies.studies.study import Config, Step, StoredTable, Study

_COMPARE = Step(
    "own_compare", ".experiment.compare", batches.comparisons, batches.sampled_comparisons
)
_MODEL = Step("own_model", ".final_model.conclude", batches.models, batches.sampled_model)
_METHOD = ("dataset", "learner", "method")
# The keys beside the dataset, and the values, of the tables that follow the ranking.
_CONCLUDED = {
    "described": (("kind", "name", "text"), ("text",)),
    "saved": ((), ("learner", "method")),
    "advice": ((), ("method", "score", "chance", "folding", "shuffled_score")),
    "importance": (("column",), ("importance",)),
    "calibration": (("version", "confidence"), ("accuracy", "rows")),
    "resampled": (("resample",), ("structure",)),
    "split_importance": (("split", "column"), ("importance",)),
}


def _check(config: Config) -> None:
    run_folder.check(config)
    check_method(config)


STUDY = Study(
    name="own",
    package=__package__,
    title="Your data",
    tables=(
        StoredTable("scores", (*_METHOD, "seed", "fold"), ("accuracy",), (_COMPARE,)),
        StoredTable("confusion", (*_METHOD, "truth", "predicted"), ("rows",), (_COMPARE,)),
        StoredTable("trees", _METHOD, ("structure",), (_COMPARE,), is_partial=True),
        StoredTable("left_out", _METHOD, ("reason",), (_COMPARE,), is_partial=True),
        inventory("own", lambda config: (batches.ranked(config), config["own"]["folds"])),
        *(
            StoredTable(name, ("dataset", *keys), values, (_MODEL,), is_partial=True)
            for name, (keys, values) in _CONCLUDED.items()
        ),
    ),
    is_configured=lambda config: bool(batches.ranked(config)),
    check=_check,
    prepares=batches.preparation,
    follows_version=True,
    collects_at_once=True,
)
