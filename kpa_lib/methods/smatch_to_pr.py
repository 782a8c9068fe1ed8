"""SMatchToPR (Alshomary et al. 2021): PageRank over match scores, restarting at good arguments."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kpa_lib.matching import estimate
from kpa_lib.methods.by_topic import ByTopic
from kpa_lib.methods.candidates import Passages, lowered
from kpa_lib.pagerank import pagerank, similarity_graph
from kpa_lib.quality import argument_quality

_DAMPING, _GOOD_QUALITY = 0.2, 0.8  # Alshomary et al.'s.


@dataclass(frozen=True, kw_only=True)
class SMatchToPR(ByTopic):
    """Good, short sentences that are central to their topic. Quadratic in a group's size.

    Args:
        min_quality: The least argument quality of a candidate. By default it is 0.8, lowered as far as
            it takes to keep 20 candidates.
        min_match: Sentences with a higher match score are neighbours.

    `ByTopic` describes the other settings.
    """

    name: ClassVar[str] = "smatchtopr"

    min_quality: float | None = None
    min_match: float = 0.4
    max_similarity: float = 0.8
    per_topic: int = 10

    def _eligible(self, sentences: Passages) -> np.ndarray:
        contained, quality = sentences.self_contained(), argument_quality(sentences.texts)
        least = lowered(_GOOD_QUALITY, quality[contained]) if self.min_quality is None else self.min_quality
        return contained & (quality >= least)

    def _ranking(self, candidates: Passages, cosines: np.ndarray) -> np.ndarray:
        matches = estimate(candidates.texts, candidates.texts, self.matcher)
        graph = similarity_graph((matches + matches.T) / 2, self.min_match)
        scores = pagerank(graph, _DAMPING, argument_quality(candidates.texts) * candidates.weights)
        return np.argsort(-scores.round(10), kind="stable")
