"""Which key point is a variant of which."""

from dataclasses import replace

import numpy as np

from kpa_lib.matching import Matcher, estimate, pair_scores
from kpa_lib.methods.base import KeyPoint
from kpa_lib.methods.default.stock_points import stock_points

_VARIANT = 0.3  # A point that makes another with this probability is nested under it.
_POSSIBLE, _NEAREST = 0.15, 3  # The cross-encoder sees so many of the points from that estimate.
_OPPONENTS = {"applicant", "government"}


def parent_of(text: str, heads: list[str], matcher: Matcher, least: float = _VARIANT) -> str | None:
    """The one of `heads` that a point comes under: as the stock points say, or the one that it makes best."""
    if text in stock_points() and stock_points()[text].parent in heads:
        return stock_points()[text].parent
    quick = estimate([text], heads, matcher)[0] if heads else np.empty(0)
    near = [heads[one] for one in np.argsort(-quick, kind="stable")[:_NEAREST] if quick[one] >= _POSSIBLE]
    scores = pair_scores([text] * len(near), near, matcher)
    return near[scores.argmax()] if any(scores >= least) else None


def with_parents(points: list[KeyPoint], matcher: Matcher) -> list[KeyPoint]:
    """Gives each key point, widest first, an earlier one on its side that it comes under, or else itself."""
    placed: list[KeyPoint] = []
    for point in points:
        heads = [
            head.text
            for head in placed
            if head.parent == head.text
            and {head.speaker, point.speaker} != _OPPONENTS
            and (head.speaker == point.speaker or not point.brief_order)
        ]
        placed.append(replace(point, parent=parent_of(point.text, heads, matcher) or point.text))
    return placed
