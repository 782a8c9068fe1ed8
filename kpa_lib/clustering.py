"""Vectors to cluster labels."""

from numbers import Integral
from typing import Any

import numpy as np

from kpa_lib.embedding import DEFAULT_ENCODER, Encoder, embed, unit

ALGORITHMS = ("hdbscan", "agglomerative")
MAX_AGGLOMERATIVE = 15_000  # Ward's linkage holds every pair's distance twice: 1.8 GB here.

# These two are in units of `spread`, so that they carry across encoders.
_NOISE_DISTANCE = 0.73  # Further than this from every other vector is noise.
_WARD_CUT = 1.55  # Where Ward's tree is cut: just above the height at which eight paraphrases join.

_NEIGHBOURS = 30  # Of each text, in the graph that HDBSCAN reads.
_LEAST_DISTANCE = 1e-6  # In that graph, where a zero would be no edge at all.
_MAX_SINGLE_CLUSTER = 50  # Up to so many texts may be a single cluster.
_UMAP_NEIGHBOURS, _UMAP_DIMENSIONS = 15, 5  # BERTopic's.
_DEFAULT_SPREAD = 0.78  # `spread_of` the default encoder.
_UNRELATED = [
    "The tenant was evicted without notice.",
    "The witness could not be questioned at the trial.",
    "The newspaper was fined for the article.",
    "The tax was levied on imported goods only.",
    "The children were placed with a foster family.",
    "The prisoner received no medical care.",
]


def cluster(
    vectors: np.ndarray,
    algorithm: str = "hdbscan",
    *,
    weights: np.ndarray | None = None,
    min_size: int = 2,
    distance: float | None = None,
    umap: bool = False,
    spread: float = _DEFAULT_SPREAD,
) -> np.ndarray:
    """A label for each vector: 0 for the largest cluster, then 1 and so on, and -1 for noise.

    The result is seeded and does not depend on the order of the rows. Equal vectors stay together.

    Args:
        vectors: One row per text. Only directions count.
        algorithm: `"hdbscan"`, or `"agglomerative"` for Ward's linkage.
        weights: How many premises each row stands for.
        min_size: The fewest premises in a cluster.
        distance: Where Ward's tree is cut. By default this follows from `spread`.
        umap: Reduce the vectors to five dimensions before HDBSCAN, as BERTopic does.
        spread: The cosine distance between unrelated texts. The default suits MiniLM: see `spread_of`.
    """
    vectors = np.asarray(vectors, np.float32)
    check_settings(algorithm, min_size, distance, umap, len(vectors))
    if not len(vectors):
        return np.empty(0, int)
    if vectors.ndim != 2 or not np.isfinite(vectors).all():
        raise ValueError(f"cluster takes a matrix of finite numbers, but got shape {vectors.shape}.")
    points, rows = np.unique(unit(vectors), axis=0, return_inverse=True)

    labels = np.full(len(points), -1)
    near = np.full(len(points), len(points) > 1)
    if distance is None and len(points) > 1:
        near = _neighbours(points, 1).data ** 2 / 2 <= _NOISE_DISTANCE * spread
    if near.sum() > 1:
        cut = _WARD_CUT * spread**0.5 if distance is None else distance
        # HDBSCAN never answers "one cluster", so Ward's linkage decides whether a few texts make only one.
        if algorithm == "agglomerative" or near.sum() <= _MAX_SINGLE_CLUSTER:
            from scipy.cluster.hierarchy import fclusterdata

            labels[near] = fclusterdata(points[near], cut, "distance", method="ward") - 1
        if algorithm == "hdbscan" and (np.bincount(labels[labels >= 0]) > 1).sum() != 1:
            labels[near] = _hdbscan(points[near], min_size, umap)

    # Noise starts as clusters of one, because a text with enough copies is a cluster by itself.
    labels = np.where(labels < 0, labels.max() + 1 + np.arange(len(points)), labels)[rows]
    sizes = np.bincount(labels, weights)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(sizes >= min_size, ranks, -1)[labels]


def centroids(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The unit vector at the centre of each cluster, in the order of the labels. Noise has none."""
    sums = np.zeros((labels.max(initial=-1) + 1, vectors.shape[1]))
    np.add.at(sums, labels[labels >= 0], vectors[labels >= 0])
    return unit(sums)


def spread_of(encoder: Encoder = DEFAULT_ENCODER) -> float:
    """The mean cosine distance at which an encoder puts a few unrelated legal sentences."""
    vectors = embed(_UNRELATED, encoder)
    return max(float(1 - (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean()), 0.0)


def check_settings(algorithm: str, min_size: int, distance: float | None, umap: bool, size: int = 0) -> None:
    """Refuse what `cluster` would refuse, before any time goes into encoding `size` texts."""
    if algorithm not in ALGORITHMS:
        raise ValueError(f"There is no clusterer {algorithm!r}. Choose from {', '.join(ALGORITHMS)}.")
    if not isinstance(min_size, Integral) or min_size < 2:
        raise ValueError(f"min_size must be a whole number of at least 2, not {min_size!r}.")
    if distance is not None and (algorithm != "agglomerative" or not distance > 0):
        raise ValueError(f"distance must be above 0, with 'agglomerative': got {distance}, {algorithm!r}.")
    if umap and algorithm != "hdbscan":
        raise ValueError("umap=True needs 'hdbscan': Ward's linkage works on the unit vectors.")
    if algorithm == "agglomerative" and size > MAX_AGGLOMERATIVE:
        raise ValueError(
            f"Agglomerative clustering compares every pair, so it takes at most {MAX_AGGLOMERATIVE:,} "
            f"distinct texts in a group, not {size:,}. Use 'hdbscan', or smaller groups."
        )


def _neighbours(points: np.ndarray, count: int) -> Any:
    """A sparse matrix of the distances from each point to its nearest others, computed in blocks."""
    from sklearn.neighbors import kneighbors_graph

    return kneighbors_graph(points, min(count, len(points) - 1), mode="distance")


def _hdbscan(points: np.ndarray, min_size: int, umap: bool) -> np.ndarray:
    if len(points) < 2 * min_size:  # Too few for two clusters, which is the least that it finds.
        return np.full(len(points), -1)
    from hdbscan import HDBSCAN
    from scipy.sparse import diags

    if umap and len(points) > _UMAP_DIMENSIONS + 1:
        from umap import UMAP

        repeatable = {"random_state": 0, "n_jobs": 1, "compatibility_layout": True}
        sizes = {"n_neighbors": min(_UMAP_NEIGHBOURS, len(points) - 1), "n_components": _UMAP_DIMENSIONS}
        points = UMAP(metric="cosine", min_dist=0.0, **sizes, **repeatable).fit_transform(points)
    # A neighbour graph stands in for the n-by-n matrix. To connect it, each point is tied to the next.
    graph = _neighbours(points, max(_NEIGHBOURS, min_size))
    graph.data = np.maximum(graph.data, _LEAST_DISTANCE)
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1).astype(float)
    graph = graph.maximum(diags(np.maximum(steps, _LEAST_DISTANCE), 1))
    model = HDBSCAN(min_size, min_samples=min_size - 1, metric="precomputed")
    return model.fit_predict(graph.maximum(graph.T).tocsr())
