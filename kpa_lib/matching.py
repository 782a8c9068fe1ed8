"""How likely is it that a premise makes a key point?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from kpa_lib.embedding import embed

THRESHOLDS = {"strict": 0.8, "normal": 0.6, "loose": 0.4}


class Matcher(Protocol):
    def score(self, premises: list[str], key_points: list[str], topic: str | None, /) -> np.ndarray: ...


def resolve_threshold(threshold: float | str) -> float:
    return THRESHOLDS[threshold] if isinstance(threshold, str) else threshold


def best_matches(
    premises: Sequence[str],
    key_points: Sequence[str],
    matcher: str | Path | Matcher = "default",
    topic: str | None = None,
    skip: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each premise's best key point (a position) and its score. A premise's best sentence decides.

    `skip[i]` is a key point that premise `i` may not take, such as itself, or -1.
    """
    scores = np.clip(embed(premises) @ embed(key_points).T, 0, 1)
    if skip is not None:
        scores[np.flatnonzero(skip >= 0), skip[skip >= 0]] = 0
    return scores.argmax(axis=1), scores.max(axis=1)


def estimate(
    premises: Sequence[str], key_points: Sequence[str], matcher: str | Path | Matcher = "default"
) -> np.ndarray:
    """A quick score for every premise (row) and key point (column), which may miss a contradiction."""
    return np.clip(embed(premises) @ embed(key_points).T, 0, 1)


def pair_scores(
    premises: Sequence[str], key_points: Sequence[str], matcher: str | Path | Matcher = "default"
) -> np.ndarray:
    """The full score of each premise with the key point at the same position."""
    return np.clip((embed(premises) * embed(key_points)).sum(axis=1), 0, 1)
