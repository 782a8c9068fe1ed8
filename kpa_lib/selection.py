"""Chooses the few candidates that, between them, account for the most premises."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

PLAUSIBLE = 0.3  # An estimate under this is not worth confirming.
_CONFIRMED = 6  # The most premises that one candidate is confirmed against.
_TRIES = 3  # Candidates tried for each key point allowed.
_LEAST_GAIN = 0.1


@dataclass(frozen=True)
class Cover:
    """Greedy maximum coverage: each next candidate adds the most expected matches, times its merit.

    Attributes:
        estimates: A quick probability for each premise (row) and candidate (column).
        weights: How many times each premise occurs.
        holders: For each candidate, the premises that contain it. The first is its source.
        merits: For each candidate, how good a key point it would be.
        confirm: The full scores of some premises for one candidate.
        threshold: The least score of a match.
        same: A candidate repeats a chosen one if its source scores this much for that one.
    """

    estimates: np.ndarray
    weights: np.ndarray
    holders: list[list[int]]
    merits: np.ndarray
    confirm: Callable[[np.ndarray, int], np.ndarray]
    threshold: float
    same: float

    def choose(self, limit: int, taken: np.ndarray) -> list[int]:
        """Up to `limit` candidates, for the premises that are not `taken` already.

        A premise counts only for what it adds to its best score so far, which is the penalty for overlap,
        and only above the candidate's mean score, or a slogan that half fits every premise would win.
        """
        scores = np.where(self.estimates >= PLAUSIBLE, self.estimates, 0).T.astype(np.float32, order="C")
        usual = (self.weights @ self.estimates / (self.weights.sum() + 20)).clip(max=0.5)
        for candidate, own in enumerate(self.holders):
            scores[candidate, own] = 1
        sources = np.array([own[0] for own in self.holders])
        covered = taken.astype(float)

        def gain(candidate: int) -> float:
            """Its source would match it whatever it said, so one copy of that counts for nothing."""
            added = np.maximum(scores[candidate] - usual[candidate] - covered, 0)
            return self.merits[candidate] * (added @ self.weights - added[sources[candidate]])

        gains = np.array([gain(candidate) for candidate in range(len(scores))]) * ~taken[sources]
        chosen: list[int] = []
        tried = np.zeros(len(scores), bool)
        while len(chosen) < limit and gains[best := int(gains.argmax())] >= _LEAST_GAIN:
            if (now := gain(best)) < gains[best]:  # Gains only fall, so the others can wait their turn.
                gains[best] = now
            elif tried[best]:
                if not self._repeats(best, chosen):
                    chosen.append(best)
                    covered = np.maximum(covered, scores[best] - usual[best])
                    covered[self.holders[best]] = 1
                    gains[np.isin(sources, self.holders[best])] = 0
                gains[best] = 0
            elif tried.sum() < _TRIES * limit:
                tried[best] = True
                self._confirm(scores[best], best, np.flatnonzero(scores[best] - usual[best] > covered))
            else:
                gains[~tried] = 0
        return chosen

    def _confirm(self, scores: np.ndarray, candidate: int, rows: np.ndarray) -> None:
        """Replace a candidate's best estimates by full scores. If most fail, so do the weaker ones."""
        rows = np.setdiff1d(rows, self.holders[candidate])
        rows, rest = np.split(rows[np.argsort(-scores[rows], kind="stable")], [_CONFIRMED])
        full = self.confirm(rows, candidate)
        scores[rows] = full * (full >= self.threshold)
        if len(rest):
            scores[rest] *= min(1, 1.5 * np.mean(full >= self.threshold))

    def _repeats(self, candidate: int, chosen: list[int]) -> bool:
        """Only full scores decide this, so that a claim's opposite stays free to be a key point."""
        source = self.holders[candidate][0]
        for other in sorted(chosen, key=lambda other: -self.estimates[source, other])[:3]:
            if self.estimates[source, other] < PLAUSIBLE:
                break
            forward = self.confirm(np.array([source]), other)[0]
            if forward >= self.same:
                return True
            if forward >= self.threshold and self.confirm(np.array(self.holders[other][:1]), candidate) >= 0.5:
                return True
        return False
