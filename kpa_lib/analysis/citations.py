"""How a judgment is cited."""

from typing import Any

import pandas as pd

from kpa_lib.vocabulary import MONTHS

_DETAILS = ("case", "document", "application_no", "date")
_NUMBERS_CITED = 2  # Of more applications, only the first is named.


def citation(premise: Any) -> str:
    """Such as "Venn v. Norland, no. 1234/11, 3 May 2014", with whatever of that a row of premises has."""
    case, document, numbers, date = (_cell(premise, column) for column in _DETAILS)
    return ", ".join(filter(None, [str(case or document), _numbers(str(numbers)), _date(date)]))


def citations(premises: pd.DataFrame) -> list[str]:
    """Each premise's `citation`, followed by its separate opinion and its paragraph."""
    cited = []
    for row in premises.filter([*_DETAILS, "opinion", "paragraph"]).assign(_=0).to_dict("records"):
        opinion, paragraph = (str(_cell(row, column)) for column in ("opinion", "paragraph"))
        place = paragraph and f"§ {paragraph.removesuffix('.0')}"
        cited.append(", ".join(filter(None, [citation(row), opinion, place])))
    return cited


def _cell(premise: Any, column: str) -> Any:
    return "" if pd.isna(value := premise.get(column)) is True else value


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
