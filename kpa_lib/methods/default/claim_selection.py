"""The default method: a brief of one judgment, or the short claims that account for the most premises."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import mode
from typing import ClassVar

import numpy as np
import pandas as pd

from kpa_lib.analysis.thresholds import THRESHOLDS, resolve_threshold
from kpa_lib.claims import claims
from kpa_lib.generation import Generator, reword
from kpa_lib.matching import Matcher
from kpa_lib.methods.assignment import assign
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.methods.candidates import mutual_scores
from kpa_lib.methods.checks import CheckedSettings
from kpa_lib.methods.default.brief.selection import brief
from kpa_lib.methods.default.candidates import PLAUSIBLE, Candidates, speaker_of
from kpa_lib.methods.default.cover import cover
from kpa_lib.methods.default.hierarchy import with_parents

SAMPLE = 6000  # The most premises that key points are chosen from. All are matched afterwards.
# With up to so many distinct premises, the cross-encoder has time for less likely pairs too.
_SMALL_GROUP, _SMALL_GROUP_FLOOR = 15, 0.1
_PREMISES_PER_POINT, _FEWEST_POINTS, _MOST_POINTS = 4, 3, 15
_LARGE_GROUP, _MOST_POINTS_IF_LARGE = 500, 40
# The factor on the number of key points, and the score from which a claim comes under a chosen one.
_GRANULARITY = {"broad": (0.5, 0.35), "normal": (1, 0.6), "fine": (2, 0.6)}


@dataclass(frozen=True, kw_only=True)
class ClaimSelection(CheckedSettings):
    """Key points are shortened claims of the premises.

    One document with `position` gets a brief: its most important points, by complaint and speaker. In any
    other group the claims are chosen to cover the most premises without overlap.

    Args:
        granularity: `"broad"` for fewer, wider key points, or `"fine"` for their variants too.
        hierarchy: Add variants, and give each key point a `parent`: the general one that it comes under, or
            itself.
        keep: Key points of your own, which every group keeps. The rest are discovered.
        generator: A sequence-to-sequence model, or a function from prompt to answer, that rewords the key
            points. A rewording that is not faithful to the premises is turned down.
        threshold, matcher: As for `match`.
    """

    name: ClassVar[str] = "default"
    writes_briefs: ClassVar[bool] = True

    granularity: str = "normal"
    hierarchy: bool = False
    keep: Sequence[str] = ()
    generator: Generator | None = None
    threshold: float | str = "normal"
    matcher: Matcher = "default"

    @property
    def thread_safe(self) -> bool:
        """A user's own matcher or generator is never called from two threads."""
        return self.matcher == "default" and not self.generator

    def find(self, group: Group) -> Finding:
        finding = self._pooled(group) if group.structure is None else self._brief(group)
        if self.hierarchy and finding.key_points:
            finding = _nested(finding, with_parents(finding.key_points, self.matcher))
        return (
            self._reworded(group, finding, self.generator)
            if self.generator and finding.key_points
            else finding
        )

    def _brief(self, group: Group) -> Finding:
        """The key points in `keep` take the premises that state them, and the brief is of the rest."""
        factor, threshold = _GRANULARITY[self.granularity][0], resolve_threshold(self.threshold)
        if not self.keep:
            return brief(group, group.limit, factor, self.matcher, threshold)
        kept = assign(group, [KeyPoint(text, supplied=True) for text in self.keep], self.matcher, threshold)
        rows, limit = np.flatnonzero(kept.scores < threshold), group.limit and group.limit - len(self.keep)
        if not len(rows) or (limit is not None and limit < 1):
            return kept
        rest, supports = brief(group.take(rows), limit, factor, self.matcher, threshold), 0 * kept.nearest > 0
        kept.nearest[rows] = np.where(rest.nearest < 0, -1, rest.nearest + len(self.keep))
        kept.scores[rows], supports[rows] = rest.scores, rest.supports
        points = [replace(point, source=int(rows[point.source])) for point in rest.key_points]
        return replace(kept, key_points=[*kept.key_points, *points], supports=supports)

    def _pooled(self, group: Group) -> Finding:
        points = self._select(group)
        if not points:
            return Finding.nothing(group, "No claim that stands on its own is made by two or more premises.")
        floor = PLAUSIBLE if len(group.texts) > _SMALL_GROUP else _SMALL_GROUP_FLOOR
        finding = assign(group, points, self.matcher, self.threshold, floor)
        # The cross-encoder has not seen the weakest pairs, so no later threshold may count them.
        finding.nearest[finding.scores < min(PLAUSIBLE, resolve_threshold(self.threshold))] = -1
        if group.in_award is not None:
            finding = _without(finding, group.in_award)
        points = [_with_speaker(*pair, group) for pair in zip(points, _members(finding), strict=True)]
        return replace(finding, key_points=points)

    def _select(self, group: Group) -> list[KeyPoint]:
        (factor, same), threshold = _GRANULARITY[self.granularity], resolve_threshold(self.threshold)
        factor *= 2 if self.hierarchy else 1
        limit = (group.limit or _usual_limit(int(group.weights.sum()), factor)) - len(self.keep)
        points = [KeyPoint(text, supplied=True) for text in self.keep]
        rows = _sample(group)
        if points:
            rows = rows[assign(group.take(rows), points, self.matcher, threshold).scores < threshold]
        found = Candidates.of(group.take(rows), self.matcher, threshold, same)
        with_variants = self.hierarchy or self.granularity == "fine"
        chosen = cover(found, limit, with_variants) if found.points and limit > 0 else {}
        for best, gathered in chosen.items():
            own = tuple(rows[list(found.points[best].holders)].tolist())
            others = tuple(found.points[one].text for one in gathered if one not in chosen)
            points.append(
                replace(found.points[best], source=min(own, default=None), holders=own, wordings=others)
            )
        return points

    def _reworded(self, group: Group, finding: Finding, generator: Generator) -> Finding:
        """Besides passing the check on its words, a rewording must restate the key point."""
        members = {
            point.text: [group.texts[row] for row in rows]
            for point, rows in zip(finding.key_points, _members(finding), strict=True)
            if len(rows) and not point.supplied
        }
        old = list(members)
        new, notes = reword(old, list(members.values()), generator) if old else ([], [])
        differ, agree = np.not_equal(old, new), mutual_scores(old, new, self.matcher) >= THRESHOLDS["loose"]
        if refused := (differ & ~agree).sum():
            notes.append(f"{refused} of {len(old)} rewordings made another point, and were turned down.")
        changed = dict(compress(zip(old, new, strict=True), differ & agree))
        points = [
            replace(point, text=changed[point.text], source=point.source if point.brief_order else None)
            if point.text in changed
            else point
            for point in finding.key_points
        ]
        points = [replace(one, parent=one.parent and changed.get(one.parent, one.parent)) for one in points]
        return replace(finding, key_points=points, notes=notes)


def _usual_limit(premises: int, factor: float) -> int:
    most = _MOST_POINTS_IF_LARGE if premises > _LARGE_GROUP else _MOST_POINTS
    return round(factor * min(max(premises // _PREMISES_PER_POINT, _FEWEST_POINTS), most))


def _sample(group: Group) -> np.ndarray:
    """The texts to choose from: all of a small group; of a large one, the most repeated and a seeded draw."""
    draw = np.random.default_rng(0).random(len(group.texts)) / group.weights
    rows = np.argsort(draw, kind="stable")
    return np.sort((rows if group.in_award is None else rows[~group.in_award[rows]])[:SAMPLE])


def _without(finding: Finding, texts: np.ndarray) -> Finding:
    """The marked texts count for no key point but the user's own."""
    is_found, pairs = np.array([not point.supplied for point in finding.key_points]), finding.pairs
    nearest = np.where(texts & is_found[finding.nearest], -1, finding.nearest)
    return replace(finding, nearest=nearest, pairs=pairs[~(texts[pairs["text"]] & is_found[pairs["point"]])])


def _nested(finding: Finding, points: list[KeyPoint]) -> Finding:
    """A premise that states a variant states its parent too."""
    texts, pairs = [point.text for point in points], finding.pairs
    parents = np.array([texts.index(point.parent or point.text) for point in points])
    pairs = pd.concat([pairs, pairs.assign(point=parents[pairs["point"]])]).sort_values(
        "score", ascending=False, kind="stable"
    )
    return replace(finding, key_points=points, pairs=pairs)


def _with_speaker(point: KeyPoint, members: np.ndarray, group: Group) -> KeyPoint:
    """A stock point is made by the commonest known speaker of its premises."""
    if point.holders or point.supplied:
        return point
    speakers = (speaker_of(one, group.speakers[row]) for row in members for one in claims(group.texts[row]))
    return replace(point, speaker=mode([*filter(None, speakers)] or [None]))


def _members(finding: Finding) -> list[np.ndarray]:
    """Each key point's premises, best first."""
    order = np.argsort(-finding.scores, kind="stable")[: (finding.scores >= finding.threshold).sum()]
    return [order[finding.nearest[order] == position] for position in range(len(finding.key_points))]
