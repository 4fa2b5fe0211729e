"""The second paper's entry in the registry."""

from dichotomies.evaluation import plugins
from dichotomies.studies.inventory import inventory
from dichotomies.studies.mental_images import batches
from dichotomies.studies.sampling import repeatable_cells
from dichotomies.studies.study import Printed, Step, StoredTable, Study

_SYSTEMS = Step(
    "mental_study",
    ".experiment.run_study",
    batches.table3_systems,
    batches.sampled_systems,
    is_reusable=True,
)
_FURTHER = Step(
    "mental_further", ".further.score_further", batches.table3_further, repeatable_cells
)
_SPLITS = Step("mental_splits", ".examples.scored_splits", batches.split_scores, is_single=True)
_IMAGES = Step(
    "mental_intensities", ".examples.image_intensities", batches.intensities, is_single=True
)

STUDY = Study(
    name="mental-images",
    package=__package__,
    title="Hierarchies from mental images (Coda et al.)",
    tables=(
        StoredTable(
            "scores",
            ("dataset", "selection", "system", "fold"),
            ("bits", "levels", "f1", "accuracy", "structure"),
            (_SYSTEMS, _FURTHER),
        ),
        StoredTable(
            "grid",
            ("dataset", "fold", "bits", "levels", "system"),
            ("inner_f1", "f1"),
            (_SYSTEMS,),
            is_kept=False,
        ),
        StoredTable(
            "permutations",
            ("dataset", "fold", "permutation"),
            ("f1_flat", "f1_hierarchical"),
            (_SYSTEMS,),
        ),
        StoredTable("trees", ("dataset", "fold", "kind", "structure"), ("f1",), (_SYSTEMS,)),
        StoredTable(
            "splits", ("dataset", "levels", "first", "second"), ("score", "chosen"), (_SPLITS,)
        ),
        StoredTable("images", ("dataset", "class", "feature"), ("intensity",), (_IMAGES,)),
        inventory("mental_images", lambda c: (c["mental_images"]["datasets"], batches.FOLDS)),
    ),
    authors="Coda et al.",
    printed=(
        Printed("figure1_mental_images", ("images",), "the mental images of some classes"),
        Printed("table1_root_splits", ("splits",), "the scores of the splits at the root"),
        Printed("table2_splits", ("splits",), "the scores of the splits below the root"),
        Printed("table3_f1", ("scores", "datasets"), "the F1 of rDAB_r and H_rDAB_r"),
    ),
    check=lambda config: plugins.check_names(config, "mental_images"),
    is_configured=lambda config: bool(config["mental_images"]["datasets"]),
)
