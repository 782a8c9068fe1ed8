"""Refuses a bad setting when the method is made, before any model runs."""

from collections.abc import Sequence
from numbers import Integral, Real


def check_choice(choices: tuple[str, ...], **settings: str) -> None:
    for name, value in settings.items():
        if value not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_count(**settings: int | None) -> None:
    for name, value in settings.items():
        if value is not None and not (isinstance(value, Integral) and value >= 1):
            raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")


def check_fraction(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not (isinstance(value, Real) and 0 <= value <= 1):
            raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}.")


def check_words(words: tuple[int, int]) -> None:
    pair = isinstance(words, tuple | list) and len(words) == 2 and all(isinstance(n, Integral) for n in words)
    if not pair or not 1 <= words[0] <= words[1]:
        raise ValueError(f"words must be the fewest and the most words, such as (4, 36), not {words!r}.")


def as_texts(name: str, value: Sequence[str], fewest: int) -> tuple[str, ...]:
    """One string or several, as a tuple without repeats."""
    texts = (value,) if isinstance(value, str) else tuple(value)
    if len(texts) < fewest or not all(isinstance(text, str) and text.strip() for text in texts):
        raise ValueError(f"{name} takes one or more texts, none blank, not {value!r:.80}.")
    return tuple(dict.fromkeys(texts))
