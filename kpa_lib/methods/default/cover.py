"""Chooses the few candidates that, between them, account for the most premises."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

PLAUSIBLE = 0.3  # An estimate under this is not worth confirming.
_CONFIRMED = 5  # The most premises that one candidate is confirmed against.
_TRIES = 3  # Candidates tried for each key point allowed.
_LEAST_GAIN = 0.1


class Judge(Protocol):
    """The slow, sure answers, which are asked only about the candidates that lead."""

    def confirm(self, candidate: int, premises: np.ndarray) -> np.ndarray:
        """The full score of each premise, or 0 where it does not match."""

    def repeats(self, candidate: int, chosen: list[int]) -> bool: ...


def cover(
    estimates: np.ndarray,
    weights: np.ndarray,
    holders: list[list[int]],
    merits: np.ndarray,
    judge: Judge,
    limit: int,
) -> list[int]:
    """Greedy maximum coverage: each next candidate adds the most expected matches, times its merit.

    A premise counts only for what it adds to its best score so far, which is the penalty for overlap,
    and only above the candidate's mean score, or a slogan that half fits every premise would win.

    Args:
        estimates: A quick probability for each premise (row) and candidate (column).
        weights: How many times each premise occurs.
        holders: For each candidate, the premises that contain it.
        merits: For each candidate, how good a key point it would be.
        judge: Confirms the estimates, so that a claim's opposite stays free to be a key point.
        limit: The most candidates to choose.
    """
    # Few weak estimates survive confirmation, so they count for less than they say.
    scores = estimates.T.astype(np.float32, order="C")
    scores *= (scores >= PLAUSIBLE) * ((scores - 0.15) * 2.5).clip(max=1)
    usual = (scores @ weights.astype(np.float32) / (weights.sum() + 20)).clip(max=0.5)
    for candidate, own in enumerate(holders):
        scores[candidate, own] = 1
    covered = np.zeros(len(weights))

    def gain(candidate: int) -> float:
        """One premise does not make a key point, so the best counts for nothing."""
        if (covered[holders[candidate][:1]] == 1).any():
            return 0
        added = np.maximum(scores[candidate] - usual[candidate] - covered, 0)
        return merits[candidate] * (added @ weights - added.max())

    gains = np.array([gain(candidate) for candidate in range(len(scores))])
    chosen: list[int] = []
    tried = np.zeros(len(scores), bool)
    while len(chosen) < limit and gains[best := int(gains.argmax())] >= _LEAST_GAIN:
        if (now := gain(best)) < gains[best]:  # Gains only fall, so the others can wait their turn.
            gains[best] = now
        elif tried[best]:
            gains[best] = 0
            if not judge.repeats(best, chosen):
                chosen.append(best)
                covered = np.maximum(covered, scores[best] - usual[best])
                covered[holders[best]] = 1
        elif tried.sum() < _TRIES * limit:
            tried[best] = True
            rows = np.setdiff1d(np.flatnonzero(scores[best] - usual[best] > covered), holders[best])
            _confirm(scores[best], rows, partial(judge.confirm, best))
        else:
            gains[~tried] = 0
    return chosen


def _confirm(scores: np.ndarray, rows: np.ndarray, confirm: Callable[[np.ndarray], np.ndarray]) -> None:
    """Replace a candidate's best estimates by full scores. If most fail, so do the weaker ones."""
    rows, rest = np.split(rows[np.argsort(-scores[rows], kind="stable")], [_CONFIRMED])
    scores[rows] = confirm(rows)
    if len(rest):
        scores[rest] *= min(1, 1.5 * np.mean(scores[rows] > 0))
