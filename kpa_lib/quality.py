"""How good an argument is, as the raters of IBM-ArgQ-Rank-30k (Gretz et al. 2020) would judge it."""

from collections.abc import Iterable

import numpy as np

from kpa_lib.embedding import embed
from kpa_lib.runtime.linear import WEIGHTS_FOLDER, load_weights

WEIGHTS = WEIGHTS_FOLDER / "quality.npz"


def argument_quality(texts: Iterable[str]) -> np.ndarray:
    """A score from 0 to 1 for each text, from a linear head on the default encoder's vectors.

    The head learnt from short debate arguments, which average 0.79, and sees no topic. On legal text,
    compare its scores with each other rather than with a fixed number.
    """
    vectors = embed(texts)
    if not len(vectors):
        return np.empty(0)
    head = load_weights(WEIGHTS)
    # Summed row by row, so that a score cannot depend on the texts beside it.
    return np.clip((vectors * head["weights"]).sum(axis=1) + head["bias"], 0, 1)
