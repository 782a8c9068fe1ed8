"""Chooses the few candidates that, between them, account for the most premises."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

# Set by trial; `benchmarks/extraction.py` scores a change to any of them.
PLAUSIBLE = 0.3  # Pairs that the bi-encoder scores under this skip the cross-encoder.
_DOUBTFUL, _SURE = 0.15, 0.55  # Between these, an estimate's weight rises from 0 to 1: few weak ones hold up.
_PRIOR_PREMISES = 20  # A candidate's mean score is shrunk as if so many more premises scored 0,
_MAX_MEAN = 0.5  # and is capped at this.
_CONFIRMED = 5  # The most premises that one candidate is confirmed against.
_ENOUGH_CONFIRMED = 2 / 3  # If a smaller share of them holds up, the other estimates shrink with it.
_TRIES = 3  # Candidates tried for each key point allowed.
_LEAST_GAIN = 0.1  # Expected matches.


class Verifier(Protocol):
    """The matcher's full scores, which are slow, and so computed only for the leading candidates."""

    def confirm(self, candidate: int, premises: np.ndarray) -> np.ndarray:
        """The full score of each premise, or 0 where it does not match."""

    def repeats(self, candidate: int, chosen: list[int]) -> bool: ...


def cover(
    estimates: np.ndarray,
    weights: np.ndarray,
    holders: list[list[int]],
    merits: np.ndarray,
    verifier: Verifier,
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
        verifier: Confirms the estimates, so that a claim's opposite stays free to be a key point.
        limit: The most candidates to choose.
    """
    scores = estimates.T.astype(np.float32, order="C")
    scores *= (scores >= PLAUSIBLE) * ((scores - _DOUBTFUL) / (_SURE - _DOUBTFUL)).clip(max=1)
    means = (scores @ weights.astype(np.float32) / (weights.sum() + _PRIOR_PREMISES)).clip(max=_MAX_MEAN)
    for candidate, own in enumerate(holders):
        scores[candidate, own] = 1
    covered = np.zeros(len(weights))

    def gain(candidate: int) -> float:
        """One premise does not make a key point, so the best counts for nothing."""
        if (covered[holders[candidate][:1]] == 1).any():
            return 0
        added = np.maximum(scores[candidate] - means[candidate] - covered, 0)
        return merits[candidate] * (added @ weights - added.max())

    gains = np.array([gain(candidate) for candidate in range(len(scores))])
    chosen: list[int] = []
    tried = np.zeros(len(scores), bool)
    while len(chosen) < limit and gains[best := int(gains.argmax())] >= _LEAST_GAIN:
        if (now := gain(best)) < gains[best]:  # Gains only fall, so the others can wait their turn.
            gains[best] = now
        elif tried[best]:
            gains[best] = 0
            if not verifier.repeats(best, chosen):
                chosen.append(best)
                covered = np.maximum(covered, scores[best] - means[best])
                covered[holders[best]] = 1
        elif tried.sum() < _TRIES * limit:
            tried[best] = True
            rows = np.setdiff1d(np.flatnonzero(scores[best] - means[best] > covered), holders[best])
            _confirm(scores[best], rows, partial(verifier.confirm, best))
        else:
            gains[~tried] = 0
    return chosen


def _confirm(scores: np.ndarray, rows: np.ndarray, confirm: Callable[[np.ndarray], np.ndarray]) -> None:
    """Replace a candidate's best estimates by full scores. If most fail, so do the weaker ones."""
    rows, rest = np.split(rows[np.argsort(-scores[rows], kind="stable")], [_CONFIRMED])
    scores[rows] = confirm(rows)
    if len(rest):
        scores[rest] *= min(1, np.mean(scores[rows] > 0) / _ENOUGH_CONFIRMED)
