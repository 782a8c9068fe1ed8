"""Splits legal text into sentences, and sentences into words."""

import re
from functools import cache
from typing import Any

_ABBREVIATIONS = """
    al app appl apps art arts c cf ch cit cl co comm corp d.r dec doc dr e.g ed eds etc eur ff h.r i.e ibid id inc
    j jj l.j loc ltd m mm mr mrs ms no nos nr op p para paras pp prof pt reg rep s sch sec seq ss st supp u.k u.s v
    viz vol vs cir ct ann stat u.s.c jan feb apr aug sept oct nov
"""
_POSSIBLE_END = re.compile(r"[.?!][\"'’”)\]]*\s+\S")
_LABEL = re.compile(r"[\"“(]?(?:\d{1,4}|[A-Za-z]|[IVX]+)[.)]")
_WORD = re.compile(r"\w+(?:[-'’/]\w+)*")


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, verbatim apart from white space.

    Citations such as "no. 12345/67, para. 4" stay whole, and a paragraph number stays with what follows it.
    """
    text = " ".join(text.split())
    if not _POSSIBLE_END.search(text):
        return [text] if text else []
    sentences: list[str] = []
    for piece in _punkt().tokenize(text):
        if sentences and (_LABEL.fullmatch(sentences[-1]) or piece[0] in ".,;)"):
            sentences[-1] += " " + piece
        else:
            sentences.append(piece)
    return sentences


def words(text: str) -> list[str]:
    """The words and numbers of a text, without punctuation."""
    return _WORD.findall(text)


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)
