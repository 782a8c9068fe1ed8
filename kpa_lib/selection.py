"""Chooses the few candidates that, between them, account for the most premises."""

from collections.abc import Callable

import numpy as np

_PLAUSIBLE = 0.15  # An estimate under this is not worth confirming.
_CONFIRMED = 48  # The most premises that one candidate is confirmed against.
_TRIES = 2  # Candidates tried for each key point allowed.


def cover(
    estimates: np.ndarray,
    weights: np.ndarray,
    holders: list[list[int]],
    merits: np.ndarray,
    confirm: Callable[[np.ndarray, int], np.ndarray],
    covered: np.ndarray,
    threshold: float,
    same: float,
    limit: int,
) -> list[int]:
    """Greedy maximum coverage: each next candidate adds the most expected matches, times its merit.

    A premise only counts for what it adds to its best score so far, which is the penalty for overlap.
    Estimates rank the candidates, but only confirmed scores cover a premise, so a claim's opposite
    stays free to make a key point of its own.

    Args:
        estimates: A quick probability for each premise (row) and candidate (column).
        weights: How many times each premise occurs.
        holders: For each candidate, the premises that contain it.
        merits: For each candidate, how good a key point it would be.
        confirm: The full scores of some premises for one candidate.
        covered: Each premise's score for the key points that there already are.
        threshold: The least score of a match.
        same: A candidate whose source scores this much for a chosen one would only repeat it.
        limit: The most candidates to choose.
    """
    scores, covered = (
        np.where(estimates >= _PLAUSIBLE, estimates, 0).T.copy(),
        covered.astype(estimates.dtype),
    )
    for candidate, own in enumerate(holders):
        scores[candidate, own] = 1
    sources = np.array([own[0] for own in holders])
    weights = weights.astype(estimates.dtype)

    def gain(candidate: int) -> float:
        """Its source would match it whatever it said, so one copy of that counts for nothing."""
        added = np.maximum(scores[candidate] - covered, 0)
        return merits[candidate] * (added @ weights - added[sources[candidate]])

    gains = np.array([gain(candidate) for candidate in range(len(scores))])
    chosen: list[int] = []
    repeats = covered >= same
    covered[covered < threshold] = 0
    confirmed: dict[int, np.ndarray] = {}
    while len(chosen) < limit:
        gains[repeats[sources]] = 0
        if gains[best := int(gains.argmax())] < _PLAUSIBLE:
            break
        if (now := gain(best)) < gains[best]:  # Gains only fall, so the others can wait their turn.
            gains[best] = now
        elif best in confirmed:
            chosen.append(best)
            repeats |= confirmed[best] >= same
            covered, gains[best] = np.maximum(covered, scores[best]), 0
        elif len(confirmed) >= _TRIES * limit:
            gains[np.setdiff1d(np.arange(len(gains)), list(confirmed))] = 0
        else:
            rows = np.setdiff1d(np.flatnonzero(scores[best] > covered), holders[best])
            rows = rows[np.argsort(-scores[best, rows], kind="stable")[:_CONFIRMED]]
            scores[best, rows] = confirm(rows, best)
            confirmed[best] = scores[best].copy()
            scores[best, scores[best] < threshold] = 0
            gains[best] = gain(best)
    return chosen
