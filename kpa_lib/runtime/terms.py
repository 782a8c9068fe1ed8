"""Sentences as bags of hashed words, for small linear models."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

BUCKETS = 50_021
# The shipped linear models were trained with these.
_OPENING_WORDS = 4
_LENGTH_DAMPING = 0.4  # 0.5 would give every row length one.
_TOKEN = re.compile(r"[^\W\d]+|\d+|[:?§(“”]")


class Bags(NamedTuple):
    """A sparse matrix with a row of hashed terms for each sentence, in compressed row form."""

    values: np.ndarray
    columns: np.ndarray
    starts: np.ndarray

    def times(self, weights: np.ndarray) -> np.ndarray:
        return np.add.reduceat(weights[self.columns] * self.values[:, None], self.starts[:-1])


def tokens(text: str) -> list[str]:
    """Lower-case words and a few signs. Of a number, only its length is kept."""
    found = _TOKEN.findall(unicodedata.normalize("NFC", text).lower())
    return ["0" * len(token) if token.isdigit() else token for token in found]


def terms(words: list[str]) -> list[str]:
    """Words, pairs of words, and the opening words by their position."""
    pairs = [f"{a} {b}" for a, b in pairwise(["^", *words, "$"])]
    return [*words, *pairs, *(f"{place}:{word}" for place, word in enumerate(words[:_OPENING_WORDS]))]


def bags(rows: Iterable[Iterable[str]]) -> Bags:
    """Each row's distinct terms, damped so that a long row does not outweigh a short one."""
    hashed = [sorted({zlib.crc32(term.encode()) % BUCKETS for term in row}) for row in rows]
    sizes = np.array([len(row) for row in hashed])
    return Bags(np.repeat(sizes**-_LENGTH_DAMPING, sizes), np.concatenate(hashed), np.r_[0, sizes.cumsum()])
