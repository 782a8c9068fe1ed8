"""Steps shared by the methods whose key points are quoted from the premises."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from kpa_lib.analysis.thresholds import resolve_threshold
from kpa_lib.matching import Matcher, estimate, pair_scores
from kpa_lib.methods.assignment import assign
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.sentences import split_sentences, words

MAX_PASSAGES = 10_000
MIN_CANDIDATES = 20
_SUSPECTS = 2  # The nearest candidate may be a negation, so the next is checked too.
_MANY_PREMISES, _MANY_SHARE = 5, 0.05  # Judgments' stock formulas stay under this share of a group.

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
    def of(cls, premises: list[str], weights: np.ndarray | None = None, whole: bool = False) -> Passages:
        found = defaultdict(list)
        for position, premise in enumerate(premises):
            for text in {premise} if whole else set(split_sentences(premise)):
                found[text].append(position)
            if len(found) > MAX_PASSAGES:
                raise ValueError(
                    f"This method compares all pairs of {'premises' if whole else 'sentences'}, so it is "
                    f"quadratic. It takes {MAX_PASSAGES:,} in a group, and this one of {len(premises):,} "
                    "premises has more. Make smaller groups with by=, or use the default method."
                )
        texts = sorted(filter(None, found))
        rows = np.ones(len(premises), int) if weights is None else weights
        holders = [found[text] for text in texts]
        return cls(texts, np.array([rows[own].sum() for own in holders], int), holders)

    def take(self, rows: np.ndarray | list[int]) -> Passages:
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


def much_repeated(counts: np.ndarray, group: Group) -> np.ndarray:
    """Which texts so many premises repeat that they are candidates whatever their wording."""
    return counts >= max(_MANY_PREMISES, _MANY_SHARE * group.weights.sum())


def repeated_first(ranking: np.ndarray, counts: np.ndarray, group: Group) -> np.ndarray:
    """`ranking`, headed by the much repeated texts, which a similar rare one would otherwise crowd out."""
    return ranking[np.argsort(-(counts * much_repeated(counts, group))[ranking], kind="stable")]


def lowered(bar: float, scores: np.ndarray) -> float:
    """`bar`, lowered as far as it takes for `MIN_CANDIDATES` of the scores to reach it."""
    return float(np.sort(scores)[-MIN_CANDIDATES:].min(initial=bar))


def mutual_scores(one: list[str], other: list[str], matcher: Matcher) -> np.ndarray:
    """How far each text restates the other at its position: their match, averaged over both directions."""
    return (pair_scores(one, other, matcher) + pair_scores(other, one, matcher)) / 2


def without_restatements(ranked: Passages, matcher: Matcher, threshold: float | str = "loose") -> Passages:
    """Drop each candidate that restates a higher-ranked one."""
    texts = np.array(ranked.texts, object)
    if len(texts) < 2:
        return ranked
    quick = estimate(ranked.texts, ranked.texts, matcher)
    suspects = [
        np.argsort(-quick[n, :n] - quick[:n, n], kind="stable")[:_SUSPECTS] for n in range(len(texts))
    ]
    lower, higher = np.repeat(range(len(texts)), list(map(len, suspects))), np.concatenate(suspects)
    scores = mutual_scores(list(texts[lower]), list(texts[higher]), matcher)
    return ranked.take(~np.isin(np.arange(len(texts)), lower[scores >= resolve_threshold(threshold)]))


def quoting(group: Group, chosen: Passages, matcher: Matcher, threshold: float | str) -> Finding:
    """The chosen passages as key points. Each one's source is a premise that counts for it, if any does."""
    if not chosen.texts:
        return Finding.nothing(group, "No candidate is matched by a second premise.")
    points = [KeyPoint(text, holders=tuple(chosen.holders[rank])) for rank, text in enumerate(chosen.texts)]
    finding = assign(group, points, matcher, threshold)
    sources = (own[np.argmax(finding.nearest[own] == rank)] for rank, own in enumerate(chosen.holders))
    return replace(finding, key_points=list(map(KeyPoint, chosen.texts, sources, strict=True)))
