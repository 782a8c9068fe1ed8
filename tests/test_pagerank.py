import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from kpa_lib.pagerank import pagerank, pick_distinct, similarity_graph


def symmetric(seed, size):
    values = np.random.default_rng(seed).uniform(-1, 1, (size, size))
    return (values + values.T) / 2


def test_scores_solve_the_pagerank_equation():
    weights = np.abs(symmetric(0, 6)) * (1 - np.eye(6))
    prior = np.arange(1.0, 7.0)
    scores = pagerank(similarity_graph(weights), damping=0.2, prior=prior)
    assert scores == pytest.approx(
        0.2 * weights.T @ (scores / weights.sum(axis=1)) + 0.8 * prior / prior.sum()
    )


def test_the_graph_has_no_loops_and_no_negative_weights():
    similarity = np.array([[1, 0.9, -0.5], [0.9, 1, 0.3], [-0.5, 0.3, 1]])
    assert list(similarity_graph(similarity, 0.3).edges(data="weight")) == [(0, 1, 0.9)]
    assert list(similarity_graph(similarity, -1).edges) == [(0, 1), (1, 2)]
    assert pagerank(similarity_graph(similarity, 0.3)).argmin() == 2


def test_a_prior_tells_a_large_clique_from_a_pair():
    cliques = block_diag(np.ones((2, 2)), np.ones((6, 6)))
    graph = similarity_graph(cliques)
    assert pagerank(graph) == pytest.approx(1 / 8)
    assert pagerank(graph, prior=cliques.sum(axis=1)) == pytest.approx([0.05] * 2 + [0.15] * 6)


@given(st.integers(0, 1000), st.integers(1, 12), st.floats(-1, 1))
def test_scores_are_a_distribution_that_follows_the_rows(seed, size, threshold):
    similarity, order = symmetric(seed, size), np.random.default_rng(seed).permutation(size)
    scores = pagerank(similarity_graph(similarity, threshold))
    assert scores.sum() == pytest.approx(1) and (scores > 0).all()
    assert pagerank(similarity_graph(similarity[order][:, order], threshold)) == pytest.approx(scores[order])


def test_pick_distinct_skips_the_similar_and_the_refused():
    similarity = block_diag(np.ones((2, 2)), 1, 1)
    assert pick_distinct([1, 0, 3, 2], similarity, 0.5, 2) == [1, 3]
    assert pick_distinct([1, 0, 3, 2], similarity, 0.5, 9, accept=lambda node: node != 1) == [0, 3, 2]


def test_bad_input_is_refused():
    graph = similarity_graph(np.eye(2))
    for matrix in (np.ones((2, 3)), np.full((2, 2), np.nan)):
        with pytest.raises(ValueError, match="square matrix of finite"):
            similarity_graph(matrix)
    with pytest.raises(ValueError, match="damping"):
        pagerank(graph, damping=1)
    with pytest.raises(ValueError, match="prior"):
        pagerank(graph, prior=np.zeros(2))
    with pytest.raises(ValueError, match="quadratic"):
        similarity_graph(np.ones((2_001, 2_001), np.float32))
