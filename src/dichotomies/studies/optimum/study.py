"""The entry in the registry for the comparison with the optimal tree."""

from dichotomies.studies.inventory import inventory
from dichotomies.studies.optimum import batches
from dichotomies.studies.sampling import cells_of_smallest, first_few
from dichotomies.studies.study import Step, StoredTable, Study

_EXCUSE = ".experiment.differs_by_rounding"
_RANDOM = Step(
    "optimum_density",
    ".experiment.score_random_trees",
    batches.random_trees,
    first_few("trees", 5),
    excuse=_EXCUSE,
)
_CELLS = Step(
    "optimum_cells", ".experiment.score_methods", batches.cells, cells_of_smallest, excuse=_EXCUSE
)

STUDY = Study(
    name="optimum",
    package=__package__,
    title="The heuristics beside the optimal tree",
    tables=(
        StoredTable(
            "scores",
            ("dataset", "method", "seed", "fold"),
            ("accuracy", "loss", "exceedance", "structure"),
            (_CELLS,),
        ),
        StoredTable("density", ("dataset", "fold", "tree"), ("accuracy",), (_RANDOM,)),
        inventory("optimum", lambda c: (batches.datasets_of(c), c["best_of_k"]["folds"])),
    ),
    check=batches.check,
)
