"""The entry in the registry for the comparison beyond the papers."""

from dichotomies.studies.beyond import plans
from dichotomies.studies.study import Step, StoredTable, Study

_COMPARE = Step("compare", ".experiment.compare", plans.comparisons, plans.sampled_comparisons)
_OPTIONS = Step(
    "mental_beyond", ".drasiw_variants.run_beyond", plans.drasiw_options, plans.sampled_options
)
_CELL = ("dataset", "learner", "method", "seed", "fold")

STUDY = Study(
    name="beyond",
    package=__package__,
    title="Beyond the papers",
    tables=(
        StoredTable("scores", _CELL, ("accuracy",), (_COMPARE,)),
        StoredTable("drasiw", ("dataset", "variant", "fold"), ("f1",), (_OPTIONS,)),
    ),
    runs_alone=lambda config: config["beyond"]["only"] is not None,
    check=plans.check_methods,
)
