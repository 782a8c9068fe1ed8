"""The default method: the short, self-contained claims that account for the most premises."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np

from kpa_lib.claims import claims
from kpa_lib.generation import Generator, reword
from kpa_lib.matching import THRESHOLDS, Matcher, best_matches, estimate, pair_scores, resolve_threshold
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.methods.checks import check_choice
from kpa_lib.selection import PLAUSIBLE, Cover
from kpa_lib.shortening import shortenings
from kpa_lib.usability import usability

SAMPLE = 6000  # The most premises that key points are chosen from. All are matched afterwards.
_USABLE = 0.6
_MERIT = 0.5  # How much usability and brevity count beside coverage.
# The factor on the number of key points, and the score from which a claim only repeats a chosen one.
_GRANULARITY = {"broad": (0.5, 0.4), "normal": (1, 0.85), "fine": (2, 0.95)}


@dataclass(frozen=True, kw_only=True)
class ClaimSelection:
    """Key points are shortened claims of the premises, chosen to cover the most premises without overlap.

    Args:
        granularity: `"broad"` for fewer, wider key points, or `"fine"` for more, narrower ones.
        hierarchy: Give each key point a `parent`: the broad key point that it comes under.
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

    def find(self, group: Group) -> Finding:
        points, holders = self._select(group)
        if not points:
            return Finding.nothing(group, "No claim that stands on its own is made by two or more premises.")
        threshold = resolve_threshold(self.threshold)
        texts = [point.text for point in points]
        nearest, scores = best_matches(group.texts, texts, self.matcher, group.topic, floor=PLAUSIBLE)
        nearest[scores < min(PLAUSIBLE, threshold)] = -1
        for position, own in reversed(list(enumerate(holders))):
            nearest[own], scores[own] = position, 1
        finding = Finding(points, nearest, scores, threshold)
        if self.hierarchy:
            finding = replace(finding, key_points=self._with_parents(group, points))
        return self._reworded(group, finding, self.generator) if self.generator else finding

    def _select(self, group: Group) -> tuple[list[KeyPoint], list[list[int]]]:
        """The key points, and the premises that contain each."""
        kept = [KeyPoint(text, supplied=True) for text in self.keep]
        rows = _sample(group)
        texts = [group.texts[row] for row in rows]
        points, holders, merits = _candidates(group, rows)
        if not points:
            return kept, [[] for _ in kept]
        (factor, same), threshold = _GRANULARITY[self.granularity], resolve_threshold(self.threshold)

        def confirm(premises: np.ndarray, candidate: int) -> np.ndarray:
            point = [points[candidate].text] * len(premises)
            return pair_scores([texts[premise] for premise in premises], point, self.matcher, group.topic)

        taken = np.zeros(len(texts), bool)
        if kept:
            taken = best_matches(texts, self.keep, self.matcher, group.topic, floor=PLAUSIBLE)[1] >= threshold
        estimates = estimate(texts, [point.text for point in points], self.matcher, group.topic)
        limit = (group.limit or _usual_limit(int(group.weights.sum()), factor)) - len(kept)
        cover = Cover(estimates, group.weights[rows], holders, merits, confirm, threshold, same)
        chosen = cover.choose(limit, taken)
        contained = [rows[holders[candidate]].tolist() for candidate in chosen]
        return kept + [points[candidate] for candidate in chosen], [[] for _ in kept] + contained

    def _with_parents(self, group: Group, points: list[KeyPoint]) -> list[KeyPoint]:
        """A key point that makes no broad one is its own parent."""
        broad, _ = replace(self, granularity="broad", keep=())._select(replace(group, limit=None))
        general = [point.text for point in broad] or [points[0].text]
        nearest, scores = best_matches([point.text for point in points], general, self.matcher, group.topic)
        return [
            replace(point, parent=general[best] if score >= PLAUSIBLE else point.text)
            for point, best, score in zip(points, nearest, scores, strict=True)
        ]

    def _reworded(self, group: Group, finding: Finding, generator: Generator) -> Finding:
        """Besides passing the check on its words, a rewording must match the key point in both directions."""
        points, threshold = list(finding.key_points), resolve_threshold(self.threshold)
        own = [position for position, point in enumerate(points) if not point.supplied]
        order = np.argsort(-finding.scores, kind="stable")[: (finding.scores >= threshold).sum()]
        old = [points[position].text for position in own]
        members = [
            [group.texts[row] for row in order[finding.nearest[order] == position]] for position in own
        ]
        new, notes = reword(old, members, generator)
        agree = np.minimum(pair_scores(old, new, self.matcher), pair_scores(new, old, self.matcher))
        changed = {
            a: b
            for a, b, score in zip(old, new, agree, strict=True)
            if a != b and score >= THRESHOLDS["normal"]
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


def _candidates(group: Group, rows: np.ndarray) -> tuple[list[KeyPoint], list[list[int]], np.ndarray]:
    """Each usable shortened claim, the positions in `rows` of the premises that contain it, and its merit."""
    points: dict[str, KeyPoint] = {}
    holders = defaultdict(list)
    for position, row in enumerate(rows.tolist()):
        for claim in claims(group.texts[row]):
            known = group.speakers[row]
            speaker = known or claim.speaker if claim.speaker in (None, "", "court") else claim.speaker
            if speaker == "":
                continue  # "They submit that" cannot be dropped if nothing says who they are.
            for text in shortenings(claim.text):
                points.setdefault(text, KeyPoint(text, row, speaker))
                holders[text].append(position)
    scores = usability(list(points))
    usable = [text for text, score in zip(points, scores, strict=True) if score >= _USABLE]
    brevity = np.array([min(1, 16 / len(text.split())) for text in usable])
    return (
        [points[text] for text in usable],
        [holders[text] for text in usable],
        (scores[scores >= _USABLE] * brevity) ** _MERIT,
    )
