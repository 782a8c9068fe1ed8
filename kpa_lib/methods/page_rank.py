"""Method III: the most central premises of a similarity graph."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np

from kpa_lib.analysis.thresholds import MIN_COUNT, resolve_threshold
from kpa_lib.clustering import centroids, cluster, spread_of
from kpa_lib.embedding import DEFAULT_ENCODER, LEGAL_BERT, Encoder, embed
from kpa_lib.matching import Matcher, estimate, pair_scores
from kpa_lib.methods.base import Finding, Group
from kpa_lib.methods.candidates import Passages, quoting, repeated_first, without_restatements
from kpa_lib.methods.checks import CheckedSettings
from kpa_lib.pagerank import Graph, pagerank, pick_distinct, similarity_graph
from kpa_lib.sources.premises import Premises, as_premises, tidy

SCHEDULE = {0: 3, 40: 6, 80: 9, 120: 12}
"""From so many premises, so many key points."""

_NEIGHBOUR_DISTANCE = 0.6  # At most, as a share of the distance between unrelated texts.
_MEAN_NEIGHBOURS = 20  # At most.
_MATCH_CANDIDATES = 10  # The nearest premises among which a node's second match is sought.


@dataclass(frozen=True, kw_only=True)
class PageRank(CheckedSettings):
    """Method III: central premises that differ from each other. Quadratic in a group's size.

    Args:
        variant: `"quantitative"` seeks 3, 6, 9 or 12 key points, by the number of premises.
            `"clustering"` seeks one for each HDBSCAN cluster.
        count: How many key points to seek, instead of the variant's number.
        rank: `"pagerank"` restarts at a node in proportion to its neighbours, `"uniform"` is PageRank that
            restarts anywhere, and `"degree"` only counts the neighbours.
        damping: PageRank's probability of following an edge.
        min_similarity: Premises with a higher cosine are neighbours. The default suits encoder and group.
        max_similarity: Key points have a lower cosine than this with each other. By default it is the
            automatic `min_similarity`, or for `"clustering"` the mean cosine between centroids.
        words: Rank the sentences with between so many words, instead of whole premises.
        encoder: As for `embed`.
        threshold: The least match probability for a premise to count, as for `match`.
        matcher: As for `match`.
    """

    name: ClassVar[str] = "pagerank"

    variant: Literal["quantitative", "clustering"] = "quantitative"
    count: int | None = None
    rank: Literal["pagerank", "uniform", "degree"] = "pagerank"
    damping: float = 0.85
    min_similarity: float | None = None
    max_similarity: float | None = None
    words: tuple[int, int] | None = None
    encoder: Encoder = DEFAULT_ENCODER
    threshold: float | str = "loose"
    matcher: Matcher = "default"

    @classmethod
    def paper(cls, variant: Literal["quantitative", "clustering"] = "quantitative", **changes: Any) -> Self:
        """The paper's settings: Legal-BERT, a count of cosines above 0.8, and key points under 0.4."""
        preset = cls(variant=variant, rank="degree", encoder=LEGAL_BERT, min_similarity=0.8)
        return replace(replace(preset, max_similarity=0.4 if variant == "quantitative" else None), **changes)

    def find(self, group: Group) -> Finding:
        nodes = self._nodes(group.texts, group.weights)
        if not nodes.texts:
            return Finding.nothing(group, f"No sentence has a length within words={self.words}.")
        vectors = embed(nodes.texts, self.encoder)
        cosines = vectors @ vectors.T
        graph = self._graph(nodes, cosines)
        support, scores = (np.array([value for _, value in graph.nodes(key)]) for key in ("support", "score"))
        if support.max() < MIN_COUNT:
            least = graph.graph["threshold"]
            return Finding.nothing(group, f"No two premises have a cosine above {least:.2f}.")

        count, apart = self._plan(group, nodes, vectors)
        apart = self._neighbour_cosine(cosines) if apart is None else apart
        order = repeated_first(np.lexsort((-support, -scores)), nodes.weights, group)
        order, accept = order[support[order] >= MIN_COUNT], partial(self._has_second_match, nodes, cosines)
        chosen = nodes.take(pick_distinct(order, cosines, apart, min(count, group.limit or count), accept))
        if self.max_similarity is None:
            chosen = without_restatements(chosen, self.matcher)
        return quoting(group, chosen, self.matcher, self.threshold)

    def graph(self, premises: Premises) -> Graph:
        """The graph that ranks one group's premises.

        A node has `text`, `score` and `support`: how many premises it and its neighbours stand for.
        """
        nodes = self._nodes(tidy(as_premises(premises)["text"]).tolist())
        vectors = embed(nodes.texts, self.encoder)
        return self._graph(nodes, vectors @ vectors.T)

    def _nodes(self, texts: list[str], weights: np.ndarray | None = None) -> Passages:
        nodes = Passages.of(texts, weights, whole=self.words is None)
        return nodes if self.words is None else nodes.take(nodes.sized(self.words))

    def _graph(self, nodes: Passages, cosines: np.ndarray) -> Graph:
        least = self._neighbour_cosine(cosines) if self.min_similarity is None else self.min_similarity
        graph = similarity_graph(cosines, least)
        support = np.array([nodes.weights[[node, *graph[node]]].sum() for node in graph])
        prior = support if self.rank == "pagerank" else None
        scores = support if self.rank == "degree" else pagerank(graph, self.damping, prior).round(10)
        graph.graph["threshold"] = least
        for node, text in enumerate(nodes.texts):
            graph.add_node(node, text=text, score=float(scores[node]), support=int(support[node]))
        return graph

    def _neighbour_cosine(self, cosines: np.ndarray) -> float:
        """The cosine of neighbours for this encoder, raised where a node would have too many on average."""
        least = 1 - _NEIGHBOUR_DISTANCE * spread_of(self.encoder)
        above = cosines[np.triu(cosines > least, k=1)]
        surplus = len(above) - _MEAN_NEIGHBOURS * len(cosines) // 2
        return float(np.partition(above, surplus - 1)[surplus - 1]) if surplus > 0 else least

    def _plan(self, group: Group, nodes: Passages, vectors: np.ndarray) -> tuple[int, float | None]:
        """How many key points to seek, and the cosine to keep them under, if one is set."""
        if self.variant == "quantitative":
            scheduled = max(count for size, count in SCHEDULE.items() if group.weights.sum() >= size)
            return self.count or scheduled, self.max_similarity
        centres = centroids(vectors, cluster(vectors, weights=nodes.weights, spread=spread_of(self.encoder)))
        apart = self.max_similarity
        if apart is None and len(centres) > 1:
            apart = float((centres @ centres.T)[np.triu_indices(len(centres), 1)].mean())
        return self.count or max(len(centres), 1), apart

    def _has_second_match(self, nodes: Passages, cosines: np.ndarray, node: int) -> bool:
        """Whether a second premise matches the node. Without one, it would only waste a place."""
        if nodes.weights[node] >= MIN_COUNT:
            return True
        near = np.argsort(-cosines[node], kind="stable")[:_MATCH_CANDIDATES]
        others = [nodes.texts[other] for other in near if nodes.holders[other] != nodes.holders[node]]
        if not others:
            return False
        point = [nodes.texts[node]]
        likeliest = others[estimate(others, point, self.matcher).argmax()]
        return bool(pair_scores([likeliest], point, self.matcher)[0] >= resolve_threshold(self.threshold))
