"""The entry in the registry for the other readings of the papers."""

from dichotomies.studies.sampling import cells_of_smallest, first_few
from dichotomies.studies.sensitivity import batches
from dichotomies.studies.study import Step, StoredTable, Study

_DEFAULT = Step(
    "best_of_k_default",
    ".readings.copy_default",
    batches.default_readings,
    batches.sampled_defaults,
)
_VARIANT = Step(
    "best_of_k_variant", ".readings.score_variant", batches.other_readings, cells_of_smallest
)
_SECOND = Step(
    "mental_sensitivity", "..mental_images.experiment.run_sensitivity", batches.second_readings
)
_CHAIN = Step("rpnd_chain", ".chain.score_forms", batches.chains, first_few("seeds", 1))
_ROW_BY_ROW = Step("rpnd_row_by_row", ".row_by_row.time_forms", batches.timed_forms)
_YARDSTICK = Step(
    "mental_yardstick",
    ".yardstick.score_permutations",
    batches.yardsticks,
    first_few("permutations", 1),
)
_SAMPLER = Step("sample_trees", ".sampler.count_trees", batches.once, is_single=True)
_SAMPLER_TIMES = Step("time_sampler", ".sampler.time_sampler", batches.once, is_single=True)

STUDY = Study(
    name="sensitivity",
    package=__package__,
    title="Why the results differ, and other readings",
    tables=(
        StoredTable(
            "best_of_k",
            ("study", "variant", "dataset", "learner", "method", "seed", "fold"),
            ("accuracy",),
            (_DEFAULT, _VARIANT),
        ),
        StoredTable(
            "mental_images",
            ("variant", "dataset", "selection", "system", "fold"),
            ("f1",),
            (_SECOND,),
        ),
        StoredTable(
            "chain",
            ("dataset", "learner", "solver", "form", "seed", "fold"),
            ("accuracy",),
            (_CHAIN,),
        ),
        StoredTable("row_by_row", ("dataset", "learner", "kind", "tree"), (), (_ROW_BY_ROW,)),
        StoredTable(
            "yardstick",
            ("dataset", "fold", "bits", "levels", "permutation"),
            ("f1_flat", "f1_hierarchical"),
            (_YARDSTICK,),
        ),
        StoredTable("sampler", ("sampler", "classes", "structure"), ("draws",), (_SAMPLER,)),
        StoredTable("sampler_times", ("classes", "repeat"), (), (_SAMPLER_TIMES,)),
    ),
    runs_alone=lambda config: False,
    borrowed=("best-of-k/scores", "mental-images/scores"),
)
