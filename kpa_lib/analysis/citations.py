"""How a judgment is cited."""

from typing import Any

import pandas as pd

from kpa_lib.vocabulary import MONTHS

_NUMBERS_CITED = 2  # Of more applications, only the first is named.


def citation(premise: pd.Series) -> str:
    """Such as "Venn v. Norland, no. 1234/11, 3 May 2014", with whatever of that the premise has."""
    case, document, numbers, date = premise.reindex(["case", "document", "application_no", "date"]).fillna("")
    return ", ".join(filter(None, [str(case or document), _numbers(str(numbers)), _date(date)]))


def _numbers(listed: str) -> str:
    first, *others = listed.split(", ")
    if len(others) >= _NUMBERS_CITED:
        return f"nos. {first} and {len(others)} others"
    return f"nos. {first} and {others[0]}" if others else first and f"no. {first}"


def _date(date: Any) -> str:
    """In English, whatever the locale."""
    if not hasattr(date, "month"):
        return str(date)
    return f"{date.day} {MONTHS.split('|')[date.month - 1]} {date.year}"
