"""The entry in the registry for the study of many classes."""

from functools import partial

from dichotomies.studies.many_classes import batches
from dichotomies.studies.many_classes.methods import check_settings
from dichotomies.studies.study import Step, StoredTable, Study

_OURS = Step(
    "many_classes_method",
    ".experiment.measure",
    partial(batches.of_methods, ours=True),
    batches.sampled,
)
_PEERS = Step(
    "many_classes_peer",
    ".experiment.measure",
    partial(batches.of_methods, ours=False),
    batches.sampled,
)
_DOMAINS = Step("list_domains", ".problems.domains", batches.domains, is_single=True)
_CELL = ("dataset", "method", "seed", "fold")

STUDY = Study(
    name="many-classes",
    package=__package__,
    title="Many classes",
    tables=(
        StoredTable("scores", _CELL, ("accuracy",), (_OURS,)),
        # The other libraries have their own table, so ours can be published again without them.
        StoredTable("peers", _CELL, ("accuracy",), (_PEERS,)),
        StoredTable("trees", (*_CELL, "tree"), ("structure",), (_OURS,), is_partial=True),
        StoredTable("domains", ("class",), ("domain",), (_DOMAINS,)),
    ),
    check=check_settings,
    follows_version=True,
)
