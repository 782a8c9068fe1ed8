"""Key point analysis for legal text: a table of premises goes in, an `Analysis` comes out."""

from typing import Any

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.storage import load_analysis
from kpa_lib.evaluation.comparison import compare
from kpa_lib.methods import CandidateSelection, ClaimSelection, ClusterSummary, PageRank
from kpa_lib.pipeline.discovery import analyze
from kpa_lib.pipeline.revision import revise
from kpa_lib.pipeline.supplied import match
from kpa_lib.runtime.version import __version__
from kpa_lib.sources.datasets import load_argkp, load_echr, load_sample
from kpa_lib.sources.judgments.reading import read_holdings, read_judgments
from kpa_lib.sources.tables import read_premises
from kpa_lib.views.subsets import breakdown, contrast

__all__ = ["Analysis", "__version__", "analyze", "load_analysis", "match", "revise"]
__all__ += ["load_argkp", "load_echr", "load_sample", "read_holdings", "read_judgments", "read_premises"]
__all__ += ["CandidateSelection", "ClaimSelection", "ClusterSummary", "PageRank"]
__all__ += ["breakdown", "compare", "contrast", "plot_key_points"]


def plot_key_points(result: Analysis, top: int = 12, *, unit: str = "premise") -> Any:
    """A matplotlib `Figure` of the `top` key points with most premises or cases, by speaker."""
    from kpa_lib.views import plots  # matplotlib is slow to load.

    return plots.plot_key_points(result, top, unit=unit)
