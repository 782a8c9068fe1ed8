"""Ranks texts by how central they are among their neighbours, and picks some that differ."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

Graph = Any  # A networkx graph. Its import is slow, so it waits until one is needed.
MAX_EDGES = 2_000_000
_MAX_STEPS, _TOLERANCE = 100_000, 1e-12  # Of the power iteration.


def similarity_graph(similarity: np.ndarray, threshold: float = 0.0) -> Graph:
    """A node for each row of a symmetric matrix, and an edge, weighted by its similarity, above `threshold`.

    There are no negative weights, on which PageRank diverges, and no self-loops, which lift isolated nodes.
    """
    import networkx as nx

    similarity = np.asarray(similarity)
    if similarity.ndim != 2 or len(similarity) != similarity.shape[1] or not np.isfinite(similarity).all():
        raise ValueError(f"Similarities must be a square matrix of finite numbers; got {similarity.shape}.")
    linked = np.triu(similarity > max(threshold, 0), k=1)
    if (edges := np.count_nonzero(linked)) > MAX_EDGES:
        raise ValueError(
            f"{edges:,} pairs have a similarity above {threshold:.2f}, and a graph may have {MAX_EDGES:,} "
            "edges: their number is quadratic in the texts. Raise that threshold, or use smaller groups."
        )
    rows, columns = np.nonzero(linked)
    weighted_edges = zip(rows.tolist(), columns.tolist(), similarity[linked].tolist(), strict=True)
    graph = nx.empty_graph(len(similarity))
    graph.add_weighted_edges_from(weighted_edges)
    return graph


def pagerank(graph: Graph, damping: float = 0.85, prior: np.ndarray | None = None) -> np.ndarray:
    """The score of each node, in the graph's order. The scores sum to 1.

    A walker follows an edge with probability `damping`, and otherwise restarts at a node drawn in proportion
    to `prior`. Without a prior, a node in a lone pair scores as much as one in a clique of fifty.
    """
    import networkx as nx

    if not 0 <= damping < 1:
        raise ValueError(f"damping must be at least 0 and under 1, not {damping!r}.")
    restart = np.ones(len(graph)) if prior is None else np.asarray(prior, float)
    if restart.shape != (len(graph),) or not (restart >= 0).all() or (len(graph) and not restart.any()):
        raise ValueError(f"The prior must be {len(graph)} numbers, none negative and not all zero.")
    scores = nx.pagerank(graph, damping, dict(zip(graph, restart, strict=True)), _MAX_STEPS, _TOLERANCE)
    return np.array([scores[node] for node in graph])


def pick_distinct(
    ranking: Iterable[int],
    similarity: np.ndarray,
    below: float,
    count: int,
    accept: Callable[[int], bool] | None = None,
) -> list[int]:
    """The first `count` positions of `ranking` whose similarity to each one picked before is under `below`.

    `accept` is a further test, asked only about a position that would otherwise be picked.
    """
    picked: list[int] = []
    for position in map(int, ranking):
        if len(picked) >= count:
            break
        if (similarity[position, picked] < below).all() and (accept is None or accept(position)):
            picked.append(position)
    return picked
