"""The methods, and their short names."""

from collections.abc import Callable
from functools import partial

from kpa_lib.methods.base import Method
from kpa_lib.methods.candidate_selection import CandidateSelection
from kpa_lib.methods.cluster_summary import ClusterSummary
from kpa_lib.methods.default.claim_selection import ClaimSelection
from kpa_lib.methods.enigma import Enigma as Enigma  # It has no short name: it needs references.
from kpa_lib.methods.page_rank import PageRank
from kpa_lib.methods.potential_key_points import PotentialKeyPoints
from kpa_lib.methods.smatch_to_pr import SMatchToPR

METHODS: dict[str, Callable[[], Method]] = {
    "default": ClaimSelection,
    "candidate-selection": CandidateSelection,
    "candidate-selection-paper": CandidateSelection.paper,
    "cluster-summary": ClusterSummary,
    "cluster-summary-agglomerative": partial(ClusterSummary, clusterer="agglomerative"),
    "cluster-summary-paper": ClusterSummary.paper,
    "pagerank": PageRank,
    "pagerank-clustering": partial(PageRank, variant="clustering"),
    "pagerank-paper": PageRank.paper,
    "pagerank-clustering-paper": partial(PageRank.paper, "clustering"),
    "smatchtopr": SMatchToPR,
    "potential-kps": PotentialKeyPoints,
}


def resolve_method(method: Method | str) -> Method:
    """A method, from itself or from its short name."""
    if isinstance(method, str):
        if method not in METHODS:
            raise ValueError(f"There is no method {method!r}. The short names are {', '.join(METHODS)}.")
        return METHODS[method]()
    if isinstance(method, type) or not hasattr(method, "find"):
        raise TypeError(f"Expected a method such as PageRank(), or a short name, but got {method!r:.80}.")
    return method
