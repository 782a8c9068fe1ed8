"""Key point analysis for legal text: a table of premises goes in, an `Analysis` comes out."""

from kpa_lib.analysis import Analysis
from kpa_lib.pipeline import analyze, match
from kpa_lib.sources.datasets import load_argkp, load_echr, load_sample
from kpa_lib.sources.tables import read_premises
from kpa_lib.version import __version__

__all__ = ["Analysis", "__version__", "analyze", "load_argkp", "load_echr", "load_sample", "match", "read_premises"]
