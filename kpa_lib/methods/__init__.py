"""The methods, and their short names."""

from collections.abc import Callable

from kpa_lib.methods.base import Method

METHODS: dict[str, Callable[[], Method]] = {}


def resolve_method(method: Method | str) -> Method:
    """A method, from itself or from its short name."""
    if isinstance(method, str):
        if method not in METHODS:
            raise ValueError(f"There is no method {method!r}. The short names are {', '.join(METHODS)}.")
        return METHODS[method]()
    if isinstance(method, type) or not hasattr(method, "find"):
        raise TypeError(f"Expected a method such as PageRank(), or a short name, but got {method!r:.80}.")
    return method
