"""Reads whole judgments: their formats, their structure, which sentences argue and who speaks."""

from kpa_lib.sources.premises import MAX_PREMISE_CHARACTERS

# How large one judgment may be. A judgment of 500 pages has about 1.3 million characters.
LIMITS = {
    "pages": 3_000,
    "tags": 2_000_000,
    "characters": 10_000_000,
    "lines": 300_000,
    "sentences": 100_000,
    "characters in one sentence": MAX_PREMISE_CHARACTERS,
}


def check_limit(what: str, count: int) -> None:
    """Refuse a count that is over its limit."""
    if count > LIMITS[what]:
        raise ValueError(f"it has {count:,} {what}; the limit is {LIMITS[what]:,}")
