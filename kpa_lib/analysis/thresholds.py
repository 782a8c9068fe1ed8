"""The least score that counts as a match. `benchmarks/matching.py` prints the precision of each name."""

from numbers import Real

THRESHOLDS = {"strict": 0.8, "normal": 0.6, "loose": 0.3}
MIN_COUNT = 2  # The fewest premises that make a key point.


def resolve_threshold(threshold: float | str) -> float:
    """A threshold as a number."""
    if isinstance(threshold, str) and threshold in THRESHOLDS:
        return THRESHOLDS[threshold]
    if isinstance(threshold, Real) and 0 <= float(threshold) <= 1:
        return float(threshold)
    raise ValueError(f"threshold must be from 0 to 1 or one of {', '.join(THRESHOLDS)}, not {threshold!r}.")
