"""Chooses the few candidates that, between them, account for the most premises."""

import numpy as np

from kpa_lib.methods.default.candidates import PLAUSIBLE, Candidates

# Set by trial; `benchmarks/extraction.py` scores a change to any of them.
_DOUBTFUL, _SURE = 0.15, 0.55  # Between these, an estimate's weight rises from 0 to 1: few weak ones hold up.
_PRIOR_PREMISES = 20  # A candidate's mean score is shrunk as if so many more premises scored 0,
_MAX_MEAN = 0.5  # and is capped at this.
_CONFIRMED, _CONFIRMED_IF_CHOSEN = 5, 15  # The most premises that the cross-encoder scores for a candidate.
_ENOUGH_CONFIRMED = 2 / 3  # If a smaller share of them holds up, the other estimates shrink with it.
_TRIES = 3  # Candidates tried for each key point allowed.
_LEAST_GAIN = 0.1  # Expected matches.


def cover(candidates: Candidates, limit: int) -> list[int]:
    """Greedy maximum coverage: each next candidate adds the most expected matches, times its merit.

    A premise counts only for what it adds to its best score so far, which is the penalty for overlap,
    and only above the candidate's mean score, or a slogan that half fits every premise would win.
    The leading candidates' estimates are confirmed, so that a claim's opposite stays free to be a key point.
    """
    weights, holders = candidates.group.weights, [list(point.holders) for point in candidates.points]
    scores = candidates.estimates().T.astype(np.float32, order="C")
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
        return candidates.merits[candidate] * (added @ weights - added.max())

    def confirm(candidate: int, count: int) -> None:
        """Replace its best estimates by full scores. If most fail, so do the weaker ones."""
        own = scores[candidate]
        rows = np.setdiff1d(np.flatnonzero(own - means[candidate] > covered), holders[candidate])
        rows, rest = np.split(rows[np.argsort(-own[rows], kind="stable")], [count])
        own[rows] = candidates.confirm(candidate, rows)
        if len(rest):
            own[rest] *= min(1, np.mean(own[rows] > 0) / _ENOUGH_CONFIRMED)

    gains = np.array([gain(candidate) for candidate in range(len(scores))])
    chosen: list[int] = []
    tried = np.zeros(len(scores), bool)
    while len(chosen) < limit and gains[best := int(gains.argmax())] >= _LEAST_GAIN:
        if (now := gain(best)) < gains[best]:  # Gains only fall, so the others can wait their turn.
            gains[best] = now
        elif tried[best]:
            gains[best] = 0
            if not candidates.repeats(best, chosen):
                chosen.append(best)
                confirm(best, _CONFIRMED_IF_CHOSEN)
                covered = np.maximum(covered, scores[best] - means[best])
                covered[holders[best]] = 1
        elif tried.sum() < _TRIES * limit:
            tried[best] = True
            confirm(best, _CONFIRMED)
        else:
            gains[~tried] = 0
    return chosen
