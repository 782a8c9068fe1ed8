"""Stores the stock points' vectors: `python -m training.embed_stock_points`.

Run it again after editing the points, and after `train_matcher`.
"""

import numpy as np

from kpa_lib.matching.trained import trained_matcher
from kpa_lib.methods.default.stock_points import VECTORS, stock_points

if __name__ == "__main__":
    matcher = trained_matcher()
    points = [matcher.plain(point) for point in stock_points()]
    np.save(VECTORS, matcher.vectors(points).astype(np.float16))
