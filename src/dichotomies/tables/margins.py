"""Noticing rows that are no data: units or questions under the header, totals or notes below."""

import re
from itertools import takewhile

import pandas as pd

from dichotomies.errors import InputError
from dichotomies.tables.cells import SAMPLE_ROWS, first_of
from dichotomies.tables.header import fits
from dichotomies.tables.options import Options

TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|mean|average):?", re.IGNORECASE)
_MOST = 3  # such rows at either end


def check_margins(text: pd.DataFrame, target: str, options: Options) -> None:
    """Refuse them unless the user has said how many there are. Rows without a label do no harm."""
    labelled = text[text[target].notna()]
    if len(labelled) <= 3 * _MOST:
        return
    body = labelled.iloc[_MOST:-_MOST]
    body = body.iloc[:: 1 + len(body) // SAMPLE_ROWS].fillna("")
    columns = [[*filter(None, column)] for column in body.to_numpy().T]
    sizes = labelled[target].value_counts()

    def is_no_data(place: int) -> bool:
        row = labelled.loc[place].dropna()
        if sizes[row[target]] > 1:
            return False
        verdicts = [*map(fits, labelled.loc[place].fillna(""), columns)]
        is_total = any(TOTAL.fullmatch(v) and (text[n] == v).sum() == 1 for n, v in row.items())
        return is_total or len(row) == 1 or (True not in verdicts and verdicts.count(False) > 1)

    for option, places, step in (
        ("skip_rows", labelled.index, 1),
        ("skip_footer", labelled.index[::-1], -1),
    ):
        odd = [*takewhile(is_no_data, places[:_MOST])]
        if odd and getattr(options, option) is None:
            count = text.index[::step].get_loc(odd[-1]) + 1
            raise InputError(
                f"{first_of(labelled.loc[[min(odd)], target])}, and looks like a note or a total. "
                f"Set `{option}` to {count} to leave it out, or to 0 if it is data."
            )
