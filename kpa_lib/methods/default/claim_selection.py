"""The default method: the short, self-contained claims that account for the most premises."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np

from kpa_lib.analysis.thresholds import THRESHOLDS, resolve_threshold
from kpa_lib.claims import claims
from kpa_lib.generation import Generator, reword
from kpa_lib.matching import Matcher, best_matches, pair_scores
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.methods.checks import check_choice
from kpa_lib.methods.default.candidates import Candidates, speaker_of
from kpa_lib.methods.default.cover import PLAUSIBLE, cover
from kpa_lib.methods.default.hierarchy import parents
from kpa_lib.methods.default.stock_points import bears_out

SAMPLE = 6000  # The most premises that key points are chosen from. All are matched afterwards.
_SMALL = 15  # Distinct premises.
# The factor on the number of key points, and the score from which a claim only repeats a chosen one.
_GRANULARITY = {"broad": (0.5, 0.4), "normal": (1, 0.85), "fine": (2, 0.95)}


@dataclass(frozen=True, kw_only=True)
class ClaimSelection:
    """Key points are shortened claims of the premises, chosen to cover the most premises without overlap.

    Args:
        granularity: `"broad"` for fewer, wider key points, or `"fine"` for more, narrower ones.
        hierarchy: Give each key point a `parent`: the more general key point that it comes under, or itself.
        keep: Key points of your own, which every group keeps. The rest are discovered.
        generator: A sequence-to-sequence model, or a function from prompt to answer, that rewords the key
            points. A rewording that is not faithful to the premises is turned down.
        threshold, matcher: As for `match`.
    """

    name: ClassVar[str] = "default"

    granularity: str = "normal"
    hierarchy: bool = False
    keep: Sequence[str] = ()
    generator: Generator | None = None
    threshold: float | str = "normal"
    matcher: str | Path | Matcher = "default"

    def __post_init__(self) -> None:
        check_choice(tuple(_GRANULARITY), granularity=self.granularity)
        resolve_threshold(self.threshold)
        keep = (self.keep,) if isinstance(self.keep, str) else tuple(self.keep)
        if not all(isinstance(text, str) and text.strip() for text in keep):
            raise ValueError(f"keep takes key points as strings that are not blank, not {self.keep!r:.80}.")
        object.__setattr__(self, "keep", tuple(dict.fromkeys(keep)))

    @property
    def thread_safe(self) -> bool:
        """A user's own matcher or generator is never called from two threads."""
        return self.matcher == "default" and not self.generator

    def find(self, group: Group) -> Finding:
        points, holders = self._select(group)
        if not points:
            return Finding.nothing(group, "No claim that stands on its own is made by two or more premises.")
        nearest, scores = self._match(group, range(len(group.texts)), points)
        for position, own in reversed(list(enumerate(holders))):
            nearest[own], scores[own] = position, 1
        finding = Finding(points, nearest, scores, resolve_threshold(self.threshold))
        if self.granularity != "fine":
            self._absorb(group, finding)
        points = [_with_speaker(*pair, group) for pair in zip(points, _members(finding), strict=True)]
        finding = replace(
            finding, key_points=_with_parents(points, self.matcher) if self.hierarchy else points
        )
        return self._reworded(group, finding, self.generator) if self.generator else finding

    def _select(self, group: Group) -> tuple[list[KeyPoint], list[list[int]]]:
        """The key points, and the premises that contain each."""
        (factor, same), threshold = _GRANULARITY[self.granularity], resolve_threshold(self.threshold)
        limit = (group.limit or _usual_limit(int(group.weights.sum()), factor)) - len(self.keep)
        points = [KeyPoint(text, supplied=True) for text in self.keep]
        holders: list[list[int]] = [[] for _ in points]
        rows = _sample(group)
        if self.keep:
            _, scores = best_matches([group.texts[row] for row in rows], self.keep, self.matcher, group.topic)
            rows = rows[scores < threshold]
        texts, speakers = [group.texts[row] for row in rows], [group.speakers[row] for row in rows]
        found = Candidates.of(
            Group(texts, group.weights[rows], speakers, group.topic), self.matcher, threshold, same
        )
        if found.points:
            for best in cover(
                found.estimates(), group.weights[rows], found.holders, found.merits, found, limit
            ):
                holders.append(rows[found.holders[best]].tolist())
                points.append(replace(found.points[best], source=next(iter(holders[-1]), None)))
        return points, holders

    def _match(
        self, group: Group, rows: Iterable[int], points: list[KeyPoint]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's nearest key point and its score. A small group can afford to read unlikely pairs too."""
        premises, texts = [group.texts[row] for row in rows], [point.text for point in points]
        floor = PLAUSIBLE if len(group.texts) > _SMALL else PLAUSIBLE / 3

        def allowed(row: int, position: int) -> bool:
            return not _is_stock(points[position]) or bears_out(premises[row], texts[position])

        nearest, scores = best_matches(premises, texts, self.matcher, group.topic, allowed, floor)
        return np.where(scores >= min(PLAUSIBLE, resolve_threshold(self.threshold)), nearest, -1), scores

    def _absorb(self, group: Group, finding: Finding) -> None:
        """A small key point gives up its premises if they all make one larger point as well."""
        for position, point in enumerate(finding.key_points):
            members = _members(finding)
            rows = members[position]
            larger = [other for other, theirs in enumerate(members) if len(theirs) > len(rows)]
            if larger and 0 < len(rows) <= 3 and not point.supplied:
                nearest, scores = self._match(group, rows, [finding.key_points[other] for other in larger])
                if (scores >= finding.threshold).all() and len(set(nearest)) == 1:
                    finding.nearest[rows], finding.scores[rows] = larger[nearest[0]], scores

    def _reworded(self, group: Group, finding: Finding, generator: Generator) -> Finding:
        """Besides passing the check on its words, a rewording must match the key point in both directions."""
        points, rows = list(finding.key_points), _members(finding)
        own = [
            position for position, point in enumerate(points) if len(rows[position]) and not point.supplied
        ]
        if not own:
            return finding
        old = [points[position].text for position in own]
        members = [[group.texts[row] for row in rows[position]] for position in own]
        new, notes = reword(old, members, generator)
        agree = np.minimum(pair_scores(old, new, self.matcher), pair_scores(new, old, self.matcher))
        changed = {
            a: b
            for a, b, score in zip(old, new, agree, strict=True)
            if a != b and score >= THRESHOLDS["loose"]
        }
        if refused := sum(a != b for a, b in zip(old, new, strict=True)) - len(changed):
            notes.append(f"{refused} of {len(old)} rewordings made another point, and were turned down.")
        for position, point in enumerate(points):
            if point.text in changed:
                point = replace(point, text=changed[point.text], source=None)
            points[position] = replace(point, parent=point.parent and changed.get(point.parent, point.parent))
        return replace(finding, key_points=points, notes=notes)


def _usual_limit(premises: int, factor: float) -> int:
    """One key point per four premises: at least 3, and at most 15, or 40 for over 500 premises."""
    return round(factor * min(max(premises // 4, 3), 40 if premises > 500 else 15))


def _sample(group: Group) -> np.ndarray:
    """The texts to choose from: all of a small group; of a large one, the most repeated and a seeded draw."""
    draw = np.random.default_rng(0).random(len(group.texts)) / group.weights
    return np.sort(np.argsort(draw, kind="stable")[:SAMPLE])


def _with_parents(points: list[KeyPoint], matcher: str | Path | Matcher) -> list[KeyPoint]:
    above = parents([point.text for point in points], [point.speaker for point in points], matcher)
    return [replace(point, parent=parent) for point, parent in zip(points, above, strict=True)]


def _is_stock(point: KeyPoint) -> bool:
    return point.source is None and not point.supplied


def _with_speaker(point: KeyPoint, members: np.ndarray, group: Group) -> KeyPoint:
    """A stock point is made by the first of its premises, best first, whose speaker is known."""
    if not _is_stock(point):
        return point
    speakers = (
        speaker_of(claim, group.speakers[row]) for row in members for claim in claims(group.texts[row])
    )
    return replace(point, speaker=next(filter(None, speakers), None))


def _members(finding: Finding) -> list[np.ndarray]:
    """Each key point's premises, best first."""
    order = np.argsort(-finding.scores, kind="stable")[: (finding.scores >= finding.threshold).sum()]
    return [order[finding.nearest[order] == position] for position in range(len(finding.key_points))]
