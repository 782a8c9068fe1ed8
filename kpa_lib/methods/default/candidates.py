"""The default method's candidates, and the checks that one must pass to become a key point."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kpa_lib.claims import Claim, claims
from kpa_lib.matching import Matcher, estimate, pair_scores
from kpa_lib.methods.base import Group, KeyPoint
from kpa_lib.methods.default.cover import PLAUSIBLE
from kpa_lib.methods.default.stock_points import bears_out, stock_points_near
from kpa_lib.shortening import shortenings
from kpa_lib.usability import usability

_USABLE = 0.7
_STATED = 0.8  # A stock point needs a premise that makes it with this probability.


@dataclass(frozen=True)
class Candidates:
    """Shortened claims of the premises, and the stock points near them. A `Judge` for `cover`."""

    group: Group
    points: list[KeyPoint]
    holders: list[list[int]]
    """The premises that contain each. A stock point has none."""
    merits: np.ndarray
    matcher: str | Path | Matcher
    threshold: float
    same: float
    """A candidate that makes a chosen point with this probability only repeats it."""

    @classmethod
    def of(cls, group: Group, matcher: str | Path | Matcher, threshold: float, same: float) -> "Candidates":
        points: dict[str, KeyPoint] = {}
        holders = defaultdict(list)
        said = [(row, claim) for row, text in enumerate(group.texts) for claim in claims(text)]
        stock = stock_points_near([claim.text for _, claim in said]) if said else []
        for row, claim in said:
            speaker = speaker_of(claim, group.speakers[row])
            # "They submit that" cannot be dropped if nothing says who they are.
            for text in shortenings(claim.text) if speaker != "" else []:
                points.setdefault(text, KeyPoint(text, row, speaker))
                holders[text].append(row)
        usable = zip(points, usability(list(points)), strict=True)
        merits = {
            text: (score * min(1, 16 / len(text.split()))) ** 0.5
            for text, score in usable
            if score >= _USABLE
        }
        merits |= dict.fromkeys(stock, 1.0)
        found = [points.get(text, KeyPoint(text)) for text in merits]
        return cls(
            group,
            found,
            [holders[text] for text in merits],
            np.array([*merits.values()]),
            matcher,
            threshold,
            same,
        )

    def estimates(self) -> np.ndarray:
        """A quick score for each premise (row) and candidate (column)."""
        texts = self.group.texts
        scores = estimate(texts, [point.text for point in self.points], self.matcher, self.group.topic)
        stock = np.array([point.source is None for point in self.points])
        for row, column in np.argwhere((scores >= PLAUSIBLE) & stock):
            scores[row, column] *= bears_out(texts[row], self.points[column].text)
        return scores

    def confirm(self, candidate: int, premises: np.ndarray) -> np.ndarray:
        point, texts = self.points[candidate].text, [self.group.texts[row] for row in premises]
        scores = pair_scores(texts, [point] * len(texts), self.matcher, self.group.topic)
        stated = bool(self.holders[candidate]) or (scores >= _STATED).any()
        return scores * (scores >= self.threshold) * stated

    def repeats(self, candidate: int, chosen: list[int]) -> bool:
        """Whether it is all but contained in a chosen point, or each of the two makes the other."""
        point, others = self.points[candidate].text, [self.points[other].text for other in chosen]
        near = estimate([point], others, self.matcher)[0] if others else np.empty(0)
        for other in np.argsort(-near, kind="stable")[: min(3, (near >= PLAUSIBLE).sum())]:
            (forward,) = pair_scores([point], [others[other]], self.matcher)
            if forward >= self.same:
                return True
            if forward >= PLAUSIBLE and forward + pair_scores([others[other]], [point], self.matcher) >= 0.9:
                return True
        return False


def speaker_of(claim: Claim, known: str | None) -> str | None:
    """A party that the sentence names comes before the `speaker` column, and that before any guess."""
    return (known or claim.speaker) if claim.speaker in (None, "", "court") else claim.speaker
