"""Finds sentences again in the text that they were read from."""

import re
from collections.abc import Iterable, Iterator

_SHORT, _REACH = 25, 300  # A text of fewer letters could be anywhere, so it is only looked for this far on.


def letters(text: str) -> str:
    """Only letters and digits, so that texts can be aligned whatever their spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text)


def locate(texts: Iterable[str], whole: str) -> Iterator[slice]:
    """Where each text lies among the letters of `whole`, read in order. Nowhere is an empty slice."""
    cursor = 0
    for text in map(letters, texts):
        start = whole.find(text, cursor, cursor + _REACH if len(text) < _SHORT else None)
        start = whole.find(text) if start < 0 and len(text) >= _SHORT else start
        cursor = cursor if start < 0 else start + len(text)
        yield slice(0, 0) if start < 0 else slice(start, cursor)
