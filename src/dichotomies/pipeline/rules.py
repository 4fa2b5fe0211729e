"""What Snakemake's directives get from a job: its inputs, its priority and its requests."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dichotomies.errors import InputError
from dichotomies.pipeline.planning import Part, Planner
from dichotomies.pipeline.records import Job
from dichotomies.pipeline.staleness import inputs_of
from dichotomies.studies.study import Step

Wildcards = Mapping[str, str]
Request = Callable[..., int]
# What a scheduler needs to give a job a node of its own. The generic profile reads the second.
_ALONE = {"slurm_extra": "--exclusive", "placement": "alone"}


def doubled_on_retry(first: Callable[[Wildcards, Sequence[str]], int]) -> Request:
    """`first` gives a job's first request, from its wildcards and inputs."""
    return lambda wildcards, input, attempt: first(wildcards, input) * 2 ** (attempt - 1)


def requests(mem_mb: int, minutes: int) -> dict[str, Request]:
    return {
        "mem_mb": doubled_on_retry(lambda *_: mem_mb),
        "runtime": doubled_on_retry(lambda *_: minutes),
    }


class JobRule:
    """`job_of` takes the rule's wildcards. Only the process that `is_main` looks for stale jobs."""

    def __init__(self, planner: Planner, is_main: bool, job_of: Callable[..., Job]) -> None:
        self.planner, self._is_main, self._job_of = planner, is_main, job_of

    def job(self, wildcards: Wildcards) -> Job:
        try:
            return self._job_of(**wildcards)
        except InputError as error:  # a refusal comes before any job, and as one line
            raise SystemExit(error) from None

    def inputs(self, wildcards: Wildcards) -> list[str]:
        job = self.job(wildcards)
        return inputs_of(job, is_stale=self._is_main and not self.planner.holds(job))


class MeasuringRule(JobRule):
    def __init__(self, planner: Planner, is_main: bool, step: Step, is_reused: bool) -> None:
        super().__init__(planner, is_main, lambda **names: planner.measure(self._part(names)))
        self._step, self._is_reused = step, is_reused
        self.is_alone = step.is_alone(planner.config)

    def _part(self, wildcards: Wildcards) -> Part:
        return self.planner.part_named(self._step, wildcards.get("batch", "all"), self._is_reused)

    def priority(self, wildcards: Wildcards) -> float:
        """The longest jobs start first. Those that wait for an empty machine come last."""
        return -1 if self.is_alone else self._part(wildcards).batch.cost

    def requests(self) -> dict[str, Any]:
        """A request may follow from the prepared data, which is there just before the job."""

        def request(name: str) -> Request:
            def first(wildcards: Wildcards, inputs: Sequence[str]) -> int:
                asked = getattr(self._part(wildcards).batch, name)
                return asked(inputs[0]) if callable(asked) else asked

            return doubled_on_retry(first)

        usual = {"mem_mb": request("memory_mb"), "runtime": request("minutes")}
        return usual | _ALONE if self.is_alone else usual
