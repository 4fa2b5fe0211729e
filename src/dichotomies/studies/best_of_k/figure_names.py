"""Which learners get Figures 3 and 4. Light enough for a Snakefile."""

_PREFERRED = ["logistic", "cart"]  # the paper draws the first


def figure_suffixes(learners: list[str]) -> dict[str, str]:
    """One learner has the plain file names, and each further learner adds its name to them."""
    main = next(name for name in [*_PREFERRED, *learners] if name in learners)
    further = [name for name in learners if name not in (main, *_PREFERRED)]
    return {main: ""} | {name: f"_{name}" for name in further}


def further_figures(learners: list[str]) -> list[str]:
    suffixes = filter(None, figure_suffixes(learners).values())
    return [
        f"{n}{s}" for s in suffixes for n in ("figure3_accuracy_difference", "figure4_time_ratio")
    ]
