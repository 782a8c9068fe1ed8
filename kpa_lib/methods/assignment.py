"""Gives each premise its key point, for the methods, `match` and `revise` alike."""

import numpy as np

from kpa_lib.analysis.thresholds import MIN_COUNT, resolve_threshold
from kpa_lib.matching import Matcher, best_matches
from kpa_lib.matching.trained import LEAST_ESTIMATE
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.methods.default.stock_points import may_count


def assign(
    group: Group,
    points: list[KeyPoint],
    matcher: Matcher,
    threshold: float | str,
    floor: float = LEAST_ESTIMATE,
) -> Finding:
    """Each premise takes the key point of its best sentence, or the first that it contains, with score 1.

    A key point with one premise will not be shown, so that premise moves to one that will, if it matches.
    `floor` is as for `best_matches`.
    """
    if not points:
        return Finding.nothing(group, "No key point was supplied for this group.")
    least = resolve_threshold(threshold)

    def best(rows: np.ndarray, offered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        premises, texts = [group.texts[row] for row in rows], [points[one].text for one in offered]

        def allowed(row: int, column: int) -> bool:
            return not points[offered[column]].stock or may_count(premises[row], texts[column])

        nearest, scores = best_matches(premises, texts, matcher, group.topic, allowed, floor)
        return offered[nearest], scores

    nearest, scores = best(np.arange(len(group.texts)), np.arange(len(points)))
    for position, point in reversed(list(enumerate(points))):
        nearest[list(point.holders)], scores[list(point.holders)] = position, 1

    counts = np.bincount(nearest, group.weights * (scores >= least), len(points))
    shown = (counts >= MIN_COUNT) | [point.supplied for point in points]
    if shown.any() and len(alone := np.flatnonzero(~shown[nearest] & (scores >= least))):
        second, score = best(alone, np.flatnonzero(shown))
        moves = score >= least
        nearest[alone[moves]], scores[alone[moves]] = second[moves], score[moves]
    return Finding(points, nearest, scores, least)
