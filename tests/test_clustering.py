import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpa_lib.clustering import ALGORITHMS, MAX_AGGLOMERATIVE, centroids, cluster, spread_of
from kpa_lib.embedding import embed

each_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def blobs(sizes, seed=0, noise=0.3):
    """Vectors around one axis for each size, and the axis of each."""
    truth = np.repeat(range(len(sizes)), sizes)
    scatter = np.random.default_rng(seed).normal(0, noise / 16, (len(truth), 256))
    return np.eye(256)[truth] + scatter, truth


@each_algorithm
def test_clusters_are_numbered_by_size_and_a_loner_is_noise(algorithm):
    vectors, truth = blobs([4, 9, 1, 6])
    assert cluster(vectors, algorithm).tolist() == np.array([2, 0, -1, 1])[truth].tolist()


@each_algorithm
def test_clusters_larger_than_the_neighbour_graph_are_found(algorithm):
    vectors, truth = blobs([300, 200, 100])
    assert cluster(vectors, algorithm).tolist() == truth.tolist()


def test_umap_finds_the_same_clusters_and_none_in_random_vectors():
    vectors, truth = blobs([30, 20])
    assert cluster(vectors, umap=True, min_size=10).tolist() == truth.tolist()
    assert set(cluster(np.random.default_rng(0).normal(size=(60, 256)), umap=True)) == {-1}
    assert cluster(np.ones((20, 4)), umap=True).tolist() == [0] * 20
    vectors, truth = blobs([4, 3])
    assert len(cluster(vectors, umap=True)) == 7


@each_algorithm
def test_copies_and_weights_count_towards_the_least_size(algorithm):
    assert cluster(np.ones((20, 4)), algorithm).tolist() == [0] * 20
    assert cluster(np.ones((1, 4)), algorithm).tolist() == [-1]
    assert cluster(np.eye(3), algorithm, weights=np.array([2, 1, 5]), min_size=2).tolist() == [1, -1, 0]
    assert cluster(np.eye(3), algorithm, weights=np.array([2, 1, 5]), min_size=3).tolist() == [-1, -1, 0]


@each_algorithm
@given(st.lists(st.integers(1, 8), min_size=1, max_size=6), st.integers(0, 99), st.integers(2, 4))
def test_order_does_not_matter_and_no_cluster_is_too_small(algorithm, sizes, seed, min_size):
    vectors, _ = blobs(sizes, seed, noise=0.9)
    order = np.random.default_rng(seed).permutation(len(vectors))
    labels = cluster(vectors, algorithm, min_size=min_size)
    assert cluster(vectors[order], algorithm, min_size=min_size).tolist() == labels[order].tolist()
    assert (np.bincount(labels[labels >= 0]) >= min_size).all()


def test_an_explicit_distance_is_obeyed():
    vectors, _ = blobs([3, 3, 1])
    assert set(cluster(vectors, "agglomerative", distance=10)) == {0}
    assert set(cluster(vectors, "agglomerative", distance=0.01)) == {-1}


@each_algorithm
def test_the_spread_carries_the_defaults_to_an_encoder_with_high_cosines(algorithm):
    class Cramped:
        def encode(self, texts):
            return np.c_[embed(texts), np.full(len(texts), 3)]

    assert spread_of(Cramped()) == pytest.approx(spread_of() / 10, rel=1e-3)
    vectors, _ = blobs([3, 2, 1])
    labels = cluster(np.c_[vectors, np.full(6, 3)], algorithm, spread=spread_of(Cramped()))
    assert labels.tolist() == [0, 0, 0, 1, 1, -1]


def test_centroids_leave_noise_out():
    centres = centroids(np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]]), np.array([0, 0, -1, 1]))
    assert centres == pytest.approx(np.array([[0.5**0.5, 0.5**0.5], [0, -1]]))


@pytest.mark.parametrize(
    ("vectors", "settings", "message"),
    [
        (np.eye(3), {"algorithm": "kmeans"}, "kmeans"),
        (np.eye(3), {"min_size": 1}, "min_size"),
        (np.eye(3), {"distance": 1.0}, "agglomerative"),
        (np.eye(3), {"algorithm": "agglomerative", "umap": True}, "hdbscan"),
        (np.full((3, 2), np.nan), {}, "finite"),
        (np.ones((MAX_AGGLOMERATIVE + 1, 2)), {"algorithm": "agglomerative"}, "at most 15,000"),
    ],
)
def test_bad_input_is_refused(vectors, settings, message):
    with pytest.raises(ValueError, match=message):
        cluster(vectors, **settings)
