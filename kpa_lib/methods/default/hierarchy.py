"""Arranges key points in two levels."""

from pathlib import Path

import numpy as np

from kpa_lib.embedding import embed
from kpa_lib.matching import Matcher, pair_scores

_SAME_SUBJECT = 0.45  # A cosine of the stock encoder, which is blind to sides.
_SAME_SIDE = 0.15  # A match score. A point's opposite scores less.


def parents(
    key_points: list[str], speakers: list[str | None], matcher: str | Path | Matcher = "default"
) -> list[str]:
    """For each key point, widest first, an earlier one on its subject and its side, or else itself."""
    vectors = embed(key_points)
    heads: list[int] = []
    found = []
    for row, point in enumerate(key_points):
        allies = [head for head in heads if {speakers[head], speakers[row]} != {"applicant", "government"}]
        near = [key_points[head] for head in allies if vectors[head] @ vectors[row] >= _SAME_SUBJECT]
        scores = pair_scores([point] * len(near), near, matcher)
        if (scores >= _SAME_SIDE).any():
            found.append(near[int(np.argmax(scores))])
        else:
            heads.append(row)
            found.append(point)
    return found
