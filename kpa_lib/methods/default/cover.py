"""Chooses the few candidates that, between them, account for the most documents or premises."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from kpa_lib.methods.default.candidates import PLAUSIBLE, Candidates

# Set by trial; `benchmarks/extraction.py` and `benchmarks/counts.py` score a change to any of them.
_DOUBTFUL, _SURE = 0.15, 0.55  # Between these, an estimate's weight rises from 0 to 1: few weak ones hold up.
_PRIOR_PREMISES = 20  # A candidate's mean score is shrunk as if so many more premises scored 0,
_MAX_MEAN = 0.5  # and is capped at this.
_CONFIRMED, _CONFIRMED_IF_CHOSEN = 5, 15  # The most premises that the cross-encoder scores for a candidate.
_ENOUGH_CONFIRMED = 2 / 3  # If a smaller share of them holds up, the other estimates shrink with it.
_TRIES = 3  # Candidates tried for each key point allowed.
_LEAST_GAIN = 0.1  # Expected matches.
_FURTHER = 0.2  # Beside its documents, each premise of a candidate counts for this much.


def cover(candidates: Candidates, limit: int, with_variants: bool) -> dict[int, list[int]]:
    """Distinct candidates, the widest first, each with the candidates that it gathers.

    `with_variants` gives up to half of the places to variants of the others.
    """
    search = _Search(candidates)
    distinct = search.picks(np.ones(len(candidates.points), bool), limit)
    chosen = dict(islice(distinct, -(-limit // 2) if with_variants else limit))
    if with_variants and chosen:
        heads = list(chosen)
        variants = search.picks(candidates.near(heads), limit, lambda one: candidates.is_variant(one, heads))
        chosen |= islice(variants, limit - len(chosen))
        chosen |= islice((pick for pick in distinct if pick[0] not in chosen), limit - len(chosen))
    return chosen


class _Search:
    """Greedy maximum coverage: each next candidate adds the most expected matches, times its merit.

    A premise counts only for what it adds to its best score so far, which is the penalty for overlap,
    and only above the candidate's mean score, or a slogan that half fits every premise would win.
    Across documents, each counts once. The leading candidates' estimates are confirmed, so that a claim's
    opposite stays free to be a key point.
    """

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.weights = candidates, candidates.group.weights
        self.holders = [list(point.holders) for point in candidates.points]
        scores = candidates.estimates().T.astype(np.float32, order="C")
        scores *= (scores >= PLAUSIBLE) * ((scores - _DOUBTFUL) / (_SURE - _DOUBTFUL)).clip(max=1)
        means = scores @ self.weights.astype(np.float32) / (self.weights.sum() + _PRIOR_PREMISES)
        for candidate, own in enumerate(self.holders):
            scores[candidate, own] = 1
        self.scores, self.means, self.quoted = (
            scores,
            means.clip(max=_MAX_MEAN),
            np.zeros(len(self.weights), bool),
        )
        places = sorted((one, row) for row, own in enumerate(candidates.group.documents or []) for one in own)
        documents, self.rows = np.array(places, int).reshape(-1, 2).T
        self.starts = np.unique(documents, return_index=True)[1]

    def picks(
        self, allowed: np.ndarray, limit: int, accept: Callable[[int], bool] = lambda _: True
    ) -> Iterator[tuple[int, list[int]]]:
        """Those of the `allowed` candidates that `accept` takes, best first.

        One that comes under an earlier pick is added to that pick's list instead.
        """
        covered = np.zeros(len(self.weights))
        gains = np.array(
            [self._gain(one, covered) if is_in else 0 for one, is_in in enumerate(allowed)], float
        )
        chosen: dict[int, list[int]] = {}
        tried = np.zeros(len(gains), bool)
        while gains[best := int(gains.argmax())] >= _LEAST_GAIN:
            if (now := self._gain(best, covered)) < gains[best]:  # Gains only fall, so the others can wait.
                gains[best] = now
            elif tried[best]:
                gains[best] = 0
                if not accept(best):
                    continue
                self._confirm(best, covered, _CONFIRMED_IF_CHOSEN)
                covered = np.maximum(covered, self.scores[best] - self.means[best])
                covered[self.holders[best]] = 1
                if (parent := self.candidates.parent(best, list(chosen))) is None:
                    chosen[best], self.quoted[self.holders[best]] = [], True
                    yield best, chosen[best]
                else:
                    chosen[parent].append(best)
            elif tried.sum() < _TRIES * limit:
                tried[best] = True
                self._confirm(best, covered, _CONFIRMED)
            else:
                gains[~tried] = 0

    def _gain(self, candidate: int, covered: np.ndarray) -> float:
        """One premise does not make a key point, so the best counts for nothing."""
        if self.quoted[self.holders[candidate][:1]].any():
            return 0
        added = np.maximum(self.scores[candidate] - self.means[candidate] - covered, 0)
        gain = added @ self.weights - added.max()
        if len(self.rows):
            gain = np.maximum.reduceat(added[self.rows], self.starts).sum() - added.max() + _FURTHER * gain
        return self.candidates.merits[candidate] * gain

    def _confirm(self, candidate: int, covered: np.ndarray, count: int) -> None:
        """Replace its best estimates by full scores. If most fail, so do the weaker ones."""
        own = self.scores[candidate]
        rows = np.setdiff1d(np.flatnonzero(own - self.means[candidate] > covered), self.holders[candidate])
        rows, rest = np.split(rows[np.argsort(-own[rows], kind="stable")], [count])
        own[rows] = self.candidates.confirm(candidate, rows)
        if len(rest):
            own[rest] *= min(1, np.mean(own[rows] > 0) / _ENOUGH_CONFIRMED)
