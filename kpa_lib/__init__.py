"""Key point analysis for legal text: a table of premises goes in, an `Analysis` comes out."""

from typing import TYPE_CHECKING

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
from kpa_lib.views.subsets import breakdown, contrast

__all__ = ["Analysis", "__version__", "analyze", "load_analysis", "match", "revise"]
__all__ += ["load_argkp", "load_echr", "load_sample", "read_judgments", "read_premises"]
__all__ += ["CandidateSelection", "ClaimSelection", "ClusterSummary", "PageRank"]
__all__ += ["breakdown", "compare", "contrast", "plot_key_points"]

if TYPE_CHECKING:
    from kpa_lib.views.plots import plot_key_points
else:  # matplotlib is slow to load, so it waits until the plot is asked for.

    def __getattr__(name: str) -> object:
        if name != "plot_key_points":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from kpa_lib.views.plots import plot_key_points

        return plot_key_points

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
