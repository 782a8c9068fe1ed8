"""Points that recur in human rights cases, model-written, for premises that share a point but no wording."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kpa_lib.analysis.thresholds import MIN_COUNT
from kpa_lib.matching.trained import SHIPPED, trained_matcher

TEXTS = SHIPPED.parent / "stock_points.tsv"
VECTORS = SHIPPED.parent / "stock_points.npy"
_NEAR = 0.4  # The bi-encoder's estimate from which a stock point may fit a sentence.
_PER_SENTENCE = 3  # The nearest stock points that a sentence may put forward.


class StockPoint(NamedTuple):
    parent: str
    """The general point of which it is a variant, if any."""
    is_formula: bool
    """It is procedural, a bare finding of a violation, or about just satisfaction."""


@cache
def stock_points() -> dict[str, StockPoint]:
    """Each point, by its text."""
    rows = (line.split("\t") for line in TEXTS.read_text("utf-8").splitlines()[1:])
    return {text: StockPoint(parent, kind == "formula") for text, parent, kind in rows}


def stock_points_near(sentences: list[str]) -> list[str]:
    """The stock points that two or more sentences may make, if they or a variant are among one's nearest."""
    texts, scores = list(stock_points()), trained_matcher().against(sentences, _vectors())
    nearest = {texts[one] for one in np.unique(np.argpartition(-scores, _PER_SENTENCE)[:, :_PER_SENTENCE])}
    nearest |= {stock_points()[text].parent for text in nearest}
    recurs = (scores >= _NEAR).sum(axis=0) >= MIN_COUNT
    return [text for text, is_near in zip(texts, recurs, strict=True) if is_near and text in nearest]


def nearest_is_formula(sentences: list[str]) -> np.ndarray:
    """Whether each sentence may make a stock point, and the likeliest is a formula."""
    scores = trained_matcher().against(sentences, _vectors())
    is_formula = np.array([point.is_formula for point in stock_points().values()])
    return is_formula[scores.argmax(axis=1)] & (scores.max(axis=1) >= _NEAR)


@cache
def _vectors() -> np.ndarray:
    return np.load(VECTORS).astype(np.float32)
