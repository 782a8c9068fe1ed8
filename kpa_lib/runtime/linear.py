"""What the small linear models share: their weights, bags of hashed words, and means over neighbours."""

import re
import unicodedata
import zlib
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

WEIGHTS_FOLDER = Path(__file__).parents[1] / "weights"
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


@cache
def load_weights(path: Path, dtype: type | None = None) -> dict[str, np.ndarray]:
    """The arrays that a script in training/ wrote."""
    with np.load(path) as arrays:
        return {name: np.asarray(array, dtype) for name, array in arrays.items()}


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


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """For each row, the row at the offset `by`. Past either end, the first or last row."""
    return values[np.clip(np.arange(len(values)) + by, 0, len(values) - 1)]


def runs(keys: Sequence[Hashable]) -> np.ndarray:
    """Numbers each run of equal keys: a, a, b, a gives 0, 0, 1, 2."""
    lengths = [len(list(run)) for _, run in groupby(keys)]
    return np.repeat(np.arange(len(lengths)), lengths)


def run_means(values: np.ndarray, run: np.ndarray, by: int = 0) -> np.ndarray:
    """For each row, the mean over its run, or over the run at the offset `by`."""
    means = np.add.reduceat(values, np.flatnonzero(np.diff(run, prepend=-1))) / np.bincount(run)[:, None]
    return shifted(means, by)[run]
