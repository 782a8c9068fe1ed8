"""What the argument and speaker models share: hashed words, means over neighbours, and their weights."""

import re
import unicodedata
import zlib
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

BUCKETS = 50_021
WEIGHTS = Path(__file__).parents[1] / "weights" / "mining.npz"
_TOKEN = re.compile(r"[^\W\d]+|\d+|[:?§(“”]")


class Bags(NamedTuple):
    """A sparse matrix with a row of hashed terms for each sentence, in compressed row form."""

    values: np.ndarray
    columns: np.ndarray
    starts: np.ndarray

    def times(self, weights: np.ndarray) -> np.ndarray:
        return np.add.reduceat(weights[self.columns] * self.values[:, None], self.starts[:-1])


@cache
def weights() -> dict[str, np.ndarray]:
    """The arrays that training/train_mining.py wrote."""
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


def tokens(text: str) -> list[str]:
    """Lower-case words and a few signs. Of a number, only its length is kept."""
    found = _TOKEN.findall(unicodedata.normalize("NFC", text).lower())
    return ["0" * len(token) if token.isdigit() else token for token in found]


def terms(words: list[str]) -> list[str]:
    """Words, pairs of words, and the opening words by their position."""
    pairs = [f"{a} {b}" for a, b in pairwise(["^", *words, "$"])]
    return [*words, *pairs, *(f"{place}:{word}" for place, word in enumerate(words[:4]))]


def bags(rows: Iterable[Iterable[str]]) -> Bags:
    """Each row's distinct terms, damped so that a long row does not outweigh a short one."""
    hashed = [sorted({zlib.crc32(term.encode()) % BUCKETS for term in row}) for row in rows]
    sizes = np.array([len(row) for row in hashed])
    return Bags(np.repeat(sizes**-0.4, sizes), np.concatenate(hashed), np.r_[0, sizes.cumsum()])


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """Each row's neighbour `by` rows on. At the ends, the first or last row."""
    return values[np.clip(np.arange(len(values)) + by, 0, len(values) - 1)]


def runs(keys: Sequence[Hashable]) -> np.ndarray:
    """The serial number of each row's run of equal keys."""
    lengths = [len(list(run)) for _, run in groupby(keys)]
    return np.repeat(np.arange(len(lengths)), lengths)


def run_means(values: np.ndarray, run: np.ndarray, by: int = 0) -> np.ndarray:
    """For each row, the mean over its run, or over the run `by` runs on."""
    means = np.add.reduceat(values, np.flatnonzero(np.diff(run, prepend=-1))) / np.bincount(run)[:, None]
    return shifted(means, by)[run]


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
