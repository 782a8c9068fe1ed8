"""Stores the stock points' vectors: `python -m training.embed_stock_points`.

Run it again after editing the points, and after `train_matcher`.
"""

import numpy as np

from kpa_lib.stock_points import TEXTS, VECTORS
from kpa_lib.trained_matcher import trained_matcher

if __name__ == "__main__":
    matcher = trained_matcher()
    points = [matcher.plain(point) for point in TEXTS.read_text("utf-8").splitlines()]
    np.save(VECTORS, matcher.vectors(points).astype(np.float16))
