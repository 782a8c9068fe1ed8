"""Steps shared by the methods whose key points are quoted from the premises."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kpa_lib.analysis.thresholds import resolve_threshold
from kpa_lib.matching import Matcher, best_matches, estimate, pair_scores
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.sentences import split_sentences, words

MAX_PASSAGES = 10_000
MIN_CANDIDATES = 20

_PRONOUN = re.compile(
    r"\W*(?:(?:\d+\.|\w{1,3}\)) \W*)?"  # A paragraph number or a list label may come first.
    r"(?:I|[Yy]ou|[Hh]e|[Ss]he|[Ii]t|[Ww]e|[Tt]hey|[Mm]y|[Yy]our|[Hh]is|[Hh]er|[Ii]ts|[Oo]ur|[Tt]heir"
    r"|[Tt]his|[Tt]hat|[Tt]hese|[Tt]hose|[Ww]hich|[Ww]ho)\b"
)


@dataclass(frozen=True)
class Passages:
    """The distinct sentences of some premises, or the distinct premises whole, sorted."""

    texts: list[str]
    weights: np.ndarray
    """How many input rows hold each."""
    holders: list[list[int]]
    """The positions of the premises that hold each."""

    @classmethod
    def of(
        cls, premises: Sequence[str], weights: np.ndarray | None = None, whole: bool = False
    ) -> "Passages":
        found = defaultdict(list)
        for position, premise in enumerate(premises):
            for text in {premise} if whole else set(split_sentences(premise)):
                found[text].append(position)
            if len(found) > MAX_PASSAGES:
                raise ValueError(
                    f"This method compares every pair of {'premises' if whole else 'sentences'}, so its time "
                    f"and memory are quadratic. It takes {MAX_PASSAGES:,} in a group, and this group of "
                    f"{len(premises):,} premises has more. Make smaller groups with by=, or use the default "
                    "method."
                )
        texts = sorted(filter(None, found))
        rows = np.ones(len(premises), int) if weights is None else weights
        return cls(
            texts, np.array([rows[found[text]].sum() for text in texts], int), [found[t] for t in texts]
        )

    def take(self, rows: np.ndarray | list[int]) -> "Passages":
        """Those at some positions, in that order, or those where a mask is true."""
        kept = np.arange(len(self.texts))[rows]
        return Passages([self.texts[i] for i in kept], self.weights[kept], [self.holders[i] for i in kept])

    def lengths(self) -> np.ndarray:
        return np.array([len(words(text)) for text in self.texts], int)

    def sized(self, limits: tuple[int, int]) -> np.ndarray:
        """Which have between so many words, both ends included."""
        lengths = self.lengths()
        return (limits[0] <= lengths) & (lengths <= limits[1])

    def self_contained(self) -> np.ndarray:
        """Which do not open with a pronoun."""
        return np.array([not _PRONOUN.match(text) for text in self.texts], bool)


def lenient(bar: float, scores: np.ndarray) -> float:
    """`bar`, lowered as far as it takes for `MIN_CANDIDATES` of the scores to reach it."""
    return float(np.sort(scores)[-MIN_CANDIDATES:].min(initial=bar))


def without_restatements(
    ranked: Passages, matcher: str | Path | Matcher, threshold: float | str = "loose"
) -> Passages:
    """Drop each candidate whose match with a higher-ranked one, averaged over both directions, passes.

    The quick estimate names two suspects for each, since the nearest may be its negation.
    """
    texts = np.array(ranked.texts, object)
    if len(texts) < 2:
        return ranked
    quick = estimate(ranked.texts, ranked.texts, matcher)
    lower, higher = np.transpose(
        [
            (row, suspect)
            for row in range(1, len(texts))
            for suspect in np.argsort(-quick[row, :row] - quick[:row, row], kind="stable")[:2]
        ]
    )
    one, other = list(texts[lower]), list(texts[higher])
    scores = (pair_scores(one, other, matcher) + pair_scores(other, one, matcher)) / 2
    return ranked.take(~np.isin(np.arange(len(texts)), lower[scores >= resolve_threshold(threshold)]))


def assign(group: Group, chosen: Passages, matcher: str | Path | Matcher, threshold: float | str) -> Finding:
    """Give each premise the key point of its best sentence. One that holds a key point verbatim scores 1."""
    if not chosen.texts:
        return Finding.nothing(group, "No candidate is matched by a second premise.")
    least = resolve_threshold(threshold)
    nearest, scores = best_matches(group.texts, chosen.texts, matcher, group.topic)
    ranked = list(enumerate(chosen.holders))
    for rank, holders in reversed(ranked):
        nearest[holders], scores[holders] = rank, 1

    # A key point with one premise will not be shown, so that premise may move to one that will.
    counts = np.bincount(nearest, group.weights * (scores >= least), len(ranked))
    shown, alone = np.flatnonzero(counts >= 2), np.flatnonzero((counts[nearest] < 2) & (scores >= least))
    if len(shown) and len(alone):
        texts = [group.texts[row] for row in alone]
        second, score = best_matches(texts, chosen.take(shown).texts, matcher, group.topic)
        moves = score >= least
        nearest[alone[moves]], scores[alone[moves]] = shown[second[moves]], score[moves]

    sources = [next((i for i in holders if nearest[i] == rank), holders[0]) for rank, holders in ranked]
    return Finding(list(map(KeyPoint, chosen.texts, sources)), nearest, scores, least)
