"""Arranges key points in two levels."""

from dataclasses import replace

from kpa_lib.embedding import embed
from kpa_lib.matching import Matcher, pair_scores
from kpa_lib.methods.base import KeyPoint

_SAME_SUBJECT = 0.45  # A cosine of the stock encoder, which is blind to sides.
_SAME_SIDE = 0.15  # A match score. A point's opposite scores less.
_OPPONENTS = {"applicant", "government"}


def with_parents(points: list[KeyPoint], matcher: Matcher) -> list[KeyPoint]:
    """Gives each key point, widest first, an earlier one on its subject and its side, or else itself."""
    vectors = embed(point.text for point in points)
    placed: list[KeyPoint] = []
    for point, vector in zip(points, vectors, strict=True):
        near = [
            head.text
            for head, cosine in zip(placed, vectors @ vector, strict=False)
            if head.parent == head.text
            and cosine >= _SAME_SUBJECT
            and {head.speaker, point.speaker} != _OPPONENTS
            and (head.speaker == point.speaker or not point.brief_order)
        ]
        scores = pair_scores([point.text] * len(near), near, matcher)
        parent = near[scores.argmax()] if any(scores >= _SAME_SIDE) else point.text
        placed.append(replace(point, parent=parent))
    return placed
