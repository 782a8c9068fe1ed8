"""The frame of the methods that pick sentences topic by topic."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kpa_lib.embedding import embed
from kpa_lib.generation import Generator
from kpa_lib.matching import Matcher
from kpa_lib.methods.base import Finding, Group
from kpa_lib.methods.candidates import Passages, much_repeated, quoting, repeated_first, without_restatements
from kpa_lib.methods.checks import CheckedSettings
from kpa_lib.methods.cluster_summary import ClusterSummary
from kpa_lib.pagerank import pick_distinct
from kpa_lib.summarization import Summarizer


@dataclass(frozen=True, kw_only=True)
class ByTopic(CheckedSettings, ABC):
    """Filters the sentences, gives each its nearest topic, ranks them there and keeps those that differ.

    Args:
        topics: Your own topics. Otherwise a group has the one in its `topic` column, and without that,
            its topics are the summaries of its clusters.
        summarizer: Writes those summaries, as for `ClusterSummary`.
        words: The fewest and the most words of a candidate.
        max_similarity: A topic's key points have a lower cosine than this with each other.
        per_topic: The most key points for a topic.
        threshold: The least match probability for a premise to count, as for `match`.
        matcher: As for `match`.
    """

    topics: Sequence[str] | None = None
    summarizer: Generator | Summarizer = "lexrank"
    words: tuple[int, int] = (6, 19)
    max_similarity: float
    per_topic: int
    threshold: float | str = "loose"
    matcher: Matcher = "default"

    @abstractmethod
    def _eligible(self, sentences: Passages) -> np.ndarray:
        """Which sentences of the right length are candidates."""

    @abstractmethod
    def _ranking(self, candidates: Passages, cosines: np.ndarray) -> np.ndarray:
        """The positions of one topic's candidates, best first."""

    def find(self, group: Group) -> Finding:
        sentences = Passages.of(group.texts, group.weights)
        passed = sentences.sized(self.words)
        passed[passed] = self._eligible(sentences.take(passed))
        majority = sentences.weights > max(group.weights.sum() / 2, 1)
        candidates = sentences.take(passed | majority | much_repeated(sentences.weights, group))
        if not candidates.texts:
            return Finding.nothing(group, "No sentence of {} to {} words is a candidate.".format(*self.words))
        topics, notes = self._topics(group)
        if not topics:
            return Finding.nothing(group, "No topic was given, and there is no cluster to take one from.")

        vectors = embed(candidates.texts)
        nearest = (vectors @ embed(topics).T).argmax(axis=1)
        picked: list[int] = []
        for topic in np.argsort(-np.bincount(nearest, candidates.weights), kind="stable"):
            if len(rows := np.flatnonzero(nearest == topic)):
                cosines = vectors[rows] @ vectors[rows].T
                ranking = self._ranking(candidates.take(rows), cosines)
                ranking = repeated_first(ranking, candidates.weights[rows], group)
                picked += rows[pick_distinct(ranking, cosines, self.max_similarity, self.per_topic)].tolist()
        chosen = without_restatements(candidates.take(picked), self.matcher)
        return replace(quoting(group, chosen, self.matcher, self.threshold), notes=notes)

    def _topics(self, group: Group) -> tuple[list[str], list[str]]:
        """The topics, and the summariser's notes."""
        if self.topics:
            return sorted(self.topics), []
        if group.topic:
            return [group.topic], []
        summaries = ClusterSummary(self.summarizer).find(replace(group, limit=None))
        return [summary.text for summary in summaries.key_points], summaries.notes
