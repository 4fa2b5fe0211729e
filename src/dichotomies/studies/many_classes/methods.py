"""The methods that are compared, and on which files. Light enough for a Snakefile."""

from importlib.util import find_spec

from dichotomies.evaluation.methods import Method, Setting
from dichotomies.evaluation.plugins import bad_config, check_known
from dichotomies.studies.protocol import name_of
from dichotomies.studies.study import Config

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

_C = Setting("C", (3, 30, 300))
_LINEAR_C = Setting("C", (0.1, 1, 10))
_WIDTH = Setting("width", (0.5, 1, 2))
_SVC = f"{__package__}.pairwise.BatchedSVC"
SVCS = ("one_against_one", "rbf_svc")
ONE_SEED = ("multinomial", "svm", *SVCS)  # each has a single optimum
# These searches see every fourth row. On all rows they would take a quarter of the study's time.
THINNED, STRIDE = (("aloi-27d", "svm"), ("aloi-27d", "multinomial")), 4


def _trees(name: str, title: str, count: int, heuristic: str, learner: str = "logistic") -> Method:
    tuned = _C if learner == "logistic" else Setting("min_impurity_decrease", (1e-3, 1e-4, 1e-5))
    options = {"n_trees": count, "heuristic": heuristic}
    tuned = tuned._replace(option=f"estimator__{tuned.option}")
    return Method(name, "ensemble", learner, options, title, tuned=tuned)


def _flat(name: str, title: str, model: str, tuned: Setting, **options: object) -> Method:
    return Method(name, model, options=options, title=title, tuned=tuned)


_METHODS = [
    Method("tuned", "ensemble_cv", title="self-tuning ensemble"),
    _trees("balanced", "1 random balanced tree", 1, "class_balanced"),
    _trees("kmeans1", "1 k-means tree", 1, "kmeans"),
    _trees("kmeans3", "3 k-means trees", 3, "kmeans"),
    _trees("kmeans10", "10 k-means trees", 10, "kmeans"),
    _trees("cart30", "30 balanced CART trees", 30, "class_balanced", "cart"),
    _flat("multinomial", "multinomial regression", "multinomial", _C, solver="lbfgs", max_iter=200),
    _flat("svm", "LinearSVC", "linear_svc", _LINEAR_C),
    _flat("one_against_one", "one against one (linear SVC)", _SVC, _LINEAR_C, kernel="linear"),
    _flat("rbf_svc", "RBF SVC", _SVC, Setting("C", (1, 10, 100, 1000))),
    _flat("forest", "random forest of 30", "forest", _WIDTH, n_estimators=30),
    _flat("extra_trees", "30 extra trees", "extra_trees", _WIDTH, n_estimators=30),
    _flat("napkinxc", "napkinXC's binary HSM", f"{__package__}.napkin.BinarySoftmax", _C),
]
METHODS = {method.name: method for method in _METHODS}


def is_ours(name: str) -> bool:
    return METHODS[name].kind.path.startswith("dichotomies.Dich")


def methods_for(dataset: str, wanted: list[str]) -> list[str]:
    """CART nodes need dense rows, napkinXC is optional, and the SVCs are for tables."""
    skipped = {"cart30": dataset in TEXT, "napkinxc": not find_spec("napkinxc")}
    skipped |= {"one_against_one": dataset in FILES, "rbf_svc": dataset in TEXT}
    return [name for name in wanted if not skipped.get(name)]


def check_settings(config: Config) -> None:
    datasets, wanted = (config["many_classes"][key] for key in ("datasets", "methods"))
    if len({*map(name_of, datasets)}) < len(datasets):
        raise bad_config("many_classes.datasets", "two have the same name.")
    check_known(wanted, METHODS, "method", "many_classes.methods")
    if not any(methods_for(dataset, wanted) for dataset in datasets):
        cause = "none can run. cart30 takes no text, and napkinxc needs `pip install napkinxc`."
        raise bad_config("many_classes.methods", cause)
