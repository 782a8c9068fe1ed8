"""What the argument and speaker models share: means over neighbours, and their weights."""

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).parents[2] / "weights" / "mining.npz"


@cache
def weights() -> dict[str, np.ndarray]:
    """The arrays that training/train_mining.py wrote."""
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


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


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
