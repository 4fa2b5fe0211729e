"""The command's flags that stand for settings of a config."""

import re
from typing import Any

from dichotomies.evaluation.metrics import METRICS
from dichotomies.tables.options import CHOICES

_COLUMNS = {"action": "append", "metavar": "COLUMN"}
READER_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "COLUMN", "help": "the column to predict (default: the last)"},
    "group_by": {"metavar": "COLUMN", "help": "rows that share its value stay in one fold"},
    "group_pattern": {"metavar": "REGEX", "help": "the group is its first match in that cell"},
    "order_by": {
        "metavar": "COLUMN",
        "help": "each fold trains on the past, and tests what follows",
    },
    "folding": {"choices": CHOICES["folding"], "help": "use these folds, whatever is measured"},
    "feature": _COLUMNS | {"help": "is kept though it looks like an id or the target; repeatable"},
    "class_order": {"action": "append", "metavar": "LABELS", "help": "such as low,medium,high"},
    "test": {"metavar": "FILE", "help": "labelled rows on which to score the saved model"},
    "separator": {"help": r"the character between columns, or \t"},
    "decimal": {"choices": CHOICES["decimal"], "metavar": "MARK", "help": "a point or a comma"},
    "date_order": {"choices": CHOICES["date_order"], "help": "for dates such as 01/02/2031"},
    "encoding": {"help": "such as cp1252 or utf-16 (default: UTF-8)"},
    "sheet": {"help": "the sheet of an Excel file"},
    "header_row": {"type": int, "metavar": "N", "help": "the row with the names; 0 for none"},
    "skip_rows": {"type": int, "metavar": "N", "help": "rows under the header that are no data"},
    "skip_footer": {"type": int, "metavar": "N", "help": "rows at the end that are no data"},
    "quote": {"metavar": "MARK", "help": "encloses a cell; none if quotation marks are text"},
    "missing": {"action": "append", "metavar": "TEXT", "help": "marks a missing value; repeatable"},
    "categorical": _COLUMNS | {"help": "holds categories; repeatable"},
    "text": _COLUMNS | {"help": "holds free text; repeatable"},
    "ignore": _COLUMNS | {"help": "is no feature; repeatable"},
}
CHOICE_OPTIONS: dict[str, dict[str, Any]] = {
    "metric": {
        "type": lambda name: name.replace("-", "_"),
        "choices": [*METRICS],
        "help": "what the methods are ranked by (default: accuracy)",
    },
    "method": {"metavar": "NAME", "help": "save this method of the ranking, not the winner"},
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def with_flags(message: str) -> str:
    """The readers name an option as the config and `read_dataset` do."""
    options = "|".join([*READER_OPTIONS, *CHOICE_OPTIONS, "keep"])
    return re.sub(f"`({options})`", lambda match: flag(match[1]), message)
