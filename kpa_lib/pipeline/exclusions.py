"""Pairs that never count, whatever their score: the premise is about someone else, or is someone else's."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import and_

import numpy as np
import pandas as pd

from kpa_lib.analysis.cases import speakers
from kpa_lib.claims import claims, without_citations
from kpa_lib.methods.base import KeyPoint
from kpa_lib.names import Names, names, parties, together
from kpa_lib.sources.premises import tidy
from kpa_lib.vocabulary import SPEAKERS

_PARTIES, _BENCH = {"applicant", "government", "third_party"}, ["court", "judge"]


def case_parties(table: pd.DataFrame) -> list[Names]:
    """The applicants and the State of each premise's case."""
    cases, states = (tidy(cells) for _, cells in table.reindex(columns=["case", "state"]).items())
    return list(map(cache(parties), cases, states, strict=True))


def known_names(table: pd.DataFrame) -> Names:
    """The parties of all the cases, but for a surname that is also a word of the premises, such as Young."""
    states, persons = together(set(case_parties(table)))
    words = {word for text in table["text"] for word in text.split()} if persons else set()
    return Names(states, frozenset(name for name in persons if name.lower() not in words))


def ruled_out(
    table: pd.DataFrame, points: Sequence[KeyPoint], targets: np.ndarray, known: Names
) -> np.ndarray:
    """Whether each premise, a row of `table`, cannot count for the key point at its position in `targets`."""
    texts, voices = table["text"].to_numpy(), tidy(speakers(table)).str.casefold().to_numpy()
    out, speaking = np.isin(voices, _BENCH), {*voices, *SPEAKERS}
    out[out] = list(map(_is_recounted, texts[out]))
    for target, own in pd.Series(targets).groupby(targets).indices.items():
        point = points[target]
        if point.supplied and (speaker := (point.speaker or "").casefold()) and speaker in speaking:
            out[own] |= ~np.isin(voices[own], [speaker, ""])
        if named := reduce(and_, (names(text, known) for text in (point.text, *point.wordings))):
            about = zip(texts[own], case_parties(table.iloc[own]), strict=True)
            out[own] |= [named.clash(names(without_citations(text), known) | case) for text, case in about]
    return out


def _is_recounted(text: str) -> bool:
    """In "The Court notes that the Government argued that ...", the Court makes no point."""
    said = {claim.speaker for claim in claims(text)}
    return bool(said) and said <= _PARTIES
