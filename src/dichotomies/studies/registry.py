"""Every study, in the order of the report. Light enough for a Snakefile."""

from importlib import import_module

from dichotomies.studies.study import Study

_PACKAGES = [
    "studies.best_of_k",
    "studies.mental_images",
    "own",
    "studies.sensitivity",
    "studies.beyond",
    "studies.optimum",
    "studies.many_classes",
]
STUDIES: dict[str, Study] = {
    study.name: study
    for study in (import_module(f"dichotomies.{name}.study").STUDY for name in _PACKAGES)
}
STEPS = {step.name: (study, step) for study in STUDIES.values() for step in study.steps}
