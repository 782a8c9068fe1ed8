"""The default method's candidates, and the checks that one must pass to become a key point."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from kpa_lib.claims import Claim, as_sentence, claims
from kpa_lib.matching import Matcher, estimate, pair_scores
from kpa_lib.methods.base import Group, KeyPoint
from kpa_lib.methods.candidates import much_repeated
from kpa_lib.methods.default.generality import general, without_formulas
from kpa_lib.methods.default.hierarchy import parent_of
from kpa_lib.methods.default.stock_points import stock_points, stock_points_near
from kpa_lib.shortening import shortenings
from kpa_lib.usability import usability

PLAUSIBLE = 0.3  # Pairs that the bi-encoder scores under this skip the cross-encoder.
_USABLE = 0.7  # `training/train_usability.py` prints what it keeps.
_FULL_MERIT_WORDS = 16  # A longer candidate loses merit.
_STOCK_MERIT = 0.8  # Unless a point has to stand for several documents, their own words are better.
_STATED = 0.8  # A stock point needs a premise that makes it with this probability.


@dataclass(frozen=True)
class Candidates:
    """Shortened claims of the premises, and the stock points near them."""

    group: Group
    points: list[KeyPoint]
    merits: np.ndarray
    matcher: Matcher
    threshold: float
    same: float
    """A candidate that makes a chosen point with this probability only repeats it, or is a variant."""

    @classmethod
    def of(cls, group: Group, matcher: Matcher, threshold: float, same: float) -> Candidates:
        said = [(row, claim) for row, text in enumerate(group.texts) for claim in claims(text)]
        # "They submit that" cannot be dropped if nothing says who they are.
        attributed = [(row, claim) for row, claim in said if speaker_of(claim, group.speakers[row]) != ""]
        points = _points(group, [(form, *one) for one in attributed for form in shortenings(one[1].text)])
        allowed = set(general([point.text for point in points], group))
        points = [point for point in points if point.text in allowed]
        scored = zip(points, usability([point.text for point in points]), strict=True)
        found = {point.text: (point, score) for point, score in scored if score >= _USABLE}

        spelling = {_bare(claim.text): claim.text for _, claim in said}
        whole = _points(group, [(spelling[_bare(claim.text)], row, claim) for row, claim in said])
        counts = np.array([group.weights[list(point.holders)].sum() for point in whole])
        for point in compress(whole, much_repeated(counts, group)):
            if found.keys().isdisjoint(shortenings(point.text)):
                # A piece of a very long sentence is no sentence, so its premise stands in.
                text = point.text if as_sentence(point.text) == point.text else group.texts[point.holders[0]]
                found[text] = replace(point, text=text), _USABLE

        merits = {text: _merit(text, score) for text, (_, score) in found.items()}
        stock_merit = 1.0 if group.documents else _STOCK_MERIT
        merits |= dict.fromkeys(
            stock_points_near([claim.text for _, claim in said]) if said else [], stock_merit
        )
        texts = without_formulas(general(list(merits), group), group)
        points = [found[text][0] if text in found else KeyPoint(text) for text in texts]
        return cls(group, points, np.array([merits[text] for text in texts]), matcher, threshold, same)

    def estimates(self) -> np.ndarray:
        """A quick score for each premise (row) and candidate (column)."""
        return estimate(self.group.texts, self._texts(), self.matcher, self.group.topic)

    def confirm(self, candidate: int, premises: np.ndarray) -> np.ndarray:
        """The full score of each premise, or 0 where it does not match."""
        point, texts = self.points[candidate].text, [self.group.texts[row] for row in premises]
        scores = pair_scores(texts, [point] * len(texts), self.matcher, self.group.topic)
        stated = bool(self.points[candidate].holders) or (scores >= _STATED).any()
        return scores * (scores >= self.threshold) * stated

    def parent(self, candidate: int, chosen: list[int]) -> int | None:
        """The chosen point that it comes under, if any."""
        heads = self._texts(chosen)
        parent = parent_of(self.points[candidate].text, heads, self.matcher, self.same)
        return None if parent is None else chosen[heads.index(parent)]

    def is_variant(self, candidate: int, heads: list[int]) -> bool:
        """Whether it comes under one of these points, and is not just another wording of it."""
        text = self.points[candidate].text
        parent = parent_of(text, self._texts(heads), self.matcher)
        return parent is not None and not parent_of(parent, [text], self.matcher, self.same)

    def near(self, heads: list[int]) -> np.ndarray:
        """Which of the other candidates may be variants of these."""
        texts, general_texts = self._texts(), self._texts(heads)
        near = estimate(texts, general_texts, self.matcher).max(axis=1) >= PLAUSIBLE
        near |= [text in stock_points() and stock_points()[text].parent in general_texts for text in texts]
        near[heads] = False
        return near

    def _texts(self, candidates: list[int] | None = None) -> list[str]:
        return [
            self.points[one].text for one in (range(len(self.points)) if candidates is None else candidates)
        ]


def speaker_of(claim: Claim, known: str | None) -> str | None:
    """A party that the sentence names comes before the `speaker` column, and that before any guess."""
    if known == "judge" or claim.speaker in (None, "", "court"):
        return known or claim.speaker
    return claim.speaker


def _points(group: Group, forms: list[tuple[str, int, Claim]]) -> list[KeyPoint]:
    """A point for each distinct text, given the row and the claim that each text comes from."""
    sources: dict[str, dict[int, str | None]] = defaultdict(dict)
    for text, row, claim in forms:
        sources[text].setdefault(row, speaker_of(claim, group.speakers[row]) or None)
    return [KeyPoint(text, min(own), own[min(own)], holders=tuple(own)) for text, own in sources.items()]


def _bare(text: str) -> str:
    return text.casefold().rstrip(".!")


def _merit(text: str, usable: float) -> float:
    return usable**0.5 * min(1, _FULL_MERIT_WORDS / len(text.split()))
