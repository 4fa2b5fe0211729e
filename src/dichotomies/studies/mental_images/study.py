"""The second paper's entry in the registry."""

from dichotomies.studies.study import Study

STUDY = Study(
    name="mental-images",
    package="mental_images",
    title="Hierarchies from mental images (Coda et al.)",
    inputs=("scores", "permutations", "trees", "splits", "images", "datasets"),
    numbered=("figure1_mental_images", "table1_root_splits", "table2_splits", "table3_f1"),
    is_configured=lambda config: bool(config["mental_images"]["datasets"]),
)
