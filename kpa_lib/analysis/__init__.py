"""The result type, its counting and its saved form."""

from kpa_lib.analysis.result import Analysis, tally

__all__ = ["Analysis", "tally"]
