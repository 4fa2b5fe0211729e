"""The methods that are compared, and on which files. Light enough for a Snakefile."""

from importlib.util import find_spec
from typing import Any, NamedTuple

from dichotomies.errors import InputError

CLINC = "many-classes/clinc150"
TEXT = ("many-classes/banking77", CLINC)
DOMAINS = "many-classes/clinc150-domains.json"
FILES = {  # of the datasets that are not in the catalogue's form
    "many-classes/banking77": [
        "many-classes/banking77-train.csv",
        "many-classes/banking77-test.csv",
    ],
    CLINC: ["many-classes/clinc150.json"],
    "many-classes/aloi-27d": ["many-classes/aloi-27d.csv.gz"],
}


class Method(NamedTuple):
    title: str
    model: str
    setting: str = "C"  # each method tunes one setting, over three values
    values: tuple[float, ...] = (3, 30, 300)
    trees: int = 1
    heuristic: str = ""  # empty unless it is one of this library's models


_FOREST: dict[str, Any] = dict(setting="columns per split / √columns", values=(0.5, 1, 2), trees=30)
METHODS = {
    "balanced": Method("1 random balanced tree", "logistic", heuristic="class_balanced"),
    "kmeans1": Method("1 k-means tree", "logistic", heuristic="kmeans"),
    "kmeans3": Method("3 k-means trees", "logistic", trees=3, heuristic="kmeans"),
    "kmeans10": Method("10 k-means trees", "logistic", trees=10, heuristic="kmeans"),
    "cart30": Method(
        "30 balanced CART trees",
        "cart",
        setting="min_impurity_decrease",
        values=(1e-3, 1e-4, 1e-5),
        trees=30,
        heuristic="class_balanced",
    ),
    "multinomial": Method("multinomial regression", "multinomial"),
    "svm": Method("LinearSVC", "svm", values=(0.1, 1, 10)),
    "forest": Method("random forest of 30", "forest", **_FOREST),
    "extra_trees": Method("30 extra trees", "extra_trees", **_FOREST),
    "napkinxc": Method("napkinXC's binary HSM", "napkinxc"),
}


def methods_for(dataset: str, wanted: list[str]) -> list[str]:
    """CART nodes need dense rows, and napkinXC is optional."""
    skipped = {"cart30": dataset in TEXT, "napkinxc": not find_spec("napkinxc")}
    return [name for name in wanted if not skipped.get(name)]


def jobs(settings: dict[str, Any], ours: bool) -> list[dict[str, str]]:
    """The wildcards of the jobs for this library's models, or for the others."""
    return [
        {"dataset": dataset, "method": name}
        for dataset in settings["datasets"]
        for name in methods_for(dataset, settings["methods"])
        if bool(METHODS[name].heuristic) == ours
    ]


def check_settings(config: dict[str, Any]) -> None:
    datasets, wanted = (config["many_classes"][key] for key in ("datasets", "methods"))
    if len({dataset.split("/")[1] for dataset in datasets}) < len(datasets):
        raise InputError("Bad config at many_classes.datasets: two have the same name.")
    if not any(methods_for(dataset, wanted) for dataset in datasets):
        raise InputError(
            "Bad config at many_classes.methods: none can run. cart30 takes no text, and napkinxc "
            "needs `pip install napkinxc`."
        )
