"""Points that recur in human rights cases, model-written, for premises that share a point but no wording."""

from functools import cache, lru_cache

import numpy as np

from kpa_lib.analysis.thresholds import MIN_COUNT
from kpa_lib.faithfulness import is_faithful, stem, stop_words
from kpa_lib.matching.trained import SHIPPED, trained_matcher
from kpa_lib.sentences import words

TEXTS = SHIPPED.parent / "stock_points.txt"
VECTORS = SHIPPED.parent / "stock_points.npy"
_NEAR = 0.55  # The cosine from which a stock point may fit a sentence.
_PER_SENTENCE = 2  # The nearest stock points that a sentence may put forward.
_SHARED_STEMS = 1 / 3  # The least share of a stock point's word stems that its premise has.


def stock_points_near(sentences: list[str]) -> list[str]:
    """The stock points that lie near two or more of the sentences, and are among the nearest to one."""
    texts, vectors = _stock()
    cosines = trained_matcher().vectors(sentences) @ vectors.T
    nearest = np.unique(np.argpartition(-cosines, _PER_SENTENCE, axis=1)[:, :_PER_SENTENCE])
    return [texts[row] for row in nearest if (cosines[:, row] >= _NEAR).sum() >= MIN_COUNT]


def may_count(premise: str, point: str) -> bool:
    """A stock point is not the premise's own wording, so it has to pass the check for generated text."""
    needed = _stems(point)
    return len(needed & _stems(premise)) >= _SHARED_STEMS * len(needed) and is_faithful(point, [premise])


@lru_cache(maxsize=1 << 13)
def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text.lower()) if word not in stop_words()}


@cache
def _stock() -> tuple[list[str], np.ndarray]:
    return TEXTS.read_text("utf-8").splitlines(), np.load(VECTORS).astype(np.float32)
