"""Prepare Potential KPs, from section 7 of the paper: the good sentences with the most neighbours."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kpa_lib.methods.by_topic import ByTopic
from kpa_lib.methods.candidates import Passages
from kpa_lib.quality import argument_quality


@dataclass(frozen=True, kw_only=True)
class PotentialKeyPoints(ByTopic):
    """Short sentences, ranked by neighbours, then quality, then brevity. Quadratic in a group's size.

    Args:
        min_quality: A candidate's argument quality is above this.
        min_similarity: Sentences with a higher cosine are neighbours.

    `ByTopic` describes the other settings.
    """

    name: ClassVar[str] = "potential-kps"

    min_quality: float = 0.5
    min_similarity: float = 0.35
    max_similarity: float = 0.4
    per_topic: int = 20

    def _eligible(self, sentences: Passages) -> np.ndarray:
        return argument_quality(sentences.texts) > self.min_quality

    def _ranking(self, candidates: Passages, cosines: np.ndarray) -> np.ndarray:
        neighbours = np.array([candidates.weights[row > self.min_similarity].sum() for row in cosines])
        # In a tight group, every candidate has the same neighbours.
        central = np.average(cosines, axis=1, weights=candidates.weights).round(2)
        return np.lexsort((candidates.lengths(), -argument_quality(candidates.texts), -central, -neighbours))
