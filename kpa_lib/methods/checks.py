"""Refuses a bad setting when the method is made, before any model runs."""

from numbers import Integral, Real
from typing import Any

from kpa_lib.analysis.thresholds import resolve_threshold
from kpa_lib.summarization import check_summarizer

_COUNTS = ("count", "per_topic", "max_key_points")
_FRACTIONS = ("damping", "min_quality", "min_match", "min_similarity", "max_similarity")
_CHOICES = {
    "granularity": ("broad", "normal", "fine"),
    "variant": ("quantitative", "clustering"),
    "rank": ("pagerank", "uniform", "degree"),
}


class CheckedSettings:
    """The base of a method's dataclass. A setting's name means the same in every method."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None or getattr(type(self), name, "") is not None:  # None only as a default.
                vars(self)[name] = checked(name, value)


def checked(name: str, value: Any) -> Any:
    """A setting as it is kept, or an error that says what it may be."""
    if name == "threshold":
        resolve_threshold(value)
    elif name == "summarizer":
        check_summarizer(value)
    elif name in _CHOICES and value not in _CHOICES[name]:
        raise ValueError(f"{name} must be one of {', '.join(_CHOICES[name])}, not {value!r}.")
    elif name in _COUNTS and not (isinstance(value, Integral) and int(value) >= 1):
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
    elif name in _FRACTIONS and not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}.")
    elif name == "words" and not _is_range(value):
        raise ValueError(f"words must be the fewest and the most words, such as (4, 36), not {value!r}.")
    elif name in ("keep", "topics"):
        value = (value,) if isinstance(value, str) else tuple(dict.fromkeys(value))
        if (name == "topics" and not value) or not all(isinstance(one, str) and one.strip() for one in value):
            raise ValueError(f"{name} takes one or more texts, none blank, not {value!r:.80}.")
    return value


def _is_range(value: Any) -> bool:
    pair = isinstance(value, tuple | list) and len(value) == 2 and all(isinstance(n, Integral) for n in value)
    return pair and 1 <= value[0] <= value[1]
