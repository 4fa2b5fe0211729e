"""The second paper's entry in the registry."""

from dichotomies.evaluation import plugins
from dichotomies.evaluation.methods import Method, whole_methods
from dichotomies.studies.study import Config, Study


def further_methods(config: Config) -> dict[str, Method]:
    """By the name of their jobs."""
    study = config["mental_images"]
    found = [*whole_methods(config, study["methods"], seeds=1)]
    for name in plugins.expanded(config, "heuristics", study["heuristics"]):
        defined = plugins.definitions(config, [], [name])
        found.append(Method(name, "tree", "drasiw", {"structure": name}, defined=defined))
    return {"+".join(map(plugins.file_name, method.key)): method for method in found}


STUDY = Study(
    name="mental-images",
    package=__package__,
    title="Hierarchies from mental images (Coda et al.)",
    inputs=("scores", "permutations", "trees", "splits", "images", "datasets", "reused"),
    numbered=("figure1_mental_images", "table1_root_splits", "table2_splits", "table3_f1"),
    check=lambda config: plugins.check_names(config, "mental_images"),
    is_configured=lambda config: bool(config["mental_images"]["datasets"]),
)
