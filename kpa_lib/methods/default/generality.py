"""Which claims can stand for several cases."""

import re

from kpa_lib.methods.base import Group
from kpa_lib.methods.default.stock_points import nearest_is_formula, stock_points
from kpa_lib.names import names
from kpa_lib.vocabulary import RULING

_OF_ANY_CASE = re.compile(
    r"\b(?:Articles?|Protocol No\.)(?:[\d§, ]|and\b|paras?\.|\([a-f]\))*|\b(?:six|four)[- ]months?\b"
    r"|\b(?:Court|Convention|Government|(?:High )?Contracting|Party|Parties|(?:Member )?States?)\b"
)
_OF_ONE_CASE = re.compile(
    r"\d|(?<=.)\b[^\W\da-z_]|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty)\b"
    r"|\b(?:first|second|third|fourth) applicant|\b(?:present|instant) case"
)


def general(texts: list[str], group: Group) -> list[str]:
    """Across documents, the texts without a person or a State. Across judgments, also without a figure."""
    if group.documents:
        texts = [text for text in texts if not names(text, group.parties)]
    if group.in_award is not None:
        texts = [text for text in texts if not _OF_ONE_CASE.search(_OF_ANY_CASE.sub("", text))]
    return texts


def without_formulas(texts: list[str], group: Group) -> list[str]:
    """Across judgments, the texts that are not procedural formulas, bare findings or about an award."""
    if group.in_award is None or not texts:
        return texts
    stock, is_like_one = stock_points(), nearest_is_formula(texts)
    return [
        text
        for text, is_like in zip(texts, is_like_one, strict=True)
        if not (stock[text].is_formula if text in stock else is_like or RULING.search(text))
    ]
