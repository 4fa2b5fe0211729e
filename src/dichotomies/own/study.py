"""The entry in the registry for a user's own data."""

from dichotomies.own import batches, run_folder
from dichotomies.own.methods import check_method
from dichotomies.studies.inventory import inventory
from dichotomies.studies.study import Config, Step, StoredTable, Study

_COMPARE = Step(
    "own_compare", f"{__package__}.experiment.compare", batches.comparisons, batches.sampled
)
_MODEL = Step("own_model", f"{__package__}.measuring.conclude", batches.models)
_RESAMPLE = Step("own_resample", f"{__package__}.measuring.resample", batches.resamples)
_METHOD = ("dataset", "learner", "method")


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
        StoredTable("left_out", _METHOD, (), (_COMPARE,), is_partial=True),
        inventory("own", lambda config: (batches.ranked(config), config["own"]["folds"])),
        *(
            StoredTable(name, (), (), (_MODEL,))
            for name in ("described", "saved", "advice", "importance", "calibration")
        ),
        *(StoredTable(name, (), (), (_RESAMPLE,)) for name in ("resampled", "split_importance")),
    ),
    is_configured=lambda config: bool(batches.ranked(config)),
    check=_check,
    prepares=batches.preparation,
    follows_version=True,
    collects_at_once=True,
)
