"""Several analyses side by side, by measures that need no labels."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.groups import group_numbers
from kpa_lib.embedding import embed
from kpa_lib.sources.premises import tidy


def compare(results: Mapping[str, Analysis]) -> pd.DataFrame:
    """A row of measures for each named analysis. None of them says whether a match is right.

    - `key_points`: how many there are.
    - `judgments_without`: documents in which no premise has a key point (groups, if there are no documents).
    - `coverage`: the share of premises that have one.
    - `median_words`: the length of a key point.
    - `redundancy`: the mean cosine between a key point and the most similar other one of its group.
    - `seconds`: how long the analysis took.
    """
    rows = [_measures(result) for result in named(results).values()]
    return pd.DataFrame(rows, pd.Index(list(results), name="method"))


def named(results: Mapping[str, Analysis]) -> Mapping[str, Analysis]:
    """`results`, once it is known to be a dict of analyses."""
    if isinstance(results, Mapping) and results and all(isinstance(r, Analysis) for r in results.values()):
        return results
    raise TypeError('Expected a dict of names and analyses, such as {"I": one, "II": two}.')


def _measures(result: Analysis) -> dict[str, float]:
    matches = result.matches
    judgments = group_numbers(matches, ["document"] if "document" in matches else result.settings["by"])
    words = [len(text.split()) for text in result.key_points["text"]]
    return {
        "key_points": len(result.key_points),
        "judgments_without": int((matches["key_point_id"].groupby(judgments).count() == 0).sum()),
        "coverage": result.coverage,
        "median_words": pd.Series(words, dtype=float).median(),
        "redundancy": _redundancy(result),
        "seconds": result.settings.get("seconds", np.nan),
    }


def _redundancy(result: Analysis) -> float:
    points = result.key_points
    vectors = embed(tidy(points["text"]))
    nearest = []
    for rows in points.groupby(group_numbers(points, result.settings["by"])).indices.values():
        if len(rows) > 1:
            cosines = vectors[rows] @ vectors[rows].T
            np.fill_diagonal(cosines, -1)
            nearest += cosines.max(axis=1).tolist()
    return float(np.mean(nearest)) if nearest else np.nan
