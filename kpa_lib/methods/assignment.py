"""Gives each premise its key points, for the methods, `match` and `revise` alike."""

import numpy as np
import pandas as pd

from kpa_lib.analysis.thresholds import MIN_COUNT, resolve_threshold
from kpa_lib.matching import Matcher, best_matches, every_match
from kpa_lib.matching.trained import LEAST_ESTIMATE
from kpa_lib.methods.base import Finding, Group, KeyPoint


def assign(
    group: Group,
    points: list[KeyPoint],
    matcher: Matcher,
    threshold: float | str,
    floor: float = LEAST_ESTIMATE,
) -> Finding:
    """Scores each premise for the key points. Its nearest is its best, or the first that it contains.

    A key point with one premise will not be shown, so that premise moves to one that will, if it matches.
    `floor` is as for `best_matches`.
    """
    if not points:
        return Finding.nothing(group, "No key point was supplied for this group.")
    least, pairs = resolve_threshold(threshold), _scored(group, points, matcher, floor)
    held = [(text, position, 1.0) for position, point in enumerate(points) for text in point.holders]
    pairs = pd.concat(
        [pd.DataFrame(held, columns=pairs.columns).astype(pairs.dtypes), pairs], ignore_index=True
    )
    pairs = pairs.sort_values("score", ascending=False, kind="stable").drop_duplicates(["text", "point"])

    best = pairs.drop_duplicates("text")
    counts = np.bincount(best["point"], group.weights[best["text"]] * (best["score"] >= least), len(points))
    shown = (counts >= MIN_COUNT) | [point.supplied for point in points]
    preferred = pairs[shown[pairs["point"]] & (pairs["score"] >= least)]
    best = pd.concat([preferred, best]).drop_duplicates("text").sort_values("text")
    nearest, scores = (best[column].to_numpy(copy=True) for column in ("point", "score"))
    return Finding(points, nearest, scores, least, pairs=pairs[pairs["score"] >= min(floor, least)])


def _scored(group: Group, points: list[KeyPoint], matcher: Matcher, floor: float) -> pd.DataFrame:
    """The pairs of each wording. On one topic key points compete, unless documents are to be counted."""
    wordings = [(position, text) for position, one in enumerate(points) for text in (one.text, *one.wordings)]
    owners, texts = np.array([owner for owner, _ in wordings]), [text for _, text in wordings]
    if group.topic and not group.documents:
        nearest, scores = best_matches(group.texts, texts, matcher, group.topic, floor=floor)
        return pd.DataFrame({"text": np.arange(len(nearest)), "point": owners[nearest], "score": scores})
    pairs = every_match(group.texts, texts, matcher, group.topic, floor)
    return pairs.assign(point=owners[pairs["point"]])
