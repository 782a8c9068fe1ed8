"""How likely is it that a premise makes a key point?"""

from kpa_lib.analysis.thresholds import THRESHOLDS
from kpa_lib.matching.scoring import Matcher, best_matches, estimate, models_of, pair_scores

__all__ = ["THRESHOLDS", "Matcher", "best_matches", "estimate", "models_of", "pair_scores"]
