"""The jobs of the study of many classes. Light enough for a Snakefile."""

from collections.abc import Iterator, Sequence

from dichotomies.datasets.catalogue import DOWNLOADS
from dichotomies.studies.inventory import catalogue
from dichotomies.studies.many_classes import methods as many
from dichotomies.studies.protocol import name_of
from dichotomies.studies.sampling import Draw, first_of_each
from dichotomies.studies.study import Batch, Config

SECONDS = {"svm": 500, "rbf_svc": 300, "tuned": 200, "multinomial": 200, "forest": 100}  # on aloi


def _pinned(files: Sequence[str]) -> Config:
    pins = [catalogue().plain_files[file]["sha256"] for file in files]
    return {"files": [f"{DOWNLOADS}/{file}" for file in files], "pins": pins}


def of_methods(config: Config, ours: bool) -> Iterator[Batch]:
    study = config["many_classes"]
    for dataset in study["datasets"]:
        pinned = _pinned(many.FILES.get(dataset, []))
        can_run = many.methods_for(dataset, study["methods"])
        for method in [name for name in study["methods"] if many.is_ours(name) == ours]:
            seeds = 1 if method in many.ONE_SEED else study["seeds"]
            yield Batch(
                f"{dataset}/{method}",
                [] if pinned["files"] else [dataset],
                {"name": name_of(dataset), "method": method, "seeds": seeds} | pinned,
                {"dataset": [name_of(dataset)], "method": [method], "seed": range(seeds)},
                files=pinned["files"],
                cost=SECONDS.get(method, 30) / (1 if pinned["files"] else 10),
                memory_mb=5000,
                minutes=30,
                is_skipped=method not in can_run,
            )


def sampled(batches: list[Batch], draw: Draw) -> Iterator[Batch]:
    """One fold of each method, on the smallest dataset that it ran on."""
    with_trees = [batch for batch in batches if batch.name == f"{many.CLINC}/kmeans1"]
    for batch in [*first_of_each(batches, lambda batch: batch.arguments["method"]), *with_trees]:
        if draw.can_repeat(many.METHODS[batch.arguments["method"]]):
            yield batch.given(seeds=1, fold_count=1)


def domains(config: Config) -> list[Batch]:
    pinned = _pinned([many.DOMAINS] if many.CLINC in config["many_classes"]["datasets"] else [])
    return [Batch("all", [], pinned, files=pinned["files"], memory_mb=400)]
