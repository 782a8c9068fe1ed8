"""The default method's candidates, and the checks that one must pass to become a key point."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from kpa_lib.claims import Claim, as_sentence, claims
from kpa_lib.matching import Matcher, estimate, pair_scores
from kpa_lib.methods.base import Group, KeyPoint
from kpa_lib.methods.candidates import much_repeated
from kpa_lib.methods.default.stock_points import may_count, stock_points_near
from kpa_lib.shortening import shortenings
from kpa_lib.usability import usability

PLAUSIBLE = 0.3  # Pairs that the bi-encoder scores under this skip the cross-encoder.
_USABLE = 0.7  # `training/train_usability.py` prints what it keeps.
_FULL_MERIT_WORDS = 16  # A longer candidate loses merit.
_STATED = 0.8  # A stock point needs a premise that makes it with this probability.
_NEAREST_CHOSEN = 3  # The chosen points that a candidate is checked against.
_MUTUAL = 0.9  # Two points are the same if their scores in both directions add up to this.


@dataclass(frozen=True)
class Candidates:
    """Shortened claims of the premises, and the stock points near them."""

    group: Group
    points: list[KeyPoint]
    merits: np.ndarray
    matcher: Matcher
    threshold: float
    same: float
    """A candidate that makes a chosen point with this probability only repeats it."""

    @classmethod
    def of(cls, group: Group, matcher: Matcher, threshold: float, same: float) -> Candidates:
        said = [(row, claim) for row, text in enumerate(group.texts) for claim in claims(text)]
        # "They submit that" cannot be dropped if nothing says who they are.
        attributed = [(row, claim) for row, claim in said if speaker_of(claim, group.speakers[row]) != ""]
        points = _points(group, [(form, *one) for one in attributed for form in shortenings(one[1].text)])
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
        merits |= dict.fromkeys(stock_points_near([claim.text for _, claim in said]) if said else [], 1.0)
        points = [found[text][0] if text in found else KeyPoint(text, stock=True) for text in merits]
        return cls(group, points, np.array([*merits.values()]), matcher, threshold, same)

    def estimates(self) -> np.ndarray:
        """A quick score for each premise (row) and candidate (column)."""
        texts = self.group.texts
        scores = estimate(texts, [point.text for point in self.points], self.matcher, self.group.topic)
        stock = np.array([point.stock for point in self.points])
        for row, column in np.argwhere((scores >= PLAUSIBLE) & stock):
            scores[row, column] *= may_count(texts[row], self.points[column].text)
        return scores

    def confirm(self, candidate: int, premises: np.ndarray) -> np.ndarray:
        """The full score of each premise, or 0 where it does not match."""
        point, texts = self.points[candidate].text, [self.group.texts[row] for row in premises]
        scores = pair_scores(texts, [point] * len(texts), self.matcher, self.group.topic)
        stated = not self.points[candidate].stock or (scores >= _STATED).any()
        return scores * (scores >= self.threshold) * stated

    def repeats(self, candidate: int, chosen: list[int]) -> bool:
        """Whether it is all but contained in a chosen point, or each of the two makes the other."""
        point, others = self.points[candidate].text, [self.points[other].text for other in chosen]
        near = estimate([point], others, self.matcher)[0] if others else np.empty(0)
        for other in np.argsort(-near, kind="stable")[: min(_NEAREST_CHOSEN, (near >= PLAUSIBLE).sum())]:
            (forward,) = pair_scores([point], [others[other]], self.matcher)
            if forward >= self.same:
                return True
            if (
                forward >= PLAUSIBLE
                and forward + pair_scores([others[other]], [point], self.matcher) >= _MUTUAL
            ):
                return True
        return False


def speaker_of(claim: Claim, known: str | None) -> str | None:
    """A party that the sentence names comes before the `speaker` column, and that before any guess."""
    return (known or claim.speaker) if claim.speaker in (None, "", "court") else claim.speaker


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
