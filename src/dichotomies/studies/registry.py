"""Every study, in the order of the report. Light enough for a Snakefile."""

from importlib import import_module

from dichotomies.studies.study import Study

_FOLDERS = [
    "best_of_k",
    "mental_images",
    "own",
    "sensitivity",
    "beyond",
    "many_classes",
]
STUDIES: dict[str, Study] = {
    study.name: study
    for study in (import_module(f"dichotomies.studies.{name}.study").STUDY for name in _FOLDERS)
}
