"""Method II: cluster the premises, then summarise each cluster."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from kpa_lib.clustering import centroids, check_settings, cluster, spread_of
from kpa_lib.embedding import DEFAULT_ENCODER, LEGAL_BERT, Encoder, embed
from kpa_lib.generation import Generator, check_search
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.methods.candidates import much_repeated
from kpa_lib.sentences import split_sentences
from kpa_lib.summarization import Summarizer, check_summarizer, summarize_clusters

LONG_PREMISE = 150  # Words.


@dataclass(frozen=True)
class ClusterSummary:
    """A key point for each cluster. Noise is unmatched, and a score is the cosine to the cluster's centre.

    Attributes:
        summarizer: `"lexrank"`, `"lsa"`, `"luhn"`, `"kl"`, `"bart"`, `"pegasus"`, `"legal-pegasus"`,
            a sequence-to-sequence model's name or folder, a function from prompt to answer, or an object.
        clusterer: `"hdbscan"` or `"agglomerative"`.
        encoder: A name, a folder or your own object.
        min_size: The fewest premises in a cluster.
        umap: Reduce the vectors before HDBSCAN.
        distance: Where the agglomerative tree is cut. By default it suits the encoder.
        beams, length_penalty: For a sequence-to-sequence model.
    """

    name: ClassVar[str] = "cluster-summary"

    summarizer: Generator | Summarizer = "lexrank"
    clusterer: str = "hdbscan"
    encoder: Encoder = DEFAULT_ENCODER
    min_size: int = 2
    umap: bool = False
    distance: float | None = None
    beams: int = 4
    length_penalty: float = 1.0

    def __post_init__(self) -> None:
        check_summarizer(self.summarizer)
        check_settings(self.clusterer, self.min_size, self.distance, self.umap)
        check_search(self.beams, self.length_penalty)

    @classmethod
    def paper(cls, **changes: Any) -> ClusterSummary:
        """Legal-BERT, HDBSCAN and Legal-Pegasus. The authors' code also has `umap=True, min_size=10`."""
        return replace(cls("legal-pegasus", encoder=LEGAL_BERT, beams=9, length_penalty=2.0), **changes)

    def find(self, group: Group) -> Finding:
        check_settings(self.clusterer, self.min_size, self.distance, self.umap, len(group.texts))
        texts, vectors = self._represent(group.texts)
        options: dict = {"min_size": self.min_size, "distance": self.distance, "umap": self.umap}
        spread = spread_of(self.encoder)
        labels = cluster(vectors, self.clusterer, weights=group.weights, spread=spread, **options)
        if labels.max() < 0:
            return Finding.nothing(group, f"No {self.min_size} premises are alike enough to form a cluster.")
        if group.limit:
            labels[labels >= group.limit] = -1
        centres = centroids(vectors * group.weights[:, None], labels)
        scores = (vectors * centres[labels]).sum(axis=1).round(6).clip(0, 1)
        order = np.argsort(-scores, kind="stable")
        members = [order[labels[order] == label].tolist() for label in range(len(centres))]
        clusters = [[texts[row] for row in _to_summarize(rows, group)] for rows in members]
        summaries, notes = summarize_clusters(clusters, self.summarizer, self.beams, self.length_penalty)
        key_points = [_key_point(text, rows, group) for text, rows in zip(summaries, members, strict=True)]
        return Finding(key_points, labels, scores, notes=notes)

    def _represent(self, premises: list[str]) -> tuple[list[str], np.ndarray]:
        """A very long premise blurs its point, so its sentence nearest to another premise stands for it."""
        texts, whole = list(premises), embed(premises, self.encoder)
        vectors = whole.copy()
        for row, premise in enumerate(premises):
            if len(premise.split()) > LONG_PREMISE and len(premises) > 1:
                sentences = split_sentences(premise)
                own = embed(sentences, self.encoder)
                best = np.delete(own @ whole.T, row, axis=1).max(axis=1).argmax()
                texts[row], vectors[row] = sentences[best], own[best]
        return texts, vectors


def _to_summarize(rows: list[int], group: Group) -> list[int]:
    """A summariser sees each text once, so a much repeated one that is most of its cluster stands alone."""
    counts = group.weights[rows]
    return list(compress(rows, much_repeated(counts, group) & (counts > counts.sum() / 2))) or rows


def _key_point(text: str, rows: list[int], group: Group) -> KeyPoint:
    """A sentence of a premise has that source. A new one has a speaker if the whole cluster has."""
    source = next((row for row in rows if text in group.texts[row]), None)
    speakers = {group.speakers[row] for row in rows}
    return KeyPoint(text, source, speakers.pop() if len(speakers) == 1 else None)
