"""Points that recur in human rights cases, model-written, for premises that share a point but no wording."""

from functools import cache

import numpy as np

from kpa_lib.trained_matcher import SHIPPED, trained_matcher

TEXTS = SHIPPED.parent / "stock_points.txt"
VECTORS = SHIPPED.parent / "stock_points.npy"
_NEAR = 0.55  # The cosine from which a stock point may fit a sentence.


def stock_points_near(sentences: list[str]) -> list[str]:
    """The stock points that lie near two or more of the sentences, and are among the nearest to one."""
    texts, vectors = _stock()
    cosines = trained_matcher().vectors(sentences) @ vectors.T
    nearest = np.unique(np.argpartition(-cosines, 2, axis=1)[:, :2])
    return [texts[row] for row in nearest if (cosines[:, row] >= _NEAR).sum() >= 2]


@cache
def _stock() -> tuple[list[str], np.ndarray]:
    return TEXTS.read_text("utf-8").splitlines(), np.load(VECTORS).astype(np.float32)
