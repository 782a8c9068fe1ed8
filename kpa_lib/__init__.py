"""Key point analysis for legal text: a table of premises goes in, an `Analysis` comes out."""

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.storage import load_analysis
from kpa_lib.evaluation.comparison import compare
from kpa_lib.methods import CandidateSelection, ClaimSelection, ClusterSummary, PageRank
from kpa_lib.pipeline.discovery import analyze
from kpa_lib.pipeline.revision import revise
from kpa_lib.pipeline.supplied import match
from kpa_lib.runtime.version import __version__
from kpa_lib.sources.datasets import load_argkp, load_echr, load_sample
from kpa_lib.sources.judgments.reading import read_judgments
from kpa_lib.sources.tables import read_premises
from kpa_lib.views.plots import plot_key_points
from kpa_lib.views.subsets import breakdown, contrast

__all__ = [
    "Analysis",
    "CandidateSelection",
    "ClaimSelection",
    "ClusterSummary",
    "PageRank",
    "__version__",
    "analyze",
    "breakdown",
    "compare",
    "contrast",
    "load_analysis",
    "load_argkp",
    "load_echr",
    "load_sample",
    "match",
    "plot_key_points",
    "read_judgments",
    "read_premises",
    "revise",
]
